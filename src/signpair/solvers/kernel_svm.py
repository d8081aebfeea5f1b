"""The soft-margin SVM on one kernel, or on the best mixture of several, by way of LIBSVM."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from signpair.arrays import Floats

MAX_ALTERNATIONS = 50


class Machine(NamedTuple):
    dual: Floats  # alpha_i y_i for every row
    intercept: float
    mixture: Floats  # the kernels' multipliers, whose inverses add up to 1
    value: float  # of the dual objective


def solve_svm(kernel: Floats, targets: Floats, C: float, tol: float = 1e-3) -> tuple[Floats, float]:
    """Return alpha_i y_i for every row, and the intercept."""
    from sklearn.svm import SVC  # a second to load, which most jobs can do without

    dual = np.zeros(len(targets))
    if abs(targets.sum()) == len(targets):
        return dual, float(targets[0])
    svc = SVC(kernel="precomputed", C=C, tol=tol).fit(kernel, targets)
    dual[svc.support_] = svc.dual_coef_[0]
    return dual, float(svc.intercept_[0])


def solve_mkl(
    kernels: Sequence[Floats], targets: Floats, C: float, mixture: Floats, tol: float
) -> Machine:
    """Solve problem (10) of Kundu et al. (2010), starting from `mixture`, which holds 1 / gamma.

    It is concave in alpha and gamma together, and the best gamma for an alpha has a closed form.
    """
    for _ in range(MAX_ALTERNATIONS):
        mixed = sum(weight * kernel for weight, kernel in zip(mixture, kernels, strict=True))
        dual, intercept = solve_svm(np.asarray(mixed), targets, C, tol)
        squares = np.array([max(dual @ kernel @ dual, 1e-12) for kernel in kernels])
        machine = Machine(dual, intercept, mixture, np.abs(dual).sum() - mixture @ squares / 2)
        mixture = np.sqrt(squares).sum() / np.sqrt(squares)
        if (machine.mixture - mixture) @ squares <= tol / 10 * machine.value:
            break
    return machine
