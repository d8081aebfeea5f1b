"""What a report is made from, and its tables read back with users' text kept as text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from signpair.config import Config, Dataset
from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.inputs.log import LogEntry
from signpair.methods import MethodKey
from signpair.tsv import unguarded

Row = dict[Any, Any]

CHUNK_ROWS = 200_000
TEXT_COLUMNS = {
    *MethodKey._fields,
    *("baseline", "baseline_source", "baseline_features"),
    *("category", "name", "protein", "aspect", "member", "annotations", "subset"),
}
TRUTH_COLUMNS = {"converged", "label"}


@dataclass(frozen=True, eq=False)
class Run:
    """A run is one dataset's finished work."""

    config: Config  # with this dataset alone
    proteins: Proteins
    labels: Labels
    tables: Mapping[str, Path]  # by name
    unlabelled: Path  # Each line is the Result of one of the dataset's proteins, as JSON.
    queries: Path  # Each line is the Result of a query.
    checksums: Mapping[str, str]  # of the local input files, by path
    log_entries: Sequence[LogEntry]  # everything that was read, skipped or changed

    @property
    def dataset(self) -> Dataset:
        return self.config.datasets[0]

    @property
    def precision(self) -> float:
        return self.config.prediction.precision

    @property
    def source_kinds(self) -> set[str]:
        return {source.kind for source in self.dataset.sources}

    def table(self, name: str) -> pd.DataFrame:
        return pd.concat(self.chunks(name))

    def chunks(self, name: str) -> Iterator[pd.DataFrame]:
        """Read a table in parts. A table that has only a header gives one empty part."""
        path = self.tables[name]
        with pd.read_csv(path, sep="\t", dtype=str, na_filter=False, chunksize=CHUNK_ROWS) as read:
            for chunk in read:
                yield pd.DataFrame({column: _typed(chunk[column]) for column in chunk.columns})


def count_results(path: Path) -> int:
    with path.open("rb") as lines:
        return sum(1 for _ in lines)


def rows(table: pd.DataFrame) -> list[Row]:
    return table.to_dict("records")


def as_read(text: str) -> str:
    """Return a text as it is after being written to a table and read back."""
    return unguarded(re.sub(r"[\t\r\n]+", " ", text))


def _typed(column: "pd.Series[str]") -> "pd.Series[Any]":
    if column.name in TEXT_COLUMNS:
        return column.map({text: unguarded(text) for text in column.unique()})
    if column.name in TRUTH_COLUMNS:
        return column.map({"true": True, "false": False}).astype("boolean")
    return pd.to_numeric(column, errors="coerce")
