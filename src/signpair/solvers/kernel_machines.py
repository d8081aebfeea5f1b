"""Kernel machines on similarities that need not be positive semidefinite.

Each ends as weights on an item's similarities to the training items, and an intercept: that is how
it scores an unseen item. docs/library.md gives the reasons for each rule.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from signpair.arrays import Bools, Floats
from signpair.solvers.kernel_learning import KERNEL_SETS, Learning, learn_kernels
from signpair.solvers.kernel_svm import solve_svm
from signpair.solvers.problem import Problem, Settings
from signpair.solvers.registry import choose_solver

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
    """Ridge regression of the centred labels, on the denoised similarity."""
    values, vectors = _spectrum(S)
    factors = (values > 0) / (np.abs(values) + np.array(grid, dtype=values.dtype)[:, None])
    for targets in _targets(labels):
        centred = (targets - targets.mean()).astype(values.dtype)
        for weights in (factors * (centred @ vectors)) @ vectors.T:
            yield Fit(weights.astype(float), float(targets.mean()))


def kernel_logistics(
    S: Floats, labels: Bools, grid: Sequence[float], *, settings: Settings = LOGISTIC
) -> Machines:
    """Logistic regression on features whose products are the denoised similarity, plus 1."""
    (root, on_similarities), n = _root(S), len(S)
    X = np.ones((n, n + 1), dtype=root.dtype)
    X[:, :n] = root
    solve, free = choose_solver("sdca", "log_loss"), np.zeros(n + 1, np.int8)
    for targets in _targets(labels):
        last = None
        for lambda_n in grid:
            problem = Problem(X, targets, np.ones(n), free, lambda_n / n, "log_loss")
            last = solve(problem, LOGISTIC.as_strict_as(settings), last)
            weights = on_similarities(last.w[:n].astype(root.dtype))
            yield Fit(weights.astype(float), last.w[n], last.gap)


def learnt_svms(
    S: Floats, labels: Bools, grid: Sequence[float], *, method: str, learning: Learning
) -> Machines:
    """S holds one or more square similarities side by side, and so do the weights."""
    given = np.hsplit(S.astype(float), S.shape[1] // len(S))
    scales = np.array([np.maximum(_spectrum(part)[0], 0).mean() or 1 for part in given])
    similarities = [_symmetric(part) / scale for part, scale in zip(given, scales, strict=True)]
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


def _root(S: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
    """X such that X X' is the denoised S, and the map from weights on X to weights on S.

    A kernel needs no denoising, and Cholesky's factor costs far less than a spectrum.
    """
    from scipy.linalg import LinAlgError, cholesky, solve_triangular

    kernel = _symmetric(S)
    kernel[np.diag_indices_from(kernel)] *= 1 + JITTER * np.finfo(kernel.dtype).eps
    try:
        upper = cholesky(kernel.T, overwrite_a=True)
    except LinAlgError:
        values, vectors = _spectrum(S)
        roots = np.sqrt(np.maximum(values, 0))
        inverse_roots = np.divide(1, roots, out=np.zeros_like(roots), where=roots > 0)
        return vectors * roots, lambda w: vectors @ (w * inverse_roots)
    return upper.T, partial(solve_triangular, upper, check_finite=False)


def _denoiser(S: Floats) -> Floats:
    values, vectors = _spectrum(S)
    return (vectors * (values > 0)) @ vectors.T
