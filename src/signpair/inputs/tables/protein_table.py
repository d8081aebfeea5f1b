"""This module finds the column of protein ids, the header and the data in a table."""

import re
import sys
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile

from signpair.errors import suggest
from signpair.inputs.ids.index import IdIndex, Positions
from signpair.inputs.ids.joining import MIN_SHARE_IN_COMMON, join_ids, no_ids_in_common
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.table import Row, Table, usual_width, warn_of_comments

MAX_ROWS_ABOVE_DATA = 30
_ID_HEADING = re.compile(
    r"#?\W*(protein|gene|orf|entry|accession|uniprot|sequence|locus|query|name|id)s?"
    r"([ _.]?(id|name))?",
    re.IGNORECASE,
)
_R_VALUE = re.compile(r"-?\d+|TRUE|FALSE|NA")

ColumnName = str | int  # A column is named by its heading, or by its number from 1.
IdCells = dict[str, Positions]  # It maps the cells of a column to the proteins that they name.


@dataclass(frozen=True)
class ProteinTable:
    file: InputFile
    delimiter: str | None
    header: list[str]  # It is empty if the table has no header.
    rows: list[Row]  # Only the rows of known proteins are kept.
    proteins: list[Positions]  # Each row has its proteins here.
    other_columns: list[int]  # These columns are neither empty nor protein ids.

    def pairs(self) -> Iterator[tuple[Row, int]]:
        """Yield each row once with each of its proteins."""
        rows = zip(self.rows, self.proteins, strict=True)
        return ((row, protein) for row, proteins in rows for protein in proteins)

    def all_proteins(self) -> set[int]:
        return set().union(*self.proteins)

    def column(self, column: int) -> list[str]:
        return [row.get(column) for row in self.rows]

    def heading(self, column: int) -> str:
        return self.header[column] if column < len(self.header) else ""

    def describe(self, column: int) -> str:
        heading = self.heading(column)
        return f"{heading!r} (column {column + 1})" if heading else f"column {column + 1}"

    def find_column(self, name: ColumnName) -> int:
        return _find_column(self.file, name, [self.header], self.rows)


def read_protein_table(
    table: Table, index: IdIndex, log: InputLog, named: ColumnName | None = None
) -> ProteinTable:
    file = table.file
    # Long tables repeat their cells; sharing the strings keeps a million rows small.
    rows = [Row(row.line, list(map(sys.intern, row.cells))) for row in table.rows]
    warn_of_comments(table, index.knows, log)
    matches = _matches_by_column(rows, index)
    id_column = _protein_column(file, rows, matches, named)
    if not (known := set(filter(index.knows, {row.get(id_column) for row in rows}))):
        raise no_ids_in_common(file, dict.fromkeys(row.get(id_column) for row in rows), index)
    header, rows = _split_off_header(file, rows, id_column, known, log)
    log.add(file, "read", f"rows, with protein ids in column {id_column + 1}", len(rows))
    log.add(
        file, "skipped", "rows without a protein id", sum(not row.get(id_column) for row in rows)
    )
    joined = join_ids(file, filter(None, (row.get(id_column) for row in rows)), index, log)
    rows = [row for row in rows if row.get(id_column) in joined]
    proteins = [joined[row.get(id_column)] for row in rows]
    others = [
        c
        for c, ids in enumerate(matches)
        if c != id_column and _holds_other_data(rows, proteins, c, ids)
    ]
    return ProteinTable(file, table.delimiter, header, rows, proteins, others)


def _matches_by_column(rows: list[Row], index: IdIndex) -> list[IdCells]:
    """Match the cells of each column. Genes count only if no column has proteins' own ids."""
    width = max(len(row.cells) for row in rows)

    def by_column(proteins_of: Callable[[str], Positions]) -> Iterator[tuple[IdCells, int]]:
        for cells in ({row.get(column) for row in rows} for column in range(width)):
            yield {cell: ids for cell in cells if (ids := proteins_of(cell))}, len(cells)

    by_protein_id = list(by_column(lambda cell: () if (p := index.find(cell)) is None else (p,)))
    best, size = max(by_protein_id, key=lambda column: len(column[0]))
    if len(best) >= MIN_SHARE_IN_COMMON * min(size, len(index)):
        return [ids for ids, _ in by_protein_id]
    return [ids for ids, _ in by_column(lambda cell: index.match(cell).proteins)]


