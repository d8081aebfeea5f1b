"""This module reads tables with a column for each label: yes/no matrices and the SCOP benchmark."""

from collections import Counter
from collections.abc import Collection, Mapping

from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.codes import canonical, embedded_labels, names_in_cells
from signpair.inputs.log import InputLog
from signpair.inputs.tables.protein_table import ProteinTable
from signpair.inputs.text.table import MISSING

YES, ZERO, NO, BLANK = 1, 0, -1, None
Value = int | None
MINUS_SIGN = "\N{MINUS SIGN}"

_ANSWERS: dict[str, Value] = {
    **dict.fromkeys(["1", "true", "yes", "y", "x"], YES),
    **dict.fromkeys(["0", "false", "no", "n"], ZERO),
    "-1": NO,
    **dict.fromkeys(MISSING, BLANK),
}
UNUSED, POSITIVE_TRAIN, NEGATIVE_TRAIN, POSITIVE_TEST, NEGATIVE_TEST = range(5)
_ROLES: dict[str, Value] = {str(role): role for role in range(5)}


def yes_no_columns(table: ProteinTable, columns: list[int]) -> list[int]:
    """Return the columns of yes and no. A few odd cells do not hide one, so they get reported."""
    if len(columns) == 1:
        return columns if _is_yes_no(table.column(columns[0])) else []
    filled = {
        c: [cell for cell in table.column(c) if cell.casefold() not in MISSING] for c in columns
    }
    yes_no = [column for column in columns if _share_of(_ANSWERS, filled[column]) > 0.5]
    # Tools write a dash for nothing, so a column of dashes is no sign of a matrix.
    return columns if yes_no and all(c in yes_no or not filled[c] for c in columns) else yes_no


def benchmark_columns(table: ProteinTable) -> list[int]:
    """Return the columns that hold the roles 0 to 4, as in Liao and Noble's SCOP table."""
    columns = [c for c in table.other_columns if _share_of(_ROLES, table.column(c)) > 0.8]
    cells = {cell for column in columns for cell in table.column(column)}
    if not {"1", "2", "3", "4"} <= set(map(plain_value, cells)):
        return []
    # A lone column may as well hold four classes, unless it is headed by a family.
    return columns if len(columns) > 1 or table.heading(columns[0]).count(".") > 1 else []


def read_benchmark(table: ProteinTable, columns: list[int], log: InputLog) -> Annotations:
    annotations = Annotations({}, negatives=table.all_proteins())
    for column, label in _labels(table, columns).items():
        roles = _values(table, column, _ROLES, "0 to 4")
        annotations.members[label] = _having(roles, POSITIVE_TRAIN, POSITIVE_TEST)
        annotations.undecided[label] = _having(roles, UNUSED)
        annotations.test[label] = _having(roles, POSITIVE_TEST, NEGATIVE_TEST)
    reason = "categories with their own split (1/2 positive/negative train, 3/4 test, 0 unused)"
    log.add(table.file, "read", reason, len(annotations.members))
    _log_unused(table, columns, log)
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
        annotations.negatives = table.all_proteins()
    _log_matrix(table, columns, annotations, log)
    return annotations


def plain_value(cell: str) -> str:
    """Return one spelling for 1, +1, 1.0 and 1e0. A code such as 01 is not a number."""
    if cell.startswith("0") and cell[1:2].isdecimal():
        return cell
    try:
        return f"{float(cell.replace(',', '.').replace(MINUS_SIGN, '-')) + 0:g}"
    except ValueError:
        return cell.casefold()


def _is_yes_no(cells: list[str]) -> bool:
    """A lone column needs one word for yes and another for no, since x and y are labels."""
    words = set(map(plain_value, set(cells))) - MISSING
    return words <= set(_ANSWERS) and len({_ANSWERS[word] for word in words}) == len(words) > 1


def _share_of(vocabulary: Collection[str], cells: list[str]) -> float:
    counts = Counter(filter(None, cells))
    return sum(n for cell, n in counts.items() if plain_value(cell) in vocabulary) / (
        counts.total() or 1
    )


def _labels(table: ProteinTable, columns: list[int]) -> dict[int, str]:
    """Return each column's label: its heading or, without a header, its number among the labels."""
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
    """Raise an error at a short row if no other cell is blank, since its cells may have shifted."""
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
    plain = {cell: plain_value(cell) for cell in set(table.column(column))}
    values: dict[int, Value] = {}
    for row, protein in table.pairs():
        if plain[cell := row.get(column)] not in vocabulary:
            raise table.file.error(
                f"{table.describe(column)} holds {cell!r}. Write {expected}.", row.line
            )
        if values.setdefault(protein, vocabulary[plain[cell]]) != vocabulary[plain[cell]]:
            first = next(other.line for other, p in table.pairs() if p == protein)
            raise table.file.error(
                f"this protein is also on line {first}, with another value in "
                f"{table.describe(column)}. Keep one of the rows.",
                row.line,
            )
    return values


def _having(values: Mapping[int, Value], *wanted: Value) -> set[int]:
    return {protein for protein, value in values.items() if value in wanted}


def _log_unused(table: ProteinTable, used: list[int], log: InputLog) -> None:
    unused = [table.describe(column) for column in table.other_columns if column not in used]
    log.add(table.file, "warning", "columns beside the matrix not used", len(unused), unused)


def _log_matrix(
    table: ProteinTable, used: list[int], annotations: Annotations, log: InputLog
) -> None:
    log.add(table.file, "read", "labels, one to a yes/no column", len(used), annotations.members)
    _log_unused(table, used, log)
    undecided = sum(map(len, annotations.undecided.values()))
    log.add(table.file, "skipped", "cells that say neither yes nor no", undecided)
    unlabelled = table.all_proteins().difference(
        annotations.negatives, *annotations.members.values()
    )
    reason = "proteins without any 1 are unlabelled; write -1 for no to make them negatives"
    log.add(table.file, "warning", reason, len(unlabelled))
