"""This module reads SGD's go_slim_mapping.tab.

Its columns are the ORF, gene, SGD id, aspect, term name, term id and feature type.
"""

from dataclasses import replace

from signpair.inputs.annotations import any_table
from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.annotations.gaf import ASPECTS
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.codes import GO_ID
from signpair.inputs.text.table import Row

ASPECT, NAME, TERM = 3, 4, 5


def recognises(opened: AnnotationFile, context: Context) -> bool:
    return opened.has_row(_fits)


def read(opened: AnnotationFile, context: Context) -> Annotations:
    """Take the terms' names, and read the rest as any table: the ids may be in column 1, 2 or 3."""
    names = {row.cells[TERM]: row.cells[NAME] for row in opened.table.rows if _fits(row)}
    return replace(any_table.read(opened, context), names=names)


def _fits(row: Row) -> bool:
    return row.get(ASPECT) in ASPECTS and bool(GO_ID.fullmatch(row.get(TERM)))
