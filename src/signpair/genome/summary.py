"""How much of a genome was annotated, as counts and as sentences for a paper."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from signpair.data.annotation import Annotation
from signpair.data.statistics import SIGNIFICANT_EVALUE
from signpair.errors import listed
from signpair.genome.given import SUMMARY
from signpair.genome.steps import MODEL, AnnotatedGenome
from signpair.inputs.log import InputLog
from signpair.model.predict import QUERIES
from signpair.model.taxon import TAXON, describe_taxon
from signpair.model.trained import TrainedModel
from signpair.tsv import write_rows
from signpair.version import __version__

COLUMNS = ("genome", "proteins", "hit", "product", "gene", "ec", "go")


@dataclass(frozen=True)
class Summary:
    """Each count after `proteins` says how many of them have such a thing."""

    genome: str
    proteins: int
    hit: int
    product: int
    gene: int
    ec: int
    go: int
    precision: float
    sentences: list[str]
    remarks: list[str]  # These are the warnings and notes on the input.

    def text(self) -> str:
        return "\n  ".join([f"{self.genome}:", *self.remarks, *self.sentences])


def summarise(name: str, annotated: AnnotatedGenome, model: TrainedModel, log: InputLog) -> Summary:
    counts = _counts(annotated.annotations)
    sentences = [
        *annotated.genome.notes,
        *_results(annotated, counts, model),
        f"A name or a term needs a probability of {annotated.precision:g}, and a significant hit "
        f"(E-value at most {SIGNIFICANT_EVALUE:g}) that has it.",
        _reference(model),
    ]
    return Summary(
        genome=name,
        precision=annotated.precision,
        sentences=sentences,
        remarks=list(_remarks(log)),
        **counts,
    )


def write_summaries(summaries: Iterable[Summary], folder: Path) -> None:
    rows = ([getattr(summary, column) for column in COLUMNS] for summary in summaries)
    write_rows(COLUMNS, rows, folder / f"{SUMMARY}.tsv")


def _counts(annotations: Sequence[Annotation]) -> dict[str, int]:
    return {
        "proteins": len(annotations),
        "hit": sum(bool(annotation.hits) for annotation in annotations),
        "product": sum(annotation.product_probability is not None for annotation in annotations),
        "gene": sum(bool(annotation.gene) for annotation in annotations),
        "ec": sum(bool(annotation.ec) for annotation in annotations),
        "go": sum(bool(annotation.go) for annotation in annotations),
    }


def _results(annotated: AnnotatedGenome, counts: dict[str, int], model: TrainedModel) -> list[str]:
    total = counts["proteins"]
    things = {
        "hit": "a significant hit",
        "product": "a product name",
        "gene": "a gene symbol",
        "ec": "an EC number",
        "go": "a GO term",
    }
    shares = [
        f"{thing} for {counts[column]:,} ({counts[column] / max(total, 1):.0%})"
        for column, thing in things.items()
    ]
    proteins = "1 protein" if total == 1 else f"{total:,} proteins"
    sentences = [f"signpair {__version__} annotated {proteins}.", f"It found {listed(shares)}."]
    if annotated.taxon:
        taxon = describe_taxon(model, annotated.taxon)
        sentences.append(f"Terms that {taxon} cannot have were left out.")
    return sentences


def _reference(model: TrainedModel) -> str:
    labels, reference = model.labels, model.reference
    sentence = f"The reference had {len(reference):,} proteins"
    if all(name.startswith("sp|") for name in reference.ids):
        sentence += " of UniProtKB/Swiss-Prot"
    if labels.updated:
        sentence += f", last updated on {labels.updated}"
    if release := labels.ontology.release.removeprefix("releases/"):
        sentence += f", and the ontology was release {release}"
    return f"{sentence}."


def _remarks(log: InputLog) -> Iterator[str]:
    """Yield all that the log says as sentences, apart from plain counts of what was read."""
    for entry in log.entries:
        if entry.action == "read" and entry.file != TAXON:
            continue
        label = "Note" if entry.action == "read" else entry.action.capitalize()
        if entry.file in (TAXON, MODEL):  # These entries count nothing.
            yield f"{label} on {entry.file}: {entry.reason}."
        elif entry.file == QUERIES:
            yield f"{label}: {str(entry).removeprefix(f'{QUERIES}: ')}."
        else:
            yield f"{label} in {entry}."
