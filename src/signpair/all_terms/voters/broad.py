"""A vote that hears even faint hits, and lets no single hit decide."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from signpair.all_terms.voters.hits import HitVoter
from signpair.all_terms.voters.voter import TRUST
from signpair.arrays import Floats, Ints
from signpair.data.similarities import Similarities

GUESS_WEIGHT = 15.0
NOISE_BITS = 8.0


@dataclass(frozen=True, eq=False)
class BroadVote(HitVoter):
    good_hit_share = 0.3

    @classmethod
    def fit(cls, kind: str, source: str, reference: Similarities | None, training: Ints) -> Self:
        return cls(kind, source, TRUST, GUESS_WEIGHT, NOISE_BITS)

    def weigh(self, bits: Floats, closeness: Floats) -> Floats:
        return np.asarray(np.sqrt(bits - self.least_bits))
