"""Kernel logistic regression by dual coordinate ascent, for many problems on one kernel K.

It takes the steps of sdca.py, but keeps the scores K b / (lam n) up to date in place of weights.
So a step reads one row of K, the duality gap reads none, and the problems share each pass.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from signpair.arrays import Floats, Ints
from signpair.jit import compiled
from signpair.solvers.losses import Loss, dual_value, loss_value, proximal_dual
from signpair.solvers.passes import add_rows
from signpair.solvers.problem import Settings
from signpair.solvers.rows import as_rows
from signpair.solvers.sdca import SNAPSHOTS, passes_in, shuffle

LOG_LOSS = Loss(logistic=True)
BLOCK = 16  # rows whose steps are added to the scores together


class Point(NamedTuple):
    """Dual variables, and the scores that they give. Both are (n_problems, n)."""

    b: Floats
    scores: Floats


def follow_path(
    kernel: Floats, targets: Floats, grid: Sequence[float], settings: Settings
) -> tuple[Floats, Floats]:
    """Solve for each row of `targets` at each lambda n of the grid, starting from the last.

    Returns the weights on the kernel's rows, (n_problems, n_lambdas, n), and their duality gaps.
    A problem gets the same bits whichever others are solved with it.
    """
    kernel = as_rows(np.ascontiguousarray(kernel))
    weights = np.empty((len(targets), len(grid), len(kernel)))
    gaps = np.empty(weights.shape[:2])
    point, last_lambda_n = Point(np.zeros(targets.shape), np.zeros(targets.shape)), 1.0
    for position, lambda_n in enumerate(map(float, grid)):
        point = Point(point.b, point.scores * (last_lambda_n / lambda_n))
        b, gaps[:, position] = _solve(kernel, targets, lambda_n, point, settings)
        weights[:, position], last_lambda_n = b / lambda_n, lambda_n
    return weights, gaps


def _solve(
    kernel: Floats, targets: Floats, lambda_n: float, point: Point, settings: Settings
) -> tuple[Floats, Floats]:
    """Move `point` in place. Returns each problem's last average of b, and the gap there."""
    rng = np.random.default_rng(settings.seed)
    b, gaps = np.empty(targets.shape), np.empty(len(targets))
    running = np.arange(len(targets))
    for iteration in range(1, settings.max_iter + 1):
        moving = Point(point.b[running], point.scores[running])
        passes, seed = passes_in(iteration, len(kernel)), rng.bit_generator.random_raw() >> 1
        average = _ascend(kernel, targets[running], lambda_n, moving, passes, seed)
        point.b[running], point.scores[running] = moving
        b[running], gaps[running] = average.b, _gaps(targets[running], moving, average)
        running = running[gaps[running] > settings.tol]
        if not len(running):
            break
    return b, gaps


def _ascend(
    kernel: Floats, targets: Floats, lambda_n: float, point: Point, passes: int, seed: int
) -> Point:
    """Move `point` in place. Returns an average of its snapshots, the later weighing more."""
    average = Point(np.zeros(targets.shape), np.zeros(targets.shape))
    stride, steps, snapshots = -(-passes * len(kernel) // SNAPSHOTS), 0, 0
    for order in _shuffled_stretches(len(kernel), passes, stride, seed):
        _steps(kernel, targets, lambda_n, order, point)
        steps += len(order)
        if steps >= (snapshots + 1) * stride:
            snapshots += 1
            for mean, latest in zip(average, point, strict=True):
                mean += (latest - mean) * (2 / (snapshots + 1))
    return average


def _shuffled_stretches(n: int, passes: int, length: int, seed: int) -> Iterator[Ints]:
    """Yield the rows of each pass in a new random order, up to `length` of them at a time."""
    order, random = np.arange(n), np.uint64(seed)
    for _ in range(passes):
        random = np.uint64(shuffle(order, random))
        for top in range(0, n, length):
            yield order[top : top + length]


@compiled
def _steps(kernel: Floats, targets: Floats, lambda_n: float, order: Ints, point: Point) -> None:
    """Step along each row in `order`, for every problem."""
    changes = np.empty(len(kernel))  # of the weights on the rows of one block
    for top in range(0, len(order), BLOCK):
        block = order[top : top + BLOCK]
        for p in range(len(targets)):
            b, scores = point.b[p], point.scores[p]
            for position, i in enumerate(block):
                score = scores[i]
                for earlier in range(position):  # `scores` does not have these steps yet
                    score += changes[block[earlier]] * kernel[block[earlier], i]
                new = proximal_dual(LOG_LOSS, targets[p, i], score, b[i], kernel[i, i] / lambda_n)
                changes[i], b[i] = (new - b[i]) / lambda_n, new
            add_rows(kernel, block, changes, scores)


@compiled
def _gaps(targets: Floats, point: Point, average: Point) -> Floats:
    """Return each problem's primal objective at `average`, less its dual objective at `point`."""
    n_problems, n = targets.shape
    gaps = np.zeros(n_problems)
    for p in range(n_problems):
        for i in range(n):
            y, b, score = targets[p, i], point.b[p, i], average.scores[p, i]
            loss_gap = loss_value(LOG_LOSS, y, score) - dual_value(LOG_LOSS, y, b) + b * score
            penalty_gap = (average.b[p, i] - b) * (score - point.scores[p, i]) / 2
            gaps[p] += (loss_gap + penalty_gap) / n
    return np.maximum(gaps, 0.0)
