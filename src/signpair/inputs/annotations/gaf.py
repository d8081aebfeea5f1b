"""Gene association files (GAF 1.0 to 2.2)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from signpair.data.taxonomy import UNKNOWN
from signpair.inputs.annotations.context import Context, Opened
from signpair.inputs.annotations.gaf_genes import FIELDS, ID_COLUMNS, Gene, GeneJoiner, claims
from signpair.inputs.labels import annotations as types
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.codes import GO_ID, canonical
from signpair.inputs.labels.evidence import IN_GAF
from signpair.inputs.taxa.assignment import parse_taxon
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.table import Row

ASPECTS = {"P", "F", "C"}
QUALIFIER, TERM, EVIDENCE, ASPECT, TAXON = 3, 4, 6, 8, 12
NEEDS = "a GAF row needs a GO id in column 5 and P, F or C in column 9"


class Gaf(NamedTuple):
    file: InputFile
    # Genes without an accepted term are kept, because they too show which column has the ids.
    terms: dict[Gene, set[str]]


def recognises(opened: Opened, context: Context) -> bool:
    return opened.has_row(_fits)


def read(opened: Opened, context: Context) -> Gaf:
    terms: dict[Gene, set[str]] = defaultdict(set)
    evidence = context.evidence_filter()
    spelling, taxon = cache(canonical), cache(_own_taxon)  # a million rows have few values
    for row in opened.rows(_fits, NEEDS, context.log):
        accession, symbol, synonyms = map(row.get, ID_COLUMNS)
        accepted = terms[Gene(accession, symbol, synonyms, taxon(row.get(TAXON)))]
        if evidence.accepts(row.cells[EVIDENCE], row.cells[QUALIFIER]):
            accepted.add(spelling(row.cells[TERM]))
    evidence.report(opened.file, IN_GAF, context.log)
    return Gaf(opened.file, terms)


def join_gafs(gafs: Sequence[Gaf], context: Context) -> Iterator[tuple[InputFile, Annotations]]:
    """All files give their taxa first, so that none takes another's protein by a loose match."""
    taxa, given_taxa = context.taxa, list(context.taxa.of)
    for field in FIELDS:
        for file, found in [(gaf.file, list(claims(gaf.terms, field, context))) for gaf in gafs]:
            taxa.add(file, found)
    for gaf in gafs:
        joined = GeneJoiner(gaf.file, context, given_taxa).join(list(gaf.terms))
        pairs = [(gene, protein) for gene, match in joined.items() for protein in match.proteins]
        taxa.add(gaf.file, [(p, gene.taxon) for gene, p in pairs if taxa.of[p] == UNKNOWN])
        members = defaultdict(set)
        for gene, protein in pairs:
            for term in gaf.terms[gene]:
                members[term].add(protein)
        listed = {protein for _, protein in pairs}
        yield gaf.file, Annotations(dict(members), listed=listed, heeded={types.EVIDENCE})


def _fits(row: Row) -> bool:
    return row.get(ASPECT).upper() in ASPECTS and bool(GO_ID.fullmatch(row.get(TERM)))


def _own_taxon(cell: str) -> int:
    """A second taxon is that of the host or partner."""
    return parse_taxon(cell.partition("|")[0].strip()) or UNKNOWN
