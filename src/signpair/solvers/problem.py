"""The problem that every solver solves, and what a solver returns.

    minimise   P(w) = (lam / 2) |w|^2 + (1 / n) sum_i weights_i loss(targets_i, <w, x_i>)
    subject to signs_h w_h >= 0

A dual point `a` stands for v = sum_i a_i x_i / (lam n) and for w = project(v, signs). Each a_i
includes its row's label and weight: under the hinge loss it lies between 0 and targets_i weights_i.

Under a multiclass loss the targets are class numbers from 0, `signs` and w have a row for each
class, and each a_i has an entry for each class.
"""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from signpair.arrays import Floats, Ints


@dataclass(frozen=True)
class Problem:
    X: Any  # a C-ordered array or a canonical CSR matrix, of float32 or float64
    targets: Floats  # -1 and +1 for two classes
    weights: Floats  # one for each row, with mean 1
    signs: Ints  # int8: +1, -1, or 0 for a free weight
    lam: float
    loss: str = "hinge"
    smoothing: float = 1.0  # of the smoothed hinge
    top_k: int = 2  # of the top-k hinge

    @property
    def lam_n(self) -> float:
        return self.lam * len(self.targets)


class Progress(NamedTuple):
    objective: float
    gap: float


@dataclass(frozen=True)
class Solution:
    w: Floats
    dual: Floats | None  # None from a primal solver
    gap: float  # P(w) - D(dual), which bounds P(w) - min P; NaN from a primal solver
    n_iter: int
    history: list[Progress] = field(default_factory=list)  # one entry an iteration


@dataclass(frozen=True)
class Settings:
    """Every solver is a function `solve(problem, settings, start=None) -> Solution`.

    `start` is the solution of a problem with the same rows, perhaps at another lambda.
    """

    tol: float = 1e-3
    max_iter: int = 1000
    seed: int = 0
    batch_size: int = 10  # of Pegasos

    def as_strict_as(self, other: "Settings") -> "Settings":
        return replace(
            self, tol=min(self.tol, other.tol), max_iter=max(self.max_iter, other.max_iter)
        )


def project(v: Floats, signs: Ints) -> Floats:
    """Return the nearest point whose entries have the right signs."""
    return np.where(v * signs < 0, 0.0, v)
