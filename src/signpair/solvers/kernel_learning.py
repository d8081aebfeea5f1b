"""ESKL, EMKL and REKL (Kundu et al. 2010): entropic mirror descent on

    minimise  Omega(K_1, ..., K_m) + rho * sum of loss(K_i - S) over each K_i's similarities S

where Omega is the optimal value of the SVM on the best mixture of the kernels. The three differ
only in the sets that the kernels range over.

A step is K <- exp(log K - eta G), scaled to trace n. The paper instead reweights eigenvalues in the
eigenbasis of G, which is the same only if K and G commute. It also drops rho from G.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from signpair.arrays import Floats
from signpair.solvers.kernel_sets import LOSSES, AnyKernel, KernelSet, SameEigenvectors
from signpair.solvers.kernel_svm import Machine, solve_mkl

FIRST_STEP = 1.5  # its length, in the logarithms of the eigenvalues
SVM_TOLERANCE = 1e-4

KERNEL_SETS: dict[str, Callable[[Sequence[Floats]], Sequence[KernelSet]]] = {
    "eskl": lambda similarities: [AnyKernel(similarities)],
    "emkl": lambda similarities: [AnyKernel([S]) for S in similarities],
    "rekl": lambda similarities: [SameEigenvectors(S) for S in similarities],
}


class Learning(NamedTuple):
    loss: str = "squared"
    rho: float = 1.0
    steps: int = 50


class Learnt(NamedTuple):
    kernels: list[Floats]
    machine: Machine
    objective: float


def learn_kernels(
    sets: Sequence[KernelSet], targets: Floats, C: float, learning: Learning
) -> Learnt:
    """Return the best of `learning.steps` iterates.

    The paper's step size needs a Lipschitz constant. The gradients met so far stand in for it, as
    in AdaGrad, which keeps the rate of 1 / sqrt(steps).
    """
    logs, mixture = [s.start for s in sets], np.full(len(sets), float(len(sets)))
    best, squared_gradients = None, 0.0
    for _ in range(learning.steps):
        learnt, gradients = _evaluate(sets, logs, targets, C, learning, mixture)
        if best is None or learnt.objective < best.objective:
            best = learnt
        squared_gradients += sum(np.vdot(G, G) for G in gradients)
        eta = FIRST_STEP / math.sqrt(squared_gradients or 1)
        logs = [log - eta * G for log, G in zip(logs, gradients, strict=True)]
        mixture = learnt.machine.mixture
    assert best is not None
    return best


def _evaluate(
    sets: Sequence[KernelSet],
    logs: Sequence[Floats],
    targets: Floats,
    C: float,
    learning: Learning,
    mixture: Floats,
) -> tuple[Learnt, list[Floats]]:
    """Return the iterate with these logs, and a subgradient for each of its kernels."""
    points = [s.point(log) for s, log in zip(sets, logs, strict=True)]
    kernels = [s.kernel(point) for s, point in zip(sets, points, strict=True)]
    machine = solve_mkl(kernels, targets, C, mixture, SVM_TOLERANCE)
    objective, gradients = machine.value, []
    for s, point, weight in zip(sets, points, machine.mixture, strict=True):
        values, slopes = zip(*(LOSSES[learning.loss](point - S) for S in s.targets), strict=True)
        objective += learning.rho * sum(values)
        gradients.append(learning.rho * sum(slopes) - weight / 2 * s.square(machine.dual))
    return Learnt(kernels, machine, objective), gradients
