"""This module reads gene association files, from GAF 1.0 to 2.2."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from signpair.data.taxonomy import UNKNOWN
from signpair.inputs.annotations.context import AnnotationFile, Context
from signpair.inputs.annotations.gaf_genes import (
    FIELDS,
    ID_COLUMNS,
    GafGene,
    GeneMatcher,
    certain_taxa,
)
from signpair.inputs.annotations.go_rows import GoAnnotations, GoRow, collect_go_rows
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.codes import GO_ID
from signpair.inputs.labels.evidence import IN_GAF
from signpair.inputs.taxa.assignment import parse_taxon
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.table import Row

ASPECTS = {"P", "F", "C"}
QUALIFIER, TERM, EVIDENCE, ASPECT, TAXON = 3, 4, 6, 8, 12
NEEDS = "a GAF row needs a GO id in column 5 and P, F or C in column 9"


class Gaf(NamedTuple):
    """This is a GAF that has been read, but whose genes are not yet matched to the proteins."""

    file: InputFile
    go: GoAnnotations[GafGene]


def recognises(opened: AnnotationFile, context: Context) -> bool:
    return opened.has_row(_fits)


def read(opened: AnnotationFile, context: Context) -> Gaf:
    return Gaf(opened.file, collect_go_rows(opened.file, _rows(opened, context), IN_GAF, context))


def join_gafs(gafs: Sequence[Gaf], context: Context) -> Iterator[tuple[InputFile, Annotations]]:
    """Match the genes of all GAFs to the proteins.

    Every file gives its taxa first, so that none takes another's protein by a loose match.
    """
    taxa = context.taxa
    earlier_taxa = list(taxa.by_protein)
    for field in FIELDS:
        claims = [list(certain_taxa(gaf.go.genes, field, context)) for gaf in gafs]
        for gaf, pairs in zip(gafs, claims, strict=True):
            taxa.add(gaf.file, pairs)
    for gaf in gafs:
        matches = GeneMatcher(gaf.file, context, earlier_taxa).match_all(gaf.go.genes)
        proteins_of = {gene: match.proteins for gene, match in matches.items()}
        new_taxa = [
            (protein, gene.taxon)
            for gene, proteins in proteins_of.items()
            for protein in proteins
            if taxa.by_protein[protein] == UNKNOWN
        ]
        taxa.add(gaf.file, new_taxa)
        yield gaf.file, gaf.go.join(proteins_of)


def _rows(opened: AnnotationFile, context: Context) -> Iterator[GoRow[GafGene]]:
    gene_taxon = cache(_gene_taxon)  # A million rows name few taxa.
    for row in opened.rows(_fits, NEEDS, context.log):
        accession, symbol, synonyms = map(row.get, ID_COLUMNS)
        gene = GafGene(accession, symbol, synonyms, gene_taxon(row.get(TAXON)))
        yield gene, row.cells[TERM], row.cells[EVIDENCE], row.cells[QUALIFIER]


def _fits(row: Row) -> bool:
    return row.get(ASPECT).upper() in ASPECTS and bool(GO_ID.fullmatch(row.get(TERM)))


def _gene_taxon(cell: str) -> int:
    """Return the first taxon in the cell. A second one is that of a host or a partner."""
    return parse_taxon(cell.partition("|")[0].strip()) or UNKNOWN
