"""Sign-constrained stochastic dual coordinate ascent (Kato et al. 2017, Algorithm 2).

Along one coordinate the dual is piecewise quadratic, and a step goes to its exact maximum
(Nakajima et al.). The log loss is not quadratic, so it takes Kato's step, which bounds the
regulariser by one parabola. Without constraints the two steps are the same.

An iteration is one or a few passes of n steps, in shuffled sweeps over the rows that can move. Then
one pass measures the gap and finds those rows anew. It does so at an average of the iteration's
weights, which is nearer the optimum than the last of them.
"""

from typing import NamedTuple

import numpy as np

from signpair.arrays import Floats, Ints
from signpair.jit import compiled
from signpair.solvers.line_search import line_search
from signpair.solvers.losses import (
    Loss,
    dual_range,
    dual_value,
    loss_of,
    loss_value,
    proximal_dual,
)
from signpair.solvers.problem import Problem, Progress, Settings, Solution, project
from signpair.solvers.rows import (
    Rows,
    add_row,
    add_row_and_project,
    as_rows,
    column,
    combination,
    dot,
    row,
    squared_norms,
)

# A step stays an ascent under any larger curvature, and an empty row needs one above zero.
LEAST_CURVATURE = 1e-100
# On a parabola, any step short of twice the best one is an ascent. Such over-relaxed steps speed
# up a slow problem but delay an easy one, so they start late.
PLAIN_ITERATIONS, RELAXED_CURVATURE = 2, 0.7
SLOW_PASSES = 2
SHORT_PASS = 2048  # rows
SNAPSHOTS = 16  # of the weights, in the average of an iteration

Scratch = tuple[Floats, Floats, Ints]  # room for one row's part of v, its direction and its signs


class State(NamedTuple):
    targets: Floats
    reach: Floats  # weights / (lam n): v moves by reach_i x_i for each unit of b_i
    curvature: Floats  # reach_i |x_i|^2
    signs: Ints
    constrained: bool
    b: Floats  # the dual variables without their weights
    v: Floats  # not kept up without constraints, where it equals w
    w: Floats


def solve(problem: Problem, settings: Settings, start: Solution | None = None) -> Solution:
    rows, loss, n = as_rows(problem.X), loss_of(problem), len(problem.targets)
    state = _initial_state(problem, start)
    rng = np.random.default_rng(settings.seed)
    active: Ints = np.arange(n)
    history = []
    for iteration in range(1, settings.max_iter + 1):
        budget, seed = n * passes_in(iteration, n), rng.bit_generator.random_raw() >> 1
        w = _ascend(rows, loss, state, active, budget, seed)
        risk, gap, active = _measure_rows(rows, loss, problem.targets, problem.weights, state.b, w)
        gap += problem.lam * _penalty_gap(state, w)
        history.append(Progress(problem.lam / 2 * float(w @ w) + risk, gap))
        if gap <= settings.tol:
            break
        if iteration == PLAIN_ITERATIONS and not (state.constrained or loss.logistic):
            state = state._replace(curvature=RELAXED_CURVATURE * state.curvature)
    return Solution(w, problem.weights * state.b, gap, len(history), history)


