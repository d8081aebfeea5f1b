"""Sign-constrained stochastic dual coordinate ascent (Kato et al. 2017, Algorithm 2).

Along one coordinate the dual is piecewise quadratic, and a step goes to its exact maximum
(Nakajima et al.). The log loss is not quadratic, so it takes Kato's step, which bounds the
regulariser by one parabola. Without constraints the two steps are the same.

An iteration is n steps among the rows that can move, then one pass that measures the gap and finds
those rows anew.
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
    active = np.arange(n)
    history = []
    for _ in range(settings.max_iter):
        _ascend(rows, loss, state, active, rng.integers(2**63, dtype=np.uint64))
        risk, gap, active = _certify(rows, loss, state, problem.weights)
        history.append(Progress(problem.lam / 2 * float(state.w @ state.w) + risk, gap))
        if gap <= settings.tol:
            break
    return Solution(state.w, problem.weights * state.b, gap, len(history), history)


def _initial_state(problem: Problem, start: Solution | None) -> State:
    rows, (n, d) = as_rows(problem.X), problem.X.shape
    reach = problem.weights / problem.lam_n
    b = np.zeros(n)
    if start and start.dual is not None:
        np.divide(start.dual, problem.weights, out=b, where=problem.weights > 0)
    v = combination(rows, reach * b, d)
    curvature = np.maximum(reach * squared_norms(rows, n), LEAST_CURVATURE)
    signs = problem.signs
    return State(problem.targets, reach, curvature, signs, signs.any(), b, v, project(v, signs))


@compiled
def _ascend(rows: Rows, loss: Loss, state: State, active: Ints, random: np.uint64) -> None:
    """Take n steps, in shuffled sweeps over the active rows. A row at rest leaves the sweeps."""
    targets, reach, curvature, signs, constrained, b, v, w = state
    scratch = np.empty(len(w)), np.empty(len(w)), np.empty_like(signs)
    count, place = len(active), 0
    for _ in range(len(b)):
        if count == 0:
            break
        place = place if place < count else 0
        random, offset = _draw(random, count - place)
        i = active[place + offset]
        active[place + offset], active[place] = active[place], i
        y, s = targets[i], dot(rows, i, w)
        if _at_rest(loss, y, s, b[i]):
            count -= 1
            active[place] = active[count]
            continue
        place += 1
        if constrained and not loss.logistic:
            new = _exact_step(rows, i, loss, y, s, b[i], reach[i], v, signs, scratch)
        else:
            new = proximal_dual(loss, y, s, b[i], curvature[i])
        if constrained:
            add_row_and_project(rows, i, (new - b[i]) * reach[i], v, signs, w)
        else:
            add_row(rows, i, (new - b[i]) * reach[i], w)
        b[i] = new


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
    scratch: tuple[Floats, Floats, Ints],
) -> float:
    """The b_i that maximises the dual. Only the row's own columns enter the search."""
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
def _certify(rows: Rows, loss: Loss, state: State, weights: Floats) -> tuple[float, float, Ints]:
    """The mean loss, the duality gap, and the rows that can move.

    The gap is a sum of one non-negative term a row, so no large numbers cancel in it.
    """
    targets, b, w, n = state.targets, state.b, state.w, len(weights)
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
    """Whether b is at an end of its range and pressed against it."""
    low, high = dual_range(loss, y)
    slope = y - s - loss.smoothing * b
    return not loss.logistic and ((b == low and slope < 0.0) or (b == high and slope > 0.0))


@compiled
def _draw(random: np.uint64, bound: int) -> tuple[np.uint64, int]:
    """Knuth's 64-bit congruential generator. A library call would cost more than a sparse step."""
    random = np.uint64(random) * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return random, int((random >> np.uint64(11)) * 2.0**-53 * bound)
