"""Corrective steps for Frank-Wolfe: coordinate sweeps with momentum, which only ever raise D."""

import numpy as np

from signpair.arrays import Bools, Floats, Ints
from signpair.solvers.box import Boxes, Point
from signpair.solvers.passes import aligned_copy, sweep

RUN = 8
WIDE_ROW = 512
CLEAR_MARGIN = 2.0  # times the typical slope of the rows that can still move
SINGLE_DECADES = 20  # steps scale as 1 / (lam n), and beyond this would leave float32's range
RECENCY = 4  # the running average of w covers about the last quarter of the sweeps


class Corrector:
    """Runs the sweeps with Nesterov's momentum, which it restarts when it overshoots."""

    def __init__(self, boxes: Boxes, seed: int) -> None:
        self.random, self.norms = np.random.default_rng(seed), np.full(boxes.n, np.nan)
        self.average = np.zeros(boxes.signs.shape, boxes.dtype)
        self.velocity = Point(np.zeros(boxes.targets.shape), np.zeros_like(self.average))
        self.streak = np.zeros(len(boxes.signs), np.int64)  # sweeps since the last restart
        self.sweeps = 0

    def keep(self, running: Bools) -> None:
        self.average, self.velocity = self.average[running], self.velocity.select(running)
        self.streak = self.streak[running]

    def averages(self) -> list[Floats]:
        """Return the running average of w, once it differs enough from w to be worth scoring."""
        return [self.average.astype(float)] if self.sweeps > RECENCY else []

    def sweep_quickly(self, boxes: Boxes, point: Point, active: Bools, sweeps: int) -> Point:
        """Sweep in the matrix's precision. That only chooses a: its v is then summed in float64."""
        if boxes.dtype == np.float64 or np.abs(np.log10(boxes.lam_n)).max() > SINGLE_DECADES:
            return self.sweep(boxes, point, active, sweeps)
        rough = self.sweep(boxes, Point(point.a, point.v.astype(np.float32)), active, sweeps)
        return boxes.moved(point, rough.a)

    def sweep(self, boxes: Boxes, point: Point, active: Bools, sweeps: int) -> Point:
        """Sweep so many times. A problem whose D falls stays put, and loses its momentum."""
        dual = boxes.dual(point)
        for _ in range(sweeps):
            trial, order = self._extrapolate(boxes, point), self._order(boxes)
            sweep(boxes.rows, order, self.norms, boxes.arrays, active, *trial)
            reached = boxes.dual(trial)
            # Without momentum a sweep cannot lower D, so a fall then is rounding.
            fell = (reached < dual) & (self.streak > 0)
            trial.a[fell], trial.v[fell] = point.select(fell)
            self.velocity = Point(trial.a - point.a, trial.v - point.v)
            self.streak = np.where(fell, 0, self.streak + 1)
            point, dual = trial, np.where(fell, dual, reached)
            self.sweeps += 1
            share = RECENCY / (self.sweeps + RECENCY - 1)
            self.average = (1 - share) * self.average + share * boxes.weights(point)
        return point

    def _extrapolate(self, boxes: Boxes, point: Point) -> Point:
        if not self.streak.any():
            return Point(point.a.copy(), aligned_copy(point.v))
        share = (self.streak / (self.streak + 3))[:, None]
        a = point.a + share * self.velocity.a
        v = point.v + share.astype(point.v.dtype) * self.velocity.v
        return boxes.moved(Point(a, v), boxes.clip(a))

    def _order(self, boxes: Boxes) -> Ints:
        """Shuffle the rows. Wide ones stay in short runs, which the memory delivers faster."""
        n, run = boxes.n, RUN if min(boxes.n, boxes.d) >= WIDE_ROW else 1
        order = (self.random.permutation(-(-n // run))[:, None] * run + np.arange(run)).ravel()
        shuffled: Ints = order[order < n]
        return shuffled


def active_rows(boxes: Boxes, point: Point, scores: Floats) -> Bools:
    """Mark the rows worth sweeping: all but those pressed against a bound by a clear margin."""
    slopes = np.abs(boxes.targets - scores)
    pressed = point.a == boxes.vertex(scores)
    n_free = np.maximum((~pressed).sum(axis=1), 1)
    typical_slope = np.sqrt((slopes**2 * ~pressed).sum(axis=1) / n_free)
    active: Bools = ~pressed | (slopes <= CLEAR_MARGIN * typical_slope[:, None])
    return active
