import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from signpair.solvers import kernel_logistic, sdca
from signpair.solvers.problem import Problem, Settings

GRID = [3.0, 0.3, 0.03]


def features_and_targets(seed, n):
    random = np.random.default_rng(seed)
    X = random.normal(size=(n, 9)) / 3
    return X, np.where(random.normal(size=(4, 9)) @ X.T + random.normal(size=(4, n)) > 1, 1.0, -1.0)


@given(st.integers(0, 10_000), st.integers(2, 70), st.sampled_from([1, 3, 1000]))
def test_the_weights_and_gaps_are_those_of_sdca_on_the_kernels_features(seed, n, max_iter):
    X, targets = features_and_targets(seed, n)
    settings = Settings(tol=1e-5, max_iter=max_iter)
    weights, gaps = kernel_logistic.follow_path(X @ X.T, targets, GRID, settings)
    expected = None
    for position, lambda_n in enumerate(GRID):
        problem = Problem(X, targets[2], np.ones(n), np.zeros(9, np.int8), lambda_n / n, "log_loss")
        expected = sdca.solve(problem, settings, expected)
        assert weights[2, position] @ X == pytest.approx(expected.w, abs=1e-7)
        assert gaps[2, position] == pytest.approx(expected.gap, abs=1e-9)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_problem_gets_the_same_bits_alone_and_in_company(dtype):
    X, targets = features_and_targets(0, 150)
    kernel, settings = (X @ X.T).astype(dtype), Settings(tol=1e-5)
    together, _ = kernel_logistic.follow_path(kernel, targets, GRID, settings)
    for weights, row in zip(together, targets, strict=True):
        alone, _ = kernel_logistic.follow_path(kernel, row[None], GRID, settings)
        np.testing.assert_array_equal(weights, alone[0])
