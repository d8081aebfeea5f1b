"""Three votes again, among only the hits that the query can match over most of their length.

A hit's labels belong to all of it, and a query that has one of its domains may lack the domain that
does the work. The combiner learns how much a call needs these votes.
"""

from dataclasses import dataclass, replace
from typing import Self

from signpair.all_terms.voters.best import BestVote
from signpair.all_terms.voters.broad import BroadVote
from signpair.all_terms.voters.distinct import DistinctVote
from signpair.arrays import Ints
from signpair.data.similarities import Similarities

FULL_COVERAGE = 0.8
# One close hit decides the last two votes, however small a share of its weight it keeps.
LEAST_FOR_BROAD, LEAST_FOR_BEST, LEAST_FOR_DISTINCT = 0.45, 0.6, 0.5


@dataclass(frozen=True, eq=False)
class WholeBroadVote(BroadVote):
    @classmethod
    def fit(cls, kind: str, source: str, reference: Similarities | None, training: Ints) -> Self:
        voter = super().fit(kind, source, reference, training)
        return replace(voter, coverage=(LEAST_FOR_BROAD, FULL_COVERAGE))


@dataclass(frozen=True, eq=False)
class WholeBestVote(BestVote):
    @classmethod
    def fit(cls, kind: str, source: str, reference: Similarities | None, training: Ints) -> Self:
        voter = super().fit(kind, source, reference, training)
        return replace(voter, coverage=(LEAST_FOR_BEST, FULL_COVERAGE))


@dataclass(frozen=True, eq=False)
class WholeDistinctVote(DistinctVote):
    @classmethod
    def fit(cls, kind: str, source: str, reference: Similarities | None, training: Ints) -> Self:
        voter = super().fit(kind, source, reference, training)
        return replace(voter, coverage=(LEAST_FOR_DISTINCT, FULL_COVERAGE))
