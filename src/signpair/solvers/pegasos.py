"""Sign-constrained Pegasos with mini-batches (Kato et al. 2017, Algorithms 1 and 3).

Step t moves by 1 / (lam t) against a batch's subgradient, corrects the signs, and pulls the result
into a ball that holds the optimum. One score is the case of a single row of weights.
"""

from math import sqrt

import numpy as np

from signpair.arrays import Floats, Ints
from signpair.jit import compiled
from signpair.solvers.losses import Loss, best_dual, loss_of
from signpair.solvers.multiclass_losses import best_distribution
from signpair.solvers.objective import objective, optimum_radius
from signpair.solvers.problem import Problem, Progress, Settings, Solution, project
from signpair.solvers.rows import Rows, as_rows, column, dot, row

SMALLEST_SCALE = 1e-30


def solve(problem: Problem, settings: Settings, start: Solution | None = None) -> Solution:
    """Run `max_iter` passes and return an average of the iterates, weighted by step number."""
    n, rng = len(problem.targets), np.random.default_rng(settings.seed)
    batch_size = min(settings.batch_size, n)
    steps = -(-n // batch_size)
    done = start.n_iter if start else 0  # a first step of 1 / lam would forget the start
    signs = np.atleast_2d(problem.signs)
    w = project(start.w, signs) if start else np.zeros(signs.shape)
    rows, loss, radius = as_rows(problem.X), loss_of(problem), optimum_radius(problem)
    total, total_weight = np.zeros(signs.shape), 0.0
    history = []
    for epoch in range(done, done + settings.max_iter):
        # Drawing rows by weight has less variance than multiplying their gradients by it.
        batches = rng.choice(n, (steps, batch_size), p=problem.weights / problem.weights.sum())
        total_weight += _run_pass(
            rows,
            problem.targets,
            signs,
            loss,
            problem.lam,
            radius,
            batches,
            epoch * steps,
            w,
            total,
        )
        average = (total / total_weight).reshape(problem.signs.shape)
        history.append(Progress(objective(problem, average), np.nan))
    return Solution(average, None, np.nan, len(history), history)


@compiled
def _run_pass(
    rows: Rows,
    targets: Floats,
    signs: Ints,
    loss: Loss,
    lam: float,
    radius: float,
    batches: Ints,
    t: int,
    w: Floats,
    total: Floats,
) -> float:
    """Step through the batches, add iterates to `total`, and return the weight that was added.

    The iterate is scale * w, so that a step costs only its rows' entries. Once those have paid for
    a look at every weight, the scale is multiplied in and the iterate joins the average.
    """
    descents = np.empty((batches.shape[1], len(w)))
    scale, squared_length = 1.0, _rescale_and_add(w, 1.0, total, 0.0)
    last, entries, added = t + len(batches), 0, 0.0
    for batch in batches:
        t += 1
        for k, i in enumerate(batch):
            _descent(rows, i, targets[i], loss, scale, w, descents[k])
            entries += len(row(rows, i)[0])
        scale *= max(1.0 - 1.0 / t, SMALLEST_SCALE)
        rate = 1.0 / (lam * t * len(batch) * scale)
        for j in range(len(w)):
            squared_length += _step(rows, batch, descents[:, j], rate, signs[j], w[j])
        if scale**2 * squared_length > radius**2:
            scale = radius / sqrt(squared_length)
        if entries >= w.shape[1] or scale <= SMALLEST_SCALE or t == last:
            squared_length = _rescale_and_add(w, scale, total, float(t))
            scale, entries, added = 1.0, 0, added + t
    return added


@compiled
def _descent(
    rows: Rows, i: int, y: float, loss: Loss, scale: float, w: Floats, out: Floats
) -> None:
    """Write to `out` minus a subgradient of row i's loss with respect to its scores."""
    for j in range(len(w)):
        out[j] = scale * dot(rows, i, w[j])
    if len(w) == 1:
        out[0] = best_dual(loss, y, out[0])
    else:
        for j, share in enumerate(best_distribution(loss, int(y), out)):
            out[j] = (j == y) - share


@compiled
def _step(rows: Rows, batch: Ints, descents: Floats, rate: float, signs: Ints, w: Floats) -> float:
    """Add the batch's rows to w, then correct the signs. Returns the change in |w|^2."""
    change = 0.0
    for place, i in enumerate(batch):
        factor = rate * descents[place]
        if factor != 0.0:
            values, columns = row(rows, i)
            for k in range(len(values)):
                h, move = column(columns, k), factor * values[k]
                change += move * (2 * w[h] + move)
                w[h] += move
    for place, i in enumerate(batch):
        if descents[place] != 0.0:
            values, columns = row(rows, i)
            for k in range(len(values)):
                h = column(columns, k)
                wrong = w[h] if w[h] * signs[h] < 0.0 else 0.0
                change -= wrong**2
                w[h] -= wrong
    return change


@compiled
def _rescale_and_add(w: Floats, scale: float, total: Floats, weight: float) -> float:
    """Scale w, and then add weight * w to `total`. Returns |w|^2."""
    squared_length = 0.0
    for j in range(w.shape[0]):
        for h in range(w.shape[1]):
            w[j, h] *= scale
            total[j, h] += weight * w[j, h]
            squared_length += w[j, h] ** 2
    return squared_length
