"""A record is one protein as it was read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Record:
    id: str
    description: str
    sequence: str
    line: int
    problem: str | None = None  # This says why the record cannot be scored.
    taxon: int = 0  # Only a dataset's own proteins have one. The user gives that of queries.
    is_partial: bool = False  # The file or the gene finder says that an end of the gene is missing.
    is_pseudo: bool = False  # The file says that it is a pseudogene.
    inner_stops: int = 0
