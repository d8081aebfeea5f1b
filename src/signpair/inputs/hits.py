"""The tabular output of BLAST, PSI-BLAST or DIAMOND, as a square matrix of bit scores."""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile
from typing import NamedTuple

import numpy as np

from signpair.arrays import Floats, Ints
from signpair.inputs.ids import IdIndex, join_ids
from signpair.inputs.log import InputLog
from signpair.inputs.table import Row, Table, number_or_nan, read_table
from signpair.inputs.text import InputFile

FEWEST_COLUMNS = 3  # two ids and a score; a narrower row at the top is a title
USUAL_COLUMNS = 12  # the last of which is the bit score
MAX_SHARE_TINY = 0.05  # of scores below 1; no search reports such a bit score
PSI_BLAST_NOTE = "Search has CONVERGED!"
_BIT_SCORE = re.compile(r"bit[ _-]?score", re.IGNORECASE)


class Hits(NamedTuple):
    """Each pair in both directions, sorted by row."""

    rows: Ints
    columns: Ints
    bits: Floats


def hit_rows(
    file: InputFile, ids: Sequence[str], score_column: int | None, log: InputLog
) -> Iterator[tuple[int, Floats]]:
    """Each protein's row: a pair's best bit score in either direction, or 0 without a hit."""
    hits = _read_hits(file, IdIndex(ids), score_column, log)
    bounds = np.searchsorted(hits.rows, np.arange(len(ids) + 1))
    unmatched: list[str] = []
    silent: list[str] = []
    for protein, name in enumerate(ids):
        row, own = np.zeros(len(ids)), slice(*bounds[protein : protein + 2])
        np.maximum.at(row, hits.columns[own], hits.bits[own])
        if not row[protein]:
            (unmatched if row.any() else silent).append(name)
            row[protein] = row.max() or 1
        yield protein, row
    reason = "proteins without a hit to themselves, whose best hit stands in"
    log.add(file, "changed", reason, len(unmatched), unmatched)
    log.add(file, "warning", "proteins without any hit", len(silent), silent)


def _read_hits(file: InputFile, index: IdIndex, score_column: int | None, log: InputLog) -> Hits:
    numbers: dict[str, int] = {}
    ends, bits = array("i"), array("f")
    for row, score in _scored_rows(read_table(file, index.knows), score_column):
        ends.extend(numbers.setdefault(name, len(numbers)) for name in row.cells[:2])
        bits.append(score)
    if not bits:
        raise file.error("has no hits. Check the search.")
    if np.mean(np.asarray(bits) < 1) > MAX_SHARE_TINY:
        raise file.error(
            "many of its scores are below 1, so they look like E-values, not bit scores. Give the "
            "number of the bit score's column as `score_column`."
        )
    joined = join_ids(file, numbers, index, log)
    pairs = np.array([joined.get(name, -1) for name in numbers], np.int32)[ends].reshape(-1, 2)
    known = (pairs >= 0).all(axis=1)
    if not known.any():
        raise file.error("has no hit between two of the proteins. Search them against themselves.")
    log.add(file, "read", "hits", int(known.sum()))
    log.add(file, "skipped", "hits of other proteins", int((~known).sum()))
    rows, columns = pairs[known].ravel(), pairs[known, ::-1].ravel()
    order = np.argsort(rows, kind="stable")
    return Hits(rows[order], columns[order], np.repeat(np.asarray(bits)[known], 2)[order])


def _scored_rows(table: Table, score_column: int | None) -> Iterator[tuple[Row, float]]:
    file = table.file
    first = next((row for row in table.sample if len(row.cells) >= FEWEST_COLUMNS), table.sample[0])
    named = _named_column(first.cells)
    column = score_column or named or _declared_column(file, first) or _usual_column(file, first)
    for row in dropwhile(lambda row: row.line < first.line, table.rows):
        if (named and row.cells == first.cells) or " ".join(row.cells) == PSI_BLAST_NOTE:
            continue
        (text,) = table.with_decimal_points([row.get(column - 1)], row.line)
        if not 0 <= (score := number_or_nan(text)) < 1e30:
            found = f"column {column} is {text!r}, not a bit score"
            remedy = "Check that the file is complete, or set `score_column`."
            raise file.error(f"{found}. {remedy}", row.line)
        yield row, score


def _named_column(names: Sequence[str]) -> int | None:
    return next((n for n, name in enumerate(names, 1) if _BIT_SCORE.fullmatch(name.strip())), None)


def _declared_column(file: InputFile, first: Row) -> int | None:
    """From the comments of BLAST's format 7, or of DIAMOND's verbose header."""
    for number, line in takewhile(lambda numbered: numbered[0] < first.line, file.lines()):
        if line.startswith("# Fields:"):
            if not (column := _named_column(line.split(","))):
                raise file.error("the fields have no bit score. Search again with one.", number)
            return column
    return None


def _usual_column(file: InputFile, first: Row) -> int:
    if len(first.cells) < USUAL_COLUMNS:
        raise file.error(
            f"has {len(first.cells)} columns, not the {USUAL_COLUMNS} of -outfmt 6. With the two "
            "ids first, give the number of the bit score's column as `score_column`.",
            first.line,
        )
    return USUAL_COLUMNS
