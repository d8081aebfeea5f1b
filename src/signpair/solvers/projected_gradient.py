"""Full-batch projected subgradient descent (Tajima et al. 2021, section 4)."""

import numpy as np

from signpair.arrays import Floats
from signpair.jit import compiled
from signpair.solvers.losses import Loss, best_dual, loss_of
from signpair.solvers.objective import objective_from_scores, optimum_radius, scores_of
from signpair.solvers.problem import Problem, Progress, Settings, Solution, project
from signpair.solvers.rows import as_rows, combination


def solve(problem: Problem, settings: Settings, start: Solution | None = None) -> Solution:
    """Take `max_iter` steps and return the best iterate, which is the one the theory bounds."""
    w = project(start.w, problem.signs) if start else np.zeros(problem.signs.shape)
    done = start.n_iter if start else 0  # a first step of 1 / lam would forget the start
    radius = optimum_radius(problem)
    s = scores_of(problem, w)
    best, lowest = w, objective_from_scores(problem, w, s)
    history = []
    for t in range(done + 1, done + settings.max_iter + 1):
        w = project(w - _subgradient(problem, w, s) / (problem.lam * t), problem.signs)
        if (length := np.linalg.norm(w)) > radius:
            w *= radius / length
        s = scores_of(problem, w)
        if (value := objective_from_scores(problem, w, s)) < lowest:
            best, lowest = w, value
        history.append(Progress(lowest, np.nan))
    return Solution(best, None, np.nan, len(history), history)


def _subgradient(problem: Problem, w: Floats, s: Floats) -> Floats:
    duals = problem.weights * _best_duals(loss_of(problem), problem.targets, s)
    return problem.lam * w - combination(as_rows(problem.X), duals, len(w)) / len(s)


@compiled
def _best_duals(loss: Loss, targets: Floats, s: Floats) -> Floats:
    duals = np.empty(len(s))
    for i in range(len(s)):
        duals[i] = best_dual(loss, targets[i], s[i])
    return duals
