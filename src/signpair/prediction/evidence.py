"""One protein's predictions, each split into the contributions of the training proteins.

Proteins are scored one at a time, so no result depends on the company that a protein keeps.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from signpair.arrays import Floats, Ints
from signpair.models.similarities import Similarities, has_homologue
from signpair.prediction.model import Model, Panel

LISTED = 5

Comparison = Mapping[str, Similarities]  # by source: one protein against a panel's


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


def unscored(model: Model, protein: str, reason: str) -> list[Prediction]:
    return [Prediction(protein, target.key, target.name, note=reason) for target in model.targets]


def predict(model: Model, protein: str, panel: Panel, blocks: Comparison) -> Iterator[Prediction]:
    scores = np.stack([scorer.scores(blocks[source]) for source, scorer in panel.members], axis=1)
    log_odds = panel.ensemble.log_odds(scores)
    baselines, parts = _contributions(panel, blocks)
    shown = min(blocks.values(), key=lambda block: not block.statistics)
    evidence, others = _evidence(model, panel, shown, parts)
    has_hit = has_homologue(shown) if shown.statistics else None
    calls = panel.ensemble.calls(probabilities := expit(log_odds), has_hit)
    for n, target in enumerate(panel.targets):
        yield Prediction(
            protein,
            target.key,
            target.name,
            probability=probabilities[n].item(),
            call=calls[n].item(),
            evidence=evidence[n],
            homologue=None if has_hit is None else has_hit.item(),
            log_odds=log_odds[n].item(),
            baseline=float(baselines[n]),
            others=float(others[n]),
        )


def _contributions(panel: Panel, blocks: Comparison) -> tuple[Floats, Floats]:
    """Each target's baseline, and its parts by training protein: the members', as weighted."""
    ensemble = panel.ensemble
    baselines, total = ensemble.intercepts.copy(), np.zeros(panel.labels.shape)
    for (source, scorer), weight in zip(panel.members, ensemble.weights.T, strict=True):
        constants, parts = scorer.contributions(blocks[source])
        baselines += weight * constants
        total += weight[:, None] * parts[:, 0]
    if sharing := ensemble.sharing:
        return sharing.intercepts + sharing.weights @ baselines, sharing.weights @ total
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
