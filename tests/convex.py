"""Awkward random problems, and their optima from cvxpy. Nothing here uses the solvers' code."""

import warnings

import cvxpy as cp
import numpy as np
from hypothesis import strategies as st
from scipy import sparse

from signpair.solvers.problem import Problem
from signpair.solvers.registry import MULTICLASS_LOSSES, REGRESSION_LOSSES

QUIRKS = ["duplicate rows", "zero rows", "scaled columns", "wrong signs", "weights", "sparse"]


def random_problem(loss, seed=0, n=30, d=6, lam=0.1, quirks=()):
    rng = np.random.default_rng(seed)
    shape = (int(rng.integers(3, 6)), d) if loss in MULTICLASS_LOSSES else (d,)
    X = rng.normal(size=(n, d)) * (rng.random((n, d)) < 0.7)
    truth = rng.normal(size=shape)
    targets = _targets(loss, X @ truth.T + rng.normal(scale=0.5, size=(n, *shape[:-1])))
    signs, weights = rng.integers(-1, 2, shape), np.ones(n)
    if "duplicate rows" in quirks:  # some copies keep their own targets, and so disagree
        X[n // 2 :] = X[: n - n // 2]
        targets[-1] = targets[n - n // 2 - 1]
    if "zero rows" in quirks:
        X[::3] = 0
    if "scaled columns" in quirks:
        X *= np.geomspace(1e-4, 10, d)
    if "wrong signs" in quirks:
        signs = -np.sign(truth)
    if "weights" in quirks:
        weights = rng.exponential(size=n) * (np.arange(n) != 1)
    X = sparse.csr_array(X) if "sparse" in quirks else X
    smoothing, top_k = rng.uniform(0.1, 2), int(rng.integers(1, max(shape[0], 2)))
    weights /= weights.mean()
    return Problem(X, targets, weights, signs.astype(np.int8), lam, loss, smoothing, top_k)


def problems(loss, lams=(1.0, 0.1, 0.01)):
    return st.builds(
        random_problem,
        st.just(loss),
        seed=st.integers(0, 2**32),
        n=st.integers(2, 30),
        d=st.integers(1, 8),
        lam=st.sampled_from(lams),
        quirks=st.sets(st.sampled_from(QUIRKS)),
    )


def objective_at(problem, w):
    return _objective(problem, cp.Constant(w)).value


def minimum(problem):
    """The objective at cvxpy's solution, made exactly feasible: never below the true minimum."""
    w = cp.Variable(problem.signs.shape)
    program = cp.Problem(cp.Minimize(_objective(problem, w)), [cp.multiply(problem.signs, w) >= 0])
    with warnings.catch_warnings(action="ignore"):  # Clarabel can stop just short of its 1e-8
        program.solve(cp.CLARABEL, canon_backend=cp.SCIPY_CANON_BACKEND)
    value = objective_at(problem, np.where(problem.signs * w.value < 0, 0, w.value))
    assert abs(value - program.value) < 1e-5
    return value


def _targets(loss, scores):
    if loss in MULTICLASS_LOSSES:
        return scores.argmax(axis=1).astype(float)
    return scores if loss in REGRESSION_LOSSES else np.where(scores > 0, 1.0, -1.0)


def _objective(problem, w):
    X = problem.X.toarray() if sparse.issparse(problem.X) else problem.X
    each = _multiclass_losses if problem.loss in MULTICLASS_LOSSES else _losses
    risk = problem.weights @ each(problem, X @ w.T) / len(X)
    return problem.lam / 2 * cp.sum_squares(w) + risk


def _losses(problem, s):
    y, width = problem.targets, problem.smoothing
    shortfall = cp.pos(1 - cp.multiply(y, s))
    return {
        "hinge": shortfall,
        "smoothed_hinge": cp.huber(shortfall, width) / (2 * width),
        "squared_hinge": cp.square(shortfall),
        "log_loss": cp.logistic(-cp.multiply(y, s)),
        "squared_error": cp.square(y - s) / 2,
        "absolute_error": cp.abs(y - s),
    }[problem.loss]


def _multiclass_losses(problem, s):
    truth = np.eye(s.shape[1])[problem.targets.astype(int)]
    own = cp.sum(cp.multiply(truth, s), axis=1)
    if problem.loss == "softmax":
        return cp.log_sum_exp(s, axis=1) - own
    k = problem.top_k if problem.loss == "top_k_hinge" else 1
    rivals = (s[i, np.flatnonzero(row == 0)] for i, row in enumerate(truth))
    return cp.pos(1 + cp.hstack([cp.sum_largest(scores, k) for scores in rivals]) / k - own)
