"""Single steps of SDCA are exact, which convergence alone would not show."""

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from signpair.solvers import sdca
from signpair.solvers.losses import Loss, proximal_dual
from signpair.solvers.multiclass_losses import proximal_distribution
from signpair.solvers.problem import Problem, Settings

seeds = st.integers(0, 2**32)
curvatures = st.floats(-3, 3).map(lambda exponent: 10**exponent)


@pytest.mark.parametrize("loss", ["hinge", "smoothed_hinge", "squared_hinge", "squared_error"])
def test_one_step_solves_a_problem_of_one_row(loss):
    # The constraint removes the large column, so a step sized by |x|^2 would fall far short.
    problem = Problem(np.array([[1.0, -30.0]]), np.ones(1), np.ones(1), np.int8([1, 1]), 0.5, loss)
    assert sdca.solve(problem, Settings(max_iter=1)).gap < 1e-12


@given(st.floats(-30, 30), st.floats(0, 1), curvatures, st.sampled_from([-1.0, 1.0]))
def test_the_logistic_step_is_stationary(s, old, curvature, y):
    p = y * proximal_dual(Loss(logistic=True), y, s, y * old, curvature)
    assert p == pytest.approx(special.expit(-y * s - curvature * (p - old)), abs=1e-8)


@given(seeds, st.integers(3, 12), curvatures)
def test_the_softmax_step_is_stationary(seed, m, curvature):
    rng = np.random.default_rng(seed)
    s, old = rng.normal(scale=5, size=m), rng.dirichlet(np.ones(m))
    p = proximal_distribution(Loss(logistic=True), 0, s, old, curvature)
    np.testing.assert_allclose(p, special.softmax(s - curvature * (p - old)), atol=1e-8)


@given(seeds, st.integers(3, 12), curvatures, st.booleans())
def test_the_top_k_step_matches_cvxpy(seed, m, curvature, tied):
    rng = np.random.default_rng(seed)
    k, y = int(rng.integers(1, m)), int(rng.integers(m))
    s, old = rng.normal(size=m), rng.dirichlet(np.ones(m))
    if tied:
        s, old = s.round(), np.eye(m)[y]
    p, rivals = cp.Variable(m, nonneg=True), np.arange(m) != y
    gain = s @ p - p[y] - curvature / 2 * cp.sum_squares(p - old)
    constraints = [cp.sum(p) == 1, p[rivals] <= (1 - p[y]) / k]
    highest = cp.Problem(cp.Maximize(gain), constraints).solve(cp.CLARABEL)
    p.value = proximal_distribution(Loss(top_k=k), y, s, old, curvature)
    assert all(constraint.value(tolerance=1e-12) for constraint in constraints)
    assert gain.value == pytest.approx(highest, rel=1e-6, abs=1e-6)
