"""Multiplicative updates for non-negative quadratic programs (Sha, Saul and Lee 2002)."""

from typing import Any

import numpy as np
from scipy import linalg, optimize

from signpair.arrays import Floats
from signpair.errors import InputError

CONVERGED, OUT_OF_ITERATIONS, UNBOUNDED = range(3)
MESSAGES = {
    CONVERGED: "The optimality conditions hold to within tol.",
    OUT_OF_ITERATIONS: "A minimum exists, but max_iter updates did not reach it.",
    UNBOUNDED: "The objective has no lower bound, as far as float64 can tell.",
}
FLOOR = 1e-100  # an entry at zero could never recover, and denormal numbers are slow
NEGLIGIBLE = 1e-12


def solve_nonnegative_qp(A: Any, b: Any, *, tol: float = 1e-3, max_iter: int = 10_000) -> Any:
    """Minimise x'Ax / 2 + b'x over x >= 0, for a symmetric positive semidefinite A.

    From x = 1, every update scales all entries at once and lowers the objective. It stops when
    `abs(min(A[i, i] * x[i], gradient[i])) <= tol * max(abs(b))` for every i; the left side is zero
    exactly at a minimum. A run that uses up `max_iter` then tests whether a minimum exists, which
    takes O(n^3).

    Returns a `scipy.optimize.OptimizeResult` with `x`, `fun`, `nit`, `success`, `message` and
    `status`: 0 if converged, 1 if out of iterations, 2 if unbounded.

    >>> result = solve_nonnegative_qp([[2, -1], [-1, 2]], [-2, 4], tol=1e-6)
    >>> result.success, result.x.round(3)
    (True, array([1., 0.]))
    """
    A, b = _checked(A, b)
    positive, negative, diagonal = np.maximum(A, 0), np.maximum(-A, 0), A.diagonal()
    x = np.full(len(b), 1.0 if b.min() < 0 else 0.0)  # with b >= 0 the origin is a minimum
    for n_iter in range(max(max_iter, 0) + 1):
        up, down = positive @ x, negative @ x
        residual = np.abs(np.minimum(diagonal * x, up - down + b)).max()
        converged = residual <= tol * np.abs(b).max() and (n_iter > 0 or not x.any())
        if converged or n_iter >= max_iter:
            break
        x = np.maximum(x * _factors(up, down, b), FLOOR)
    status = CONVERGED if converged else UNBOUNDED if _is_unbounded(A, b) else OUT_OF_ITERATIONS
    size = np.sqrt(diagonal) * x
    x[size <= NEGLIGIBLE * size.max()] = 0.0
    return optimize.OptimizeResult(
        x=x,
        fun=float(x @ (A @ x / 2 + b)),
        nit=n_iter,
        success=status == CONVERGED,
        status=status,
        message=MESSAGES[status],
    )


def _checked(A: Any, b: Any) -> tuple[Floats, Floats]:
    A, b = np.asarray(A, np.float64), np.asarray(b, np.float64)
    if b.ndim != 1 or b.size == 0 or A.shape != (b.size, b.size):
        raise InputError(f"A and b have shapes {A.shape} and {b.shape}, but need (n, n) and (n,).")
    if not (np.isfinite(A).all() and np.isfinite(b).all()):
        raise InputError("A and b must not hold NaN or infinity.")
    if np.abs(A - A.T).max() > 1e-6 * np.abs(A).max() or A.diagonal().min() < 0:
        raise InputError("A must be symmetric and positive semidefinite.")
    return A, b


def _factors(up: Floats, down: Floats, b: Floats) -> Floats:
    """Return the positive root of up f^2 + b f - down, in whichever form does not cancel."""
    larger = np.abs(b) + np.sqrt(b**2 + 4 * up * down)
    above, below = np.where(b > 0, 2 * down, larger), np.where(b > 0, larger, 2 * up)
    return np.asarray(np.divide(above, below, out=np.zeros_like(b), where=below > 0))


def _is_unbounded(A: Floats, b: Floats) -> bool:
    """Tell whether some x >= 0 has A x = 0 and b'x < 0, by non-negative least squares."""
    # The answer does not depend on the units of x, nor on the sizes in a b that is all negative.
    units = np.sqrt(np.where(A.diagonal() > 0, A.diagonal(), 1.0))
    b = np.sign(b) if b.max() < 0 else b / units
    eigenvalues, vectors = linalg.eigh(A / np.outer(units, units))
    root = (vectors * np.sqrt(np.maximum(eigenvalues, 0))).T
    system = np.vstack([root, b / np.abs(b).max()])
    _, distance = optimize.nnls(system, np.append(np.zeros(len(b)), -1.0), maxiter=100 * len(b))
    return bool(distance**2 < NEGLIGIBLE)
