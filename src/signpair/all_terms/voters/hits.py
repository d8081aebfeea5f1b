"""What the voters that weigh the search's hits have in common."""

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from signpair.all_terms.voters.voter import Ballots, Voter
from signpair.arrays import Floats
from signpair.data.similarities import Similarities
from signpair.sources import SEARCH

SURE_BITS = 18.0  # from here a hit is seldom chance


@dataclass(frozen=True, eq=False)
class HitVoter(Voter):
    least_bits: float  # a hit must have more, or it gets no vote

    source_kind = SEARCH

    @abstractmethod
    def weigh(self, bits: Floats, closeness: Floats) -> Floats:
        """Return the hits' weights.

        `bits` is -log2 of the E-value that a hit would have if it were the whole reference.
        `closeness` is its score divided by the roots of both self-scores, from 0 to 1.
        """

    def candidates(self, similarities: Similarities, row: int) -> Ballots:
        statistics, (proteins, scores) = similarities.statistics, similarities.sparse_row(row)
        assert statistics
        query_space = statistics.k * similarities.queries.lengths[row]
        space = query_space * similarities.reference.lengths[proteins]
        bits = (statistics.lam * scores - np.log(space)) / np.log(2)
        self_scores = similarities.reference_self_scores[proteins].astype(float)
        products = self_scores * similarities.query_self_scores[row]
        closeness = scores / np.sqrt(np.maximum(np.maximum(products, scores**2), 1))
        heard = bits > self.least_bits
        return Ballots(proteins[heard], self.weigh(bits[heard], closeness[heard]), scores[heard])

    @property
    def title(self) -> str:
        return self.kind
