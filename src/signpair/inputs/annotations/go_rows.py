"""Every format of GO annotations hands its rows to this module, which filters and joins them."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from signpair.inputs.annotations.context import Context
from signpair.inputs.ids.index import Positions
from signpair.inputs.labels.annotations import EVIDENCE, Annotations
from signpair.inputs.labels.codes import canonical
from signpair.inputs.text.file import InputFile

Gene = TypeVar("Gene", bound=Hashable)  # This is whatever identifies a gene in the format.
GoRow = tuple[Gene, str, str, str]  # The gene is followed by its term, evidence code and qualifier.


@dataclass(frozen=True)
class GoAnnotations(Generic[Gene]):
    """These are the accepted annotations of one file, before its genes are matched to proteins."""

    genes: list[Gene]  # Genes without an accepted term are kept, since their ids matter too.
    genes_by_term: Mapping[str, Iterable[int]]  # The numbers are positions in `genes`.

    def join(self, proteins_of: Mapping[Gene, Positions]) -> Annotations:
        """Give each gene's terms to its proteins."""
        proteins = [proteins_of.get(gene, ()) for gene in self.genes]
        members = {}
        for term, genes in self.genes_by_term.items():
            if annotated := {protein for gene in genes for protein in proteins[gene]}:
                members[term] = annotated
        listed = set[int]().union(*proteins_of.values())
        return Annotations(members, listed=listed, keys_used={EVIDENCE})


def collect_go_rows(
    file: InputFile, rows: Iterable[GoRow[Gene]], description: str, context: Context
) -> GoAnnotations[Gene]:
    """Keep the rows whose evidence is accepted. The log counts all rows under `description`."""
    numbers: dict[Gene, int] = {}
    # Millions of rows have few distinct statements, so each statement is judged only once.
    genes_by_statement: dict[tuple[str, str, str], array[int]] = defaultdict(lambda: array("i"))
    for gene, term, code, qualifier in rows:
        genes_by_statement[term, code, qualifier].append(numbers.setdefault(gene, len(numbers)))
    evidence = context.evidence_filter()
    genes_by_term: dict[str, array[int]] = defaultdict(lambda: array("i"))
    for (term, code, qualifier), genes in genes_by_statement.items():
        if evidence.accepts(code, qualifier, count=len(genes)):
            genes_by_term[canonical(term)].extend(genes)
    evidence.report(file, description, context.log)
    return GoAnnotations(list(numbers), genes_by_term)
