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
GenesByTerm = dict[str, "array[int]"]  # The numbers are positions in `GoAnnotations.genes`.


@dataclass(frozen=True)
class GoAnnotations(Generic[Gene]):
    """These are the accepted annotations of one file, before its genes are matched to proteins."""

    genes: list[Gene]  # Genes without an accepted term are kept, since their ids matter too.
    accepted: GenesByTerm
    second_tier: GenesByTerm
    experimental: GenesByTerm

    def join(self, proteins_of: Mapping[Gene, Positions]) -> Annotations:
        """Give each gene's terms to its proteins."""
        proteins = [proteins_of.get(gene, ()) for gene in self.genes]

        def members(genes_by_term: GenesByTerm) -> dict[str, set[int]]:
            return {
                term: annotated
                for term, genes in genes_by_term.items()
                if (annotated := {protein for gene in genes for protein in proteins[gene]})
            }

        return Annotations(
            members(self.accepted),
            listed=set[int]().union(*proteins_of.values()),
            keys_used={EVIDENCE},
            second_tier=members(self.second_tier),
            experimental=members(self.experimental),
        )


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
    go = GoAnnotations(list(numbers), {}, {}, {})
    for (term, code, qualifier), genes in genes_by_statement.items():
        verdicts = (
            (go.accepted, evidence.accepts(code, qualifier, count=len(genes))),
            (go.second_tier, evidence.is_second_tier(code, qualifier)),
            (go.experimental, evidence.is_experimental(code, qualifier)),
        )
        for genes_by_term, belongs in verdicts:
            if belongs:
                genes_by_term.setdefault(canonical(term), array("i")).extend(genes)
    evidence.report(file, description, context.log)
    return go
