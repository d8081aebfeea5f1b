"""What the voters that weigh the search's hits have in common."""

from abc import abstractmethod
from dataclasses import dataclass, field

import numpy as np

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.voters.voter import Ballots, Voter
from signpair.arrays import Floats, Ints
from signpair.data.similarities import Similarities
from signpair.errors import require
from signpair.sources import SEARCH
from signpair.sources.source import Source

SURE_BITS = 18.0  # from here a hit is seldom chance


@dataclass(frozen=True, eq=False)
class HitVoter(Voter):
    least_bits: float  # a hit must have more, or it gets no vote
    # The coverage up to which a hit has no weight, and that from which it has all its weight.
    coverage: tuple[float, float] | None = field(default=None, kw_only=True)

    source_kind = SEARCH

    def is_weighed_in(self, aspect: Aspect) -> bool:
        """Among EC numbers, a crowd of remote hits would outvote the closest. See distinct.py."""
        return self.suits(aspect) and not aspect.is_ec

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
        ballots = Ballots(proteins[heard], self.weigh(bits[heard], closeness[heard]), scores[heard])
        if self.coverage is None:
            return ballots
        least, full = self.coverage
        coverages = _coverages(similarities, row, ballots.proteins)
        shares = np.clip((coverages - least) / (full - least), 0, 1)
        return ballots._replace(weights=ballots.weights * shares**2).take(shares > 0)

    def check(self, source: Source) -> None:
        super().check(source)
        least, full = self.coverage or (0, 1)
        require(0 <= least < full <= 1, "a voter's coverage is out of range")

    @property
    def title(self) -> str:
        return self.kind


def _coverages(similarities: Similarities, row: int, proteins: Ints) -> Floats:
    """Return the most of each hit that the query can match. This takes no alignment of its own.

    A fragment in the reference has the labels of its whole protein, so it counts as not covered.
    """
    reference = similarities.reference
    extents = similarities.queries.lengths if similarities.extents is None else similarities.extents
    return np.where(
        reference.are_fragments[proteins], 0, extents[row] / reference.lengths[proteins]
    )
