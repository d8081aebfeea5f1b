"""This module reads InterProScan's TSV, which has a row for each match and no header."""

import re
from dataclasses import replace

from signpair.inputs.annotations.any_table import read_tool_table, tool_table
from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.codes import GO_ID
from signpair.inputs.tables.protein_table import ProteinTable
from signpair.inputs.text.table import Row

HEADER = [
    *("protein", "md5", "length", "analysis", "signature", "signature_description", "start"),
    *("stop", "score", "status", "date", "interpro", "interpro_description", "go", "pathways"),
]
MD5, SIGNATURE, START, STOP, DATE, INTERPRO, GO = 1, 4, 6, 7, 10, 11, 13
NEEDS = "a row of InterProScan needs 11 columns or more, with the match's ends in 7 and 8"
_MD5 = re.compile("[0-9a-fA-F]{32}")


def recognises(opened: AnnotationFile, context: Context) -> bool:
    return opened.has_row(lambda row: bool(_MD5.fullmatch(row.get(MD5))) and _fits(row))


def read(opened: AnnotationFile, context: Context) -> Annotations:
    table = tool_table(opened, context, _fits, NEEDS)
    if not table.header:
        width = max(len(row.cells) for row in table.rows)
        table = replace(table, header=HEADER + [""] * (width - len(HEADER)))
    return read_tool_table(table, _label_column(table, context), lambda _: "|", context)


def _fits(row: Row) -> bool:
    return len(row.cells) > DATE and row.cells[START][:1].isdecimal() and row.cells[STOP] != ""


def _label_column(table: ProteinTable, context: Context) -> int:
    """Choose the column that has the listed categories, or else GO, or else InterPro.

    The file has GO terms only if InterProScan ran with --goterms.
    """
    for column in (SIGNATURE, INTERPRO):
        if not context.categories.isdisjoint(table.column(column)):
            return column
    return GO if any(map(GO_ID.search, table.column(GO))) else INTERPRO
