"""A vote in which a hit counts by how close it is to the query over both their lengths."""

from dataclasses import dataclass
from typing import Self

from signpair.all_terms.voters.hits import SURE_BITS, HitVoter
from signpair.all_terms.voters.voter import TRUST
from signpair.arrays import Floats, Ints
from signpair.data.similarities import Similarities

GUESS_WEIGHT = 0.2


@dataclass(frozen=True, eq=False)
class CloseVote(HitVoter):
    good_hit_share = 0.6

    @classmethod
    def fit(cls, kind: str, source: str, reference: Similarities | None, training: Ints) -> Self:
        return cls(kind, source, TRUST, GUESS_WEIGHT, SURE_BITS)

    def weigh(self, bits: Floats, closeness: Floats) -> Floats:
        return closeness
