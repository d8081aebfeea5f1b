"""This module finds the column of labels in a table, if the user has not named it."""

import re
from collections import Counter

from signpair.data.ontology import Ontology
from signpair.errors import InputError
from signpair.inputs.labels.codes import holds_function_codes, is_code_list
from signpair.inputs.tables.long_table import PLAIN_LABEL_HEADING, check_no_row_overflows
from signpair.inputs.tables.protein_table import ProteinTable
from signpair.inputs.tables.verdicts import qualifier_columns
from signpair.inputs.text.delimiters import SPACES
from signpair.inputs.text.table import MISSING

_LABEL_HEADING = re.compile(
    r"(label|category|categories|class|classes|function|term|keyword|annotation|family|funcat"
    r"|go|ec)s?([ _.]?(id|number|term|code)s?)?",
    re.IGNORECASE,
)
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/ eE+-]*")


def likely_label_columns(table: ProteinTable) -> list[int]:
    """Return the columns whose heading or whose codes mark them as labels."""
    return [
        column
        for column in table.other_columns
        if (_LABEL_HEADING.fullmatch(table.heading(column)) and not _is_empty(table, column))
        or holds_function_codes(set(table.column(column)))
    ]


def choose_label_columns(table: ProteinTable, ontology: Ontology | None) -> list[int]:
    """Return the one column of labels, or all columns if each row is a list of codes."""
    likely = likely_label_columns(table) if len(table.header) > 2 else []
    check_label_column_is_filled(table, likely)
    if not table.other_columns:
        raise table.file.error("has protein ids but no labels. Add a column of labels.")
    if len(table.other_columns) == 1 or _is_ragged_list_of_codes(table):
        return table.other_columns
    if table.delimiter == SPACES and not table.header:
        check_no_row_overflows(table, min(len(r.cells) for r in table.rows if len(r.cells) > 1))
    likely = likely if len(table.header) > 2 else likely_label_columns(table)
    candidates = likely or _categorical_columns(table) or table.other_columns
    if ontology:
        candidates = [
            c for c in candidates if _holds_terms(table.column(c), ontology)
        ] or candidates
    if len(candidates) > 1:
        qualifiers = qualifier_columns(table)
        candidates = [column for column in candidates if column not in qualifiers] or candidates
    if len(candidates) > 1:
        raise _several_fit(table, candidates)
    return candidates


def check_label_column_is_filled(table: ProteinTable, likely: list[int]) -> None:
    """Raise an error if the column that is meant for the labels is empty.

    Another column must not take its place. But an export may have an empty column for EC beside a
    filled one for GO.
    """
    meant = PLAIN_LABEL_HEADING if likely else _LABEL_HEADING
    if any(meant.fullmatch(table.heading(column)) for column in likely):
        return
    for column, heading in enumerate(table.header):
        if meant.fullmatch(heading) and _is_empty(table, column):
            raise table.file.error(
                f"{table.describe(column)} is empty. Fill it in, or name the column of labels "
                "under `columns.label`."
            )


def _is_ragged_list_of_codes(table: ProteinTable) -> bool:
    if table.header or len({len(row.cells) for row in table.rows}) == 1:
        return False
    cells = {cell for column in table.other_columns for cell in table.column(column) if cell}
    kinds = {re.sub(r"[\d.,; ]+.*", "", cell) for cell in cells}
    return len(kinds) == 1 and all(map(is_code_list, cells))


def _categorical_columns(table: ProteinTable) -> list[int]:
    """Return the columns whose values recur and vary, and are not measurements.

    Descriptions do not recur, and a species does not vary.
    """
    if table.delimiter == SPACES and not table.header:
        return []  # The columns may be the words of one label.

    def is_categorical(cells: Counter[str]) -> bool:
        return 1 < len(cells) < cells.total() and not all(map(_NUMBER_OR_DATE.fullmatch, cells))

    qualifiers = qualifier_columns(table)
    columns = (column for column in table.other_columns if column not in qualifiers)
    return [c for c in columns if is_categorical(Counter(filter(_is_filled, table.column(c))))]


def _is_empty(table: ProteinTable, column: int) -> bool:
    return not any(_is_filled(row.get(column)) for row in table.rows)


def _is_filled(cell: str) -> bool:
    return cell.casefold() not in MISSING


def _holds_terms(cells: list[str], ontology: Ontology) -> bool:
    words = (word for cell in set(cells) for word in re.findall(r"\w+:\w+|^\d{7}$", cell))
    return any(word in ontology.names or f"GO:{word}" in ontology.names for word in words)


def _several_fit(table: ProteinTable, columns: list[int]) -> InputError:
    examples = {c: next(filter(_is_filled, table.column(c)), "") for c in columns}
    columns = sorted(columns, key=lambda column: not examples[column])
    listing = "; ".join(f"{table.describe(c)}, such as {examples[c][:40]!r}" for c in columns[:10])
    example = table.heading(columns[0]) or columns[0] + 1
    return table.file.error(
        f"several columns could hold the labels: {listing}. "
        f"Name one, as in `columns: {{label: {example!r}}}`."
    )
