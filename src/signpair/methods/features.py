"""SVM-pairwise feature maps: scores against the training proteins, centred and scaled."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from signpair.arrays import Bools, Floats, Ints, squared_lengths, unit_rows
from signpair.errors import InputError


@dataclass(frozen=True)
class FeatureMap:
    """Constants learnt from the training rows. Both methods overwrite the scores they are given.

    `log` takes ln(1 + S), and `cosine` takes S already divided by the roots of the self-scores.
    Both subtract each column's training mean and then each row's own mean. `log` scales each row
    to unit length; `cosine` scales all by one constant, so that the mean squared length of a
    training row is 1. `identity` changes nothing.
    """

    name: str
    column_means: Floats  # (n_training,)
    scale: float

    @classmethod
    def fit_transform(cls, name: str, scores: Floats) -> tuple[Self, Floats]:
        values = _start(name, scores)
        means = np.asarray(values.mean(axis=0, dtype=np.float64)).ravel()
        cls(name, means, 1.0)._centre_and_scale(values)
        scale = 1.0
        if name == "cosine":
            scale = float(np.sqrt(squared_lengths(values).mean())) or 1.0
            values /= scale
        return cls(name, means, scale), values

    def transform(self, scores: Floats) -> Floats:
        values = _start(self.name, scores)
        self._centre_and_scale(values)
        return values

    def _centre_and_scale(self, values: Floats) -> None:
        if self.name == "identity":
            return
        values -= self.column_means.astype(values.dtype)
        values -= values.mean(axis=1, keepdims=True)
        if self.name == "log":
            unit_rows(values)
        elif self.scale != 1:
            values /= self.scale


def label_signs(positive: Bools) -> Ints:
    """Return the signs: likeness to a positive may only count for, and to a negative against."""
    return np.where(positive, 1, -1).astype(np.int8)


def _start(name: str, scores: Floats) -> Floats:
    if name != "log":
        return scores
    if scores.min(initial=0) < 0:
        raise InputError("Negative values in data for the log feature map. Use identity instead.")
    return np.log1p(scores, out=scores)
