"""One protein's predictions, each split into the contributions of the training proteins.

Proteins are scored one at a time, so no result depends on the company that a protein keeps.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from signpair.arrays import Floats, Ints
from signpair.models.similarities import Similarities, has_homologue
from signpair.prediction.model import Model, Panel, Target
from signpair.variants import ALIGNED

LISTED = 5

Comparison = Mapping[str, Similarities]  # by source: one protein against those in `Model.ids`


class Witness(NamedTuple):
    """A training protein, and what it adds to a prediction's log-odds."""

    id: str
    positive: bool
    score: float
    evalue: float | None
    contribution: float


@dataclass(frozen=True)
class Prediction:
    """log_odds = baseline + the contributions in `evidence` + others"""

    protein: str
    category: str
    name: str
    probability: float | None = None
    call: bool = False
    evidence: tuple[Witness, ...] = ()
    homologue: bool | None = None
    note: str = ""  # why the protein could not be scored
    log_odds: float | None = None
    baseline: float | None = None
    others: float | None = None


def predict(
    model: Model, panels: Iterable[Panel], protein: str, comparison: Comparison
) -> list[Prediction]:
    return [found for panel in panels for found in _predict(model, panel, protein, comparison)]


def unscored(model: Model, protein: str, reason: str) -> list[Prediction]:
    return [Prediction(protein, target.key, target.name, note=reason) for target in model.targets]


def _predict(
    model: Model, panel: Panel, protein: str, comparison: Comparison
) -> Iterator[Prediction]:
    blocks = {name: _against(panel.training, comparison[name]) for name in model.sources}
    scores = np.stack([scorer.scores(blocks[source]) for source, scorer in panel.members], axis=1)
    baselines, parts = _contributions(panel, blocks)
    shown = blocks.get(ALIGNED) or next(iter(blocks.values()))
    evidence, others = _evidence(model, panel, shown, parts)
    homologue = bool(has_homologue(shown)[0]) if shown.statistics else None
    for n, target in enumerate(panel.targets):
        probability, log_odds = _decide(target, scores[n])
        yield Prediction(
            protein,
            target.key,
            target.name,
            probability=probability,
            call=probability >= target.ensemble.threshold,
            evidence=evidence[n],
            homologue=homologue,
            log_odds=log_odds,
            baseline=float(baselines[n]),
            others=float(others[n]),
        )


def _against(training: Ints, block: Similarities) -> Similarities:
    scores = block.scores.take(training, axis=1)
    return replace(block, scores=scores, columns=block.columns.take(training))


def _decide(target: Target, scores: Floats) -> tuple[float, float]:
    """The probability and its log-odds, which stay exact where the probability rounds to 1."""
    ensemble = target.ensemble
    log_odds = ensemble.intercept + ensemble.weights @ scores[:, 0]
    return float(ensemble.probabilities(scores)[0]), float(log_odds)


def _contributions(panel: Panel, blocks: Mapping[str, Similarities]) -> tuple[Floats, Floats]:
    """Each target's baseline, and its parts by training protein: the members', as weighted."""
    weights = np.array([target.ensemble.weights for target in panel.targets])
    baselines = np.array([target.ensemble.intercept for target in panel.targets])
    total = np.zeros(panel.labels.shape)
    for (source, scorer), weight in zip(panel.members, weights.T, strict=True):
        constants, parts = scorer.contributions(blocks[source])
        baselines += weight * constants
        total += weight[:, None] * parts[:, 0]
    return baselines, total


def _evidence(
    model: Model, panel: Panel, shown: Similarities, parts: Floats
) -> tuple[list[tuple[Witness, ...]], Floats]:
    """For each target, the proteins that contribute most, and the sum of the rest."""
    evalues = np.exp(shown.log_search_evalues()[0]) if shown.statistics else None

    def witness(target: int, column: int) -> Witness:
        return Witness(
            model.ids[panel.training[column]],
            bool(panel.labels[target, column]),
            float(shown.scores[0, column]),
            None if evalues is None else float(evalues[column]),
            float(parts[target, column]),
        )

    listed = _largest(np.abs(parts), min(LISTED, parts.shape[1]))
    evidence = [
        tuple(witness(target, column) for column in columns if parts[target, column])
        for target, columns in enumerate(listed.tolist())
    ]
    return evidence, parts.sum(axis=1) - np.take_along_axis(parts, listed, axis=1).sum(axis=1)


def _largest(sizes: Floats, count: int) -> Ints:
    """Each row's largest entries in order, overwriting them. Ties go to the first, on any CPU."""
    columns = np.empty((len(sizes), count), dtype=np.intp)
    for rank in range(count):
        columns[:, rank] = sizes.argmax(axis=1)
        sizes[np.arange(len(sizes)), columns[:, rank]] = -1
    return columns
