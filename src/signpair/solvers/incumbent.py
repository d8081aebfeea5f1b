"""The best primal point so far, which closes the gap long before w(a) itself would."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from signpair.arrays import Bools, Floats
from signpair.jit import compiled
from signpair.solvers.box import Boxes

MAX_SCALE = 4.0
BISECTIONS = 24


@dataclass(frozen=True)
class Incumbent:
    w: Floats
    objective: Floats

    @classmethod
    def zero(cls, boxes: Boxes) -> Self:
        w = np.zeros(boxes.signs.shape)
        return cls(w, boxes.primal(w, boxes.scores(w)))

    def select(self, keep: Bools) -> "Incumbent":
        return Incumbent(self.w[keep], self.objective[keep])

    def challenge(self, boxes: Boxes, w: Floats, scores: Floats) -> "Incumbent":
        """Take the best multiple of w wherever that lowers P. A multiple keeps the signs."""
        stiffness = boxes.lam_n * (w * w).sum(axis=1)
        rays = zip(scores, boxes.targets, boxes.lower, boxes.upper, stiffness, strict=True)
        scales = np.array([[_best_scale(*ray)] for ray in rays])
        objective = boxes.primal(scales * w, scales * scores)
        better = objective < self.objective
        return Incumbent(
            np.where(better[:, None], scales * w, self.w), np.minimum(objective, self.objective)
        )


@compiled
def _best_scale(
    scores: Floats, targets: Floats, lower: Floats, upper: Floats, stiffness: float
) -> float:
    """Bisect the slope of P(t w). Of the last bracket take the end nearer to 1, the limit."""
    low, high = 0.0, MAX_SCALE
    for _ in range(BISECTIONS):
        t = (low + high) / 2
        pull = 0.0
        for i in range(len(scores)):
            up, down = upper[i], lower[i]  # read both, so that the loop has no branch
            pull += scores[i] * (up if t * scores[i] < targets[i] else down)
        low, high = (t, high) if pull > stiffness * t else (low, t)
    return min(max(1.0, low), high)
