"""This module reads a ready matrix, as text or as .npy, one row at a time."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import dropwhile
from typing import Any

import numpy as np

from signpair.arrays import Floats
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import read_lines
from signpair.inputs.text.table import Row, Table, number_or_nan, read_table, usual_width
from signpair.settings import File

ROWS_PER_MAPPING = 256
LARGEST_SCORE = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class TextMatrix:
    """A text matrix has ids in its first row and first column, with or without a corner cell."""

    file: InputFile
    column_ids: list[str]
    header_line: int

    @classmethod
    def open(cls, file: InputFile) -> "TextMatrix":
        sample = read_table(file).sample
        width = usual_width(sample)
        header = next(row for row in sample if len(row.cells) >= width - 1)  # Titles are narrower.
        ids = header.cells[1:] if len(header.cells) >= width else header.cells
        if width < 2 or not all(ids):
            raise file.error("a matrix needs an id above each column. Add them.", header.line)
        return cls(file, ids, header.line)

    def row_ids(self) -> list[str]:
        return [row.cells[0] for row, _ in self._checked_rows()]

    def rows(self) -> Iterator[tuple[str, Floats]]:
        for row, table in self._checked_rows():
            values = _numbers(table.with_decimal_points(row.cells[1:], row.line))
            if (column := _first_bad(values)) is not None:
                message = _bad_score(row.cells[0], self.column_ids[column], row.cells[column + 1])
                raise self.file.error(message, row.line)
            yield row.cells[0], values

    def _checked_rows(self) -> Iterator[tuple[Row, Table]]:
        table = read_table(self.file)
        unseen = dict.fromkeys(self.column_ids)
        for row in dropwhile(lambda row: row.line <= self.header_line, table.rows):
            self._check_row(row, unseen)
            del unseen[row.cells[0]]
            yield row, table
        if unseen:
            raise self.file.error(
                f"is not square: {len(unseen)} of its {len(self.column_ids)} columns have no row, "
                f"the first being {next(iter(unseen))!r}. Check that the file is complete."
            )

    def _check_row(self, row: Row, unseen: Mapping[str, None]) -> None:
        name, count = row.cells[0], len(row.cells) - 1
        if count != len(self.column_ids):
            message = f"has {count} scores for {len(self.column_ids)} columns. Give one for each."
        elif name in unseen:
            return
        elif name in self.column_ids:
            message = "is listed twice. Keep one."
        else:
            message = "has no column. A matrix must be square, with the same ids on both sides."
        raise self.file.error(f"the row {name!r} {message}", row.line)


@dataclass(frozen=True)
class NumpyMatrix:
    """A NumPy matrix is a square .npy array, with its ids in a text file."""

    file: InputFile
    column_ids: list[str]

    @classmethod
    def open(cls, file: InputFile, id_file: InputFile) -> "NumpyMatrix":
        ids = [
            line.split()[0] for _, line in read_lines(id_file) if line.strip()[:1] not in ("", "#")
        ]
        array = _mapped(file)
        if array.dtype.kind not in "biuf":
            raise file.error(f"holds {array.dtype} values. Save an array of real numbers.")
        if array.shape != (len(ids), len(ids)):
            raise file.error(
                f"has the shape {array.shape}, and {id_file} has {len(ids)} ids. "
                "Give a square array, and one id on a line for each of its rows."
            )
        return cls(file, ids)

    def row_ids(self) -> list[str]:
        return self.column_ids

    def rows(self) -> Iterator[tuple[str, Floats]]:
        for start in range(0, len(self.column_ids), ROWS_PER_MAPPING):
            # The file is mapped anew for each block, which frees the pages that were read.
            block = slice(start, start + ROWS_PER_MAPPING)
            for name, row in zip(self.column_ids[block], _mapped(self.file)[block], strict=True):
                values = np.array(row, dtype=np.float64)
                if (bad := _first_bad(values)) is not None:
                    raise self.file.error(_bad_score(name, self.column_ids[bad], str(values[bad])))
                yield name, values


ReadyMatrix = TextMatrix | NumpyMatrix


def open_matrix(scores: File, ids: File | None, locate: Locator) -> ReadyMatrix:
    file = locate(scores)
    matrix: ReadyMatrix
    if _is_numpy(file):
        matrix = NumpyMatrix.open(file, locate(ids or _ids_beside(file, scores)))
    else:
        matrix = TextMatrix.open(file)
    for name, count in Counter(matrix.column_ids).items():
        if count > 1:
            raise file.error(
                f"the id {name!r} belongs to {count} columns. Give each its own; in a text "
                "matrix, the ids fill the first row and the first column."
            )
    return matrix


def _is_numpy(file: InputFile) -> bool:
    with file.open_bytes() as stream:
        return stream.read(len(np.lib.format.MAGIC_PREFIX)) == np.lib.format.MAGIC_PREFIX


def _ids_beside(file: InputFile, scores: File) -> str:
    path = file.path.with_name("ids.txt")
    if not isinstance(scores, str) or not path.exists():
        raise file.error("has no ids.txt beside it. Name a file of its ids, one a line, as `ids`.")
    return str(path)


def _mapped(file: InputFile) -> Any:
    try:
        return np.load(file.path, mmap_mode="r")
    except Exception as error:  # A damaged header can raise errors of many classes.
        raise file.error(f"is not a whole array of numbers ({error}). Save it again.") from error


def _numbers(cells: list[str]) -> Floats:
    """Convert the cells to numbers, with NaN for a cell that is not one."""
    try:
        return np.array(cells, dtype=np.float64)
    except ValueError:
        return np.array([number_or_nan(cell.replace("\N{MINUS SIGN}", "-")) for cell in cells])


def _first_bad(values: Floats) -> int | None:
    good = np.abs(values) <= LARGEST_SCORE
    return None if good.all() else int(good.argmin())


def _bad_score(row: str, column: str, value: str) -> str:
    return (
        f"the score of {row} against {column} is {value!r}. Write a finite number, "
        "with a decimal point and no thousands separator."
    )
