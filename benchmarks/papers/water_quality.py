"""Accuracy against training size, with and without signs (Nakajima et al., section 6.1)."""

import numpy as np
from sklearn.model_selection import StratifiedShuffleSplit, cross_val_score
from sklearn.preprocessing import scale

from benchmarks.shared import datasets, figures
from benchmarks.shared.measure import markdown_table
from signpair import SignConstrainedClassifier

LOSSES = ["smoothed_hinge", "squared_hinge", "log_loss"]
SIZES, REPEATS = [5, 10, 20, 50, 100], 200
# What water engineers expect of coliform counts, from Kato et al. (2017), section 6.1.
SIGNS = {
    "temperature": 1,
    "conductivity": 1,
    "oxygen_demand": 1,
    "nitrogen": 1,
    "oxygen": -1,
    "acidity": -1,
    "alkalinity": -1,
}


def main():
    table, y = datasets.water(datasets.data_folder(__doc__))
    X, signs = features(table), list(SIGNS.values())
    figure, (panels,) = figures.panels(1, len(LOSSES), sharey=True)
    rows = []
    for loss, panel in zip(LOSSES, panels, strict=True):
        free, signed = (
            np.array([accuracies(X, y, size, loss, constraints) for size in SIZES])
            for constraints in (None, signs)
        )
        panel.semilogx(SIZES, signed.mean(axis=1), "o-", label="With signs")
        panel.semilogx(SIZES, free.mean(axis=1), "s--", label="Without")
        panel.set_xticks(SIZES, map(str, SIZES))
        panel.set_title(loss, fontsize="medium")
        rows.append([loss, *map(summary, free, signed)])
    figures.save(figure, "water-quality", "Training rows", "Test accuracy")
    print(f"{len(y):,} rows\n\n" + markdown_table(["Loss", *(f"{n} rows" for n in SIZES)], rows))


def features(table):
    skewed = ["conductivity", "oxygen_demand", "nitrogen"]
    table = table.assign(
        **np.log1p(table[skewed]),
        acidity=np.maximum(7 - table["ph"], 0),
        alkalinity=np.maximum(table["ph"] - 7, 0),
    )
    return scale(table[list(SIGNS)])


def accuracies(X, y, size, loss, signs):
    model = SignConstrainedClassifier(signs, alpha=1 / size, loss=loss, solver="sdca")
    splits = StratifiedShuffleSplit(REPEATS, train_size=size, random_state=0)
    return cross_val_score(model, X, y, cv=splits)


def summary(free, signed):
    error = np.std(signed - free, ddof=1) / np.sqrt(REPEATS)
    return f"{free.mean():.3f} / {signed.mean():.3f} ({error:.3f})"


if __name__ == "__main__":
    main()
