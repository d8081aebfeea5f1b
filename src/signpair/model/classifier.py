"""The part of a model that turns a search into log-odds, and splits those into their reasons."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from signpair.arrays import Bools, Floats, Ints
from signpair.data.labels import Labels
from signpair.data.similarities import Similarities
from signpair.sources.source import Source

BySource = Mapping[str, Similarities]  # the same queries' similarities, by the source's name


class Link(NamedTuple):
    """What a network's partners or a language model's neighbours have to do with some terms."""

    source: str
    proteins: Ints  # positions in the reference
    shares: (
        Floats  # (n_terms,) of what the members add to the baseline; 0 where that is not above 0
    )

    @classmethod
    def of(cls, source: str, proteins: Ints, own: Floats, gains: Floats) -> "Link":
        return cls(source, proteins, np.divide(own, gains, out=np.zeros(len(own)), where=gains > 0))


class Contributions(NamedTuple):
    """A term's baseline, parts and head add up to its log-odds."""

    baselines: Floats  # (n_terms,) the same for every query, or with networks for each case
    parts: Floats  # (n_terms, n_proteins)
    proteins: Ints  # (n_proteins,) ascending positions in the reference
    scores: Floats  # (n_proteins,) against the query
    head: Floats | None = None  # (n_terms,) what the query's own make-up adds, from no hit
    links: Sequence[Link] = ()  # their parts are among `parts`


class Scores(NamedTuple):
    """Of one query, for terms of one group. Each array is (n_terms,)."""

    terms: Ints  # ascending positions in `Labels.terms`
    log_odds: Floats
    origins: Ints  # the entry whose log-odds each has: its own, unless the hierarchy set them
    explain: Callable[[Ints], Contributions]  # for some entries; costly, so only for printed ones


# From a query's row, a group's number, and the terms (of all groups) that its clade does not have.
# Those get log-odds of minus infinity.
Scorer = Callable[[int, int, Bools], Scores]


class Classifier(ABC):
    """A frozen dataclass, whose fields are what the model file keeps."""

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
        """Those that make up `Contributions.head`."""

    @abstractmethod
    def scorer(self, labels: Labels, found: BySource, columns: Ints) -> Scorer:
        """`columns` says where `found` has the model's reference."""

    @abstractmethod
    def check(self, labels: Labels, sources: Mapping[str, Source]) -> None:
        """Raise a MismatchError unless the fields, as read from a file, fit these."""
