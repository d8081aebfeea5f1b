"""Problems whose dual lives in a box, stacked so that they share each pass over their matrix.

The hinge and the absolute error are both max over a in [lower, upper] of a (target - score), so

    D(a) = <a, targets> / n - (lam / 2) |project(v)|^2.

Every array has one row for each problem.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from signpair.arrays import Bools, Floats, Ints
from signpair.solvers.line_search import line_search
from signpair.solvers.passes import add_combinations, aligned_copy, many_scores
from signpair.solvers.problem import Problem, Solution, project
from signpair.solvers.rows import Rows, as_rows


class Point(NamedTuple):
    """Dual variables, and v = X' a / (lam n)."""

    a: Floats
    v: Floats

    def select(self, keep: Bools) -> "Point":
        return Point(self.a[keep], self.v[keep])


@dataclass(frozen=True)
class Boxes:
    rows: Rows
    targets: Floats
    lower: Floats
    upper: Floats
    signs: Ints
    lam_n: Floats

    @classmethod
    def stack(cls, problems: Sequence[Problem]) -> Self:
        if any(problem.X is not problems[0].X for problem in problems):
            raise ValueError("Problems that are solved together must share one matrix.")
        columns = zip(*((p.targets, *_bounds(p), p.signs, p.lam_n) for p in problems), strict=True)
        return cls(as_rows(problems[0].X), *map(np.array, columns))

    @property
    def arrays(self) -> tuple[Floats, Floats, Floats, Ints, Floats]:
        return self.targets, self.lower, self.upper, self.signs, self.lam_n

    @property
    def n(self) -> int:
        return int(self.targets.shape[1])

    def select(self, keep: Bools) -> "Boxes":
        kept: list[Any] = [array[keep] for array in self.arrays]
        return Boxes(self.rows, *kept)

    def point(self, a: Floats) -> Point:
        v = aligned_copy(np.zeros(self.signs.shape))
        add_combinations(self.rows, a / self.lam_n[:, None], v)
        return Point(a, v)

    def starting_point(self, starts: Sequence[Solution | None]) -> Point:
        """Zero, or the best multiple of an earlier dual solution."""
        a = np.array([np.zeros(self.n) if s is None or s.dual is None else s.dual for s in starts])
        earlier = self.point(np.clip(a, self.lower, self.upper))
        return self.advance(Point(np.zeros_like(earlier.a), np.zeros_like(earlier.v)), earlier)

    def weights(self, point: Point) -> Floats:
        return project(point.v, self.signs)

    def scores(self, w: Floats) -> Floats:
        return many_scores(self.rows, self.n, w) if w.any() else np.zeros((len(w), self.n))

    def vertex(self, scores: Floats) -> Floats:
        """The corner of the box that is best for D's linear model: equation (14) of the paper."""
        rising = np.where(self.lower == 0, scores < self.targets, scores <= self.targets)
        return np.where(rising, self.upper, self.lower)

    def primal(self, w: Floats, scores: Floats) -> Floats:
        losses = (self.vertex(scores) * (self.targets - scores)).sum(axis=1)
        objective: Floats = (losses + self._penalty(w)) / self.n
        return objective

    def dual(self, point: Point) -> Floats:
        gains = (point.a * self.targets).sum(axis=1)
        objective: Floats = (gains - self._penalty(self.weights(point))) / self.n
        return objective

    def frank_wolfe_step(self, point: Point, scores: Floats) -> Point:
        """One iteration of the paper's Algorithm 1, given the scores of the point's weights."""
        return self.advance(point, self.point(self.vertex(scores) - point.a))

    def advance(self, point: Point, direction: Point) -> Point:
        """The point that maximises D between `point` and `point + direction`."""
        gains = (direction.a * self.targets).sum(axis=1) / self.lam_n
        lines = zip(point.v, direction.v, self.signs, gains, strict=True)
        steps = np.array([[line_search(*line, 0.0, 1.0)] for line in lines])
        a = np.clip(point.a + steps * direction.a, self.lower, self.upper)  # against rounding
        return Point(a, point.v + steps * direction.v)

    def _penalty(self, w: Floats) -> Floats:
        penalty: Floats = self.lam_n / 2 * (w * w).sum(axis=1)
        return penalty


def _bounds(problem: Problem) -> tuple[Floats, Floats]:
    if problem.loss == "absolute_error":
        return -problem.weights, problem.weights
    ends = problem.targets * problem.weights
    return np.minimum(ends, 0), np.maximum(ends, 0)
