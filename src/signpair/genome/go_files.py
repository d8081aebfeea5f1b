"""A genome's GO calls in the two formats that enrichment tools read."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from signpair.data.annotation import Annotation
from signpair.data.labels import Labels, Term
from signpair.errors import InputError
from signpair.files import write_text
from signpair.inputs.log import InputLog
from signpair.model.request import Request
from signpair.model.results import Prediction, Result
from signpair.model.trained import TrainedModel
from signpair.outputs import gaf


def write_gaf(
    annotations: Sequence[Annotation], taxon: int | None, model: TrainedModel, path: Path
) -> None:
    """Write the most specific calls."""
    terms = {term.id: term for term in model.labels.terms}
    results = (_as_result(annotation, terms) for annotation in annotations)
    try:
        lines = gaf.lines(results, model, Request(taxon=taxon), InputLog())
    except InputError:  # GAF needs each term's aspect, and the model knows none.
        return
    write_text(path, "".join(lines))


def write_id2gos(annotations: Sequence[Annotation], labels: Labels, path: Path) -> None:
    """Write a line for each gene with all its isoforms' calls, and the terms that those imply."""
    known = {term.id for term in labels.terms}

    @cache
    def with_ancestors(term: str) -> set[str]:
        return {term} | (labels.ontology.ancestors(term) & known)

    by_gene: dict[str, set[str]] = {}
    for annotation in annotations:
        gene = "_".join((annotation.locus or annotation.protein).split())  # A space ends the id.
        for call in annotation.go:
            by_gene.setdefault(gene, set()).update(with_ancestors(call.id))
    lines = (f"{gene}\t{';'.join(sorted(terms))}\n" for gene, terms in by_gene.items())
    write_text(path, "".join(lines))


def _as_result(annotation: Annotation, terms: dict[str, Term]) -> Result:
    """The writer of GAF takes the product and the symbol from a header in UniProt's style."""
    symbol = f" GN={annotation.gene}" if annotation.gene else ""
    calls = [Prediction(terms[call.id], supporters=call.supporters) for call in annotation.go]
    return Result(annotation.protein, annotation.product + symbol, calls)
