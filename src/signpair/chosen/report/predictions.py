"""Counts all the predictions, and hands the browser as many as a page can hold."""

import heapq
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from signpair.data.headers import readable_name
from signpair.model.results import Result, read_results
from signpair.report.browser import Browser
from signpair.report.run import Run, count_results

# The proteins share this many predictions that are not calls. It is four times what yeast needs.
MOST_NON_CALLS = 60_000
LEADING = 3  # The page names this many calls in each category.


class Call(NamedTuple):
    probability: float
    protein: str
    name: str


@dataclass
class Tally:
    """A tally counts the outcomes for one set of proteins."""

    proteins: int = 0
    called: int = 0  # proteins with at least one call
    barred: int = 0  # proteins that were scored, but have a note that bars calls
    unscored: int = 0
    calls: Counter[str] = field(default_factory=Counter)  # by category
    calls_with_hit: Counter[str] = field(default_factory=Counter)  # A hit has the category.

    def add(self, result: Result) -> None:
        calls = [prediction for prediction in result.predictions if prediction.call]
        self.proteins += 1
        self.called += bool(calls)
        self.barred += any(note.bars_calls for note in result.notes)
        self.unscored += any(note.kind == "unscored" for note in result.notes)
        self.calls.update(call.term.key for call in calls)
        self.calls_with_hit.update(call.term.key for call in calls if call.best_hit)


@dataclass
class Predictions:
    unlabelled: Tally = field(default_factory=Tally)
    queries: Tally = field(default_factory=Tally)
    leading_calls: dict[str, list[Call]] = field(default_factory=lambda: defaultdict(list))
    total: int = 0
    listed: int = 0  # predictions that were offered to the browser
    has_evalues: bool = False

    @classmethod
    def read(cls, run: Run, browser: Browser) -> Self:
        """Count the results, and add them to the browser. The queries get its room first."""
        predictions = cls()
        proteins = count_results(run.queries) + count_results(run.unlabelled)
        non_calls = max(1, MOST_NON_CALLS // max(1, proteins))
        for result in read_results(run.queries):
            predictions.queries.add(result)
            browser.add_result(predictions._shortlist(result, non_calls), "queries")
        for result in read_results(run.unlabelled):
            predictions.unlabelled.add(result)
            browser.add_result(predictions._shortlist(result, non_calls), "unlabelled")
        return predictions

    @property
    def calls(self) -> Counter[str]:
        return self.unlabelled.calls + self.queries.calls

    @property
    def calls_with_hit(self) -> Counter[str]:
        return self.unlabelled.calls_with_hit + self.queries.calls_with_hit

    def _shortlist(self, result: Result, non_calls: int) -> Result:
        """Count a result, and return it with only its calls and its most probable others."""
        calls = [prediction for prediction in result.predictions if prediction.call]
        others = [prediction for prediction in result.predictions if not prediction.call]
        kept = calls + heapq.nlargest(non_calls, others, key=lambda other: other.probability or 0)
        self.total += len(result.predictions)
        self.listed += len(kept)
        self.has_evalues |= result.homologue is not None
        for call in calls:
            leading = self.leading_calls[call.term.key]
            name = readable_name(result.description)
            leading.append(Call(call.probability or 0, result.protein, name))
            leading.sort(key=lambda leader: -leader.probability)
            del leading[LEADING:]
        return replace(result, predictions=kept)
