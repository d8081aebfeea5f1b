"""Every solver with every loss that it takes, against cvxpy."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import Phase, example, given, settings
from scipy import sparse

from convex import QUIRKS, minimum, objective_at, problems, random_problem
from signpair.solvers.problem import Settings
from signpair.solvers.registry import LOSSES, SOLVERS, choose_solver

ROUNDING = 1e-10
NO_SHRINKING = Phase.explicit, Phase.generate  # a smaller seed is no simpler a problem
PRIMAL_SOLVERS = ("pegasos", "projected_gradient")
PAIRS = [(name, loss) for name, losses in SOLVERS.items() for loss in losses]
DUAL_PAIRS = [(name, loss) for name, loss in PAIRS if name not in PRIMAL_SOLVERS]
PRIMAL_PAIRS = [(name, loss) for name, loss in PAIRS if name in PRIMAL_SOLVERS]


def distance_from_minimum(problem, solution, lowest):
    """Also checks what every solution promises."""
    assert (solution.w * problem.signs >= 0).all()
    assert len(solution.history) == solution.n_iter
    value = objective_at(problem, solution.w)
    assert solution.history[-1].objective == pytest.approx(value, rel=1e-9)
    return value - lowest


@pytest.mark.parametrize(("name", "loss"), DUAL_PAIRS)
def test_dual_solvers_reach_the_minimum_and_every_gap_bounds_the_distance(name, loss):
    lams, tol = (1.0, 0.1, 0.01), 1e-6
    if name == "frank_wolfe_plain":  # sublinear
        lams, tol = (1.0,), 1e-2
    elif loss in ("crammer_singer", "top_k_hinge"):  # slow to finish on badly scaled columns
        lams, tol = (1.0, 0.1), 1e-5

    @settings(max_examples=12, phases=NO_SHRINKING)
    @given(problems(loss, lams))
    @example(random_problem(loss, lam=lams[-1], quirks=QUIRKS))
    def check(problem):
        solution = choose_solver(name, loss)(problem, Settings(tol, max_iter=20_000))
        lowest = minimum(problem)
        assert 0 <= solution.gap <= tol
        assert distance_from_minimum(problem, solution, lowest) <= solution.gap + ROUNDING
        assert all(value - lowest <= gap + ROUNDING for value, gap in solution.history)

    check()


@pytest.mark.parametrize(("name", "loss"), PRIMAL_PAIRS)
def test_primal_solvers_come_close_to_the_minimum(name, loss):
    for seed, quirks in enumerate([[], QUIRKS, *([quirk] for quirk in QUIRKS)]):
        problem = random_problem(loss, seed, lam=1.0, quirks=quirks)
        solution = choose_solver(name, loss)(problem, Settings(max_iter=500, batch_size=3))
        assert distance_from_minimum(problem, solution, minimum(problem)) <= 1e-2
        assert solution.n_iter == 500
        assert np.isnan(solution.gap)


@pytest.mark.parametrize("loss", ["hinge", "crammer_singer"])
def test_pegasos_converges_when_rows_are_far_shorter_than_the_weights(loss):
    problem = random_problem(loss, d=200)
    X = sparse.csr_array(problem.X * (np.random.default_rng(0).random(problem.X.shape) < 0.03))
    problem = replace(problem, X=X)
    solution = choose_solver("pegasos", loss)(problem, Settings(max_iter=500, batch_size=2))
    assert distance_from_minimum(problem, solution, minimum(problem)) <= 2e-3


@pytest.mark.parametrize(("name", "loss"), PAIRS)
def test_a_matrix_of_zeros_gives_zero_weights(name, loss):
    problem = random_problem(loss)
    problem = replace(problem, X=np.zeros_like(problem.X))
    solution = choose_solver(name, loss)(problem, Settings(max_iter=5))
    assert not solution.w.any()
    assert name in PRIMAL_SOLVERS or solution.gap <= 1e-9


@pytest.mark.parametrize(("name", "loss"), PAIRS)
def test_a_start_near_the_optimum_is_not_forgotten_or_changed(name, loss):
    problem, solve = random_problem(loss), choose_solver(name, loss)
    start = solve(problem, Settings(tol=1e-6, max_iter=100))
    w, one_pass = start.w.copy(), Settings(max_iter=1, seed=1)
    cold, warm = (solve(problem, one_pass, s).history[-1].objective for s in (None, start))
    reached = start.history[-1].objective
    assert warm - reached < (cold - reached) / 2
    assert (start.w == w).all()


@pytest.mark.parametrize("loss", LOSSES)
def test_sdca_returns_the_dual_point_of_its_weights(loss):
    problem = random_problem(loss, quirks=["weights"])
    solution = choose_solver("sdca", loss)(problem, Settings(tol=1e-12, max_iter=100_000))
    v = solution.dual.T @ problem.X / problem.lam_n
    np.testing.assert_allclose(np.where(v * problem.signs < 0, 0, v), solution.w, atol=1e-5)
