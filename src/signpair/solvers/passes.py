"""Passes over one matrix on behalf of many problems.

A pass is limited by memory, not by arithmetic. So rows are taken in chunks that stay in the cache
while each problem has its turn. No problem's arithmetic depends on the others: it gets the same
bits alone as in any company, which a BLAS product would not promise.
"""

from typing import Any

import numpy as np

from signpair.arrays import Bools, Floats, Ints
from signpair.jit import compiled
from signpair.solvers.rows import Rows, add_row, column, dot, is_dense, row, squared_norm

CHUNK = 32
CACHE_LINE = 64


def padded(V: Any) -> Any:
    """Return V with columns of zeros added, so that a row of floats fills whole cache lines."""
    wider = np.zeros((len(V), V.shape[1] + -V.shape[1] % (CACHE_LINE // 4)), V.dtype)
    wider[:, : V.shape[1]] = V
    return wider


def aligned_copy(V: Floats) -> Floats:
    """Return a copy that starts on a cache line, for vectors that a pass reads for every row."""
    space = np.empty(V.size + CACHE_LINE, V.dtype)
    copy = space[-space.ctypes.data % CACHE_LINE // space.itemsize :][: V.size].reshape(V.shape)
    copy[:] = V
    return copy


@compiled
def many_scores(rows: Rows, n: int, W: Floats) -> Floats:
    """Return X w for each row w of W, (len(W), n)."""
    Z = np.empty((len(W), n))
    for top in range(0, n, CHUNK):
        bottom = min(top + CHUNK, n)
        if is_dense(rows):
            for p in range(0, len(W), 2):
                for i in range(top, bottom, 4):
                    _score_four_rows_twice(rows, i, W, p, Z)
        else:
            for p in range(len(W)):
                for i in range(top, bottom):
                    Z[p, i] = dot(rows, i, W[p])
    return Z


@compiled
def add_combinations(rows: Rows, A: Floats, V: Floats) -> None:
    """Add X' a to v, for each row a of A and its row v of V."""
    n, used = A.shape[1], np.empty(CHUNK, np.int64)
    for top in range(0, n, CHUNK):
        for p in range(len(A)):
            a, count = A[p], 0
            for i in range(top, min(top + CHUNK, n)):
                used[count] = i
                count += a[i] != 0.0
            add_rows(rows, used[:count], a, V[p])


@compiled
def add_rows(rows: Rows, chosen: Ints, a: Floats, v: Floats) -> None:
    """Add a_i x_i to v for each chosen row i."""
    in_fours = len(chosen) - len(chosen) % 4 if is_dense(rows) else 0
    for k in range(0, in_fours, 4):
        _add_four_rows(rows, (chosen[k], chosen[k + 1], chosen[k + 2], chosen[k + 3]), a, v)
    for i in chosen[in_fours:]:
        _add_row(rows, i, a[i], v)


@compiled
def sweep(
    rows: Rows,
    order: Ints,
    norms: Floats,
    box: tuple[Floats, Floats, Floats, Ints, Floats],
    active: Bools,
    A: Floats,
    V: Floats,
) -> None:
    """Raise D along each active coordinate in turn: block-coordinate Frank-Wolfe, in place.

    The step takes the curvature to be |x_i|^2, which the projection can only lower. It fills in
    `norms` where that is NaN, which is nearly free while the row is in the cache. Sums have the
    precision of V.
    """
    targets, lower, upper, signs, lam_n = box
    constrained = [sign.any() for sign in signs]
    for top in range(0, len(order), CHUNK):
        for p in range(len(A)):
            v, sign = V[p], signs[p]
            last, change = 0, 0.0  # a step that v has yet to take
            for i in order[top : top + CHUNK]:
                if not active[p, i]:
                    continue
                score = _step_and_score(rows, last, change, i, v, sign, constrained[p])
                slope, last, change = targets[p, i] - score, i, 0.0
                if slope == 0.0:  # on a zero row the step would be 0 / 0
                    continue
                if np.isnan(norms[i]):
                    norms[i] = squared_norm(rows, i)
                new = min(max(A[p, i] + slope * lam_n[p] / norms[i], lower[p, i]), upper[p, i])
                A[p, i], change = new, (new - A[p, i]) / lam_n[p]
            if change:
                _add_row(rows, last, change, v)


@compiled
def _score_four_rows_twice(rows: Rows, i: int, W: Floats, p: int, Z: Floats) -> None:
    """Fill Z[p : p + 2, i : i + 4]. The eight sums share their loads, which doubles the speed.

    At the edge of Z the last row or problem is repeated, so that every sum takes the same steps.
    """
    q, last = min(p + 1, len(W) - 1), Z.shape[1] - 1
    j, k, m = min(i + 1, last), min(i + 2, last), min(i + 3, last)
    x_i, x_j, x_k, x_m = row(rows, i)[0], row(rows, j)[0], row(rows, k)[0], row(rows, m)[0]
    p_i = p_j = p_k = p_m = q_i = q_j = q_k = q_m = 0.0
    for h in range(len(x_i)):
        p_i, q_i = p_i + x_i[h] * W[p, h], q_i + x_i[h] * W[q, h]
        p_j, q_j = p_j + x_j[h] * W[p, h], q_j + x_j[h] * W[q, h]
        p_k, q_k = p_k + x_k[h] * W[p, h], q_k + x_k[h] * W[q, h]
        p_m, q_m = p_m + x_m[h] * W[p, h], q_m + x_m[h] * W[q, h]
    Z[p, i], Z[p, j], Z[p, k], Z[p, m] = p_i, p_j, p_k, p_m
    Z[q, i], Z[q, j], Z[q, k], Z[q, m] = q_i, q_j, q_k, q_m


@compiled
def _add_row(rows: Rows, i: int, factor: float, v: Floats) -> None:
    """Add factor x_i to v. On wide rows this runs a quarter faster than when numba inlines it."""
    real: Any = v.dtype.type
    add_row(rows, i, real(factor), v)


@compiled
def _add_four_rows(rows: Rows, four: tuple[int, int, int, int], a: Floats, v: Floats) -> None:
    """Add a_i x_i to v for four dense rows, which share each load and store of v."""
    i, j, k, m = four
    x_i, x_j, x_k, x_m = row(rows, i)[0], row(rows, j)[0], row(rows, k)[0], row(rows, m)[0]
    real = v.dtype.type
    a_i, a_j, a_k, a_m = real(a[i]), real(a[j]), real(a[k]), real(a[m])
    for h in range(len(x_i)):
        v[h] += a_i * x_i[h] + a_j * x_j[h] + a_k * x_k[h] + a_m * x_m[h]


@compiled
def _step_and_score(
    rows: Rows, last: int, change: float, i: int, v: Floats, signs: Ints, constrained: bool
) -> float:
    """Add change x_last to v, and return <x_i, project(v)>.

    Dense rows take one loop for both, so that the step is done while x_i comes from memory.
    """
    values, columns = row(rows, i)
    stepped, _ = row(rows, last)
    real: Any = v.dtype.type
    factor, fused = real(change), change != 0.0 and is_dense(rows)
    if change and not fused:
        _add_row(rows, last, change, v)
    zero: float = real(0)
    total = zero
    for k in range(len(values)):
        h = column(columns, k)
        entry = v[h]
        if fused:
            entry += factor * stepped[k]
            v[h] = entry
        total += values[k] * (zero if constrained and entry * signs[h] < zero else entry)
    return total
