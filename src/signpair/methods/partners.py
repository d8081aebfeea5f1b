"""A network's vote: how far a protein's partners move a category's odds from the prior's."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from signpair.arrays import Bools, Floats, Ints, check_array
from signpair.data.similarities import Similarities
from signpair.errors import require
from signpair.methods.options import Options
from signpair.methods.predictor import LabelsOnly, no_gaps, prior_log_odds
from signpair.voting import vote_contributions, vote_share

PRIOR_WEIGHT = 1.0  # the partners' weights add up to about 2 in a half of yeast


@dataclass(frozen=True, eq=False)
class PartnerVote(LabelsOnly):
    """Without a partner the score is exactly 0, which is how the ensemble knows there is none."""

    prior_weight: float

    @classmethod
    def fit(cls, training: Similarities, labels: Bools, options: Options) -> tuple[Self, Floats]:
        return cls(labels, PRIOR_WEIGHT), no_gaps(labels)

    def score(self, similarities: Similarities) -> Floats:
        weights, priors = similarities.scores.astype(np.float64), _priors(self.labels)
        partners = np.unique(weights.indices)
        in_favour = (weights[:, partners] @ self.labels[:, partners].T).T
        shares = vote_share(in_favour, weights.sum(axis=1), priors, self.prior_weight)
        return np.asarray(logit(shares) - logit(priors))

    def explain(self, similarities: Similarities, query: int, terms: Ints) -> tuple[Floats, Floats]:
        labels, weights = self.labels[terms], similarities.dense()[query].astype(np.float64)
        parts = vote_contributions(labels, weights, _priors(labels), self.prior_weight)
        return np.zeros(len(terms)), parts

    def check(self, n_terms: int, n_training: int) -> None:
        check_array(self.labels, "b", n_terms, n_training)
        require(self.prior_weight > 0, "a vote's prior has no weight")


def _priors(labels: Bools) -> Floats:
    """Return each term's share of positives, (n_terms, 1)."""
    return np.asarray(expit(prior_log_odds(labels))[:, None])
