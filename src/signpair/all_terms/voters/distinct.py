"""A vote in which the hits that have the same labels count once, as the closest of them.

A reference holds some enzymes from hundreds of strains and others from one. In the other votes
such a crowd can outweigh a closer hit.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.voters.hits import HitVoter
from signpair.all_terms.voters.voter import TRUST, Ballots, Eligible
from signpair.arrays import Floats, Ints
from signpair.data.similarities import Similarities
from signpair.model.lookup import label_fingerprints

GUESS_WEIGHT = 1.0
LEAST_BITS = 12.0
UNIT_CLOSENESS, POWER = 0.1, 4.5


@dataclass(frozen=True, eq=False)
class DistinctVote(HitVoter):
    unit_closeness: float  # a hit that is so close weighs 1
    power: float

    good_hit_share = 0.8

    @classmethod
    def suits(cls, aspect: Aspect) -> bool:
        """It does not improve the predictions of GO terms."""
        return aspect.is_ec

    @classmethod
    def fit(cls, kind: str, source: str, reference: Similarities | None, training: Ints) -> Self:
        return cls(kind, source, TRUST, GUESS_WEIGHT, LEAST_BITS, UNIT_CLOSENESS, POWER)

    def is_weighed_in(self, aspect: Aspect) -> bool:
        return self.suits(aspect)

    def weigh(self, bits: Floats, closeness: Floats) -> Floats:
        return (closeness / self.unit_closeness) ** self.power

    def ballots_in(self, aspect: Aspect, candidates: Ballots, eligible: Eligible) -> Ballots:
        ballots = super().ballots_in(aspect, candidates, eligible)
        order = np.argsort(-ballots.weights, kind="stable")
        label_sets = label_fingerprints(aspect.labels, ballots.proteins[order], aspect.term_keys)
        _, first = np.unique(label_sets, return_index=True)
        return ballots.take(order[first])
