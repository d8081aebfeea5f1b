"""Merging repeated rows, which a dual solver would otherwise balance against each other."""

from typing import Any

import numpy as np

from signpair.arrays import Bools, Floats, Ints
from signpair.jit import compiled
from signpair.solvers.rows import Rows, as_rows, column, row, scores

GLANCE, FEW = 16, 0.05


def merge_duplicates(X: Any, targets: Floats, weights: Floats) -> tuple[Any, Floats, Floats]:
    """Return the distinct rows of positive weight, each with the sum of its copies' weights.

    Rows of unequal weight come back in an order set by their contents. So a whole-number weight
    gives the same fit as that many copies. A few repeats among equal weights are left as they are,
    since they cost a solver less than the copy would.

    >>> X = np.array([[1.0, 2.0], [3.0, 4.0], [1.0, 2.0]])
    >>> merge_duplicates(X, np.ones(3), np.array([1.0, 0.0, 2.0]))
    (array([[1., 2.]]), array([1.]), array([3.]))
    """
    rows, (n, d) = as_rows(X), X.shape
    even = np.ptp(weights) == 0
    if even and _plainly_distinct(X):
        return X, targets, weights
    fingerprints = scores(rows, n, np.random.default_rng(0).random(d)) + targets
    kept = np.flatnonzero(weights)
    order = kept[np.argsort(fingerprints[kept])]
    firsts = np.flatnonzero(_differs_from_previous(rows, targets, fingerprints, order))
    if even and len(firsts) >= (1 - FEW) * n:
        return X, targets, weights
    kept = order[firsts]
    return X[kept], targets[kept], np.add.reduceat(weights[order], firsts)


def _plainly_distinct(X: Any) -> bool:
    """Test whether a few columns, or the stored indices, already tell nearly all rows apart."""
    if isinstance(X, np.ndarray):
        glance = X[:, X.shape[1] // 2 :][:, :GLANCE].sum(axis=1, dtype=np.float64)
    else:
        starts = X.indptr[:-1][np.diff(X.indptr) > 0]
        glance = np.add.reduceat(X.indices * X.indices, starts, dtype=X.indices.dtype)
    return bool(np.count_nonzero(np.diff(np.sort(glance))) + 1 >= (1 - FEW) * X.shape[0])


@compiled
def _differs_from_previous(rows: Rows, targets: Floats, fingerprints: Floats, order: Ints) -> Bools:
    differs = np.ones(len(order), np.bool_)
    for place in range(1, len(order)):
        i, j = order[place - 1], order[place]
        if fingerprints[i] == fingerprints[j] and targets[i] == targets[j]:
            differs[place] = not _equal(rows, i, j)
    return differs


@compiled
def _equal(rows: Rows, i: int, j: int) -> bool:
    (left, left_columns), (right, right_columns) = row(rows, i), row(rows, j)
    if len(left) != len(right):
        return False
    for k in range(len(left)):
        if left[k] != right[k] or column(left_columns, k) != column(right_columns, k):
            return False
    return True
