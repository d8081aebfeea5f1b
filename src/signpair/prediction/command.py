"""What `signpair predict` does."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from signpair.embeddings.checkpoint import find_checkpoint
from signpair.errors import InputError
from signpair.files import atomic_write
from signpair.inputs.fasta import stream_fasta
from signpair.inputs.log import InputLog
from signpair.prediction.annotate import query_tasks, run_tasks
from signpair.prediction.formats import cafa_lines, is_term, tsv_lines
from signpair.prediction.model import Embeddings, Model
from signpair.prediction.model_file import load_model

STANDARD_OUTPUT = Path("-")


def predict_file(
    model_path: Path,
    fasta: Path,
    output: Path,
    *,
    form: str,
    threads: int,
    folders: Sequence[str],
    translate: bool,
) -> None:
    model, log = _with_language_models(load_model(model_path), folders), InputLog()
    _protect_inputs(output, [model_path, fasta])
    terms = _terms(model, model_path, log) if form == "cafa" else None
    records = stream_fasta(fasta, log, translate=translate)
    first = next(records)  # so that the wrong file fails before there is any output
    predictions = run_tasks(query_tasks(model, chain([first], records), "auto"), threads)
    lines = cafa_lines(predictions, terms) if terms else tsv_lines(predictions)
    with _opened(output) as stream:
        stream.writelines(map(str.encode, lines))
        stream.flush()
    _report(log)


def _with_language_models(model: Model, folders: Sequence[str]) -> Model:
    """Point each source at the folder that holds its weights, if one is given."""
    sources = dict(model.sources)
    for checkpoint in map(find_checkpoint, folders):
        moved = {
            name: replace(source, recipe=replace(source.recipe, model=checkpoint.name))
            for name, source in sources.items()
            if isinstance(source, Embeddings) and source.recipe.sha256 == checkpoint.sha256
        }
        if not moved:
            fault = "does not have weights that the model was trained on"
            raise InputError(f"{checkpoint.name} {fault}. Leave out --language-model.")
        sources |= moved
    return replace(model, sources=sources)


def _protect_inputs(output: Path, inputs: Iterable[Path]) -> None:
    if output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is an input and would be overwritten. Give -o another name.")


def _terms(model: Model, path: Path, log: InputLog) -> dict[str, str]:
    """The ontology term of each category that is one."""
    terms = {target.key: target.term for target in model.targets if is_term(target.term)}
    others = [target.key for target in model.targets if target.key not in terms]
    if not terms:
        raise InputError(
            f"{path}: CAFA format needs ontology terms such as GO:0007049, but the categories have "
            f"names such as {others[0]!r}. Use --format tsv."
        )
    log.add(path, "skipped", "categories that are not ontology terms", len(others), others)
    return terms


def _opened(output: Path) -> AbstractContextManager[BinaryIO]:
    if output == STANDARD_OUTPUT:
        return nullcontext(sys.stdout.buffer)
    if output.exists() and not output.is_file():
        return output.open("wb")  # a pipe or a device must not be replaced
    return atomic_write(output.resolve())


def _report(log: InputLog) -> None:
    for entry in log.entries:
        examples = f", as in {', '.join(entry.examples)}" if entry.examples else ""
        message = f"{entry.file}: {entry.action}: {entry.reason} ({entry.count}{examples})"
        print(message, file=sys.stderr)
