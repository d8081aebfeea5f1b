"""Fitting a saved model to the machine that predicts: its search engine and language models."""

from collections.abc import Sequence
from dataclasses import replace

from signpair.align import SEARCH_ENGINES
from signpair.errors import InputError, suggest
from signpair.model.trained import TrainedModel


def adapted(
    model: TrainedModel, engine: str | None, language_models: Sequence[str]
) -> TrainedModel:
    if engine:
        model = _with_engine(model, engine)
    return _with_language_models(model, language_models) if language_models else model


def _with_engine(model: TrainedModel, engine: str) -> TrainedModel:
    from signpair.sources.search import Search

    if engine not in SEARCH_ENGINES:
        raise InputError(f"engine: {engine!r} is not a choice. {suggest(engine, SEARCH_ENGINES)}")
    sources = model.sources.items()
    changed = {name: replace(s, engine=engine) for name, s in sources if isinstance(s, Search)}
    if not changed:
        raise InputError("The model was not trained with the source `search`. Leave out --engine.")
    return replace(model, sources=model.sources | changed)


def _with_language_models(model: TrainedModel, folders: Sequence[str]) -> TrainedModel:
    """Each folder is known by the checksum of its weights."""
    from signpair.sources.embeddings import Embeddings
    from signpair.sources.esm.checkpoint import find_checkpoint

    sources = dict(model.sources)
    for checkpoint in map(find_checkpoint, folders):
        moved = {
            name: replace(source, model=checkpoint.name)
            for name, source in sources.items()
            if isinstance(source, Embeddings) and source.sha256 == checkpoint.sha256
        }
        if not moved:
            fault = "does not have weights that the model was trained on"
            raise InputError(f"{checkpoint.name} {fault}. Leave out --language-model.")
        sources |= moved
    return replace(model, sources=sources)
