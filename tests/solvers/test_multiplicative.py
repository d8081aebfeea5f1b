import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from signpair import solve_nonnegative_qp
from signpair.errors import InputError


def least_squares(seed, rows=12, columns=6):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, columns)), rng.normal(size=rows)


@given(st.integers(0, 2**32), st.sampled_from(["plain", "duplicate", "zero", "scaled", "positive"]))
def test_matches_non_negative_least_squares(seed, quirk):
    M, y = least_squares(seed)
    M = {
        "plain": M,
        "duplicate": np.hstack([M, M[:, :2]]),
        "zero": M * (np.arange(6) > 0),
        "scaled": M * np.geomspace(0.1, 10, 6),
        "positive": np.abs(M),
    }[quirk]
    result = solve_nonnegative_qp(M.T @ M, -M.T @ y, tol=1e-9, max_iter=100_000)
    assert result.success
    assert (result.x >= 0).all()
    assert result.fun == pytest.approx((optimize.nnls(M, y)[1] ** 2 - y @ y) / 2, abs=1e-6)


def test_every_update_lowers_the_objective():
    M, y = least_squares(0)
    results = [solve_nonnegative_qp(M.T @ M, -M.T @ y, tol=0, max_iter=t) for t in range(1, 20)]
    assert [(result.status, result.nit) for result in results] == [(1, t) for t in range(1, 20)]
    assert (np.diff([result.fun for result in results]) < 0).all()


@pytest.mark.parametrize("A", [[[1, -1], [-1, 1]], [[1, 0], [0, 0]], [[0, 0], [0, 0]]])
def test_an_unbounded_program_is_recognised(A):
    result = solve_nonnegative_qp(A, [-1, -1], max_iter=10)
    assert (result.success, result.status) == (False, 2)


def test_the_origin_solves_a_program_without_a_negative_slope():
    result = solve_nonnegative_qp(np.eye(2), [0, 0])
    assert result.success
    assert not result.x.any()


@pytest.mark.parametrize(
    ("A", "b", "message"),
    [
        (np.eye(2), [1], "shapes"),
        (np.eye(2), [1, np.nan], "NaN"),
        ([[1, 1], [0, 1]], [1, 1], "symmetric"),
        (-np.eye(2), [1, 1], "semidefinite"),
    ],
)
def test_bad_programs_are_refused(A, b, message):
    with pytest.raises(InputError, match=message):
        solve_nonnegative_qp(A, b)
