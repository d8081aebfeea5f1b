"""`signpair annotate`."""

from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

from signpair.errors import InputError, explained, listed
from signpair.genome.files import possible_files, write_files
from signpair.genome.given import SUMMARY, GivenGenome, by_name
from signpair.genome.steps import annotate_genome, check_model
from signpair.genome.summary import Summary, summarise, write_summaries
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.nucleotides import check_genetic_code
from signpair.loading.load import load_model
from signpair.model.adapt import adapted
from signpair.model.taxon import UnknownTaxonError
from signpair.model.trained import TrainedModel
from signpair.outputs.destination import require_writable
from signpair.progress import say


def annotate(arguments: Namespace) -> None:
    """One genome's faulty file does not stop the others, but a faulty option stops them all."""
    genomes, folder = _genomes(arguments), arguments.output
    _check_folder(folder, genomes)
    model = adapted(load_model(arguments.model), None, arguments.language_model)
    check_model(model, InputLog())
    summaries, failed = [], []
    for name, given in genomes.items():
        try:
            summaries.append(_annotate_one(model, name, given, arguments))
        except InputError as error:
            if len(genomes) == 1 or isinstance(error, UnknownTaxonError):
                raise
            failed.append(name)
            say(f"signpair: error: {explained(error)}")
        else:
            write_summaries(summaries, folder)
            say(summaries[-1].text())
    if failed:
        raise InputError(
            f"{listed(failed, most=5)} could not be annotated, as said above. "
            f"{len(summaries):,} of the {len(genomes):,} genomes are in {folder}."
        )
    say(f"The results are in {folder}")


def _genomes(arguments: Namespace) -> dict[str, GivenGenome]:
    if arguments.gff and len(arguments.genomes) > 1:
        raise InputError("--gff goes with one FASTA file. Run the command once for each genome.")
    if arguments.genetic_code:
        check_genetic_code(arguments.genetic_code)
    options = arguments.gff, arguments.taxon, arguments.genetic_code
    return by_name([GivenGenome(path, *options) for path in arguments.genomes])


def _check_folder(folder: Path, genomes: Mapping[str, GivenGenome]) -> None:
    """Refuse the folder before any work, if it cannot be written or an input would be lost."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give -o one, such as results/.")
    require_writable(folder / f"{SUMMARY}.tsv")
    files = (path for genome in genomes.values() for path in (*genome.paths, *genome.passed_over))
    inputs = set(map(_identity, files))
    for name in genomes:
        for path in possible_files(folder, name).values():
            if path.exists() and _identity(path) in inputs:
                fault = "is an input and would be overwritten"
                raise InputError(f"{path} {fault}. Give -o another folder.")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _annotate_one(
    model: TrainedModel, name: str, given: GivenGenome, arguments: Namespace
) -> Summary:
    """Only the summary outlives this call, so many genomes take no more memory than one."""
    log = InputLog()
    check_model(model, log)
    annotated = annotate_genome(model, given, arguments.precision, arguments.threads, log)
    summary = summarise(name, annotated, model, log)
    write_files(arguments.output, annotated, summary, model)
    return summary
