"""What prediction gives for one protein, and its rows in a table.

A proteome has millions of the small classes, so they are not frozen, which would triple their cost.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from pydantic import TypeAdapter

from signpair.data.labels import Term
from signpair.data.notes import Note, as_text
from signpair.data.similarities import Range
from signpair.files import StrPath
from signpair.naming.namer import Naming

HIT_COLUMNS = ("best_hit", "best_hit_name", "identity", "coverage", "evalue")
COLUMNS = (
    *("protein", "category", "name", "probability", "call", "evidence", "homologue", "note"),
    *("log_odds", "baseline", "others", "aspect", "via", *HIT_COLUMNS, "hit_coverage"),
    "by_experiment",
)


@dataclass(frozen=True)
class Hit:
    """A significant hit, and its best local alignment. Ranges count from 1 and are closed."""

    id: str
    name: str  # its gene name and description
    evalue: float
    identity: float
    coverage: float  # of the query
    query_range: tuple[int, int]
    hit_range: tuple[int, int]
    length: int  # of the hit

    @property
    def hit_coverage(self) -> float:
        """This is the share of the hit that lies between the alignment's ends."""
        start, end = self.hit_range
        return (end - start + 1) / self.length


@dataclass(frozen=True)
class Neighbour:
    """A training protein, as one query sees it."""

    id: str
    name: str
    score: float
    evalue: float | None
    hit: Hit | None = None  # only where alignments were asked for
    link: str = ""  # the networks or language models in which it is close to the query

    @cached_property
    def numbers(self) -> str:
        """The score and E-value are printed beside each of the protein's many contributions."""
        evalue = "" if self.evalue is None else f", evalue={self.evalue:.2g}"
        return f"score={self.score:.7g}{evalue}"


@dataclass(slots=True)
class Evidence:
    """What a training protein adds to one term's log-odds."""

    protein: Neighbour
    positive: bool
    contribution: float

    def __str__(self) -> str:
        """
        >>> print(Evidence(Neighbour("YBR160W", "CDC28", 512.0, 3.21e-55), True, 1.5))
        YBR160W (positive, score=512, evalue=3.2e-55, contribution=+1.5)
        """
        protein, label = self.protein, "positive" if self.positive else "negative"
        link = f" by {protein.link}" if protein.link else ""
        part = self.contribution
        return f"{protein.id} ({label}, {protein.numbers}, contribution={part:+.6g}){link}"


@dataclass(slots=True)
class Reasons:
    """log_odds = baseline + the contributions in `evidence` + others"""

    baseline: float | None = None
    evidence: list[Evidence] = field(default_factory=list)
    others: float | None = None
    head: float | None = None  # the part of `others` that is the query's own make-up

    @property
    def evidence_text(self) -> str:
        return "; ".join(map(str, self.evidence))

    @property
    def unlisted(self) -> float | None:
        """This is the part of `others` that comes from training proteins that are not listed."""
        return None if self.others is None else self.others - (self.head or 0)


@dataclass(slots=True)
class Prediction:
    """The numbers are None for a record that could not be scored."""

    term: Term
    probability: float | None = None
    log_odds: float | None = None
    call: bool = False
    via: str = ""  # the term from which the hierarchy took the probability, and so the reasons
    homologue: bool | None = None
    best_hit: Hit | None = None  # of those that have the term
    supporters: list[str] = field(default_factory=list)  # the ids of the best few of them
    reasons: Reasons = field(default_factory=Reasons)
    notes: tuple[Note, ...] = ()  # such as what a call rests on, if that is not homology
    region: Range | None = None  # the one that gave the probability, if the protein has several
    # Whether a significant hit has a call's term by experiment; None if the model cannot tell.
    by_experiment: bool | None = None

    @property
    def note(self) -> str:
        return as_text(self.notes) if self.notes else ""


@dataclass(frozen=True)
class Result:
    protein: str
    description: str
    predictions: list[Prediction]
    notes: tuple[Note, ...] = ()  # such as why the protein could not be scored, or gets no call
    homologue: bool | None = None
    best_hit: Hit | None = None
    hits: tuple[Hit, ...] = ()  # the best few and each region's best, under the detail "genome"
    name: Naming | None = None  # under "genome" and "alignments", if the protein may have one
    regions: tuple[Range, ...] = ()  # if it has several

    @property
    def note(self) -> str:
        return as_text(self.notes) if self.notes else ""

    def rows(self) -> Iterator[tuple[object, ...]]:
        """Yield the cells in the order of COLUMNS. A protein without a prediction has a row too."""
        for p in self.predictions or [Prediction(Term("", ""), homologue=self.homologue)]:
            evidence = p.reasons.evidence_text
            yield (
                *(self.protein, p.term.key, p.term.name, p.probability, p.call, evidence),
                *(p.homologue, as_text(self.notes + p.notes), p.log_odds, p.reasons.baseline),
                *(p.reasons.others, p.term.aspect, p.via, *hit_cells(p.best_hit)),
                *(hit_coverage_cell(p.best_hit), p.by_experiment),
            )


def hit_cells(hit: Hit | None) -> tuple[object, ...]:
    """Return the cells of HIT_COLUMNS, with no more digits than mean anything."""
    if hit is None:
        return "", "", None, None, None
    shares = round(hit.identity, 3), round(hit.coverage, 3)
    return hit.id, hit.name, *shares, float(f"{hit.evalue:.2g}")


def hit_coverage_cell(hit: Hit | None) -> float | None:
    return None if hit is None else round(hit.hit_coverage, 3)


def read_results(path: StrPath) -> Iterator[Result]:
    """Read a file with a result on each line, as JSON. A long file never sits in memory."""
    with Path(path).open("rb") as lines:
        yield from map(TypeAdapter(Result).validate_json, lines)
