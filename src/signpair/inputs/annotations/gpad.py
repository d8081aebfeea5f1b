"""This module reads GO's Gene Product Association Data, from GPAD 1.1 to 2.0.

Version 1 starts a row with the database, the id and the qualifiers. Version 2 starts it with
database:id, NOT or nothing, and a relation.
"""

import re

from signpair.inputs.annotations.all_species import GeneRow, read_known_genes
from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.codes import GO_ID
from signpair.inputs.labels.evidence import CODE_OF_ECO, ECO_ID
from signpair.inputs.text.table import Row

TERM, EVIDENCE, DATE, PROPERTIES = 3, 5, 8, 11
NEEDS = "a GPAD row needs a GO id in column 4 and an ECO id in column 6"
_DATE = re.compile(r"\d[\d./-]{5}")
_GO_CODE = re.compile(r"\bgo_?evidence=(\w+)", re.IGNORECASE)


def recognises(opened: AnnotationFile, context: Context) -> bool:
    is_gpad = opened.has_row(lambda row: _fits(row) and bool(_DATE.match(row.get(DATE))))
    return is_gpad and not context.columns_are_given


def read(opened: AnnotationFile, context: Context) -> Annotations:
    return read_known_genes(
        opened.file, map(_parse, opened.rows(_fits, NEEDS, context.log)), context
    )


def _fits(row: Row) -> bool:
    return bool(GO_ID.fullmatch(row.get(TERM)) and ECO_ID.fullmatch(row.get(EVIDENCE)))


def _parse(row: Row) -> GeneRow:
    first, second, third, term, _, code = row.cells[: EVIDENCE + 1]
    if code not in CODE_OF_ECO and (stated := _GO_CODE.search(row.get(PROPERTIES))):
        code = stated[1]
    is_version_2 = ":" in first or second.upper() in ("", "NOT")
    return (
        GeneRow(first, term, code, second) if is_version_2 else GeneRow(second, term, code, third)
    )
