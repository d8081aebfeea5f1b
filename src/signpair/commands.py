"""What the subcommands do, once cli.py has read their arguments."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from signpair.files import naming
from signpair.inputs.in_memory import is_pasted, write_pasted
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.fasta import count_records, stream_fasta
from signpair.inputs.text.file import InputFile
from signpair.loading.load import load_model
from signpair.model.adapt import adapted
from signpair.model.predict import log_warnings
from signpair.model.predict import predict as predict_records
from signpair.model.request import Request
from signpair.model.results import Result
from signpair.model.trained import TrainedModel
from signpair.outputs import FORMATS, explanation
from signpair.outputs.destination import STANDARD_STREAM, opened, protect_inputs, require_writable
from signpair.progress import say


def train(given: Namespace) -> None:
    from signpair import training  # predicting needs none of the readers of labels

    inputs = [*given.sequences, *given.annotations, given.ontology, given.taxonomy, given.taxa]
    protect_inputs(given.output, filter(None, inputs))
    require_writable(given.output)
    codes = given.evidence and given.evidence.replace(",", " ").split()
    is_word = (given.evidence or "").lower() in ("experimental", "all")
    evidence = given.evidence if is_word else codes
    files = given.sequences, given.annotations, given.ontology
    options = {"evidence": evidence, "taxonomy": given.taxonomy, "taxa": given.taxa}
    model = training.train(*files, given.category or "all", given.threads, **options)
    model.save(given.output)
    say(f"Saved {given.output}")


def predict(given: Namespace) -> None:
    output_format, log = FORMATS[given.format], InputLog()
    asked = Request(
        precision=given.precision,
        min_probability=given.min_probability,
        calls_only=given.calls_only,
        most_specific=given.most_specific,
        taxon=given.taxon,
        ids=given.ids,
    )
    protect_inputs(given.output, [given.model, given.fasta])
    model, request = _model(given), output_format.narrowed(asked)
    only_recorded = given.format == "gaf" and not model.taxonomy  # GAF has a column for the taxon
    searched = replace(request, taxon=None) if only_recorded else request
    if only_recorded and given.taxon:
        log.add("the model", "warning", "it has no taxonomy, so --taxon drops no term")
    results = _results(model, given.fasta, given, searched, log)
    _write(output_format.writer()(results, model, request, log), given.output, log)


def explain(given: Namespace) -> None:
    model, log = _model(given), InputLog()
    many = model.classifier.has_all_terms
    request = Request(
        precision=given.precision, taxon=given.taxon, most_specific=many, detail="alignments"
    )
    with TemporaryDirectory() as scratch:
        results = _results(model, _query_file(given.query, Path(scratch)), given, request, log)
        lines = explanation.lines(results, request.precision or model.precision)
        _write(lines, STANDARD_STREAM, log)


def _model(given: Namespace) -> TrainedModel:
    return adapted(load_model(given.model), given.engine, given.language_model)


def _query_file(query: str, scratch: Path) -> Path | InputFile:
    return write_pasted(query, scratch / "query") if is_pasted(query) else Path(query)


def _results(
    model: TrainedModel, fasta: Path | InputFile, given: Namespace, request: Request, log: InputLog
) -> Iterator[Result]:
    records = stream_fasta(fasta, log, translate=given.translate, genetic_code=given.genetic_code)
    first = next(records)  # so that the wrong file fails before there is any output
    return log_warnings(
        predict_records(
            model, chain([first], records), given.threads, request, total=count_records(fasta)
        ),
        log,
    )


def _write(lines: Iterable[str], output: Path, log: InputLog) -> None:
    with (
        naming("standard output" if output == STANDARD_STREAM else output),
        opened(output) as stream,
    ):
        stream.writelines(map(str.encode, lines))
        stream.flush()
    for entry in log.entries:
        examples = f", as in {', '.join(entry.examples)}" if entry.examples else ""
        say(f"{entry.file}: {entry.action}: {entry.reason} ({entry.count}{examples})")
