"""Tables with a column for each label: yes/no matrices, and the SCOP benchmark's table."""

import re
from collections import Counter
from collections.abc import Collection, Mapping

from signpair.inputs.labels import MISSING, canonical, embedded_labels, names_in_cells
from signpair.inputs.log import InputLog
from signpair.inputs.protein_table import ProteinTable
from signpair.inputs.types import Annotations

YES, ZERO, NO, BLANK = 1, 0, -1, None
Value = int | None

_ANSWERS: dict[str, Value] = {
    **dict.fromkeys(["1", "+1", "true", "yes", "y", "x"], YES),
    **dict.fromkeys(["0", "false", "no", "n"], ZERO),
    **dict.fromkeys(["-1", "\N{MINUS SIGN}1"], NO),
    **dict.fromkeys(MISSING, BLANK),
}
UNUSED, POSITIVE_TRAIN, NEGATIVE_TRAIN, POSITIVE_TEST, NEGATIVE_TEST = range(5)
_ROLES: dict[str, Value] = {str(role): role for role in range(5)}


def yes_no_columns(table: ProteinTable, columns: list[int]) -> list[int]:
    """In a matrix a column with a few odd cells counts, so that they are reported."""
    shares = {column: _share_of(_ANSWERS, table.column(column)) for column in columns}
    if len(columns) == 1:
        return [column for column in columns if shares[column] == 1]
    return [column for column in columns if shares[column] > 0.5]


def is_benchmark(table: ProteinTable, columns: list[int]) -> bool:
    """Whether the cells are the roles 0 to 4 of Liao and Noble's SCOP table."""
    cells = {cell for column in columns for cell in table.column(column)}
    if not {"1", "2", "3", "4"} <= cells:
        return False
    if len(columns) == 1:  # may as well be four classes, unless it is headed by a family
        return cells <= set(_ROLES) and table.heading(columns[0]).count(".") > 1
    return all(_share_of(_ROLES, table.column(column)) > 0.9 for column in columns)


def read_benchmark(table: ProteinTable, log: InputLog) -> Annotations:
    annotations = Annotations({}, negatives=set(table.proteins))
    for column, label in _labels(table, table.other_columns).items():
        roles = _values(table, column, _ROLES, "0 to 4")
        annotations.members[label] = _having(roles, POSITIVE_TRAIN, POSITIVE_TEST)
        annotations.undecided[label] = _having(roles, UNUSED)
        annotations.test[label] = _having(roles, POSITIVE_TEST, NEGATIVE_TEST)
    reason = "categories with their own split (1/2 positive/negative train, 3/4 test, 0 unused)"
    log.add(table.file, "read", reason, len(annotations.members))
    return annotations


def read_wide_table(table: ProteinTable, columns: list[int], log: InputLog) -> Annotations:
    values = {
        label: _values(table, column, _ANSWERS, "1, 0 or -1")
        for column, label in _labels(table, columns).items()
    }
    seen = {value for column in values.values() for value in column.values()}
    # The strongest "no" in the table means no. Anything weaker beside it means unknown.
    no = next((value for value in (NO, ZERO) if value in seen), BLANK)
    annotations = Annotations({}, names_in_cells(table.header))
    for label, column in values.items():
        annotations.members[label] = _having(column, YES)
        annotations.undecided[label] = _having(column, *({ZERO, BLANK} - {no}))
    if no == NO or len(columns) == 1:
        annotations.negatives = set(table.proteins)
    _log_matrix(table, columns, annotations, log)
    return annotations


def _plain(cell: str) -> str:
    return re.sub(r"(?<=\d)[.,]0+(e[-+]?0+)?$", "", cell.casefold())


def _share_of(vocabulary: Collection[str], cells: list[str]) -> float:
    counts = Counter(filter(None, cells))
    return sum(n for cell, n in counts.items() if _plain(cell) in vocabulary) / (
        counts.total() or 1
    )


def _labels(table: ProteinTable, columns: list[int]) -> dict[int, str]:
    """Each column's heading or, without a header, its number among the label columns."""
    _check_widths(table, columns)
    if not table.header:
        return {column: str(number) for number, column in enumerate(columns, 1)}
    labels: dict[str, int] = {}
    for column in columns:
        heading = table.heading(column)
        codes = embedded_labels(heading)
        label = codes[0] if len(codes) == 1 else canonical(heading)
        if not label or labels.setdefault(label, column) != column:
            raise table.file.error(f"{table.describe(column)} needs a heading of its own.")
    return {column: label for label, column in labels.items()}


def _check_widths(table: ProteinTable, columns: list[int]) -> None:
    """Where no other cell is blank, a short row has lost one, and the rest may have shifted."""
    short = [row for row in table.rows if len(row.cells) <= columns[-1]]
    has_blanks = any("" in row.cells[columns[0] :] for row in table.rows)
    if short and not has_blanks and len(columns) > 1 and 2 * len(short) < len(table.rows):
        raise table.file.error(
            f"the row has {len(short[0].cells)} cells where others have {columns[-1] + 1}. "
            "Give every label a value; write NA for an unknown one.",
            short[0].line,
        )


def _values(
    table: ProteinTable, column: int, vocabulary: Mapping[str, Value], expected: str
) -> dict[int, Value]:
    cells = table.column(column)
    plain = {cell: _plain(cell) for cell in set(cells)}
    values: dict[int, Value] = {}
    for row, protein, cell in zip(table.rows, table.proteins, cells, strict=True):
        if plain[cell] not in vocabulary:
            raise table.file.error(
                f"{table.describe(column)} holds {cell!r}. Write {expected}.", row.line
            )
        if values.setdefault(protein, vocabulary[plain[cell]]) != vocabulary[plain[cell]]:
            first = table.rows[table.proteins.index(protein)].line
            raise table.file.error(
                f"this protein is also on line {first}, with another value in "
                f"{table.describe(column)}. Keep one of the rows.",
                row.line,
            )
    return values


def _having(values: Mapping[int, Value], *wanted: Value) -> set[int]:
    return {protein for protein, value in values.items() if value in wanted}


def _log_matrix(table: ProteinTable, used: list[int], found: Annotations, log: InputLog) -> None:
    log.add(table.file, "read", "labels, one to a yes/no column", len(used), found.members)
    unused = [table.describe(column) for column in table.other_columns if column not in used]
    log.add(table.file, "skipped", "columns not used", len(unused), unused)
    undecided = sum(map(len, found.undecided.values()))
    log.add(table.file, "skipped", "cells that say neither yes nor no", undecided)
    unlabelled = set(table.proteins).difference(found.negatives, *found.members.values())
    reason = "proteins without any 1 are unlabelled; write -1 for no to make them negatives"
    log.add(table.file, "warning", reason, len(unlabelled))
