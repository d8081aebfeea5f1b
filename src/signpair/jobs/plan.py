"""The plan: what the later jobs need to know about a dataset, once it has been read."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from signpair.chosen.members import Capabilities
from signpair.files import write_text
from signpair.jobs.job import Done
from signpair.jobs.resources import Needs, Size
from signpair.methods import MethodKey

Value = TypeVar("Value")


@dataclass(frozen=True)
class SourcePlan:
    offer: Capabilities
    key: str  # names the folder of its parts
    parts: list[tuple[int, int]]
    seconds_per_residue: float
    extra_bytes: float
    shard_residues: float  # of queries, that are worth a job
    source: Done
    matrix: Done | None  # if it was imported, and so has no parts

    def needs(self, residues: float) -> Needs:
        """To search with so many residues of queries."""
        return Needs(self.extra_bytes, self.seconds_per_residue * residues)


@dataclass(frozen=True)
class Shard:
    records: Done
    residues: int
    own: bool  # the dataset's proteins, which are annotated only where they are not labelled


@dataclass(frozen=True)
class Plan:
    size: Size
    proteins: Done
    labels: Done
    taxonomy: Done | None
    logs: list[Done]  # of the dataset and of each source
    sources: list[SourcePlan]
    shards: list[Shard] = field(default_factory=list)
    query_log: Done | None = None
    family_source: str | None = None  # the source that defines homology, if the split needs one
    independent: Done | None = None  # the labels that cannot have come from a network's experiments
    # For chosen categories:
    evaluated: list[MethodKey] = field(default_factory=list)
    members: list[MethodKey] = field(default_factory=list)
    repeats: int = 1
    # For all terms:
    sample_residues: int = 0
    sample_shards: int = 0

    @property
    def offers(self) -> list[Capabilities]:
        return [source.offer for source in self.sources]

    def source(self, name: str) -> SourcePlan:
        return next(source for source in self.sources if source.offer.name == name)


def write_json(value: object, path: Path, kind: Any = None) -> None:
    write_text(path, TypeAdapter(kind or type(value)).dump_json(value, indent=1).decode())


def read_json(kind: type[Value], path: Path) -> Value:
    return TypeAdapter(kind).validate_json(path.read_bytes())
