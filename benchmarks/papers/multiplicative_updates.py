"""The hard-margin SVM's errors after 512 multiplicative updates (Sha et al. 2002, Table 1)."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedShuffleSplit, cross_validate

from benchmarks.shared import datasets
from benchmarks.shared.measure import markdown_table
from signpair import HardMarginSVC

TRAINING_SHARE = {datasets.sonar: 0.5, datasets.breast_cancer: 0.8}
KERNELS = {f"degree {k}": {"kernel": "poly", "gamma": 1.0, "degree": k} for k in (4, 6)} | {
    f"radial, sigma {sigma}": {"gamma": 1 / (2 * sigma**2)} for sigma in (0.3, 1.0, 3.0)
}
REPEATS, PAPER_UPDATES, MOST_UPDATES = 10, 512, 10_000


def main():
    folder = datasets.data_folder(__doc__)
    warnings.simplefilter("ignore", ConvergenceWarning)  # the table counts them
    rows = []
    for load, share in TRAINING_SHARE.items():
        X, y = load(folder)
        splits = StratifiedShuffleSplit(REPEATS, train_size=share, random_state=0)
        for name, kernel in KERNELS.items():
            early, _ = errors(HardMarginSVC(max_iter=PAPER_UPDATES, **kernel), X, y, splits)
            late, models = errors(HardMarginSVC(max_iter=MOST_UPDATES, **kernel), X, y, splits)
            converged = sum(model.n_iter_ < MOST_UPDATES for model in models)
            separable = sum(model.separable_ for model in models)
            rows.append([load.__name__, name, early, late, converged, separable])
    updates = [f"{count:,} updates" for count in (PAPER_UPDATES, MOST_UPDATES)]
    print(markdown_table(["Data", "Kernel", *updates, "Converged", "Separable"], rows))


def errors(model, X, y, splits):
    """Return the mean test and training errors in percent, and the fitted models."""
    runs = cross_validate(model, X, y, cv=splits, return_train_score=True, return_estimator=True)
    test, train = (100 * (1 - np.mean(runs[f"{part}_score"])) for part in ("test", "train"))
    return f"{test:.1f} ({train:.1f})", runs["estimator"]


if __name__ == "__main__":
    main()
