"""The vote of a protein's partners in a network, each weighed by how close it is."""

from dataclasses import dataclass
from typing import Self

from signpair.all_terms.voters.voter import TRUST, Ballots, Eligible, Voter
from signpair.arrays import Ints
from signpair.data.similarities import Similarities

GUESS_WEIGHT = 1.0


@dataclass(frozen=True, eq=False)
class Partners(Voter):
    source_kind = "network"
    is_network = True

    @classmethod
    def fit(cls, kind: str, source: str, reference: Similarities | None, training: Ints) -> Self:
        return cls(kind, source, TRUST, GUESS_WEIGHT)

    def candidates(self, similarities: Similarities, row: int) -> Ballots:
        return Ballots(*similarities.sparse_row(row))

    def ballots(self, candidates: Ballots, eligible: Eligible) -> Ballots:
        """Only network partners may come from the query's species."""
        return candidates.take(eligible.labelled[candidates.proteins])
