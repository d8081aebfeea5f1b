"""Problems whose dual lives in a box, stacked so that they share each pass over their matrix.

The hinge and the absolute error are both max over a in [lower, upper] of a (target - score), so

    D(a) = <a, targets> / n - (lam / 2) |project(v)|^2.

Every array has one row for each problem. The signs, v and w are padded with zeros.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from signpair.arrays import Bools, Floats, Ints
from signpair.jit import compiled
from signpair.solvers.line_search import line_search
from signpair.solvers.passes import add_combinations, aligned_copy, many_scores, padded
from signpair.solvers.problem import Problem, Solution
from signpair.solvers.rows import Rows, as_rows


class Point(NamedTuple):
    """A point of the dual: its variables a, and v = X' a / (lam n)."""

    a: Floats
    v: Floats

    def select(self, keep: Bools) -> "Point":
        return Point(self.a[keep], self.v[keep])


@dataclass(frozen=True)
class Boxes:
    """Several problems on one matrix, each with the bounds of its dual variables."""

    rows: Rows
    targets: Floats
    lower: Floats
    upper: Floats
    signs: Ints
    lam_n: Floats
    d: int  # the number of features, without the padding
    dtype: np.dtype[Any]  # the matrix's

    @classmethod
    def stack(cls, problems: Sequence[Problem]) -> Self:
        X = problems[0].X
        if any(problem.X is not X for problem in problems):
            raise ValueError("Problems that are solved together must share one matrix.")
        columns = zip(*((p.targets, *_bounds(p), p.signs, p.lam_n) for p in problems), strict=True)
        targets, lower, upper, signs, lam_n = map(np.array, columns)
        return cls(as_rows(X), targets, lower, upper, padded(signs), lam_n, X.shape[1], X.dtype)

    @property
    def arrays(self) -> tuple[Floats, Floats, Floats, Ints, Floats]:
        return self.targets, self.lower, self.upper, self.signs, self.lam_n

    @property
    def n(self) -> int:
        return int(self.targets.shape[1])

    def select(self, keep: Bools) -> "Boxes":
        return replace(
            self,
            targets=self.targets[keep],
            lower=self.lower[keep],
            upper=self.upper[keep],
            signs=self.signs[keep],
            lam_n=self.lam_n[keep],
        )

    def origin(self) -> Point:
        return Point(np.zeros(self.targets.shape), np.zeros(self.signs.shape))

    def moved(self, point: Point, a: Floats) -> Point:
        """Return the point with the variables a. Only the rows where a differs are read."""
        v = aligned_copy(point.v)
        add_combinations(self.rows, (a - point.a) / self.lam_n[:, None], v)
        return Point(a, v)

    def point(self, a: Floats) -> Point:
        return self.moved(self.origin(), a)

    def clip(self, a: Floats) -> Floats:
        clipped: Floats = np.minimum(np.maximum(a, self.lower), self.upper)
        return clipped

    def starting_point(self, start: Solution | None) -> Point:
        """Return zero, or the best multiple of an earlier dual solution."""
        if start is None or start.dual is None:
            return self.origin()
        return self.advance(self.origin(), self.point(self.clip(start.dual)))

    def weights(self, point: Point) -> Floats:
        return _projected(point.v, self.signs)

    def scores(self, w: Floats) -> Floats:
        if not w.any():
            return np.zeros((len(w), self.n))
        return many_scores(self.rows, self.n, aligned_copy(w))

    def vertex(self, scores: Floats) -> Floats:
        """Return the box's best corner for D's linear model: equation (14) of the paper."""
        return _vertex(scores, self.targets, self.lower, self.upper)

    def primal(self, w: Floats, scores: Floats) -> Floats:
        losses = _row_dots(self.vertex(scores), self.targets - scores)
        return (losses + self.lam_n / 2 * _row_dots(w, w)) / self.n

    def dual(self, point: Point) -> Floats:
        w = self.weights(point)
        return (_row_dots(point.a, self.targets) - self.lam_n / 2 * _row_dots(w, w)) / self.n

    def frank_wolfe_step(self, point: Point, scores: Floats) -> Point:
        """Take one step of the paper's Algorithm 1. `scores` are those of the point's weights."""
        return self.advance(point, self.point(self.vertex(scores) - point.a))

    def advance(self, point: Point, direction: Point) -> Point:
        """Return the point that maximises D between `point` and `point + direction`."""
        steps = self.best_steps(point, direction)
        a = self.clip(point.a + steps * direction.a)  # against rounding
        return Point(a, point.v + steps * direction.v)

    def best_steps(self, point: Point, direction: Point) -> Floats:
        """Return the shares of the direction that `advance` takes, (n_problems, 1)."""
        gains = _row_dots(direction.a, self.targets) / self.lam_n
        lines = zip(point.v, direction.v, self.signs, gains, strict=True)
        return np.array([[line_search(*line, 0.0, 1.0)] for line in lines])


def _bounds(problem: Problem) -> tuple[Floats, Floats]:
    if problem.loss == "absolute_error":
        return -problem.weights, problem.weights
    ends = problem.targets * problem.weights
    return np.minimum(ends, 0), np.maximum(ends, 0)


# numpy's `where` branches on each entry, which made it cost a tenth of a fit.


@compiled
def _projected(V: Floats, signs: Ints) -> Floats:
    W = np.empty_like(V)
    for p in range(len(V)):
        for h in range(V.shape[1]):
            W[p, h] = 0 if V[p, h] * signs[p, h] < 0 else V[p, h]
    return W


@compiled
def _vertex(scores: Floats, targets: Floats, lower: Floats, upper: Floats) -> Floats:
    corner = np.empty_like(scores)
    for p in range(len(scores)):
        for i in range(scores.shape[1]):
            slope, up, down = targets[p, i] - scores[p, i], upper[p, i], lower[p, i]
            corner[p, i] = up if (slope > 0) | ((slope == 0) & (down != 0)) else down
    return corner


@compiled
def _row_dots(A: Floats, B: Floats) -> Floats:
    totals = np.empty(len(A))
    for p in range(len(A)):
        total = 0.0
        for i in range(A.shape[1]):
            total += np.float64(A[p, i]) * B[p, i]
        totals[p] = total
    return totals
