"""The vote of the hits whose labels in an aspect rest on no experiment."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.voters.best import GUESS_WEIGHT, POWER, BestVote
from signpair.all_terms.voters.voter import TRUST, Ballots, Eligible
from signpair.arrays import Ints
from signpair.data.similarities import Similarities

# These are 3 bits above the first tier's, since about eight times as many proteins can be hit.
LEAST_BITS, UNIT_BITS = 21.0, 28.0


@dataclass(frozen=True, eq=False)
class SecondTier(BestVote):
    good_hit_share = 0.0
    is_second_tier = True

    @classmethod
    def suits(cls, aspect: Aspect) -> bool:
        return aspect.group.second_tier is not None and len(aspect.group.second_tier) > 0

    @classmethod
    def fit(cls, kind: str, source: str, reference: Similarities | None, training: Ints) -> Self:
        return cls(kind, source, TRUST, GUESS_WEIGHT, LEAST_BITS, UNIT_BITS, POWER)

    def candidates(self, similarities: Similarities, row: int) -> Ballots:
        """A dataset's own protein must not get its own electronic labels back as predictions."""
        ballots, query = super().candidates(similarities, row), similarities.queries.ids[row]
        ids = similarities.reference.ids
        return ballots.take(
            np.array([ids[hit] != query for hit in ballots.proteins.tolist()], bool)
        )

    def ballots_in(self, aspect: Aspect, candidates: Ballots, eligible: Eligible) -> Ballots:
        return self.ballots(candidates, eligible._replace(labelled=aspect.in_second_tier))
