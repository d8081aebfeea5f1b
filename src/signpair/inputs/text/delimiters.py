"""This module finds the delimiter of a text table, and splits its lines into cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain

from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import Lines, read_lines

SAMPLE_ROWS = 50
SPACES = " "
DELIMITERS = ("\t", ",", ";", SPACES, "|")  # The earlier one wins a tie.
COMMENT_MARKS = ("#", "!")
SPREADSHEET_ERRORS = ("#N/A", "#VALUE!", "#REF!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!")

IdTest = Callable[[str], bool]  # It says whether a cell holds an id that the reader expects.


def find_delimiter(file: InputFile, is_id: IdTest) -> tuple[str, Lines]:
    """Return the delimiter and all the lines, including those that were read to choose it."""
    lines = read_lines(file)
    head, sample = [], []
    for number, line in lines:
        if declared := re.fullmatch(r'"?sep=([^"])"?', line):  # Excel writes such a line.
            return declared[1], lines
        head.append((number, line))
        if line.strip() and not is_comment(line):
            sample.append(line)
        if len(sample) == SAMPLE_ROWS or line.startswith("##FASTA"):  # That ends GFF3's table.
            break
    return _best_delimiter(sample, is_id), chain(head, lines)


def _best_delimiter(sample: list[str], is_id: IdTest) -> str:
    """Choose the delimiter that sets most ids apart, and then the one that splits most lines."""
    if 2 * sum("\t" in line.strip() for line in sample) >= len(sample):
        return "\t"  # Unlike the other delimiters, tabs do not occur in prose.
    unquoted = [re.sub(r'"[^"]*"', _mask_delimiters, line).strip() for line in sample]

    def merit(delimiter: str) -> tuple[int, int, int]:
        split = [cells for line in unquoted if len(cells := _split_plain(line, delimiter)) > 1]
        with_id = sum(any(is_id(cell.strip()) for cell in cells) for cells in split)
        of_one_width = max(Counter(map(len, split)).values(), default=0)
        # Bars are common inside ids, so they must prove themselves by giving an id in every row.
        return (
            (with_id if delimiter != "|" or with_id == len(split) > 0 else 0),
            len(split),
            of_one_width,
        )

    return max(DELIMITERS, key=merit)


def _mask_delimiters(quoted: re.Match[str]) -> str:
    return re.sub(r"[\t,; ]", "_", quoted[0].strip('" '))


def _split_plain(line: str, delimiter: str) -> list[str]:
    return line.split() if delimiter == SPACES else line.split(delimiter)


def split_at_tabs(lines: Lines) -> Iterator[tuple[int, list[str]]]:
    """Split a format without quoting, in which a tab always ends a cell."""
    for number, line in lines:
        cells = line.split("\t")
        yield number, list(map(_unquoted, cells)) if '"' in line else cells


def _unquoted(cell: str) -> str:
    """Remove the quotes that spreadsheets and R put around whole cells, whatever the format."""
    text = cell.strip()
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else cell


def split_lines(
    file: InputFile, lines: Lines, delimiter: str, is_id: IdTest
) -> Iterator[tuple[int, list[str]]]:
    """Split each line at the delimiter. A quoted cell may hold the delimiter or a line end."""
    for number, line in lines:
        if '"' not in line or is_comment(line):
            cells = _split_plain(line, delimiter)
            yield number, list(map(_unquoted, cells)) if '"' in line else cells
            continue
        record = chain([line], _rest_of_quote(lines, delimiter, is_id))
        reader = csv.reader(
            (f"{text}\n" for text in record), delimiter=delimiter, skipinitialspace=True
        )
        try:
            yield number, next(reader)
        except csv.Error:
            message = f"a quotation mark in {line[:60]!r} is not closed. Close or remove it."
            raise file.error(message, number) from None


def _rest_of_quote(lines: Lines, delimiter: str, is_id: IdTest) -> Iterator[str]:
    """Yield the further lines of a quoted cell, but never let a stray quote swallow other rows."""
    for _, line in lines:
        quoted = line.partition('"')[0]
        if "\t" in quoted or (delimiter in quoted and is_id(quoted.split(delimiter)[0])):
            break
        yield line
    raise csv.Error


def is_comment(text: str) -> bool:
    return text.startswith(COMMENT_MARKS) and not text.upper().startswith(SPREADSHEET_ERRORS)
