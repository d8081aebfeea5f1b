"""One way for compiled loops to read a row, whether the matrix is dense or CSR.

    values, columns = row(rows, i)
    for k in range(len(values)):
        total += values[k] * w[column(columns, k)]

numba compiles such a loop once for each kind of matrix, and the dense one vectorises.
"""

from typing import Any, cast

import numpy as np
from numba import njit, types
from numba.extending import overload
from scipy import sparse

from signpair.arrays import Floats, Ints
from signpair.jit import OPTIONS, Function, compiled

Rows = Any  # a C-ordered array, or CSR's (data, indices, indptr)


def as_rows(X: Any) -> Rows:
    """Return a view for compiled code. Unsigned indices spare it the check for negative ones."""
    if not sparse.issparse(X):
        return _read_only(X)
    indices = X.indices.view(f"u{X.indices.itemsize}")
    return _read_only(X.data), _read_only(indices), _read_only(X.indptr)


def _read_only(array: Any) -> Any:
    """Make every array read-only, as pandas and joblib make some, so that numba compiles once."""
    view = array.view()
    view.flags.writeable = False
    return view


def row(rows: Rows, i: int) -> tuple[Floats, Any]:
    """Return row i's stored values, and their columns in the form that `column` takes."""
    raise TypeError("only compiled code can call this")


def column(columns: Any, k: int) -> int:
    """Return the column of a row's k-th stored value."""
    raise TypeError("only compiled code can call this")


@overload(row, inline="always")
def _row(rows, i):  # type: ignore[no-untyped-def]  # numba compares the two signatures
    if isinstance(rows, types.Array):
        return lambda rows, i: (rows[i], None)
    return lambda rows, i: (
        rows[0][rows[2][i] : rows[2][i + 1]],
        rows[1][rows[2][i] : rows[2][i + 1]],
    )


@overload(column, inline="always")
def _column(columns, k):  # type: ignore[no-untyped-def]
    if isinstance(columns, types.NoneType):
        return lambda columns, k: k
    return lambda columns, k: columns[k]


def _inlined(function: Function) -> Function:
    """Compile a loop over one row inline. On a short row, a call would cost as much as the loop."""
    return cast(Function, njit(inline="always", **OPTIONS)(function))


@_inlined
def is_dense(rows: Rows) -> bool:
    return row(rows, 0)[1] is None


@compiled
def squared_norm(rows: Rows, i: int) -> float:
    values, _ = row(rows, i)
    total = 0.0
    for k in range(len(values)):
        total += np.float64(values[k]) * values[k]
    return total


@compiled
def squared_norms(rows: Rows, n: int) -> Floats:
    return np.array([squared_norm(rows, i) for i in range(n)])


@_inlined
def dot(rows: Rows, i: int, w: Floats) -> float:
    """Return <x_i, w>."""
    values, columns = row(rows, i)
    total = 0.0
    for k in range(len(values)):
        total += values[k] * w[column(columns, k)]
    return total


@_inlined
def add_row(rows: Rows, i: int, factor: float, v: Floats) -> None:
    """Add factor x_i to v."""
    values, columns = row(rows, i)
    for k in range(len(values)):
        v[column(columns, k)] += factor * values[k]


@_inlined
def add_row_and_project(
    rows: Rows, i: int, factor: float, v: Floats, signs: Ints, w: Floats
) -> None:
    """Add factor x_i to v, keeping w = project(v)."""
    values, columns = row(rows, i)
    for k in range(len(values)):
        h = column(columns, k)
        moved = v[h] + factor * values[k]
        v[h] = moved
        w[h] = 0.0 if moved * signs[h] < 0.0 else moved


@compiled
def scores(rows: Rows, n: int, w: Floats) -> Floats:
    """Return X w, summed in float64 without a float64 copy of X."""
    result = np.empty(n)
    for i in range(n):
        result[i] = dot(rows, i, w)
    return result


@compiled
def combination(rows: Rows, coefficients: Floats, d: int) -> Floats:
    """Return X' a, summed in float64 without a float64 copy of X."""
    result = np.zeros(d)
    for i in range(len(coefficients)):
        if coefficients[i] != 0.0:
            add_row(rows, i, coefficients[i], result)
    return result