def _protein_column(
    file: InputFile, rows: list[Row], matches: list[IdCells], name: ColumnName | None
) -> int:
    """Return the named column, or else the one that matches most proteins."""
    if name is not None:
        headers = [_aligned_header(row, rows[-1]) for row in rows[:MAX_ROWS_ABOVE_DATA]]
        return _find_column(file, name, headers, rows)
    reach = [len(set(ids.values())) for ids in matches]
    tied = (column for column, count in enumerate(reach) if count == max(reach))
    # Of a gene and its transcript, the one that stands for fewer proteins is meant.
    best, *rivals = sorted(tied, key=lambda c: sum(map(len, set(matches[c].values()))))
    for rival in rivals:
        pairs = ((matches[best].get(r.get(best)), matches[rival].get(r.get(rival))) for r in rows)
        if any(a != b and not (a and b and set(a) <= set(b)) for a, b in pairs):
            first, second = sorted((best + 1, rival + 1))
            raise file.error(
                f"columns {first} and {second} both hold protein ids, and they disagree. "
                f"Name the right one, as in `columns: {{protein: {first}}}`."
            )
    return best


def _find_column(
    file: InputFile, name: ColumnName, headers: list[list[str]], rows: list[Row]
) -> int:
    """Return a column's position from 0. `headers` are the rows that may be the header."""
    is_heading = any(
        _comparable(cell) == _comparable(str(name)) for cells in headers[:1] for cell in cells
    )
    if isinstance(name, str) and name.isdecimal() and not is_heading:
        name = int(name)  # The keys of `where` are always text.
    if isinstance(name, int):
        if not 1 <= name <= (width := max(len(row.cells) for row in rows)):
            raise file.error(f"`columns` asks for column {name}. Choose one from 1 to {width}.")
        return name - 1
    for cells in headers:
        columns = [
            column for column, cell in enumerate(cells) if _comparable(cell) == _comparable(name)
        ]
        if len(columns) > 1:
            raise file.error(f"several columns are headed {name!r}. Give the column's number.")
        if columns and columns[0] < max(len(row.cells) for row in rows):
            return columns[0]
    headings = [cell for cell in max(headers, key=len) if cell]
    advice = suggest(name, headings) if headings else "Give its number, from 1."
    raise file.error(f"no filled column is headed {name!r}. {advice}")


def _comparable(heading: str) -> str:
    return " ".join(heading.lstrip("#").casefold().split())


def _aligned_header(header: Row, example: Row) -> list[str]:
    """Add the heading that R leaves out above row numbers, or above a matrix's row names."""
    if len(header.cells) != len(example.cells) - 1:
        return header.cells
    is_numbered = example.cells[0].isdecimal()
    is_matrix = all(map(_R_VALUE.fullmatch, example.cells[1:]))
    lacks_corner = is_numbered or (is_matrix and not _ID_HEADING.fullmatch(header.cells[0]))
    return ["", *header.cells] if lacks_corner else header.cells


def _split_off_header(
    file: InputFile, rows: list[Row], id_column: int, known: Container[str], log: InputLog
) -> tuple[list[str], list[Row]]:
    first_known = next(number for number, row in enumerate(rows) if row.get(id_column) in known)
    above, data = rows[: min(first_known, MAX_ROWS_ABOVE_DATA)], rows[first_known:]
    header = _choose_header(above, [row for row in data if row.get(id_column) in known], id_column)
    if header is None:
        return [], rows
    titles = [" ".join(row.cells) for row in above if row.line < header.line]
    log.add(file, "skipped", "lines above the header", len(titles), titles)
    log.add(file, "read", "header", examples=[", ".join(header.cells[:8])])
    below = [row for row in rows if row.line > header.line and row.cells != header.cells]
    return _aligned_header(header, data[0]), below


def _choose_header(above: list[Row], data: list[Row], id_column: int) -> Row | None:
    """Choose among the rows above the first known protein: titles, a header or other proteins."""
    width = usual_width(data)
    named = [
        row for row in above if _ID_HEADING.fullmatch(row.get(id_column)) and len(row.cells) > 1
    ]
    wide_enough = (row for row in above if 2 * len(row.cells) > width)
    candidates = named or takewhile(lambda row: not _resembles(row, data, id_column), wide_enough)
    return max(candidates, key=lambda row: sum(map(bool, row.cells)), default=None)


def _resembles(row: Row, data: list[Row], id_column: int) -> bool:
    """Return True if a row looks like data: a word, or most of its numbers, recur below it."""
    cells = {column: cell for column, cell in enumerate(row.cells) if cell and column != id_column}
    recurring = [cell for c, cell in cells.items() if any(other.get(c) == cell for other in data)]
    has_word = any(re.search("[A-Za-z]", cell) for cell in recurring)
    return bool(row.get(id_column)) and (has_word or 2 * len(recurring) > len(cells))


def _holds_other_data(
    rows: list[Row], proteins: list[Positions], column: int, ids: Mapping[str, Positions]
) -> bool:
    """Return True if a column holds anything but an id of each row's protein."""
    pairs = zip((row.get(column) for row in rows), proteins, strict=True)
    return any(cell and row_proteins[0] not in ids.get(cell, ()) for cell, row_proteins in pairs)
