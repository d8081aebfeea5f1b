"""How the calls did on held-out proteins."""

import math
from collections import Counter
from typing import NamedTuple, Self

from signpair.chosen.report.held_out import HeldOut
from signpair.chosen.report.results import Results
from signpair.data.labels import Labels
from signpair.methods import ENSEMBLE

ENOUGH_CALLS = 30  # the precision of fewer is mostly noise


class HeldOutCalls(NamedTuple):
    """These counts are pooled over the categories and the splits."""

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
        """List the known class, the predicted class and the count, with the commonest first."""
        return [(*pair, count) for pair, count in self.counts.most_common() if len(set(pair)) > 1]


def confusion(labels: Labels, held_out: HeldOut) -> Confusion | None:
    """Return None unless each labelled protein is in exactly one category."""
    labelled = labels.labelled()
    positive = labels.positive[labelled]
    if len(labels.groups) > 1 or (positive.sum(axis=1) != 1).any():
        return None
    known, predicted = positive.nonzero()[1], held_out.most_probable[labelled]
    pairs = zip(known.tolist(), predicted.tolist(), strict=True)
    names = [term.name or term.key for term in labels.terms]
    return Confusion(names, Counter(pair for pair in pairs if pair[1] >= 0))
