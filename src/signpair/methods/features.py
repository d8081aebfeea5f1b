"""SVM-pairwise feature maps: scores against the training proteins, centred and scaled."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from signpair.arrays import Bools, Floats, Ints, squared_lengths, unit_rows
from signpair.errors import InputError
from signpair.jit import compiled

TABULATED = 1024  # whole scores, from 0, whose logarithms are kept in a table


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
    _log1p_in_place(scores, _whole_logs(scores.dtype))
    return scores


@cache
def _whole_logs(dtype: np.dtype[Any]) -> Floats:
    logs: Floats = np.log1p(np.arange(TABULATED, dtype=dtype))
    return logs


@compiled
def _log1p_in_place(scores: Floats, whole_logs: Floats) -> None:
    """Alignment scores are mostly small whole numbers, whose logarithms are quicker to look up."""
    for row in scores:
        for column, score in enumerate(row):
            is_tabulated = 0 <= score < len(whole_logs) and score == int(score)
            row[column] = whole_logs[int(score)] if is_tabulated else np.log1p(score)
