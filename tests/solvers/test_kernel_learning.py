"""ESKL, EMKL and REKL against the same problems as semidefinite programs."""

import cvxpy as cp
import numpy as np
import pytest

from signpair.solvers.kernel_learning import KERNEL_SETS, Learning, learn_kernels
from signpair.solvers.kernel_svm import solve_mkl

N, C = 10, 2.0
RHO = {"absolute": 0.1, "frobenius": 0.7, "squared": 0.3}  # not 1, which would hide a lost rho
STEPS = {"absolute": 2000, "frobenius": 300, "squared": 300}  # the first is far from smooth
LOSSES = {
    "absolute": lambda difference: cp.sum(cp.abs(difference)),
    "frobenius": lambda difference: cp.norm(cp.vec(difference, "C")),
    "squared": cp.sum_squares,
}


def indefinite_problem(seed):
    random = np.random.default_rng(seed)
    y = np.resize([1.0, -1.0, -1.0], N)
    X = random.normal(size=(2, N, 3)) + 0.3 * y[:, None]
    noise = random.normal(scale=0.2, size=(2, N, N))
    similarities = list(X @ X.transpose(0, 2, 1) / 3 + noise + noise.transpose(0, 2, 1))
    assert all(np.linalg.eigvalsh(S)[0] < -0.1 for S in similarities)
    return similarities, y


def optimum(method, similarities, y, loss, gamma):
    """The minimum over the kernels with the mixture fixed at 1 / gamma, by the SVM's primal."""
    kernels, penalty = [], 0
    for group in [similarities] if method == "eskl" else [[S] for S in similarities]:
        if method == "rekl":
            values, vectors = np.linalg.eigh(group[0])
            spectrum = cp.Variable(N, nonneg=True)
            kernels.append(vectors @ cp.diag(spectrum) @ vectors.T)
            penalty += LOSSES[loss](spectrum - values)
        else:
            kernels.append(cp.Variable((N, N), PSD=True))
            penalty += sum(LOSSES[loss](kernels[-1] - S) for S in group)
    outputs, intercept = cp.Variable(N), cp.Variable()
    mixed = sum(K / share for K, share in zip(kernels, gamma, strict=True))
    hinge = cp.sum(cp.pos(1 - cp.multiply(y, outputs + intercept)))
    cost = cp.matrix_frac(outputs, mixed) / 2 + C * hinge + RHO[loss] * penalty
    return cp.Problem(cp.Minimize(cost), [cp.trace(K) == N for K in kernels]).solve(cp.CLARABEL)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("method", KERNEL_SETS)
def test_the_objective_is_that_of_the_semidefinite_program(method, loss):
    """Any one mixture gives a lower bound on the optimum, and the best mixture gives it exactly."""
    similarities, y = indefinite_problem(seed=len(loss))
    sets = KERNEL_SETS[method](similarities)
    learnt = learn_kernels(sets, y, C, Learning(loss, RHO[loss], STEPS[loss]))
    bound = optimum(method, similarities, y, loss, 1 / learnt.machine.mixture)
    assert bound * (1 - 1e-3) <= learnt.objective <= bound * 1.01
    assert learn_kernels(sets, y, C, Learning(loss, RHO[loss], steps=1)).objective > bound * 1.03
    for kernel in learnt.kernels:
        assert np.trace(kernel) == pytest.approx(N)
        assert np.linalg.eigvalsh(kernel)[0] > -1e-9


@pytest.mark.parametrize("seed", range(3))
def test_the_mixture_of_kernels_solves_its_concave_program(seed):
    similarities, y = indefinite_problem(seed)
    alpha, gamma = cp.Variable(N, nonneg=True), cp.Variable(2)
    squares = [cp.quad_over_lin((S * y) @ alpha, gamma[i]) for i, S in enumerate(similarities)]
    limits = [alpha <= C, y @ alpha == 0, cp.sum(gamma) <= 1]
    best = cp.Problem(cp.Maximize(cp.sum(alpha) - sum(squares) / 2), limits).solve(cp.CLARABEL)
    machine = solve_mkl([S @ S for S in similarities], y, C, np.array([2.0, 2.0]), 1e-6)
    assert machine.value == pytest.approx(best, rel=1e-4)
    assert 1 / machine.mixture == pytest.approx(gamma.value, abs=0.01)
