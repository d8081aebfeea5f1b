"""This module reads tables of no known format. Their columns are guessed, or set in `columns`."""

import re
from collections.abc import Callable
from dataclasses import replace

from signpair.data.kinds import aspects_of
from signpair.inputs.annotations.context import AnnotationFile, Context, broken_row
from signpair.inputs.labels.annotations import COLUMNS, EVIDENCE, Annotations
from signpair.inputs.labels.codes import GO_ID
from signpair.inputs.labels.evidence import NO_DATA
from signpair.inputs.log import InputLog
from signpair.inputs.tables.label_columns import (
    check_label_column_is_filled,
    choose_label_columns,
    likely_label_columns,
)
from signpair.inputs.tables.long_table import read_long_table
from signpair.inputs.tables.protein_table import ProteinTable, read_protein_table
from signpair.inputs.tables.verdicts import (
    evidence_column,
    keep_rows,
    select_rows,
    with_accepted_evidence,
    without_denied,
)
from signpair.inputs.tables.wide_table import (
    benchmark_columns,
    read_benchmark,
    read_wide_table,
    yes_no_columns,
)
from signpair.inputs.text.table import Row, Table, read_table

_EC_HEADING = re.compile(r"(?i)(?:ec|enzyme)(?:[ _.]?(?:number|code|id))?s?")


def read(opened: AnnotationFile, context: Context) -> Annotations:
    return read_cells(read_table(opened.file, opened.is_id), context)


def read_cells(cells: Table, context: Context) -> Annotations:
    columns, log = context.settings.columns, context.log
    table = read_protein_table(cells, context.index, log, columns.protein)
    table, where_columns = select_rows(table, columns.where or {}, log)
    annotations = _read_labels(table, where_columns, context)
    annotations.keys_used.add(COLUMNS)
    return _with_ec_column(annotations, table, context)


def tool_table(
    opened: AnnotationFile, context: Context, fits: Callable[[Row], bool], needs: str
) -> ProteinTable:
    """Open a tool's table, which has the protein first and several columns of labels."""
    named = context.settings.columns.protein or 1
    table = read_protein_table(opened.table, context.index, context.log, named)
    if broken := next((row for row in table.rows if not fits(row)), None):
        raise broken_row(opened.file, broken, needs)
    return table


def read_tool_table(
    table: ProteinTable, default: int | None, separator_of: Callable[[int], str], context: Context
) -> Annotations:
    """Read the labels of a tool's table. `columns` overrides its usual column and separator."""
    columns, log = context.settings.columns, context.log
    table, _ = select_rows(table, columns.where or {}, log)
    if columns.label is not None:
        column = table.find_column(columns.label)
    else:
        column = choose_label_columns(table, None)[0] if default is None else default
    separator = separator_of(column) if columns.separator is None else columns.separator
    annotations = read_long_table(table, [column], separator, context.categories, log)
    annotations = replace(annotations, listed=table.all_proteins(), keys_used={COLUMNS})
    return _with_ec_column(annotations, table, context)


def _with_ec_column(annotations: Annotations, table: ProteinTable, context: Context) -> Annotations:
    """Add the EC numbers of a table whose labels are GO terms, if it has a column of them."""
    if any(map(GO_ID.fullmatch, annotations.members)):
        for column in _ec_columns(table, context):
            enzymes = read_long_table(table, [column], None, (), InputLog())
            for number in aspects_of(enzymes.members):
                annotations.members.setdefault(number, set()).update(enzymes.members[number])
    return annotations


def _ec_columns(table: ProteinTable, context: Context) -> list[int]:
    columns = table.other_columns if context.takes_ec_column else []
    return [column for column in columns if _EC_HEADING.fullmatch(table.heading(column))]


def _read_labels(table: ProteinTable, where_columns: set[int], context: Context) -> Annotations:
    """Choose the table's layout and read it. `columns.where` has filtered on `where_columns`."""
    if (named := context.settings.columns.label) is not None:
        columns = [table.find_column(named)]
        if yes_no_columns(table, columns):
            return read_wide_table(table, columns, context.log)
        return _read_rows(table, columns, where_columns, context)
    if where_columns:
        constant = {c for c in where_columns if len(set(table.column(c))) == 1}
        constant -= set(likely_label_columns(table))
        table = replace(table, other_columns=[c for c in table.other_columns if c not in constant])
    if _is_matrix(table, roles := benchmark_columns(table)):
        return read_benchmark(table, roles, context.log)
    if _is_matrix(table, yes_no := yes_no_columns(table, table.other_columns)):
        if len(yes_no) == 1:  # It may be a verdict on labels that are missing.
            check_label_column_is_filled(table, yes_no)
        return read_wide_table(table, yes_no, context.log)
    return _read_rows(table, choose_label_columns(table, context.ontology), where_columns, context)


def _is_matrix(table: ProteinTable, columns: list[int]) -> bool:
    """Return True if these columns are the labels, and any other columns are only notes."""
    if len(columns) == len(table.other_columns):
        return bool(columns)
    return len(columns) > 1 and set(likely_label_columns(table)) <= set(columns)


def _read_rows(
    table: ProteinTable, columns: list[int], where_columns: set[int], context: Context
) -> Annotations:
    """Read the columns of labels, leaving out the rows that another column rejects."""
    log, listed = context.log, table.all_proteins()
    others = [column for column in table.other_columns if column not in columns]
    code_column = evidence_column(table, others)
    unused = [c for c in others if c != code_column and c not in where_columns]
    described = [table.describe(c) for c in unused if c not in _ec_columns(table, context)]
    log.add(table.file, "skipped", "columns without the labels", len(described), described)
    table = without_denied(table, unused, log)
    if code_column is not None:
        return replace(_read_by_evidence(table, columns, code_column, context), listed=listed)
    if others:
        known = [
            not ("ND" in row.cells and GO_ID.search(row.get(columns[0]))) for row in table.rows
        ]
        table = keep_rows(table, known, NO_DATA, log)
    separator = context.settings.columns.separator
    annotations = read_long_table(table, columns, separator, context.categories, log)
    return replace(annotations, listed=listed)


def _read_by_evidence(
    table: ProteinTable, columns: list[int], code_column: int, context: Context
) -> Annotations:
    """Read the rows whose evidence is accepted, and sort the rows into the tiers of evidence."""
    log, evidence = context.log, context.evidence_filter()
    filled = [any(map(row.get, columns)) for row in table.rows]
    table = keep_rows(table, filled, "rows without a label", log)

    def labels_in(rows: ProteinTable, log: InputLog) -> Annotations:
        separator = context.settings.columns.separator
        return read_long_table(rows, columns, separator, context.categories, log)

    def members(belongs: Callable[[str], bool]) -> dict[str, set[int]]:
        kept, unread = list(map(belongs, table.column(code_column))), InputLog()
        return labels_in(keep_rows(table, kept, "", unread), unread).members if any(kept) else {}

    return replace(
        labels_in(with_accepted_evidence(table, code_column, evidence, log), log),
        keys_used={EVIDENCE},
        second_tier=members(evidence.is_second_tier),
        experimental=members(evidence.is_experimental),
    )
