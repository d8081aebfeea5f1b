"""The primal objective, for any loss."""

import numpy as np

from signpair.arrays import Floats
from signpair.jit import compiled
from signpair.solvers.losses import Loss, loss_of, loss_value
from signpair.solvers.multiclass_losses import multiclass_loss_value
from signpair.solvers.problem import Problem
from signpair.solvers.rows import as_rows, scores


def objective(problem: Problem, w: Floats) -> float:
    """Return P(w)."""
    return objective_from_scores(problem, w, scores_of(problem, w))


def scores_of(problem: Problem, w: Floats) -> Floats:
    """Return a score for each row, or under a multiclass loss for each row and class."""
    rows, n = as_rows(problem.X), len(problem.targets)
    if w.ndim == 1:
        return scores(rows, n, w)
    return np.column_stack([scores(rows, n, of_class) for of_class in w])


def objective_from_scores(problem: Problem, w: Floats, s: Floats) -> float:
    row_losses = _losses if w.ndim == 1 else _multiclass_losses
    risk = problem.weights @ row_losses(loss_of(problem), problem.targets, s) / len(s)
    return float(problem.lam / 2 * np.vdot(w, w) + risk)


def optimum_radius(problem: Problem) -> float:
    """Bound the optimum's length, using that (lam / 2) |w|^2 <= P(w) <= P(0)."""
    return float(np.sqrt(2 * objective(problem, np.zeros(problem.signs.shape)) / problem.lam))


@compiled
def _losses(loss: Loss, targets: Floats, s: Floats) -> Floats:
    values = np.empty(len(s))
    for i in range(len(s)):
        values[i] = loss_value(loss, targets[i], s[i])
    return values


@compiled
def _multiclass_losses(loss: Loss, targets: Floats, s: Floats) -> Floats:
    values = np.empty(len(s))
    for i in range(len(s)):
        values[i] = multiclass_loss_value(loss, int(targets[i]), s[i])
    return values
