"""What a voter must provide."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

from signpair.all_terms.aspect import Aspect
from signpair.arrays import Bools, Floats, Ints
from signpair.data.similarities import Similarities
from signpair.errors import require
from signpair.sources.source import Source

TRUST = 0.85  # It is below 1, since even identical proteins differ in their labels.


class Ballots(NamedTuple):
    """The reference proteins that vote on one query. Each array is (n_proteins,)."""

    proteins: Ints  # positions in the reference
    weights: Floats
    scores: Floats | None = None  # of their alignments with the query, if they are hits

    def take(self, kept: Bools | Ints) -> "Ballots":
        scores = None if self.scores is None else self.scores[kept]
        return Ballots(self.proteins[kept], self.weights[kept], scores)


class Eligible(NamedTuple):
    """The reference proteins that may vote on one query in one aspect."""

    labelled: Bools  # (n_reference,)
    # While a model is fitted, a query's own group, which is usually its species, is kept from it.
    group_ids: Ints | None = None  # (n_reference,)
    query_group: int = -1

    def has(self, proteins: Ints) -> Bools:
        eligible: Bools = self.labelled[proteins]
        if self.group_ids is not None:
            eligible &= self.group_ids[proteins] != self.query_group
        return eligible


@dataclass(frozen=True, eq=False)
class Voter(ABC):
    """The model file keeps a voter's fields, so every constant of its vote must be one.

    Only `fit` may read a module's constants. Retuning one then changes no saved model.
    """

    kind: str  # its key in VOTERS
    source: str  # the name of the source whose similarities it reads
    trust: float  # the most of a vote that proteins can decide; the head's guess has the rest
    guess_weight: float  # what the head's guess weighs against the proteins

    source_kind: ClassVar[str]  # the key in SOURCES of the sources that it can use
    is_network: ClassVar[bool] = False  # whether only the dataset's own proteins get its vote
    is_second_tier: ClassVar[bool] = False  # whether its proteins' labels are of weaker evidence
    # How far one good hit moves its vote, for the combiner's prior. It is 0 if no hits vote.
    good_hit_share: ClassVar[float] = 0.0

    @classmethod
    def suits(cls, aspect: Aspect) -> bool:
        """Say whether the voter is heard in an aspect. In any other, its weight is 0."""
        return True

    def is_weighed_in(self, aspect: Aspect) -> bool:
        """Say whether a new combiner may give the voter a weight. No saved model depends on it."""
        return self.suits(aspect)

    @classmethod
    @abstractmethod
    def fit(cls, kind: str, source: str, reference: Similarities | None, training: Ints) -> Self:
        """Make a voter with today's constants.

        `reference` is what the source gives for the whole reference, or None for the search.
        Nothing may be learnt from proteins outside `training`.
        """

    @abstractmethod
    def candidates(self, similarities: Similarities, row: int) -> Ballots:
        """List the proteins that could vote on the query in this row, in any aspect."""

    def ballots(self, candidates: Ballots, eligible: Eligible) -> Ballots:
        """Choose the candidates that vote in one aspect."""
        return candidates.take(eligible.has(candidates.proteins))

    def ballots_in(self, aspect: Aspect, candidates: Ballots, eligible: Eligible) -> Ballots:
        """Choose as `ballots` does. A voter overrides this if its choice depends on the labels."""
        return self.ballots(candidates, eligible)

    def check(self, source: Source) -> None:
        """Raise a MismatchError unless the fields, as read from a file, fit the source."""
        require(source.kind == self.source_kind, "a voter does not suit its source")
        require(0 < self.trust < 1 and self.guess_weight > 0, "a voter's constant is out of range")

    @property
    def name(self) -> str:
        """The name is unique in a model, and the combiner keeps the vote's weight under it."""
        return f"{self.source}.{self.kind}"

    @property
    def title(self) -> str:
        """The tables know a voter by the name that the user gave to its source."""
        return self.source
