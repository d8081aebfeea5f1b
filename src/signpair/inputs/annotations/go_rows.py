"""What GPAD and gene2go share: a stream of rows, each with one id and one GO term."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from signpair.data.taxonomy import UNKNOWN
from signpair.inputs.annotations.context import Context
from signpair.inputs.ids.joining import join_ids
from signpair.inputs.labels.annotations import EVIDENCE, Annotations
from signpair.inputs.labels.codes import canonical
from signpair.inputs.labels.evidence import IN_OTHER_FILE
from signpair.inputs.text.file import InputFile


class GoRow(NamedTuple):
    gene: str
    term: str
    evidence: str
    qualifier: str
    taxon: int = UNKNOWN


def join_rows(file: InputFile, rows: Iterable[GoRow], context: Context) -> Annotations:
    """A file may hold every species, so of unknown genes only enough are kept to judge the ids."""
    index, log, evidence = context.index, context.log, context.evidence_filter()
    terms: dict[str, set[str]] = {}
    taxa: dict[str, int] = {}
    unknown: dict[str, None] = {}
    spelling, others = cache(canonical), 0
    for gene, own in groupby(rows, attrgetter("gene")):
        if gene not in terms and not index.knows(gene):
            others += sum(1 for _ in own)
            if len(unknown) < max(len(index), 10_000):
                unknown[gene] = None
            continue
        accepted = terms.setdefault(gene, set())
        for row in own:
            if row.taxon:
                taxa[gene] = row.taxon
            if evidence.accepts(row.evidence, row.qualifier):
                accepted.add(spelling(row.term))
    evidence.report(file, IN_OTHER_FILE, log)
    log.add(file, "skipped", "annotations of other genes", others)
    joined = join_ids(file, [*terms, *unknown], index, log)
    context.taxa.add(file, ((p, taxa[gene]) for gene in taxa for p in joined.get(gene, ())))
    members: dict[str, set[int]] = defaultdict(set)
    for gene, proteins in joined.items():
        for term in terms[gene]:
            members[term].update(proteins)
    return Annotations(dict(members), listed=set().union(*joined.values()), heeded={EVIDENCE})
