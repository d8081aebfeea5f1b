"""This module reads a table with two ids and an optional weight on each row."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from signpair.inputs.ids.genes import whole_number
from signpair.inputs.ids.index import Positions
from signpair.inputs.log import InputLog
from signpair.inputs.text.delimiters import SAMPLE_ROWS
from signpair.inputs.text.table import MISSING, Row, Table, number_or_nan, read_table, usual_width

MAX_WEIGHT = 1e30  # Sums of weights must fit float32.
_NUMERIC = re.compile(r"[-+\N{MINUS SIGN}]?[\d.,]*\d(e[-+]?\d+)?%?", re.IGNORECASE)
_WEIGHT = re.compile(r"(edge|combined)? ?(weight|score|confidence)s?")
_WEAKER_IF_HIGHER = re.compile(r"^p$|\b([pqe] ?val(ue)?|p ?adj(ust)?|fdr|dist(ance)?|rank)s?\b")
_NO_WEIGHT = re.compile(r"\b((gene|pm|tax)?ids?|entrez|pubmed|taxon|year|index|unnamed)\d?\b")
# These headings are gene symbols too, above all in the fly.
_ENDS = ({"a", "b"}, {"x", "y"}, {"from", "to"}, {"source", "target"}, {"bait", "prey"})
_END_MARK = re.compile(r" ?[12]$| [ab]$")  # It tells gene1 from gene2.
_DOUBT = (
    "three columns could hold ids, and column {} is taken for the weight. "
    "Add a header in which the weight is called `weight`"
)
_LAYOUT = "Give two ids and an optional weight on each row"

ProteinsOf = Callable[[str], Positions]


class EdgeList(NamedTuple):
    table: Table
    header: Row
    above: set[int]  # These are the line numbers of the titles and the header.
    ends: tuple[int, int]  # These are the columns of the two ids.
    weight: int | None

    @classmethod
    def of(cls, table: Table, proteins_of: ProteinsOf, log: InputLog) -> "EdgeList":
        """Find the header, the columns of the two ids, and the column of the weight."""
        _refuse_matrix(table)
        top = list(takewhile(lambda row: not _is_edge(row, proteins_of), table.sample))
        header = _header(top, usual_width(table.sample), proteins_of)
        rows = _sample_edges(table, header.line, proteins_of) or table.sample
        if (width := usual_width(rows)) < 2:
            raise table.file.error(f"has only one column. {_LAYOUT}.", rows[0].line)
        headings = headings_of(header)
        if len(headings) == width - 1 > 1 and _has_row_numbers(rows):
            headings.insert(0, "")  # R writes no heading above its row numbers.
        ends = _id_columns(table, rows, headings, proteins_of, log)
        weight = _weight_column(table, rows, headings, ends)
        above = {row.line for row in top if row.line <= header.line or not _fits(row, ends, weight)}
        return cls(table, header, above, ends, weight)

    def edges(self, log: InputLog) -> Iterator[tuple[str, str, float]]:
        table, header, above, (first, second), column = self
        weighted, unweighted, first_unweighted = 0, 0, 0
        for line, cells in table.rows:
            if line in above or cells == header.cells:
                log.add(table.file, "skipped", "titles and headers", examples=[cells[0]])
            elif len(cells) <= second:
                raise table.file.error(f"{cells[0]!r} has no partner. {_LAYOUT}.", line)
            elif column is None or len(cells) <= column or cells[column].casefold() in MISSING:
                unweighted, first_unweighted = unweighted + 1, first_unweighted or line
                yield cells[first], cells[second], 1
            else:
                weighted += 1
                yield cells[first], cells[second], _weight(table, cells[column], line)
        if column is not None and (weighted or header.get(column)):
            log.add(table.file, "read", f"weights, from column {column + 1}", weighted)
            reason = "edges without a weight get 1"
            log.add(table.file, "warning", reason, unweighted, [f"line {first_unweighted}"])


def headings_of(row: Row) -> list[str]:
    """Return the row's cells in lower case, with single spaces between their words."""
    return [" ".join(re.findall(r"[^\W_]+", cell.casefold())) for cell in row.cells]


