"""GPAD and gene2go files may cover every species, so only the dataset's genes are kept."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from signpair.data.taxonomy import UNKNOWN
from signpair.inputs.annotations.context import Context
from signpair.inputs.annotations.go_rows import GoRow, collect_go_rows
from signpair.inputs.ids.joining import join_ids
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.evidence import IN_OTHER_FILE
from signpair.inputs.text.file import InputFile

MIN_UNKNOWN_IDS = 10_000  # At least so many other ids are kept, to measure the overlap of ids.


class GeneRow(NamedTuple):
    gene: str
    term: str
    evidence: str
    qualifier: str
    taxon: int = UNKNOWN


def read_known_genes(file: InputFile, rows: Iterable[GeneRow], context: Context) -> Annotations:
    """Join the rows of the dataset's genes, and only count the other rows."""
    index, log = context.index, context.log
    taxa: dict[str, int] = {}
    unknown_ids: dict[str, None] = {}
    other_rows = 0

    def known_rows() -> Iterator[GoRow[str]]:
        nonlocal other_rows
        for gene, gene_rows in groupby(rows, attrgetter("gene")):
            if not index.knows(gene):
                other_rows += sum(1 for _ in gene_rows)
                if len(unknown_ids) < max(len(index), MIN_UNKNOWN_IDS):
                    unknown_ids[gene] = None
                continue
            for row in gene_rows:
                if row.taxon:
                    taxa[gene] = row.taxon
                yield gene, row.term, row.evidence, row.qualifier

    go = collect_go_rows(file, known_rows(), IN_OTHER_FILE, context)
    log.add(file, "skipped", "annotations of other genes", other_rows)
    joined = join_ids(file, [*go.genes, *unknown_ids], index, log)
    pairs = ((protein, taxa[gene]) for gene in taxa for protein in joined.get(gene, ()))
    context.taxa.add(file, pairs)
    return go.join(joined)
