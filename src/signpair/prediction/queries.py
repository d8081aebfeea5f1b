"""Scores of new proteins against a model's training proteins."""

from collections.abc import Callable, Sequence

import numpy as np

from signpair.errors import InputError
from signpair.models.similarities import Side, Similarities
from signpair.prediction.evidence import Comparison
from signpair.prediction.model import Alignment, Model
from signpair.similarity.engines import choose_engine
from signpair.similarity.scores import self_scores
from signpair.similarity.scoring import lengths_of


def comparer(model: Model, engine: str) -> Callable[[str], Comparison]:
    """A function from a sequence to its scores in every source. It is safe across threads."""
    searches = {name: _search(model, name, engine) for name in model.sources}
    return lambda sequence: {name: search(sequence) for name, search in searches.items()}


def _search(model: Model, name: str, engine: str) -> Callable[[str], Similarities]:
    source = model.sources[name]
    if not isinstance(source, Alignment):
        raise InputError(
            f"The model cannot score new proteins, because its source {name!r} is a ready matrix. "
            "Add them to the dataset and its matrix, or train on smith_waterman alone."
        )
    assert model.sequences is not None
    return _AlignmentSearch(source, model.sequences, engine)


class _AlignmentSearch:
    def __init__(self, source: Alignment, training: Sequence[str], engine: str) -> None:
        self._source, self._engine = source, choose_engine(engine)
        self._aligner = self._engine(training, source.scoring)
        self._columns = self._side(training)

    def __call__(self, sequence: str) -> Similarities:
        scores = self._aligner.scores(sequence, 0, len(self._columns.lengths))
        row = scores[None].astype(np.float32)
        return Similarities(row, self._side([sequence]), self._columns, self._source.statistics)

    def _side(self, sequences: Sequence[str]) -> Side:
        own = self_scores(sequences, self._engine, self._source.scoring)
        return Side(own.astype(np.float32), lengths_of(sequences))
