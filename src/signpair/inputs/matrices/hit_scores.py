"""This module finds the bit scores in a search's table, whose columns the user chooses freely."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, islice, takewhile

import numpy as np

from signpair.arrays import Floats
from signpair.inputs.log import InputLog
from signpair.inputs.text.delimiters import IdTest
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import read_lines
from signpair.inputs.text.table import Row, Table, number_or_nan

FEWEST_COLUMNS = 3  # A row needs two ids and a score. A narrower one at the top is a title.
USUAL_COLUMNS = 12  # The last two are the E-value and the bit score.
ROWS_TO_JUDGE = 2000
PSI_BLAST_NOTE = "Search has CONVERGED!"
# A bit halves the E-value. BLAST's corrections make the slope about 0.8, and a raw score's is 2.
MIN_SLOPE, MAX_SLOPE, MIN_CORRELATION = 0.6, 1.5, 0.97
REMEDY = "Give the number of the bit score's column as `score_column`"
_BIT_SCORE = re.compile(r"bit[ _-]?score|bits", re.IGNORECASE)


def scored_rows(
    table: Table, score_column: int | None, is_id: IdTest, log: InputLog
) -> Iterator[tuple[Row, float]]:
    """Yield each hit's row with its bit score. Columns are numbered from 1 in this module."""
    file = table.file
    first = next((row for row in table.sample if len(row.cells) >= FEWEST_COLUMNS), table.sample[0])
    named = _named_column(first.cells)
    has_header = named or _is_header(first, is_id)
    rows: Iterator[Row] = (
        row
        for row in dropwhile(lambda row: row.line < first.line, table.rows)
        if not (has_header and row.cells == first.cells) and " ".join(row.cells) != PSI_BLAST_NOTE
    )
    if not (column := score_column or named or _declared_column(file, first)):
        if has_header:
            raise file.error(f"no column is headed bitscore or bits. {REMEDY}.", first.line)
        head = list(islice(rows, ROWS_TO_JUDGE))
        column, rows = _usual_column(file, first, head, log), chain(head, rows)
    for row in rows:
        (text,) = table.with_decimal_points([row.get(column - 1)], row.line)
        if not 0 <= (score := number_or_nan(text)) < 1e30:
            fault = f"column {column} is {text!r}, not a bit score"
            remedy = "Check that the file is complete, or set `score_column`."
            raise file.error(f"{fault}. {remedy}", row.line)
        yield row, score


def _is_header(row: Row, is_id: IdTest) -> bool:
    has_number = any(not np.isnan(_number(cell)) for cell in row.cells)
    return len(row.cells) >= FEWEST_COLUMNS and not has_number and not is_id(row.cells[0])


def _named_column(names: Sequence[str]) -> int | None:
    return next((n for n, name in enumerate(names, 1) if _BIT_SCORE.fullmatch(name.strip())), None)


def _declared_column(file: InputFile, first: Row) -> int | None:
    """Find the column in the comments of BLAST's format 7, or in DIAMOND's verbose header."""
    for number, line in takewhile(lambda numbered: numbered[0] < first.line, read_lines(file)):
        if line.startswith("# Fields:"):
            if not (column := _named_column(line.split(","))):
                raise file.error("the fields have no bit score. Search again with one.", number)
            return column
    return None


def _usual_column(file: InputFile, first: Row, rows: list[Row], log: InputLog) -> int:
    """Return column 12, unless its numbers do not behave like bit scores."""
    if (width := len(first.cells)) < USUAL_COLUMNS:
        raise file.error(
            f"has {width} columns, not the {USUAL_COLUMNS} of -outfmt 6. With the two "
            "ids first, give the number of the bit score's column as `score_column`.",
            first.line,
        )
    numbers = {c: np.array([_number(row.get(c - 1)) for row in rows]) for c in range(3, width + 1)}
    evalues = [values for values in numbers.values() if ((values > 0) & (values < 1e-3)).any()]
    slopes = {
        c: [_slope(evalue_column, values) for evalue_column in evalues]
        for c, values in numbers.items()
    }
    like_bits = [c for c in numbers if any(MIN_SLOPE < slope < MAX_SLOPE for slope in slopes[c])]
    if USUAL_COLUMNS in like_bits:
        return USUAL_COLUMNS
    doubt = _doubt(rows, numbers[USUAL_COLUMNS - 1], numbers[USUAL_COLUMNS])
    if doubt or (like_bits and width > USUAL_COLUMNS):
        hint = f"; column {like_bits[-1]} looks like it" if like_bits else ""
        raise file.error(
            f"column {USUAL_COLUMNS} may not be the bit score, as it is in -outfmt 6: "
            f"{doubt or 'it does not follow the E-value'}. {REMEDY}{hint}."
        )
    if any(slope >= MAX_SLOPE for slope in slopes[USUAL_COLUMNS]):
        reason = f"column {USUAL_COLUMNS} looks like raw scores, not bits. {REMEDY}"
        log.add(file, "warning", reason)
    return USUAL_COLUMNS


def _doubt(rows: list[Row], evalues: Floats, scores: Floats) -> str:
    """Say why `scores` may not be bit scores, or return empty text."""
    if not (evalues < 1).any():
        return "the column before it holds no E-values"
    self_scores = [
        score for row, score in zip(rows, scores, strict=True) if row.get(0) == row.get(1)
    ]
    if (
        len(self_scores) > 1
        and set(self_scores) in ({100}, {1})
        and np.nanmax(scores) == self_scores[0]
    ):
        return "it looks like a coverage or an identity"
    for side in (0, 1):
        seen = defaultdict(set)
        for row, evalue, score in zip(rows, evalues, scores, strict=True):
            seen[row.get(side)].add((evalue, score))
        varied = [pairs for pairs in seen.values() if len(pairs) > 1]
        if varied and all(len({score for _, score in pairs}) == 1 for pairs in varied):
            return "it is the same in all of a protein's hits, like a length"
    return ""


def _slope(evalues: Floats, scores: Floats) -> float:
    """Return how much the score gains as the E-value halves, or 0 if it does not follow it."""
    usable = (evalues > 1e-300) & np.isfinite(evalues) & np.isfinite(scores)
    halvings, scores = -np.log2(evalues[usable]), scores[usable]
    if len(scores) < 3 or np.ptp(halvings) < 20 or not np.ptp(scores):
        return 0
    correlation = np.corrcoef(halvings, scores)[0, 1]
    return (
        float(correlation * scores.std() / halvings.std()) if correlation > MIN_CORRELATION else 0
    )


def _number(cell: str) -> float:
    return number_or_nan(cell.replace(",", "."))
