"""A vote that the best few hits decide."""

from dataclasses import dataclass
from typing import Self

from signpair.all_terms.voters.hits import SURE_BITS, HitVoter
from signpair.all_terms.voters.voter import TRUST
from signpair.arrays import Floats, Ints
from signpair.data.similarities import Similarities

GUESS_WEIGHT = 1.0
UNIT_BITS, POWER = 25.0, 4.0


@dataclass(frozen=True, eq=False)
class BestVote(HitVoter):
    unit_bits: float  # a hit with so many bits weighs 1
    power: float

    good_hit_share = 0.8

    @classmethod
    def fit(cls, kind: str, source: str, reference: Similarities | None, training: Ints) -> Self:
        return cls(kind, source, TRUST, GUESS_WEIGHT, SURE_BITS, UNIT_BITS, POWER)

    def weigh(self, bits: Floats, closeness: Floats) -> Floats:
        return (bits / self.unit_bits) ** self.power
