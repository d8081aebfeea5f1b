"""The default solver against LinearSVC and cvxpy, on the bundled yeast SVM-pairwise problems.

It uses the default run's matrix, and the training half of its first split.
Each side runs on one thread through its estimator's `fit`, at the loosest tolerance that comes
within 1e-3 of the optimal objective, and gets the precision that is faster for it.
"""

import argparse
import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import cvxpy as cp
import numpy as np
from sklearn.svm import LinearSVC

from benchmarks.shared.measure import best_time, loosest_tolerance, markdown_table
from benchmarks.shared.work_files import load_proteins, load_splits
from signpair import SignConstrainedClassifier
from signpair.data.similarities import Similarities
from signpair.methods.features import FeatureMap

ACCURACY = 1e-3
GRID = (100, 10, 1, 0.1, 0.01)
TIMED_CATEGORIES = (0, 1)  # one large and one small


def yeast_problems(results: Path) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Return the first split's training features by map, and each category's labels."""
    ((_, split, positive),) = load_splits(results).in_repeat(1)
    proteins = load_proteins(results)
    scores = np.load(results / "similarity/smith_waterman.npy", mmap_mode="r")
    self_scores = scores.diagonal().astype(np.float32)
    similarities = Similarities(scores, proteins, proteins, self_scores, self_scores)
    block = similarities.against(split.train)(split.train)
    starts = {"log": block.dense(), "cosine": block.normalized()}
    features = {name: FeatureMap.fit_transform(name, start)[1] for name, start in starts.items()}
    return features, np.where(positive, 1, -1)


def objective(w: np.ndarray, X: np.ndarray, y: np.ndarray, lambda_n: float) -> float:
    return (lambda_n / 2 * w @ w + np.maximum(0, 1 - y * (X @ w)).sum()) / len(y)


def ours(X, y, lambda_n, signs, tol):
    return SignConstrainedClassifier(signs, alpha=lambda_n / len(y), tol=tol).fit(X, y)


def liblinear(X, y, lambda_n, tol):
    options = {"fit_intercept": False, "max_iter": 100_000, "random_state": 0}
    return LinearSVC(loss="hinge", C=1 / lambda_n, tol=tol, **options).fit(X, y)


def time_to_accuracy(fit, X, y, lambda_n, signs) -> float:
    """`fit` takes a tolerance. The optimum is bounded from below by a tight dual solution."""
    tight = ours(X, y, lambda_n, signs, 1e-5)
    target = tight.history_["objective"][-1] - tight.dual_gap_ + ACCURACY
    tol = loosest_tolerance(lambda tol: objective(fit(tol).coef_[0], X, y, lambda_n), target)
    return best_time(partial(fit, tol), repeats=3)


def against_liblinear(features, labels) -> None:
    rows = []
    for name, X in features.items():
        wide = X.astype(np.float64)
        for lambda_n in GRID:
            seconds = [
                [
                    time_to_accuracy(partial(liblinear, wide, y, lambda_n), X, y, lambda_n, None),
                    time_to_accuracy(partial(ours, X, y, lambda_n, None), X, y, lambda_n, None),
                    time_to_accuracy(partial(ours, X, y, lambda_n, y), X, y, lambda_n, y),
                ]
                for y in labels[list(TIMED_CATEGORIES)]
            ]
            peer, free, signed = map(geometric_mean, zip(*seconds, strict=True))
            rows.append((name, lambda_n, 1000 * peer, peer / free, peer / signed))
    means = [geometric_mean(row[column] for row in rows) for column in (3, 4)]
    header = ["Features", "λn", "LinearSVC, ms", "Speed-up", "Speed-up with signs"]
    print(markdown_table(header, [*rows, ("Geometric mean", "", "", *means)]))


def against_cvxpy(features, labels) -> None:
    X, y = features["log"], labels[0]
    w = cp.Variable(len(y))
    losses = cp.sum(cp.pos(1 - (y[:, None] * X) @ w))
    cost = cp.Minimize((cp.sum_squares(w) / 2 + losses) / len(y))
    problem = cp.Problem(cost, [cp.multiply(y, w) >= 0])
    loose = dict.fromkeys(("tol_gap_abs", "tol_gap_rel", "tol_feas"), ACCURACY)
    peer = best_time(lambda: problem.solve(cp.CLARABEL, max_threads=1, **loose), repeats=1)
    seconds = time_to_accuracy(partial(ours, X, y, 1, y), X, y, 1, y)
    values = [objective(v, X, y, 1) for v in (w.value, ours(X, y, 1, y, 1e-6).coef_[0])]
    print(
        f"cvxpy {peer:.1f} s, signpair {seconds * 1000:.1f} ms: {peer / seconds:,.0f} times as fast"
    )
    print("Objectives: cvxpy {:.5f}, optimum {:.5f}".format(*values))


def weakest(features, labels) -> None:
    """Fit every category at the paper's smallest lambdas, from a cold start."""
    rows = []
    for name, X in features.items():
        for lambda_n in (1e-4, 1e-6):
            for constrained in (False, True):
                start = time.perf_counter()
                fits = [ours(X, y, lambda_n, y if constrained else None, ACCURACY) for y in labels]
                seconds = (time.perf_counter() - start) / len(labels)
                worst = max(f.dual_gap_ for f in fits), max(f.n_iter_ for f in fits)
                rows.append((name, lambda_n, constrained, f"{worst[0]:.5f}", worst[1], seconds))
    header = ["Features", "λn", "Signs", "Largest gap", "Most iterations", "Mean seconds"]
    print(markdown_table(header, rows))


def main() -> None:
    parts = {"liblinear": against_liblinear, "cvxpy": against_cvxpy, "weakest": weakest}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="such as results/yeast")
    parser.add_argument("part", choices=parts)
    args = parser.parse_args()
    parts[args.part](*yeast_problems(args.results))


if __name__ == "__main__":
    main()
