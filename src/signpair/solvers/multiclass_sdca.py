"""Sign-constrained SDCA with a sign for each class and feature (Kato et al. 2017, Algorithm 4).

A step takes all of one row's dual variables to the maximum of the ordinary SDCA bound at
W = project(V). An iteration is a shuffled pass of such steps, then a pass that measures the gap.
"""

import numpy as np

from signpair.arrays import Floats, Ints
from signpair.jit import compiled
from signpair.solvers.losses import Loss, loss_of
from signpair.solvers.multiclass_losses import (
    lower_bound,
    multiclass_loss_value,
    proximal_distribution,
)
from signpair.solvers.objective import objective_from_scores, scores_of
from signpair.solvers.problem import Problem, Progress, Settings, Solution, project
from signpair.solvers.rows import (
    Rows,
    add_row_and_project,
    as_rows,
    combination,
    dot,
    squared_norms,
)
from signpair.solvers.sdca import passes_in

# A step stays an ascent under any larger curvature, and an empty row needs one above zero.
LEAST_CURVATURE = 1e-12


def solve(problem: Problem, settings: Settings, start: Solution | None = None) -> Solution:
    rows, loss, (n, d) = as_rows(problem.X), loss_of(problem), problem.X.shape
    labels, weights = problem.targets.astype(np.int64), problem.weights[:, None]
    truth = (labels[:, None] == np.arange(len(problem.signs))).astype(np.float64)
    p = truth.copy()
    if start and start.dual is not None:
        p -= np.divide(start.dual, weights, out=np.zeros_like(p), where=weights > 0)
    reach = problem.weights / problem.lam_n
    curvature = np.maximum(reach * squared_norms(rows, n), LEAST_CURVATURE)
    v = np.array([combination(rows, reach * of_class, d) for of_class in (truth - p).T])
    w = project(v, problem.signs)
    rng = np.random.default_rng(settings.seed)
    history = []
    for iteration in range(1, settings.max_iter + 1):
        order = rng.permuted(np.tile(np.arange(n), (passes_in(iteration, n), 1)), axis=1).ravel()
        _ascend(rows, labels, problem.signs, loss, reach, curvature, order, p, v, w)
        s = scores_of(problem, w)
        gap = float(problem.weights @ _gaps(loss, labels, s, p)) / n
        history.append(Progress(objective_from_scores(problem, w, s), gap))
        if gap <= settings.tol:
            break
    return Solution(w, weights * (truth - p), gap, len(history), history)


@compiled
def _ascend(
    rows: Rows,
    labels: Ints,
    signs: Ints,
    loss: Loss,
    reach: Floats,
    curvature: Floats,
    order: Ints,
    p: Floats,
    v: Floats,
    w: Floats,
) -> None:
    s = np.empty(len(w))
    for i in order:
        for j in range(len(w)):
            s[j] = dot(rows, i, w[j])
        for j, share in enumerate(proximal_distribution(loss, labels[i], s, p[i], curvature[i])):
            if share != p[i, j]:
                add_row_and_project(rows, i, (p[i, j] - share) * reach[i], v[j], signs[j], w[j])
                p[i, j] = share


@compiled
def _gaps(loss: Loss, labels: Ints, s: Floats, p: Floats) -> Floats:
    """Return each row's part of the duality gap."""
    gaps = np.empty(len(s))
    for i, y in enumerate(labels):
        gaps[i] = max(multiclass_loss_value(loss, y, s[i]) - lower_bound(loss, y, s[i], p[i]), 0.0)
    return gaps
