"""This module reads tables with a column of labels, such as UniProt's exports."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection

from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.cells import split_cells, warn_of_joined_labels
from signpair.inputs.labels.codes import embedded_labels, names_in_cells
from signpair.inputs.log import InputLog
from signpair.inputs.tables.protein_table import ProteinTable
from signpair.inputs.text.delimiters import SPREADSHEET_ERRORS

PLAIN_LABEL_HEADING = re.compile(r"(?i)labels?|category|categories|class|classes")
PLACEHOLDERS = {
    *("none", "unknown", "unassigned", "unannotated", "undefined", "missing", "not available"),
    *("<na>", "n.a.", "--", "---", "---na---", *map(str.casefold, SPREADSHEET_ERRORS)),
}
_DESCRIPTION_HEADING = re.compile(r"(?i)name|description|product|definition")
_SPREADSHEET_DATE = re.compile(r"\d{4}-\d\d-\d\d 00:00:00")


def read_long_table(
    table: ProteinTable,
    columns: list[int],
    separator: str | None,
    categories: Collection[str],
    log: InputLog,
) -> Annotations:
    """Read the labels in `columns`. The config's `categories` count even if they look missing."""
    if table.header:
        check_no_row_overflows(table, len(table.header))
    _check_no_dates(table, columns)
    cells = Counter(cell for column in columns for cell in table.column(column))
    with_names = _names_are_labels(table.heading(columns[0]), cells, categories)
    labels_in = split_cells(table.file, cells, log, separator, with_names=with_names)
    members: dict[str, set[int]] = defaultdict(set)
    for row, proteins in zip(table.rows, table.proteins, strict=True):
        if not (labels := [label for column in columns for label in labels_in[row.get(column)]]):
            log.add(table.file, "skipped", "rows without a label", examples=[f"line {row.line}"])
        for label in labels:
            members[label].update(proteins)
    for label in [
        label for label in members if label.casefold() in PLACEHOLDERS and label not in categories
    ]:
        reason = "placeholders, which are no label unless `categories` lists them"
        log.add(table.file, "skipped", reason, len(members.pop(label)), [label])
    if separator is None:
        warn_of_joined_labels(table.file, cells, members, categories, log)
    log.add(table.file, "read", f"labels, from {table.describe(columns[0])}", len(members))
    return Annotations(dict(members), names_in_cells(cells))


def check_no_row_overflows(table: ProteinTable, width: int) -> None:
    """Raise an error at a row that is too wide, since a delimiter may have cut its label."""
    for row in table.rows:
        if len(row.cells) > width:
            raise table.file.error(
                f"{row.cells[-1]!r} lies beyond the table's {width} columns. Put quotes around a "
                "cell that holds the delimiter, and ';' between labels.",
                row.line,
            )


def _names_are_labels(heading: str, cells: Counter[str], categories: Collection[str]) -> bool:
    """Return True if text without a code is a label too, in a column that also has codes.

    Labels recur, unlike the names of proteins.
    """
    if PLAIN_LABEL_HEADING.fullmatch(heading):
        return True
    names: Counter[str] = Counter()
    for cell, count in cells.items():
        for name in re.split("[;|]", cell):
            names[name.strip()] += count
    plain = [name for name in names if name and not embedded_labels(name)]
    if any(name in categories for name in plain):
        return True
    recur = 2 * sum(names[name] > 1 for name in plain) > len(plain)
    return recur and not _DESCRIPTION_HEADING.search(heading)


def _check_no_dates(table: ProteinTable, columns: list[int]) -> None:
    for row in table.rows:
        for cell in filter(_SPREADSHEET_DATE.fullmatch, map(row.get, columns)):
            message = f"the label is a date ({cell[:10]}). Format the column as text and retype it."
            raise table.file.error(message, row.line)
