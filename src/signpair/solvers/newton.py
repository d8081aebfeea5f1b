"""Logistic regression on few features and very many rows, by Newton's method.

Each step minimises the quadratic model under the sign constraints, so a handful of passes does
what takes a first-order method thousands.
"""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.optimize import lsq_linear
from scipy.special import entr, expit

from signpair.arrays import Floats
from signpair.solvers.problem import Problem, Settings, Solution, project

LEAST_STEP = 1e-6


def solve(problem: Problem, settings: Settings, start: Solution | None = None) -> Solution:
    X, y, n = problem.X, problem.targets, len(problem.targets)
    w, n_iter = np.zeros(X.shape[1]) if start is None else start.w, 0
    while True:
        wrong = expit(-y * (X @ w))  # the chance that w gives to each row's other label
        dual, value = problem.weights * y * wrong, _objective(problem, w)
        v = dual @ X / problem.lam_n
        entropy = problem.weights @ (entr(wrong) + entr(1 - wrong)) / n
        gap = value - entropy + problem.lam / 2 * np.sum(project(v, problem.signs) ** 2)
        if gap <= settings.tol or n_iter == settings.max_iter:
            break
        target = _model_minimum(problem, w, problem.lam * (w - v), wrong * (1 - wrong))
        if (better := _descend(problem, w, target, value)) is None:
            break
        w, n_iter = better, n_iter + 1
    return Solution(w, dual, max(float(gap), 0.0), n_iter)


def _objective(problem: Problem, w: Floats) -> float:
    losses = np.logaddexp(0, -problem.targets * (problem.X @ w))
    return float(problem.lam / 2 * (w @ w) + problem.weights @ losses / len(losses))


def _model_minimum(problem: Problem, w: Floats, gradient: Floats, curvatures: Floats) -> Floats:
    """Minimise the quadratic model. With the Hessian as L L', that is least squares in L'."""
    X = problem.X
    hessian = (X.T * (problem.weights * curvatures)) @ X / len(X) + problem.lam * np.eye(len(w))
    root = np.linalg.cholesky(hessian)
    goal = root.T @ w - solve_triangular(root, gradient, lower=True)
    bounds = np.where(problem.signs > 0, 0, -np.inf), np.where(problem.signs < 0, 0, np.inf)
    return project(lsq_linear(root.T, goal, bounds, method="bvls").x, problem.signs)


def _descend(problem: Problem, w: Floats, target: Floats, value: float) -> Floats | None:
    """Halve the step until the objective falls. Returns None if rounding hides any further fall."""
    step = 1.0
    while step >= LEAST_STEP:
        if _objective(problem, moved := (1 - step) * w + step * target) < value:
            return moved
        step /= 2
    return None
