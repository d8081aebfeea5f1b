"""`signpair predict` and `signpair explain`."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from signpair.errors import InputError
from signpair.files import naming
from signpair.inputs.in_memory import is_pasted, write_pasted
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile
from signpair.loading.load import load_model
from signpair.model.adapt import adapted
from signpair.model.predict_file import predict_file
from signpair.model.request import Request
from signpair.model.results import Result
from signpair.model.taxon import can_drop_terms, resolve_taxon
from signpair.model.trained import TrainedModel
from signpair.outputs import FORMATS, explanation
from signpair.outputs.destination import STANDARD_STREAM, opened, protect_inputs
from signpair.progress import say


def predict(arguments: Namespace) -> None:
    if arguments.fasta.is_dir():
        raise InputError(f"{arguments.fasta} is a folder. Name one file, or use signpair annotate.")
    protect_inputs(arguments.output, [arguments.model, arguments.fasta])
    model, output_format, log = _model(arguments), FORMATS[arguments.format], InputLog()
    asked = Request(
        precision=arguments.precision,
        min_probability=arguments.min_probability,
        calls_only=arguments.calls_only,
        most_specific=arguments.most_specific,
        taxon=resolve_taxon(model, arguments.taxon, log),
        ids=arguments.ids,
        require_hit=arguments.require_hit,
    )
    request = output_format.narrowed(asked)
    # GAF prints the taxon, so it accepts --taxon even without a taxonomy.
    searched = request
    if arguments.format == "gaf" and request.taxon and not can_drop_terms(model, request.taxon):
        searched = replace(request, taxon=None)
        log.add("the model", "warning", "it has no taxonomy, so --taxon drops no term")
    results = _results(model, arguments.fasta, arguments, searched, log)
    _write(output_format.writer()(results, model, request, log), arguments.output, log)


def explain(arguments: Namespace) -> None:
    model, log = _model(arguments), InputLog()
    request = Request(
        precision=arguments.precision,
        taxon=resolve_taxon(model, arguments.taxon, log),
        most_specific=model.classifier.has_all_terms,
        detail="alignments",
        require_hit=arguments.require_hit,
    )
    with TemporaryDirectory() as scratch:
        results = _results(
            model, _query_file(arguments.query, Path(scratch)), arguments, request, log
        )
        lines = explanation.lines(results, request.precision or model.precision)
        _write(lines, STANDARD_STREAM, log)


def _model(arguments: Namespace) -> TrainedModel:
    return adapted(load_model(arguments.model), arguments.engine, arguments.language_model)


def _query_file(query: str, scratch: Path) -> Path | InputFile:
    return write_pasted(query, scratch / "query") if is_pasted(query) else Path(query)


def _results(
    model: TrainedModel,
    fasta: Path | InputFile,
    arguments: Namespace,
    request: Request,
    log: InputLog,
) -> Iterator[Result]:
    return predict_file(
        model, fasta, arguments.threads, request, log, arguments.translate, arguments.genetic_code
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
