"""The predictions: counted in full, and as many of their rows as a page can hold."""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

from signpair.model.results import Prediction, Result
from signpair.report.run import Run, read_results

MAX_ROWS = 30_000  # some 6 MB, and twice what yeast needs

Row = tuple[Result, Prediction]


@dataclass
class Tally:
    """Of one set of proteins."""

    proteins: int = 0
    called: int = 0  # those with at least one call
    barred: int = 0  # scored, but with a note that bars calls
    unscored: int = 0
    calls: Counter[str] = field(default_factory=Counter)  # by category
    calls_with_hit: Counter[str] = field(default_factory=Counter)  # a hit that has the category

    def add(self, result: Result) -> None:
        calls = [prediction for prediction in result.predictions if prediction.call]
        scored = any(prediction.probability is not None for prediction in result.predictions)
        self.proteins += 1
        self.called += bool(calls)
        self.barred += bool(result.note) and scored
        self.unscored += bool(result.note) and not scored
        self.calls.update(call.term.key for call in calls)
        self.calls_with_hit.update(call.term.key for call in calls if call.best_hit)


@dataclass
class Predictions:
    unlabelled: Tally = field(default_factory=Tally)
    queries: Tally = field(default_factory=Tally)
    shown: list[Row] = field(default_factory=list)  # most probable first
    total: int = 0  # rows, shown or not
    has_evalues: bool = False

    @classmethod
    def read(cls, run: Run) -> Self:
        found = cls()
        kept = heapq.nlargest(MAX_ROWS, found._counted(run), key=_calls_first)
        found.shown = sorted(kept, key=_probability, reverse=True)
        return found

    @property
    def calls(self) -> Counter[str]:
        return self.unlabelled.calls + self.queries.calls

    @property
    def calls_with_hit(self) -> Counter[str]:
        return self.unlabelled.calls_with_hit + self.queries.calls_with_hit

    def _counted(self, run: Run) -> Iterator[Row]:
        for tally, path in ((self.unlabelled, run.unlabelled), (self.queries, run.queries)):
            for result in read_results(path):
                tally.add(result)
                self.total += len(result.predictions)
                self.has_evalues |= result.homologue is not None
                yield from ((result, prediction) for prediction in result.predictions)


def _probability(row: Row) -> float:
    return -1 if row[1].probability is None else row[1].probability


def _calls_first(row: Row) -> tuple[bool, float]:
    return row[1].call, _probability(row)
