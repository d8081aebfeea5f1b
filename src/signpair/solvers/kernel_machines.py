"""Kernel machines on similarities that need not be positive semidefinite.

Each ends as weights on an item's similarities to the training items, and an intercept: that is how
it scores an unseen item. docs/library.md gives the reasons for each rule.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from signpair.arrays import Bools, Floats
from signpair.solvers import kernel_logistic
from signpair.solvers.kernel_learning import KERNEL_SETS, Learning, learn_kernels
from signpair.solvers.kernel_svm import solve_svm
from signpair.solvers.problem import Settings

LOGISTIC = Settings(tol=1e-5, max_iter=5000)  # a rare class's whole objective is near 0.01
JITTER = 1000  # in rounding errors, on a diagonal: identical items make a kernel singular


class Fit(NamedTuple):
    weights: Floats
    intercept: float
    gap: float = math.nan


# A fit for each row of labels, and within it for each lambda n (which is 1 / C).
Machines = Iterator[Fit]

# From a similarity's eigenvalues to the kernel's, and to the factors for an unseen item's scores.
REPAIRS: dict[str, Callable[[Floats], tuple[Floats, Floats]]] = {
    "denoise": lambda values: (np.maximum(values, 0), np.heaviside(values, 0)),
    "flip": lambda values: (np.abs(values), np.sign(values)),
    "shift": lambda values: (values - values.min(initial=0), np.ones_like(values)),
}


def repaired_svms(S: Floats, labels: Bools, grid: Sequence[float], *, repair: str) -> Machines:
    values, vectors = _spectrum(S.astype(float))
    repaired, factors = REPAIRS[repair](values)
    kernel = (vectors * repaired) @ vectors.T
    for targets, lambda_n in product(_targets(labels), grid):
        dual, intercept = solve_svm(kernel, targets, 1 / lambda_n)
        yield Fit(vectors @ (factors * (dual @ vectors)), intercept)


def kernel_ridges(S: Floats, labels: Bools, grid: Sequence[float]) -> Machines:
    """Fit ridge regression of the centred labels, on the denoised similarity."""
    values, vectors = _spectrum(S)
    factors = (values > 0) / (np.abs(values) + np.array(grid, dtype=values.dtype)[:, None])
    for targets in _targets(labels):
        centred = (targets - targets.mean()).astype(values.dtype)
        for weights in (factors * (centred @ vectors)) @ vectors.T:
            yield Fit(weights.astype(float), float(targets.mean()))


def kernel_logistics(
    S: Floats,
    labels: Bools,
    grid: Sequence[float],
    *,
    settings: Settings = LOGISTIC,
    is_kernel: bool = False,
) -> Machines:
    """Fit logistic regression on the denoised similarity plus 1, which stands for the intercept.

    `is_kernel` promises that S is symmetric and positive semidefinite, which saves testing it.
    """
    kernel, kept = (_jittered(S), None) if is_kernel else _denoised(S)
    settings = LOGISTIC.as_strict_as(settings)
    kernel += 1
    duals, gaps = kernel_logistic.follow_path(kernel, _targets(labels), grid, settings)
    for dual, gap in zip(duals.reshape(-1, len(S)), gaps.ravel(), strict=True):
        weights = dual if kept is None else kept @ (dual.astype(kept.dtype) @ kept)
        yield Fit(weights.astype(float), float(dual.sum()), float(gap))


def learnt_svms(
    S: Floats, labels: Bools, grid: Sequence[float], *, method: str, learning: Learning
) -> Machines:
    """Fit SVMs that learn their kernel. S and the weights may hold several sources side by side."""
    parts = np.hsplit(S.astype(float), S.shape[1] // len(S))
    scales = np.array([np.maximum(_spectrum(part)[0], 0).mean() or 1 for part in parts])
    similarities = [_symmetric(part) / scale for part, scale in zip(parts, scales, strict=True)]
    sets = KERNEL_SETS[method](similarities)
    denoisers = [_denoiser(np.mean(s.similarities, axis=0)) / len(s.similarities) for s in sets]
    for targets, lambda_n in product(_targets(labels), grid):
        machine = learn_kernels(sets, targets, 1 / lambda_n, learning).machine
        weights = machine.mixture[:, None] * [denoiser @ machine.dual for denoiser in denoisers]
        yield Fit((weights / scales[:, None]).ravel(), machine.intercept)


def _targets(labels: Bools) -> Floats:
    return np.where(labels, 1.0, -1.0)


def _symmetric(S: Floats) -> Floats:
    return (S + S.T) / 2


def _spectrum(S: Floats) -> tuple[Floats, Floats]:
    from scipy.linalg import eigh  # unlike numpy's, it keeps to float32, in half the time

    values, vectors = eigh(_symmetric(S).T, overwrite_a=True, driver="evd")
    return values, vectors


def _denoised(S: Floats) -> tuple[Floats, Floats | None]:
    """Return the denoised S, and the eigenvectors that it keeps, or None if it keeps them all.

    Cholesky's factorisation shows that S is a kernel already, for far less than a spectrum costs.
    """
    from scipy.linalg import LinAlgError, cholesky

    kernel = _jittered(_symmetric(S))
    try:
        cholesky(kernel.T)
    except LinAlgError:
        values, vectors = _spectrum(S)
        kept = vectors[:, values > 0]
        return (kept * values[values > 0]) @ kept.T, kept
    return kernel, None


def _jittered(S: Floats) -> Floats:
    """Raise the diagonal a little, so that rounding cannot leave a singular kernel indefinite."""
    jittered = S.copy()
    jittered[np.diag_indices_from(S)] *= 1 + JITTER * np.finfo(S.dtype).eps
    return jittered


def _denoiser(S: Floats) -> Floats:
    values, vectors = _spectrum(S)
    return (vectors * (values > 0)) @ vectors.T
