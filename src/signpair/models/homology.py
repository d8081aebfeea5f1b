"""Annotation transfer from significant hits, with nothing to tune: the vote and the best hit."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import logit

from signpair.arrays import Bools, Floats, Ints
from signpair.models.method import Fitted, Options
from signpair.models.similarities import Similarities
from signpair.solvers.passes import many_scores

NOISE_FLOOR = 2.0  # in units of -ln E; weaker hits get no vote
PRIOR_WEIGHT = 5.0


@dataclass(frozen=True)
class Transfer(ABC):
    labels: Bools  # a row for each category, a column for each training protein

    @classmethod
    def fit(cls, training: Similarities, labels: Bools, options: Options) -> Fitted:
        return Fitted(cls(labels), np.full(len(labels), np.nan))

    def select(self, outputs: Ints) -> Self:
        return replace(self, labels=self.labels[outputs])

    @abstractmethod
    def scores(self, block: Similarities) -> Floats: ...


class Vote(Transfer):
    """The log-odds of the weighted share of positives among the hits and the class prior."""

    def scores(self, block: Similarities) -> Floats:
        weights = _weights(block)
        in_favour = many_scores(weights, len(weights), self.labels.astype(float))
        priors = self._priors()[:, None]
        shares = (in_favour + PRIOR_WEIGHT * priors) / (weights.sum(axis=1) + PRIOR_WEIGHT)
        scores: Floats = logit(shares)
        return scores

    def contributions(self, block: Similarities) -> tuple[Floats, Floats]:
        """Each hit's pull on the share, times the log-odds gained for each unit of share."""
        priors, weights = self._priors()[:, None, None], _weights(block)
        votes = weights / (weights.sum(axis=1, keepdims=True) + PRIOR_WEIGHT)
        pulls = (self.labels[:, None] - priors) * votes
        shifts = pulls.sum(axis=2, keepdims=True)
        tangents = np.ones_like(shifts) / (priors * (1 - priors))
        gained = logit(priors + shifts) - logit(priors)
        pulls *= np.divide(gained, shifts, out=tangents, where=np.abs(shifts) > 1e-9)
        return logit(priors.ravel()), pulls

    def _priors(self) -> Floats:
        half = 0.5 / self.labels.shape[1]  # keeps the log-odds finite in a fold with one class
        priors: Floats = np.clip(self.labels.mean(axis=1), half, 1 - half)
        return priors


class BestHit(Transfer):
    """How far the best hit among the positives beats the best among the negatives, in bits."""

    def scores(self, block: Similarities) -> Floats:
        assert block.statistics is not None
        bits = block.scores * np.float32(block.statistics.lam / np.log(2))
        margins = [_best(bits, positive) - _best(bits, ~positive) for positive in self.labels]
        return np.array(margins, dtype=np.float64)


def _weights(block: Similarities) -> Floats:
    weights: Floats = np.maximum(-block.log_evalues() - NOISE_FLOOR, 0)
    return weights


def _best(scores: Floats, among: Bools) -> Floats:
    best: Floats = (scores * among).max(axis=1)
    return best
