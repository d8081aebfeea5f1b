"""Class probabilities from held-out scores, which never contradict the predicted class."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import optimize, special

from signpair.arrays import Bools, Floats, Ints

TIE_BREAK = 1e-6


@dataclass(frozen=True)
class Calibration:
    """Gives softmax(slope * scores + offsets), which for two classes is Platt's sigmoid.

    Scores are (n_samples, n_classes), or (n_samples, 1) for the second of two classes.
    """

    slope: float
    offsets: Floats  # (n_classes,)

    @classmethod
    def fit(cls, scores: Floats, labels: Ints, weights: Floats) -> Self:
        """Fit by maximum likelihood, with a slope that cannot reverse the ranking."""
        scores = _by_class(scores)
        spread = float(scores.std(axis=0).max()) or 1.0
        centre = scores.mean(axis=0)
        standard = (scores - centre) / spread
        targets = _soft_targets(labels, weights > 0, scores.shape[1])
        shares = weights[:, None] / weights.sum()

        def loss_and_gradient(point: Floats) -> tuple[float, Floats]:
            logs = special.log_softmax(point[0] * standard + point[1:], axis=1)
            errors = shares * (np.exp(logs) - targets)
            gradient = np.append(np.sum(errors * standard), errors.sum(axis=0))
            return -float(np.sum(shares * targets * logs)), gradient

        start = np.zeros(1 + scores.shape[1])
        bounds = [(0, None)] + [(None, None)] * scores.shape[1]
        best = optimize.minimize(loss_and_gradient, start, jac=True, bounds=bounds, tol=1e-9).x
        slope = float(best[0]) / spread
        return cls(slope, best[1:] - slope * centre)

    def probabilities(self, scores: Floats) -> Floats:
        """Return (n_samples, n_classes), in which a row's top score has the top probability."""
        scores = _by_class(scores)
        predicted = np.arange(scores.shape[1]) == scores.argmax(axis=1)[:, None]
        fitted = special.softmax(self.slope * scores + self.offsets, axis=1)
        # A trace of the scores puts the predicted class strictly first, and keeps the ranking.
        trace = (predicted + special.softmax(scores, axis=1)) / 2
        return np.asarray((1 - TIE_BREAK) * _level_with(predicted, fitted) + TIE_BREAK * trace)


def _by_class(scores: Floats) -> Floats:
    return np.hstack([np.zeros_like(scores), scores]) if scores.shape[1] == 1 else scores


def _soft_targets(labels: Ints, counted: Bools, n_classes: int) -> Floats:
    """Trust a class of n items only to (n + 1) / (n + 2), as Platt does, so no fit diverges."""
    doubt = 1 / (np.bincount(labels, counted, n_classes)[labels, None] + 2)
    return np.where(np.arange(n_classes) == labels[:, None], 1 - doubt, doubt / (n_classes - 1))


def _level_with(predicted: Bools, fitted: Floats) -> Floats:
    """Return the nearest probabilities in which no class is above the predicted one.

    That class shares equally with those above it. A row that agrees already does not change.

    >>> _level_with(np.array([[True, False, False]]), np.array([[0.3, 0.6, 0.1]]))
    array([[0.45, 0.45, 0.1 ]])
    """
    order = np.argsort(np.where(predicted, -np.inf, -fitted), axis=1)
    totals = np.take_along_axis(fitted, order, axis=1).cumsum(axis=1)
    level = (totals / np.arange(1, fitted.shape[1] + 1)).max(axis=1, keepdims=True)
    return np.asarray(np.where(predicted, level, np.minimum(fitted, level)))
