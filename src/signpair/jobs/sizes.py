"""Sizes that one job writes as JSON, for the limits and the resources of later jobs."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from signpair.files import StrPath, write_text


@dataclass(frozen=True)
class _Figures:
    """A few numbers that are saved as JSON, which Snakemake can read without NumPy."""

    def save(self, path: StrPath) -> None:
        write_text(path, json.dumps(asdict(self)))

    @classmethod
    def load(cls, path: StrPath) -> Self:
        return cls(**json.loads(Path(path).read_bytes()))


@dataclass(frozen=True)
class Size(_Figures):
    """The size of a dataset."""

    proteins: int
    residues: int
    categories: int
    labels: int  # pairs of a protein and a category that it has
    labelled: int  # in the largest group of terms; the saved model trains on them all
    to_split: int  # the same, among the groups that the user has not split
    own_training: int  # on the training side of the user's own split

    def training(self, test_fraction: float) -> int:
        """Return the most proteins that a split trains on."""
        return max(round(self.to_split * (1 - test_fraction)), self.own_training)


@dataclass(frozen=True)
class SourceCost(_Figures):
    """What a search of one source costs."""

    proteins: int
    residues: int
    seconds_per_residue: float  # of the queries
    extra_bytes: float
    largest_part: int  # in proteins


@dataclass(frozen=True)
class QueryTotals(_Figures):
    """The size of one file of queries."""

    proteins: int
    residues: int
