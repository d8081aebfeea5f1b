"""The part of a model that turns a search into log-odds, and splits those into their reasons."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from signpair.arrays import Bools, Floats, Ints
from signpair.data.labels import Labels
from signpair.data.notes import Note
from signpair.data.similarities import Similarities
from signpair.sources.source import Source

BySource = Mapping[str, Similarities]  # the same queries' similarities, by the source's name

# A query's network status: it is new to the networks, or it is one of the dataset's own proteins,
# without or with a labelled partner.
NEW, UNLINKED, LINKED = range(3)

BLOCK = 16  # queries that are best scored together


class Query(NamedTuple):
    """One protein of a search, and what it is to be scored for."""

    row: int  # in each source's similarities
    groups: Sequence[int]  # the numbers of the groups of terms
    absent: Bools  # (n_terms,) the terms that its clade lacks, which get log-odds of minus infinity
    broken: Note | None = None  # why its gene makes no working protein, if it does not
    is_partial: bool = False  # whether its gene is known to lack an end


class Link(NamedTuple):
    """What a network's partners or a language model's neighbours have to do with some terms."""

    source: str
    proteins: Ints  # positions in the reference
    shares: Floats  # (n_terms,) of all that is added to the baseline, or 0 if nothing is

    @classmethod
    def of(cls, source: str, proteins: Ints, gains: Floats, total_gains: Floats) -> "Link":
        shares = np.divide(gains, total_gains, out=np.zeros(len(gains)), where=total_gains > 0)
        return cls(source, proteins, shares)


class Contributions(NamedTuple):
    """A term's baseline, parts and head add up to its log-odds."""

    baselines: Floats  # (n_terms,) the same for all queries of one network status
    parts: Floats  # (n_terms, n_proteins)
    proteins: Ints  # (n_proteins,) ascending positions in the reference
    scores: Floats  # (n_proteins,) against the query
    head: Floats | None = None  # (n_terms,) what the query's own make-up adds, from no hit
    links: Sequence[Link] = ()  # their parts are among `parts`


class Scores(NamedTuple):
    """One query's log-odds for terms of one group. Each array is (n_terms,)."""

    terms: Ints  # ascending positions in `Labels.terms`
    log_odds: Floats
    origins: Ints  # the entry whose log-odds each has: its own, unless the hierarchy set them
    explain: Callable[[Ints], Contributions]  # for some entries; costly, so only for printed ones
    regions: Ints | None = None  # the region that gave each its log-odds, if the query has several


# It takes up to a BLOCK of queries, and gives each one's Scores for each of its groups. No score
# depends on another query, and threads may share a scorer.
Scorer = Callable[[Sequence[Query]], Iterator[list[Scores]]]


class Classifier(ABC):
    """A classifier is a frozen dataclass, whose fields are what the model file keeps."""

    kind: ClassVar[str]  # its name in the model file
    has_all_terms: ClassVar[bool]  # and so too many to print them all

    @classmethod
    @abstractmethod
    def from_saved(cls, fields: dict[str, Any]) -> Self:
        """Rebuild the classifier from the plain fields that an archive holds."""

    @property
    @abstractmethod
    def networks(self) -> list[str]:
        """The names of the sources that are networks."""

    @property
    @abstractmethod
    def head_sources(self) -> list[str]:
        """The names of the sources that make up `Contributions.head`."""

    @abstractmethod
    def scorer(
        self, labels: Labels, similarities: BySource, columns: Ints, least_probability: float = 0
    ) -> Scorer:
        """Prepare to score the queries of one search.

        `columns` says where the search has the model's reference. The scorer may leave out terms
        that are less probable than `least_probability`.
        """

    def divide(self, similarities: BySource, are_partial: Bools, threads: int) -> BySource:
        """Find the regions of new queries, if this kind of classifier lets regions vote."""
        return similarities

    @abstractmethod
    def check(self, labels: Labels, sources: Mapping[str, Source]) -> None:
        """Raise a MismatchError unless the fields, as read from a file, fit these."""

    def is_in_networks(self, similarities: BySource, row: int) -> bool:
        """A network gives a self-score only to the dataset's own proteins."""
        return any(similarities[name].query_self_scores[row] for name in self.networks)


def in_blocks(queries: Iterable[Query]) -> Iterator[list[Query]]:
    remaining = iter(queries)
    while block := list(islice(remaining, BLOCK)):
        yield block
