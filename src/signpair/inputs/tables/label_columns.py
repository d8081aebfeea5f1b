"""Which column of a table holds the labels, if the user does not say."""

import re
from collections import Counter

from signpair.data.ontology import Ontology
from signpair.errors import InputError
from signpair.inputs.labels.codes import holds_function_codes, is_code_list
from signpair.inputs.tables.long_table import PLAIN_LABEL_HEADING, check_no_row_overflows
from signpair.inputs.tables.protein_table import ProteinTable
from signpair.inputs.tables.verdicts import judging_columns
from signpair.inputs.text.table import MISSING, SPACES

_LABEL_HEADING = re.compile(
    r"(label|category|categories|class|classes|function|term|keyword|annotation|family|funcat"
    r"|go|ec)s?([ _.]?(id|number|term|code)s?)?",
    re.IGNORECASE,
)
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/ eE+-]*")


def likely_label_columns(table: ProteinTable) -> list[int]:
    """The columns that a heading or their codes mark as labels."""
    return [
        column
        for column in table.other_columns
        if (_LABEL_HEADING.fullmatch(table.heading(column)) and not _is_empty(table, column))
        or holds_function_codes(set(table.column(column)))
    ]


def choose_label_columns(table: ProteinTable, ontology: Ontology | None) -> list[int]:
    """The one column of labels, or all of them where each row goes on for as many as it has."""
    likely = likely_label_columns(table) if len(table.header) > 2 else []
    check_no_stand_in(table, likely)
    if not table.other_columns:
        raise table.file.error("has protein ids but no labels. Add a column of labels.")
    if len(table.other_columns) == 1 or _is_ragged_list_of_codes(table):
        return table.other_columns
    if table.delimiter == SPACES and not table.header:
        check_no_row_overflows(table, min(len(r.cells) for r in table.rows if len(r.cells) > 1))
    likely = likely if len(table.header) > 2 else likely_label_columns(table)
    fitting = likely or _columns_that_group(table) or table.other_columns
    if ontology:
        fitting = [c for c in fitting if _holds_terms(table.column(c), ontology)] or fitting
    if len(fitting) > 1:
        judging = judging_columns(table)
        fitting = [column for column in fitting if column not in judging] or fitting
    if len(fitting) > 1:
        raise _several_fit(table, fitting)
    return fitting


def check_no_stand_in(table: ProteinTable, likely: list[int]) -> None:
    """An export may have an empty column for EC beside a filled one for GO."""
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


def _columns_that_group(table: ProteinTable) -> list[int]:
    """Labels recur, unlike descriptions; vary, unlike a species; and are not measurements."""
    if table.delimiter == SPACES and not table.header:
        return []  # the columns may be the words of one label

    def groups(cells: Counter[str]) -> bool:
        return 1 < len(cells) < cells.total() and not all(map(_NUMBER_OR_DATE.fullmatch, cells))

    judging = judging_columns(table)
    columns = (column for column in table.other_columns if column not in judging)
    return [c for c in columns if groups(Counter(filter(_says_something, table.column(c))))]


def _is_empty(table: ProteinTable, column: int) -> bool:
    return not any(_says_something(row.get(column)) for row in table.rows)


def _says_something(cell: str) -> bool:
    return cell.casefold() not in MISSING


def _holds_terms(cells: list[str], ontology: Ontology) -> bool:
    words = (word for cell in set(cells) for word in re.findall(r"\w+:\w+|^\d{7}$", cell))
    return any(word in ontology.names or f"GO:{word}" in ontology.names for word in words)


def _several_fit(table: ProteinTable, columns: list[int]) -> InputError:
    examples = {c: next(filter(_says_something, table.column(c)), "") for c in columns}
    columns = sorted(columns, key=lambda column: not examples[column])
    listing = "; ".join(f"{table.describe(c)}, such as {examples[c][:40]!r}" for c in columns[:10])
    example = table.heading(columns[0]) or columns[0] + 1
    return table.file.error(
        f"several columns could hold the labels: {listing}. "
        f"Name one, as in `columns: {{label: {example!r}}}`."
    )
