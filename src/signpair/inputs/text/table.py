"""This module reads delimited text or a workbook as rows of trimmed cells."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import NamedTuple

from signpair.inputs.log import InputLog
from signpair.inputs.text.delimiters import (
    SAMPLE_ROWS,
    SPACES,
    IdTest,
    find_delimiter,
    is_comment,
    split_at_tabs,
    split_lines,
)
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.workbook import is_workbook, workbook_rows

MISSING = {"", "-", ".", "?", "na", "n/a", "#n/a", "nan", "null"}
_RULER = re.compile(r"[-=#! ]*")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(\.\d{3})+")


class Row(NamedTuple):
    line: int
    cells: list[str]  # The empty cells at the end of the row are left off.

    def get(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    file: InputFile
    delimiter: str | None  # A workbook has None.
    sample: list[Row]  # The first few rows show the layout.
    rows: Iterator[Row]  # These are all rows but comments and empty ones. They can be read once.
    comments: list[Row]  # Comments of several cells gather here while `rows` is read.

    def with_decimal_points(self, numbers: list[str], line: int) -> list[str]:
        """Turn decimal commas into points, if the delimiter is a semicolon.

        Spreadsheets use semicolons in countries where commas mark decimals and points mark
        thousands.
        """
        if self.delimiter != ";":
            return numbers
        pointed = [text for text in numbers if "." in text]
        if pointed and all(map(_THOUSANDS.fullmatch, pointed)):
            raise self.file.error(
                f"the point in {pointed[0]!r} may mark decimals or thousands. "
                "Save the file with tabs, and without thousands separators.",
                line,
            )
        return [text.replace(",", ".") for text in numbers]


def read_table(file: InputFile, is_id: IdTest = lambda _: False, *, literal: bool = False) -> Table:
    """Open a table for streaming. The ids that `is_id` expects settle a doubtful delimiter.

    `literal` is for formats without quoting, in which a tab always ends a cell.
    """
    if is_workbook(file):
        delimiter, numbered_cells = None, workbook_rows(file, is_id)
    else:
        delimiter, lines = find_delimiter(file, is_id)
        if literal and delimiter == "\t":
            numbered_cells = split_at_tabs(lines)
        else:
            numbered_cells = split_lines(file, lines, delimiter, is_id)
    comments: list[Row] = []
    rows = _without_comments(_trimmed(numbered_cells), delimiter, is_id, comments)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise file.error("is empty. Check the file.")
    return Table(file, delimiter, sample, chain(sample, rows), comments)


def warn_of_comments(table: Table, is_id: IdTest, log: InputLog) -> None:
    """Warn of rows that start with # or ! but hold an id. Call this after reading the rows."""
    lines = [f"line {row.line}" for row in table.comments if _holds_id(row, is_id)]
    reason = "rows with a protein's id, skipped as comments. Remove the # or ! to use one"
    log.add(table.file, "warning", reason, len(lines), lines)


def usual_width(rows: Iterable[Row]) -> int:
    """Return the commonest number of cells in a row, and the greater one in a tie."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width))


def number_or_nan(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def _trimmed(numbered_cells: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for number, padded in numbered_cells:
        cells = list(map(str.strip, padded))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def _holds_id(comment: Row, is_id: IdTest) -> bool:
    return any(is_id(cell.lstrip("#! ")) for cell in comment.cells)


def _without_comments(
    rows: Iterator[Row], delimiter: str | None, is_id: IdTest, comments: list[Row]
) -> Iterator[Row]:
    """Move the comments to `comments`, but keep a header that is written as one: `#id ...`."""
    head: list[Row] = []
    for row in rows:
        head.append(row)
        if not is_comment(row.cells[0]):
            head += islice(rows, SAMPLE_ROWS)
            break
    header = _commented_header([row for row in head if not _is_ruler(row)], delimiter, is_id)
    for row in chain(head, rows):
        if not is_comment(row.cells[0]) or row is header:
            yield row
        elif len(row.cells) > 1:
            comments.append(row)


def _is_ruler(row: Row) -> bool:
    return is_comment(row.cells[0]) and all(map(_RULER.fullmatch, row.cells))


def _commented_header(head: list[Row], delimiter: str | None, is_id: IdTest) -> Row | None:
    """Return the last comment above the data, if it is a header.

    Any titles above a header have fewer cells than it has, and no ids.
    """
    titles: list[Row] = []
    for number, (row, below) in enumerate(pairwise(head), 1):
        if not is_comment(row.cells[0]):
            titles.append(row)
        elif (
            not is_comment(below.cells[0])
            and all(sum(map(bool, title.cells)) < sum(map(bool, row.cells)) for title in titles)
            and _is_header(row, head[number:], delimiter, is_id)
        ):
            return None if any(_holds_id(title, is_id) for title in titles) else row
    return None


def _is_header(comment: Row, below: list[Row], delimiter: str | None, is_id: IdTest) -> bool:
    """Return True if a comment is as wide as the rows below it, and is not data itself.

    Prose has no tabs, but may have any other delimiter. Rows may end in empty cells.
    """
    width, widths = len(comment.cells), [len(row.cells) for row in below]
    if delimiter in ("\t", None):
        fits = width > 2 or width >= widths[0]
    else:
        fits = width in (widths[0], max(widths)) and (
            comment.cells[0] != "#" or delimiter != SPACES
        )
    is_data = _holds_id(comment, is_id) and any(map(is_id, below[0].cells))
    return width > 1 and fits and not is_data
