"""How the calls did on held-out proteins, and which of the new ones lead."""

import math
from collections import Counter, defaultdict
from typing import NamedTuple, Self

from signpair.chosen.report.held_out import HeldOut
from signpair.chosen.report.predictions import Predictions
from signpair.chosen.report.results import Results
from signpair.data.headers import readable_name
from signpair.data.labels import Labels
from signpair.methods import ENSEMBLE

ENOUGH_CALLS = 30  # the precision of fewer is mostly noise
LEADING = 3


class HeldOutCalls(NamedTuple):
    """Pooled over the categories and the splits."""

    calls: int
    right: int
    positives: int
    splits: int
    enough: int = ENOUGH_CALLS

    @classmethod
    def of(cls, results: Results) -> Self:
        calls, right = results.calibration[["calls", "true_calls"]].sum().astype(int)
        positives = round(results.reliability["predictions"] @ results.reliability["observed"])
        return cls(calls, right, positives, results.splits if ENSEMBLE in results.methods else 1)

    @property
    def precision(self) -> float:
        return self.right / self.calls if self.calls else math.nan

    @property
    def recall(self) -> float:
        return self.right / self.positives


class Confusion(NamedTuple):
    classes: list[str]
    counts: Counter[tuple[int, int]]  # held-out proteins, by known and most probable class

    @property
    def sizes(self) -> Counter[int]:
        return Counter(known for known, _ in self.counts.elements())

    @property
    def right(self) -> int:
        return sum(self.counts[n, n] for n in range(len(self.classes)))

    @property
    def mistakes(self) -> list[tuple[int, int, int]]:
        """The commonest first."""
        return [(*pair, count) for pair, count in self.counts.most_common() if len(set(pair)) > 1]


def confusion(labels: Labels, held_out: HeldOut) -> Confusion | None:
    """Only where the categories are classes: each labelled protein is in exactly one."""
    labelled = labels.labelled()
    positive = labels.positive[labelled]
    if len(labels.groups) > 1 or (positive.sum(axis=1) != 1).any():
        return None
    pairs = zip(positive.nonzero()[1].tolist(), held_out.favourite[labelled].tolist(), strict=True)
    names = [term.name or term.key for term in labels.terms]
    return Confusion(names, Counter(pair for pair in pairs if pair[1] >= 0))


def leading_calls(predictions: Predictions) -> dict[str, list[tuple[str, str]]]:
    """For each category, the ids and names of its most probable calls."""
    leading: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for result, prediction in predictions.shown:
        if prediction.call and len(own := leading[prediction.term.key]) < LEADING:
            own.append((result.protein, readable_name(result.description)))
    return leading
