"""The one way to read a table: delimited text or a workbook, as rows of trimmed text."""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import NamedTuple

from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import Lines, read_lines
from signpair.inputs.text.workbook import is_workbook, workbook_rows

SAMPLE_ROWS = 50
SPACES = " "
DELIMITERS = ("\t", ",", ";", SPACES, "|")  # the earlier wins a tie
COMMENT_MARKS = ("#", "!")
MISSING = {"", "-", ".", "?", "na", "n/a", "#n/a", "nan", "null"}
SPREADSHEET_ERRORS = ("#N/A", "#VALUE!", "#REF!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!")
_RULER = re.compile(r"[-=#! ]*")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(\.\d{3})+")

KeyTest = Callable[[str], bool]


class Row(NamedTuple):
    line: int
    cells: list[str]  # without the empty ones at the end

    def get(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    file: InputFile
    delimiter: str | None  # None for a workbook
    sample: list[Row]  # the first few of `rows`, to recognise the layout by
    rows: Iterator[Row]  # all but the empty rows and comments; can be walked once
    comments: list[Row]  # those of several cells, as far as `rows` has been walked

    def with_decimal_points(self, numbers: list[str], line: int) -> list[str]:
        """Spreadsheets use semicolons where commas mark decimals, and points mark thousands."""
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


def read_table(
    file: InputFile, is_key: KeyTest = lambda _: False, *, literal: bool = False
) -> Table:
    """Stream a table. `is_key` knows the ids to expect, which settle a doubtful delimiter.

    `literal` is for formats without quoting, in which a tab always ends a cell.
    """
    if is_workbook(file):
        delimiter, numbered_cells = None, workbook_rows(file, is_key)
    else:
        delimiter, lines = _find_delimiter(file, is_key)
        if literal and delimiter == "\t":
            numbered_cells = _split_at_tabs(lines)
        else:
            numbered_cells = _split_lines(file, lines, delimiter, is_key)
    comments: list[Row] = []
    rows = _without_comments(_trimmed(numbered_cells), delimiter, is_key, comments)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise file.error("is empty. Check the file.")
    return Table(file, delimiter, sample, chain(sample, rows), comments)


def warn_of_comments(table: Table, is_key: KeyTest, log: InputLog) -> None:
    """Once the rows are read. A row of data may start with a comment's mark by chance."""
    lines = [f"line {row.line}" for row in table.comments if _holds_key(row, is_key)]
    reason = "rows with a protein's id, skipped as comments. Remove the # or ! to use one"
    log.add(table.file, "warning", reason, len(lines), lines)


def usual_width(rows: Iterable[Row]) -> int:
    """The commonest number of cells; of equally common ones, the greatest."""
    counts = Counter(len(row.cells) for row in rows)
    return max(counts, key=lambda width: (counts[width], width))


def number_or_nan(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def _find_delimiter(file: InputFile, is_key: KeyTest) -> tuple[str, Lines]:
    lines = read_lines(file)
    head, sample = [], []
    for number, line in lines:
        if declared := re.fullmatch(r'"?sep=([^"])"?', line):  # Excel's own convention
            return declared[1], lines
        head.append((number, line))
        if line.strip() and not _is_comment(line):
            sample.append(line)
        if len(sample) == SAMPLE_ROWS or line.startswith("##FASTA"):  # which ends GFF3's table
            break
    return _best_delimiter(sample, is_key), chain(head, lines)


def _best_delimiter(sample: list[str], is_key: KeyTest) -> str:
    if 2 * sum("\t" in line.strip() for line in sample) >= len(sample):
        return "\t"  # unlike the other delimiters, tabs do not occur in prose
    unquoted = [re.sub(r'"[^"]*"', _mask_delimiters, line).strip() for line in sample]

    def merit(delimiter: str) -> tuple[int, int, int]:
        split = [cells for line in unquoted if len(cells := _split_plain(line, delimiter)) > 1]
        keyed = sum(any(is_key(cell.strip()) for cell in cells) for cells in split)
        alike = max(Counter(map(len, split)).values(), default=0)
        # Bars are common inside ids, so they must prove themselves by more than keys.
        return (keyed if delimiter != "|" or keyed == len(split) > 0 else 0), len(split), alike

    return max(DELIMITERS, key=merit)


def _mask_delimiters(quoted: re.Match[str]) -> str:
    return re.sub(r"[\t,; ]", "_", quoted[0].strip('" '))


def _split_plain(line: str, delimiter: str) -> list[str]:
    return line.split() if delimiter == SPACES else line.split(delimiter)


def _split_at_tabs(lines: Lines) -> Iterator[tuple[int, list[str]]]:
    for number, line in lines:
        cells = line.split("\t")
        yield number, list(map(_unquoted, cells)) if '"' in line else cells


def _unquoted(cell: str) -> str:
    """Spreadsheets and R put quotes around whole cells, whatever the format."""
    text = cell.strip()
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else cell


def _split_lines(
    file: InputFile, lines: Lines, delimiter: str, is_key: KeyTest
) -> Iterator[tuple[int, list[str]]]:
    for number, line in lines:
        if '"' not in line or _is_comment(line):
            cells = _split_plain(line, delimiter)
            yield number, list(map(_unquoted, cells)) if '"' in line else cells
            continue
        record = chain([line], _rest_of_quote(lines, delimiter, is_key))
        reader = csv.reader((f"{t}\n" for t in record), delimiter=delimiter, skipinitialspace=True)
        try:
            yield number, next(reader)
        except csv.Error:
            message = f"a quotation mark in {line[:60]!r} is not closed. Close or remove it."
            raise file.error(message, number) from None


def _rest_of_quote(lines: Lines, delimiter: str, is_key: KeyTest) -> Iterator[str]:
    """Further lines of a quoted cell, which a stray quote must not extend over other rows."""
    for _, line in lines:
        quoted = line.partition('"')[0]
        if "\t" in quoted or (delimiter in quoted and is_key(quoted.split(delimiter)[0])):
            break
        yield line
    raise csv.Error


def _trimmed(numbered_cells: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for number, padded in numbered_cells:
        cells = list(map(str.strip, padded))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def _is_comment(text: str) -> bool:
    return text.startswith(COMMENT_MARKS) and not text.upper().startswith(SPREADSHEET_ERRORS)


def _holds_key(comment: Row, is_key: KeyTest) -> bool:
    return any(is_key(cell.lstrip("#! ")) for cell in comment.cells)


def _without_comments(
    rows: Iterator[Row], delimiter: str | None, is_key: KeyTest, comments: list[Row]
) -> Iterator[Row]:
    """Keeps a header that is written as a comment: `#id ...`."""
    head: list[Row] = []
    for row in rows:
        head.append(row)
        if not _is_comment(row.cells[0]):
            head += islice(rows, SAMPLE_ROWS)
            break
    header = _commented_header([row for row in head if not _is_ruler(row)], delimiter, is_key)
    for row in chain(head, rows):
        if not _is_comment(row.cells[0]) or row is header:
            yield row
        elif len(row.cells) > 1:
            comments.append(row)


def _is_ruler(row: Row) -> bool:
    return _is_comment(row.cells[0]) and all(map(_RULER.fullmatch, row.cells))


def _commented_header(head: list[Row], delimiter: str | None, is_key: KeyTest) -> Row | None:
    """The last comment above the data. Titles above it have fewer cells, and no ids."""
    titles: list[Row] = []
    for number, (row, below) in enumerate(pairwise(head), 1):
        if not _is_comment(row.cells[0]):
            titles.append(row)
        elif (
            not _is_comment(below.cells[0])
            and all(sum(map(bool, title.cells)) < sum(map(bool, row.cells)) for title in titles)
            and _is_header(row, head[number:], delimiter, is_key)
        ):
            return None if any(_holds_key(title, is_key) for title in titles) else row
    return None


def _is_header(comment: Row, below: list[Row], delimiter: str | None, is_key: KeyTest) -> bool:
    """Prose has no tabs, but may have any other delimiter. Rows may end in empty cells."""
    width, widths = len(comment.cells), [len(row.cells) for row in below]
    if delimiter in ("\t", None):
        fits = width > 2 or width >= widths[0]
    else:
        fits = width in (widths[0], max(widths)) and (
            comment.cells[0] != "#" or delimiter != SPACES
        )
    is_data = _holds_key(comment, is_key) and any(map(is_key, below[0].cells))
    return width > 1 and fits and not is_data
