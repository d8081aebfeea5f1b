"""The steps that annotate one genome. The command, the workflow and Python all call them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from signpair.data.annotation import Annotation
from signpair.data.genome import Genome
from signpair.data.kinds import kinds_of
from signpair.data.main_clades import NOT_EUKARYOTES
from signpair.errors import InputError, listed
from signpair.genome.annotations import annotation_of
from signpair.genome.given import GivenGenome
from signpair.inputs.genomes.read import read_genome
from signpair.inputs.log import Action, InputLog
from signpair.inputs.text.file import InputFile
from signpair.model.predict import log_warnings, predict
from signpair.model.request import Request
from signpair.model.results import Result
from signpair.model.taxon import UnknownTaxonError, is_eukaryote, resolve_taxon
from signpair.model.taxon_log import log_taxon
from signpair.model.trained import TrainedModel

MODEL = "the model"  # This stands for a file's name in the log.
RETRAIN = "`signpair train --config swissprot` makes one that has them"


@dataclass(frozen=True, eq=False)
class AnnotatedGenome:
    genome: Genome
    annotations: list[Annotation]  # There is one for each protein, in the genome's order.
    taxon: int | None
    precision: float


def check_model(model: TrainedModel, log: InputLog) -> None:
    """Refuse a model that cannot annotate a genome, and say what any other lacks."""
    if not any("evalues" in source.properties for source in model.sources.values()):
        raise InputError(
            "A genome's calls need hits, but none of this model's sources has E-values. "
            "Use a model that aligns or searches sequences, or run `signpair predict`."
        )
    kinds = set(kinds_of(model.labels.terms))
    has = {
        "product names or gene symbols": model.namer is not None,
        "EC numbers": "ec" in kinds,
        "GO terms": "go" in kinds,
    }
    if lacking := [f"no {thing}" for thing, is_there in has.items() if not is_there]:
        log.add(MODEL, "warning", f"it has {listed(lacking)}. {RETRAIN}")


def annotate_genome(
    model: TrainedModel, given: GivenGenome, precision: float | None, threads: int, log: InputLog
) -> AnnotatedGenome:
    """Read a genome, search the reference once, and annotate each protein."""
    genome = _read(model, given, threads, log)
    in_file: list[str | int] = [genome.taxon, genome.organism, *reversed(genome.lineage)]
    taxon = resolve_taxon(model, given.taxon, log, [rank for rank in in_file if rank])
    assumed = NOT_EUKARYOTES if genome.has_called_genes else None
    request = Request(
        precision=precision,
        calls_only=True,
        most_specific=True,
        require_hit=True,
        taxon=taxon or assumed,
        detail="genome",
    )
    records = [protein.record for protein in genome.proteins]
    results = predict(model, records, threads, request, total=len(records))
    # Without a taxon, a bacterium gets terms such as "mitochondrion", which deserves a warning.
    advice_as: Action = "read" if assumed else "warning"
    results = log_taxon(log_warnings(results, log), model, taxon, log, advice_as=advice_as)
    annotations = list(_annotations(model, genome, results))
    return AnnotatedGenome(genome, annotations, taxon, precision or model.precision)


def _read(model: TrainedModel, given: GivenGenome, threads: int, log: InputLog) -> Genome:
    others = [path.name for path in given.passed_over]
    reason = f"other files of the genome that was read from {given.path.name}"
    log.add(given.path.parent, "skipped", reason, len(others), others)
    return read_genome(
        InputFile(given.path, given.shown_as) if given.shown_as else given.path,
        log,
        gff=given.gff,
        genetic_code=given.genetic_code,
        is_eukaryote=_is_eukaryote(model, given.taxon),
        threads=threads,
    )


def _is_eukaryote(model: TrainedModel, typed_taxon: str | int | None) -> bool | None:
    """Return None if no known taxon was typed, since the file may still name one."""
    try:
        taxon = resolve_taxon(model, typed_taxon, InputLog())
    except UnknownTaxonError:
        return None
    return None if taxon is None else is_eukaryote(model, taxon)


def _annotations(
    model: TrainedModel, genome: Genome, results: Iterable[Result]
) -> Iterator[Annotation]:
    terms = model.labels.terms
    kinds = dict(zip((term.key for term in terms), kinds_of(terms), strict=True))
    for protein, result in zip(genome.proteins, results, strict=True):
        yield annotation_of(protein, result, kinds)