def passes_in(iteration: int, n: int) -> int:
    """Count the passes before the next gap: one at first, and more if slow or if rows are few."""
    usual = 1 if iteration <= PLAIN_ITERATIONS else SLOW_PASSES
    return max(usual, min(iteration, SHORT_PASS // n))


def _initial_state(problem: Problem, start: Solution | None) -> State:
    rows, (n, d) = as_rows(problem.X), problem.X.shape
    reach = problem.weights / problem.lam_n
    b = np.zeros(n)
    if start and start.dual is not None:
        np.divide(start.dual, problem.weights, out=b, where=problem.weights > 0)
    v = combination(rows, reach * b, d)
    curvature = np.maximum(reach * squared_norms(rows, n), LEAST_CURVATURE)
    signs, constrained = problem.signs, bool(problem.signs.any())
    return State(problem.targets, reach, curvature, signs, constrained, b, v, project(v, signs))


def _penalty_gap(state: State, w: Floats) -> float:
    """Return the part of the gap, over lam, that comes from w not being project(v)."""
    clipped = w @ (state.w - state.v) if state.constrained else 0.0
    return float((w - state.w) @ (w - state.w) / 2 + clipped)


@compiled
def _ascend(rows: Rows, loss: Loss, state: State, active: Ints, budget: int, seed: int) -> Floats:
    """Sweep for up to `budget` steps. Returns the average weights; later ones count for more."""
    w, random = state.w, np.uint64(seed)
    scratch = np.empty(len(w)), np.empty(len(w)), np.empty_like(state.signs)
    average, snapshots, stride = w.copy(), 0, -(-budget // SNAPSHOTS)
    count, steps = len(active), 0
    while count > 0 and steps + count <= budget:
        random = shuffle(active[:count], random)
        order, count = active[:count], 0
        for top in range(0, len(order), stride):
            count += _steps(rows, loss, state, order[top : top + stride], active[count:], scratch)
            steps += min(stride, len(order) - top)
            if steps >= (snapshots + 1) * stride:
                snapshots += 1
                for h in range(len(w)):
                    average[h] += (w[h] - average[h]) * (2 / (snapshots + 1))
    return average if count > 0 and snapshots > 0 else w.copy()


@compiled
def _steps(rows: Rows, loss: Loss, state: State, order: Ints, moved: Ints, scratch: Scratch) -> int:
    """Step along each row in `order`. List those not at rest in `moved`, and return their count."""
    targets, reach, curvature, signs, constrained, b, v, w = state
    count = 0
    for i in order:
        y, s = targets[i], dot(rows, i, w)
        if _at_rest(loss, y, s, b[i]):
            continue
        new = proximal_dual(loss, y, s, b[i], curvature[i])
        if constrained:
            low, high = dual_range(loss, y)
            if low < new < high and not loss.logistic:  # the exact step is never the shorter
                new = _exact_step(rows, i, loss, y, s, b[i], reach[i], v, signs, scratch)
            add_row_and_project(rows, i, (new - b[i]) * reach[i], v, signs, w)
        else:
            add_row(rows, i, (new - b[i]) * reach[i], w)
        b[i], moved[count] = new, i
        count += 1
    return count


@compiled
def _exact_step(
    rows: Rows,
    i: int,
    loss: Loss,
    y: float,
    s: float,
    old: float,
    reach: float,
    v: Floats,
    signs: Ints,
    scratch: Scratch,
) -> float:
    """Return the b_i that maximises the dual. Only the row's own columns enter the search."""
    gain = y - loss.smoothing * old
    low, high = dual_range(loss, y)
    way, end = (1.0, high) if gain > s else (-1.0, low)
    values, columns = row(rows, i)
    size = len(values)
    origin, direction, row_signs = scratch[0][:size], scratch[1][:size], scratch[2][:size]
    for k in range(size):
        h = column(columns, k)
        origin[k], direction[k], row_signs[k] = v[h], way * reach * values[k], signs[h]
    room = abs(end - old)
    t = line_search(origin, direction, row_signs, way * reach * gain, reach * loss.smoothing, room)
    return end if t == room else min(max(old + way * t, low), high)


@compiled
def _measure_rows(
    rows: Rows, loss: Loss, targets: Floats, weights: Floats, b: Floats, w: Floats
) -> tuple[float, float, Ints]:
    """Return the mean loss, the rows' part of the duality gap, and the rows that can move.

    Each row adds a non-negative term to the gap, so no large numbers cancel in it.
    """
    n = len(targets)
    active = np.empty(n, np.int64)
    risk, gap, count = 0.0, 0.0, 0
    for i in range(n):
        y, s = targets[i], dot(rows, i, w)
        value = loss_value(loss, y, s)
        risk += weights[i] * value
        gap += weights[i] * max(value - dual_value(loss, y, b[i]) + b[i] * s, 0.0)
        active[count] = i
        count += not _at_rest(loss, y, s, b[i])
    return risk / n, gap / n, active[:count]


@compiled
def _at_rest(loss: Loss, y: float, s: float, b: float) -> bool:
    """Tell whether b is at an end of its range and pressed against it."""
    low, high = dual_range(loss, y)
    slope = y - s - loss.smoothing * b
    return not loss.logistic and ((b == low and slope < 0.0) or (b == high and slope > 0.0))


@compiled
def shuffle(items: Ints, random: np.uint64) -> np.uint64:
    """Shuffle in place with Knuth's congruential generator, and return its next state.

    numba's own generator costs as much as a sparse step.
    """
    for top in range(len(items) - 1, 0, -1):
        random = random * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        pick = ((random >> np.uint64(32)) * np.uint64(top + 1)) >> np.uint64(32)
        items[top], items[pick] = items[pick], items[top]
    return random
