"""Corrective steps for Frank-Wolfe: coordinate sweeps with momentum, which only ever raise D."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from signpair.arrays import Bools, Floats, Ints
from signpair.solvers.box import Boxes, Point
from signpair.solvers.passes import add_combinations, aligned_copy, sweep

RUN = 8
WIDE_ROW = 512
CLEAR_MARGIN = 2.0  # times the typical slope of the rows that can still move


@dataclass(frozen=True)
class Momentum:
    """Nesterov's extrapolation from one sweep to the next, restarted whenever it overshoots."""

    velocity: Point
    streak: Ints  # sweeps since the last restart

    @classmethod
    def at_rest(cls, point: Point) -> Self:
        velocity = Point(np.zeros_like(point.a), np.zeros_like(point.v))
        return cls(velocity, np.zeros(len(point.a), dtype=np.int64))

    def select(self, keep: Bools) -> "Momentum":
        return Momentum(self.velocity.select(keep), self.streak[keep])

    def extrapolate(self, boxes: Boxes, point: Point) -> Point:
        share = (self.streak / (self.streak + 3))[:, None]
        unclipped = point.a + share * self.velocity.a
        v = aligned_copy(point.v + share * self.velocity.v)
        ahead = Point(np.clip(unclipped, boxes.lower, boxes.upper), v)
        # v is linear in a, so only the rows that hit a bound need to be read.
        add_combinations(boxes.rows, (ahead.a - unclipped) / boxes.lam_n[:, None], ahead.v)
        return ahead


def corrective_sweep(
    boxes: Boxes, point: Point, momentum: Momentum, order: Ints, norms: Floats, awake: Bools
) -> tuple[Point, Momentum]:
    """Extrapolate and sweep. A problem whose D fell stays where it was, and loses its momentum."""
    trial = momentum.extrapolate(boxes, point)
    sweep(boxes.rows, order, norms, boxes.arrays, awake, *trial)
    # Without momentum a sweep cannot lower D, so a fall then is rounding and must not stop it.
    fell = (boxes.dual(trial) < boxes.dual(point)) & (momentum.streak > 0)
    trial.a[fell], trial.v[fell] = point.select(fell)
    velocity = Point(trial.a - point.a, trial.v - point.v)
    return trial, Momentum(velocity, np.where(fell, 0, momentum.streak + 1))


def unsettled(boxes: Boxes, point: Point, scores: Floats) -> Bools:
    """The rows worth sweeping: all but those pressed against a bound by a clear margin."""
    slopes = np.abs(boxes.targets - scores)
    pressed = point.a == boxes.vertex(scores)
    unrest = np.sqrt((slopes**2 * ~pressed).sum(axis=1) / np.maximum((~pressed).sum(axis=1), 1))
    awake: Bools = ~pressed | (slopes <= CLEAR_MARGIN * unrest[:, None])
    return awake


def shuffled_rows(random: np.random.Generator, n: int, d: int) -> Ints:
    """A random order. Wide rows stay in short runs, which the memory delivers faster."""
    run = RUN if min(n, d) >= WIDE_ROW else 1
    order = (random.permutation(-(-n // run))[:, None] * run + np.arange(run)).ravel()
    shuffled: Ints = order[order < n]
    return shuffled
