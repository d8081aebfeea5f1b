"""SDCA against LinearSVC, both through `fit`, on one thread and to the same objective.

Each runs at the loosest tolerance that comes within 1e-3 of the optimum. LinearSVC has no sign
constraints, so the ratio is of unconstrained fits; the last column adds signs to ours.
"""

import math
import warnings
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from benchmarks.shared import datasets
from benchmarks.shared.measure import best_time, loosest_tolerance, markdown_table
from signpair import SignConstrainedClassifier

ACCURACY = 1e-3
DATASETS = [datasets.w8a, datasets.phishing, datasets.cora, datasets.mnist]
CASES = [("hinge", 1.0), ("hinge", 0.1), ("squared_hinge", 1.0)]  # the loss, and lambda n


def main():
    folder = datasets.data_folder(__doc__)
    warnings.simplefilter("error", ConvergenceWarning)
    rows = []
    for load in DATASETS:
        X, y = load(folder)
        rows += [[load.__name__, *case, *compare(X, y, *case)] for case in CASES]
    header = ["Data", "Loss", "lambda n", "LinearSVC, ms", "SDCA, ms", "Ratio", "With signs, ms"]
    print(markdown_table(header, rows))


def compare(X, y, loss, lam_n):
    alpha = lam_n / len(y)
    ours = partial(SignConstrainedClassifier, alpha=alpha, loss=loss, solver="sdca")
    signed = partial(ours, signs=datasets.random_signs(X.shape[1]))
    peer = partial(
        LinearSVC, C=1 / lam_n, loss=loss, fit_intercept=False, max_iter=10**6, random_state=0
    )
    # For the squared hinge LIBLINEAR also has a primal solver. It gets the faster of the two.
    peers = [partial(peer, dual=dual) for dual in ([True] if loss == "hinge" else [True, False])]

    def objective(model):
        shortfall = np.maximum(1 - y * model.decision_function(X), 0)
        risk = np.mean(shortfall if loss == "hinge" else shortfall**2)
        return alpha / 2 * np.sum(model.coef_**2) + risk

    def milliseconds(make, optimum):
        tol = loosest_tolerance(lambda tol: objective(make(tol=tol).fit(X, y)), optimum + ACCURACY)
        return math.inf if tol is None else 1e3 * best_time(lambda: make(tol=tol).fit(X, y), 25)

    optimum, signed_optimum = (objective(make(tol=1e-6).fit(X, y)) for make in (ours, signed))
    theirs = min(milliseconds(make, optimum) for make in peers)
    sdca = milliseconds(ours, optimum)
    return theirs, sdca, theirs / sdca, milliseconds(signed, signed_optimum)


if __name__ == "__main__":
    main()
