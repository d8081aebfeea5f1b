"""Tables of no named format, whose columns are guessed or given under `columns`."""

from collections.abc import Callable
from dataclasses import replace

from signpair.inputs.annotations.context import AnnotationFile, Context, broken_row
from signpair.inputs.labels.annotations import COLUMNS, EVIDENCE, Annotations
from signpair.inputs.labels.codes import GO_ID
from signpair.inputs.labels.evidence import NO_DATA
from signpair.inputs.tables.label_columns import (
    check_no_stand_in,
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
from signpair.inputs.text.table import Row, read_table


def read(opened: AnnotationFile, context: Context) -> Annotations:
    columns, log = context.settings.columns, context.log
    cells = read_table(opened.file, opened.is_key)
    table = read_protein_table(cells, context.index, log, columns.protein)
    table, settled = select_rows(table, columns.where or {}, log)
    found = _read_labels(table, settled, context)
    found.heeded.add(COLUMNS)
    return found


def tool_table(
    opened: AnnotationFile, context: Context, fits: Callable[[Row], bool], needs: str
) -> ProteinTable:
    """For the formats that have the protein first, and a choice of columns with labels."""
    named = context.settings.columns.protein or 1
    table = read_protein_table(opened.table, context.index, context.log, named)
    if broken := next((row for row in table.rows if not fits(row)), None):
        raise broken_row(opened.file, broken, needs)
    return table


def read_tool_table(
    table: ProteinTable, default: int | None, separator_of: Callable[[int], str], context: Context
) -> Annotations:
    """`columns` overrides the format's own label column and separator."""
    given, log = context.settings.columns, context.log
    table, _ = select_rows(table, given.where or {}, log)
    if given.label is not None:
        column = table.find_column(given.label)
    else:
        column = choose_label_columns(table, None)[0] if default is None else default
    separator = separator_of(column) if given.separator is None else given.separator
    found = read_long_table(table, [column], separator, context.categories, log)
    return replace(found, listed=table.everyone(), heeded={COLUMNS})


def _read_labels(table: ProteinTable, settled: set[int], context: Context) -> Annotations:
    """`settled` are the columns that `columns.where` is about."""
    if (named := context.settings.columns.label) is not None:
        columns = [table.find_column(named)]
        if yes_no_columns(table, columns):
            return read_wide_table(table, columns, context.log)
        return _read_rows(table, columns, settled, context)
    if settled:
        spent = {c for c in settled if len(set(table.column(c))) == 1}
        spent -= set(likely_label_columns(table))
        table = replace(table, other_columns=[c for c in table.other_columns if c not in spent])
    if _is_matrix(table, roles := benchmark_columns(table)):
        return read_benchmark(table, roles, context.log)
    if _is_matrix(table, yes_no := yes_no_columns(table, table.other_columns)):
        if len(yes_no) == 1:  # which may be a verdict on labels that are missing
            check_no_stand_in(table, yes_no)
        return read_wide_table(table, yes_no, context.log)
    return _read_rows(table, choose_label_columns(table, context.ontology), settled, context)


def _is_matrix(table: ProteinTable, columns: list[int]) -> bool:
    """A matrix may have notes beside it, just as a column of labels may have a flag."""
    if len(columns) == len(table.other_columns):
        return bool(columns)
    return len(columns) > 1 and set(likely_label_columns(table)) <= set(columns)


def _read_rows(
    table: ProteinTable, columns: list[int], settled: set[int], context: Context
) -> Annotations:
    """Only the rows that no other column speaks against."""
    log, listed = context.log, table.everyone()
    others = [column for column in table.other_columns if column not in columns]
    codes = evidence_column(table, others)
    unused = [c for c in others if c != codes and c not in settled]
    described = list(map(table.describe, unused))
    log.add(table.file, "skipped", "columns without the labels", len(unused), described)
    table = without_denied(table, unused, log)
    if codes is not None:
        filled = [any(map(row.get, columns)) for row in table.rows]
        table = keep_rows(table, filled, "rows without a label", log)
        table = with_accepted_evidence(table, codes, context.evidence_filter(), log)
    elif others:
        known = [not ("ND" in r.cells and GO_ID.search(r.get(columns[0]))) for r in table.rows]
        table = keep_rows(table, known, NO_DATA, log)
    separator = context.settings.columns.separator
    found = read_long_table(table, columns, separator, context.categories, log)
    return replace(found, listed=listed, heeded=set() if codes is None else {EVIDENCE})
