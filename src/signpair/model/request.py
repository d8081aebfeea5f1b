"""Which rows a user asks for, and how much of the reason for each."""

from dataclasses import dataclass
from typing import Literal, get_args

from signpair.data.headers import accession
from signpair.errors import InputError, suggest

Ids = Literal["full", "accession"]

# What is worked out for a row: nothing; its best hit; its best few; or its best hit and either the
# largest contributions, or those of the significant hits with their alignments.
# "genome" is "supporters", with the protein's name and its own best few hits.
Detail = Literal["none", "hits", "supporters", "genome", "contributions", "alignments"]


@dataclass(frozen=True, kw_only=True)
class Request:
    precision: float | None = None  # the probability from which a row is a call; else the model's
    min_probability: float | None = None
    calls_only: bool = False
    most_specific: bool = False
    require_hit: bool = False  # whether a call needs a significant hit that has the term
    taxon: int | None = None  # NCBI's id of the queries' organism
    ids: Ids = "full"
    detail: Detail = "contributions"
    usual_probability: float = 0.1  # stands in for `min_probability` in a model of all terms

    def __post_init__(self) -> None:
        if self.precision is not None and not 0 < self.precision <= 1:
            raise InputError(f"precision: {self.precision} must be above 0 and at most 1.")
        if self.min_probability is not None and not 0 <= self.min_probability <= 1:
            raise InputError(f"min_probability: {self.min_probability} must be from 0 to 1.")
        if self.ids not in (choices := get_args(Ids)):
            raise InputError(f"ids: {self.ids!r} is not a choice. {suggest(self.ids, choices)}")

    def spell(self, protein: str) -> str:
        return accession(protein) if self.ids == "accession" else protein
