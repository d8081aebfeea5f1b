"""Passes over one matrix on behalf of many problems.

A pass is limited by memory, not by arithmetic. So rows are taken in chunks that stay in the cache
while each problem has its turn. No problem's arithmetic depends on the others: it gets the same
bits alone as in any company, which a BLAS product would not promise.
"""

import numpy as np

from signpair.arrays import Bools, Floats, Ints
from signpair.jit import compiled
from signpair.solvers.rows import Rows, add_row, column, dot, row, squared_norm

CHUNK = 32
CACHE_LINE = 64


def aligned_copy(V: Floats) -> Floats:
    """A copy that starts on a cache line, for a vector that a pass will rewrite for every row."""
    space = np.empty(V.size + CACHE_LINE)
    copy = space[-space.ctypes.data % CACHE_LINE // space.itemsize :][: V.size].reshape(V.shape)
    copy[:] = V
    return copy


@compiled
def many_scores(rows: Rows, n: int, W: Floats) -> Floats:
    """X w for each row w of W."""
    Z = np.empty((len(W), n))
    for top in range(0, n, CHUNK):
        for p in range(len(W)):
            w = W[p]
            for i in range(top, min(top + CHUNK, n)):
                Z[p, i] = _dot(rows, i, w)
    return Z


@compiled
def add_combinations(rows: Rows, A: Floats, V: Floats) -> None:
    """Add X' a to v, for each row a of A and its row v of V."""
    n = A.shape[1]
    for top in range(0, n, CHUNK):
        for p in range(len(A)):
            v = V[p]
            for i in range(top, min(top + CHUNK, n)):
                if A[p, i] != 0.0:
                    _add_row(rows, i, A[p, i], v)


@compiled
def sweep(
    rows: Rows,
    order: Ints,
    norms: Floats,
    box: tuple[Floats, Floats, Floats, Ints, Floats],
    awake: Bools,
    A: Floats,
    V: Floats,
) -> None:
    """Raise D along each awake coordinate in turn: block-coordinate Frank-Wolfe, in place.

    The step takes the curvature to be |x_i|^2, which the projection can only lower. It fills in
    `norms` where that is NaN, which is nearly free while the row is in the cache.
    """
    targets, lower, upper, signs, lam_n = box
    constrained = [sign.any() for sign in signs]
    for top in range(0, len(order), CHUNK):
        for p in range(len(A)):
            v, sign = V[p], signs[p]
            for i in order[top : top + CHUNK]:
                if not awake[p, i]:
                    continue
                score = _projected_dot(rows, i, v, sign) if constrained[p] else _dot(rows, i, v)
                slope = targets[p, i] - score
                if slope == 0.0:  # on a zero row the step would be 0 / 0
                    continue
                if np.isnan(norms[i]):
                    norms[i] = squared_norm(rows, i)
                new = min(max(A[p, i] + slope * lam_n[p] / norms[i], lower[p, i]), upper[p, i])
                if new != A[p, i]:
                    _add_row(rows, i, (new - A[p, i]) / lam_n[p], v)
                    A[p, i] = new


# On wide rows these loops run a quarter faster as functions of their own than inlined by numba.


@compiled
def _dot(rows: Rows, i: int, w: Floats) -> float:
    return dot(rows, i, w)


@compiled
def _add_row(rows: Rows, i: int, factor: float, v: Floats) -> None:
    add_row(rows, i, factor, v)


@compiled
def _projected_dot(rows: Rows, i: int, v: Floats, signs: Ints) -> float:
    """<x_i, project(v)>"""
    values, columns = row(rows, i)
    total = 0.0
    for k in range(len(values)):
        h = column(columns, k)
        total += values[k] * (v[h] if v[h] * signs[h] >= 0.0 else 0.0)
    return total
