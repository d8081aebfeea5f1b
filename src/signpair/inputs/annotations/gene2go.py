"""This module reads NCBI's gene2go.

Its columns are tax_id, GeneID, GO_ID, Evidence, Qualifier, GO_term, PubMed and Category.
"""

from functools import cache

from signpair.data.taxonomy import UNKNOWN
from signpair.inputs.annotations.all_species import GeneRow, read_known_genes
from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.codes import GO_ID
from signpair.inputs.taxa.assignment import parse_taxon
from signpair.inputs.text.table import Row

TAXON, GENE, TERM, EVIDENCE, QUALIFIER, ASPECT = 0, 1, 2, 3, 4, 7
ASPECTS = {"process", "function", "component"}
NEEDS = "a gene2go row needs a GO id in column 3 and Process, Function or Component in column 8"


def recognises(opened: AnnotationFile, context: Context) -> bool:
    is_gene2go = opened.has_row(lambda row: _fits(row) and bool(parse_taxon(row.get(TAXON))))
    return is_gene2go and not context.columns_are_given


def read(opened: AnnotationFile, context: Context) -> Annotations:
    taxon = cache(lambda cell: parse_taxon(cell) or UNKNOWN)
    rows = (row.cells for row in opened.rows(_fits, NEEDS, context.log))
    parsed = (
        GeneRow(cells[GENE], cells[TERM], cells[EVIDENCE], cells[QUALIFIER], taxon(cells[TAXON]))
        for cells in rows
    )
    return read_known_genes(opened.file, parsed, context)


def _fits(row: Row) -> bool:
    return row.get(ASPECT).casefold() in ASPECTS and bool(GO_ID.fullmatch(row.cells[TERM]))