def _refuse_matrix(table: Table) -> None:
    """Raise an error if one row names the columns, and the rows below start with those names."""
    for number, header in enumerate(table.sample[: SAMPLE_ROWS // 2], 1):
        below = table.sample[number:]
        names = {row.cells[0] for row in below}.intersection(header.cells)
        if len(names) == len(below) > 2 and len(header.cells) - 1 <= usual_width(below) > 3:
            raise table.file.error(
                f"is a square matrix. {_LAYOUT}, or give this file as a `matrix`.", header.line
            )


def _is_edge(row: Row, proteins_of: ProteinsOf) -> bool:
    return sum(bool(proteins_of(cell)) for cell in row.cells) > 1 and not _has_headings(row)


def _has_headings(row: Row) -> bool:
    headings = headings_of(row)
    names_weight = any(map(_WEIGHT.fullmatch, headings))
    return (names_weight or any(ends <= set(headings) for ends in _ENDS)) and not _has_number(row)


def _header(top: list[Row], width: int, proteins_of: ProteinsOf) -> Row:
    """Choose among the rows above the first edge: titles, a header or other proteins' edges."""

    def merit(row: Row) -> tuple[bool, int]:
        return _has_headings(row), -abs(sum(map(bool, row.cells)) - width)

    wordy = (row for row in top if len(row.cells) > 1 and not _has_number(row))
    likely = (row for row in wordy if _has_headings(row) or not any(map(proteins_of, row.cells)))
    return max(likely, key=merit, default=Row(0, []))


def _sample_edges(table: Table, header_line: int, proteins_of: ProteinsOf) -> list[Row]:
    """Sample edges from far down too, since a sorted file may start with thousands of one id."""
    rows = read_table(table.file, lambda cell: bool(proteins_of(cell))).rows
    rows, start = (row for row in rows if row.line > header_line), list[Row]()
    while block := [*islice(rows, 1000), *islice(rows, 0, 100_000, 100)]:
        if edges := [row for row in block if _is_edge(row, proteins_of)]:
            return edges
        start = start or block
    return start


def _id_columns(
    table: Table, rows: list[Row], headings: list[str], proteins_of: ProteinsOf, log: InputLog
) -> tuple[int, int]:
    """Return the two columns that name different proteins.

    Weights and row numbers may pass for GeneIDs, so they are ruled out first.
    """
    id_counts = Counter(c for row in rows for c, cell in enumerate(row.cells) if proteins_of(cell))
    ruled_out = {c for c, heading in enumerate(headings) if _WEIGHT.fullmatch(heading)}
    is_numbered = headings[:1] == [""] or _has_row_numbers(rows, by=1)
    if len(id_counts) > 2 and is_numbered and not _are_paired(headings, 0, 1):
        ruled_out.add(0)
    candidates = [
        c
        for c in sorted(id_counts.keys() - ruled_out)
        if 4 * id_counts[c] >= max(id_counts.values())
    ]
    are_numbers = all(2 * len(_whole_numbers(rows, c)) > len(rows) for c in candidates)
    if len(candidates) == 3 and are_numbers:
        weight = _weight_among_ids(rows, headings, {c: id_counts[c] for c in candidates})
        if weight is None:
            weight = candidates[-1]
            log.add(table.file, "warning", _DOUBT.format(weight + 1))
        candidates = [*(c for c in candidates if c != weight), weight]

    def is_new(column: int, earlier: list[int]) -> bool:
        cells = ((set(proteins_of(row.get(column))), row) for row in rows)
        new = [all(p.isdisjoint(proteins_of(row.get(c))) for c in earlier) for p, row in cells if p]
        return 2 * sum(new) > len(new)

    ends: list[int] = []
    for column in candidates:
        if is_new(column, ends) and not (len(ends) > 1 and _has_numbers(rows, column)):
            ends.append(column)
    if len(ends) > 2:
        fault = f"columns {ends[0] + 1}, {ends[1] + 1} and {ends[2] + 1} name different proteins"
        raise table.file.error(f"{fault}. {_LAYOUT}.")
    pair = next(columns for columns in (ends, candidates, [0, 1]) if len(columns) > 1)[:2]
    return min(pair), max(pair)


def _weight_among_ids(
    rows: list[Row], headings: list[str], id_counts: dict[int, int]
) -> int | None:
    """Return the weight among three columns of numbers that all match GeneIDs, or None in doubt.

    The two columns of ids have like headings, reach like sizes, and match proteins equally often.
    """
    for column in id_counts:
        if _are_paired(headings, *(c for c in id_counts if c != column)):
            return column
    numbers = {column: _whole_numbers(rows, column) for column in id_counts}
    smallest, middle, _ = sorted(numbers, key=lambda column: max(numbers[column]))
    # A file that is sorted by its first ids has only small ones in the sample.
    is_sorted_id = smallest != max(numbers) and numbers[smallest] == sorted(numbers[smallest])
    if 2 * max(numbers[smallest]) < max(numbers[middle]) and not is_sorted_id:
        return smallest
    rarest, middle, _ = sorted(id_counts, key=id_counts.__getitem__)
    return rarest if id_counts[rarest] < 0.8 * id_counts[middle] and not is_sorted_id else None


def _weight_column(
    table: Table, rows: list[Row], headings: list[str], ends: tuple[int, int]
) -> int | None:
    """Return the column of the weight, if there is one.

    A column that is empty in the sample, even one past the last, may be filled further down.
    """
    if "combined score" in headings:
        return headings.index("combined score")
    heading_of = dict(enumerate(headings))
    width = max(len(headings), *(len(row.cells) for row in rows))
    is_numbered = heading_of.get(0) == "" or _has_row_numbers(rows)
    spare = [c for c in range(is_numbered, width + 1) if c not in ends]
    numeric = [
        c for c in spare if _has_numbers(rows, c) and not _NO_WEIGHT.search(heading_of.get(c, ""))
    ]
    empty = [c for c in spare if all(cell.casefold() in MISSING for cell in _column(rows, c))]
    named = [c for c in range(width) if _WEIGHT.fullmatch(heading_of.get(c, ""))]
    likely = [c for c in named if c in empty or _has_numbers(rows, c)] or numeric
    if len(likely) > 1:
        fault = f"columns {likely[0] + 1} and {likely[1] + 1} could each be the weight"
        raise table.file.error(f"{fault}. Call one `weight`, or remove the others.", rows[0].line)
    if not likely:
        return next((c for c in empty if c > ends[1] and not heading_of.get(c)), None)
    if _WEAKER_IF_HIGHER.search(name := heading_of.get(likely[0], "")) and "log" not in name:
        remedy = "Keep the edges that you trust and remove that column, or turn it into a weight"
        raise table.file.error(f"a higher {name} is a weaker edge. {remedy}.")
    return likely[0]


def _weight(table: Table, cell: str, line: int) -> float:
    if table.delimiter == ";":
        (cell,) = table.with_decimal_points([cell], line)
    if 0 <= (weight := number_or_nan(cell)) < MAX_WEIGHT:
        return weight
    if weight < 0:
        remedy = "Give its size without the sign, or remove such edges"
        raise table.file.error(f"the weight {cell} is negative. {remedy}.", line)
    remedy = "Write it like 0.75, with a decimal point and no other marks"
    raise table.file.error(f"the weight {cell[:40]!r} is not a number. {remedy}.", line)


def _fits(row: Row, ends: tuple[int, int], weight: int | None) -> bool:
    cell = "" if weight is None else row.get(weight)
    return all(map(row.get, ends)) and (not cell or bool(_NUMERIC.fullmatch(cell)))


def _has_row_numbers(rows: list[Row], by: int | None = None) -> bool:
    """Return True if the first column rises like row numbers, perhaps with gaps from a filter."""
    if not all(map(str.isdecimal, cells := _column(rows[:SAMPLE_ROWS], 0))):
        return False
    return all(b - a == by if by else b > a for a, b in pairwise(map(float, cells)))


def _column(rows: list[Row], column: int) -> list[str]:
    return [row.get(column) for row in rows]


def _are_paired(headings: list[str], first: int, second: int) -> bool:
    """Return True if two columns are headed like the ends of an edge: gene1 and gene2, say."""
    if max(first, second) >= len(headings) or not headings[first]:
        return False
    names = {headings[first], headings[second]}
    return names in _ENDS or len({_END_MARK.sub("", name) for name in names}) == 1


def _whole_numbers(rows: list[Row], column: int) -> list[int]:
    cells = map(whole_number, _column(rows, column))
    return [int(cell) for cell in cells if cell.isdecimal()]


def _has_numbers(rows: list[Row], column: int) -> bool:
    return any(map(_NUMERIC.fullmatch, _column(rows, column)))


def _has_number(row: Row) -> bool:
    return any(map(_NUMERIC.fullmatch, row.cells))
