"""The hits' vote: the log-odds of the weighted share of positives among a query's hits."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.special import logit

from signpair.arrays import Bools, Floats, Ints, check_array
from signpair.data.similarities import Similarities
from signpair.errors import require
from signpair.methods.options import Options
from signpair.methods.predictor import LabelsOnly, no_gaps
from signpair.voting import vote_contributions, vote_share

NOISE_FLOOR = 2.0
PRIOR_WEIGHT = 5.0


@dataclass(frozen=True, eq=False)
class Vote(LabelsOnly):
    noise_floor: float  # in units of -ln E; weaker hits get no vote
    prior_weight: float  # of the category's share among the training proteins

    @classmethod
    def fit(cls, training: Similarities, labels: Bools, options: Options) -> tuple[Self, Floats]:
        return cls(labels, NOISE_FLOOR, PRIOR_WEIGHT), no_gaps(labels)

    def score(self, similarities: Similarities) -> Floats:
        weights = self._weights(similarities)
        in_favour = self._sparse_labels @ weights.T
        shares = vote_share(in_favour, weights.sum(axis=1), _priors(self.labels), self.prior_weight)
        return np.asarray(logit(shares))

    def explain(self, similarities: Similarities, query: int, terms: Ints) -> tuple[Floats, Floats]:
        labels, weights = self.labels[terms], self._weights(similarities)[query]
        priors = _priors(labels)
        return logit(priors.ravel()), vote_contributions(labels, weights, priors, self.prior_weight)

    def check(self, n_terms: int, n_training: int) -> None:
        check_array(self.labels, "b", n_terms, n_training)
        require(self.prior_weight > 0, "a vote's prior has no weight")

    @cached_property
    def _sparse_labels(self) -> csr_array:
        """Unlike a BLAS, a sparse product sums each query's votes alike in any batch."""
        return csr_array(self.labels, dtype=np.float64)

    def _weights(self, similarities: Similarities) -> Floats:
        """Return how far each pair's plain -ln E is above the noise, (n_queries, n_training)."""
        statistics = similarities.statistics
        assert statistics
        query_space = np.log(statistics.k * similarities.queries.lengths)
        weights: Floats = np.multiply(statistics.lam, similarities.dense(), dtype=np.float64)
        weights -= query_space[:, None] + np.log(similarities.reference.lengths)
        weights -= self.noise_floor
        return np.maximum(weights, 0, out=weights)


def _priors(labels: Bools) -> Floats:
    """Return each term's share of positives, (n_terms, 1)."""
    half = 0.5 / labels.shape[1]  # keeps the log-odds finite in a fold with one class
    priors: Floats = np.clip(labels.mean(axis=1, keepdims=True), half, 1 - half)
    return priors
