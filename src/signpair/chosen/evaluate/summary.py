"""From every method's test scores to the tables, by name."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from signpair.align.complexity import no_call_reason
from signpair.arrays import Bools
from signpair.chosen.evaluate import records, tables
from signpair.chosen.evaluate.hits import have_hits_by_split
from signpair.chosen.evaluate.protocol import Tested, TestedSplit
from signpair.chosen.evaluate.records import Record, Truth
from signpair.chosen.splits import Splits
from signpair.data.labels import Labels
from signpair.data.notes import Note
from signpair.data.proteins import Proteins
from signpair.data.similarities import Similarities
from signpair.methods import MethodKey

Measure = Callable[[Tested, Truth], Iterator[Record]]


@dataclass(frozen=True, eq=False)
class Evaluator:
    """Holds the test labels, and the rule for a call."""

    proteins: Proteins
    splits: Splits
    searched: Similarities | None  # tells which test proteins have a hit
    precision: float

    def truth(self, number: int, repeat: int) -> Truth:
        labels, split = self.splits.labels, self.splits.repeats[number][repeat - 1]
        group = labels.groups[number]
        has_hit = self._has_hit[number][repeat - 1] if self.searched else None
        hits = np.zeros(len(split.test), bool) if has_hit is None else has_hit
        notes = map(self._no_call_reason, self.proteins.take(split.test).sequences, hits)
        thresholds = np.array([np.inf if note else self.precision for note in notes])
        training, test = labels.dense(group, split.train), labels.dense(group, split.test)
        return Truth(labels.terms_of(group), training, test, has_hit, thresholds)

    @cached_property
    def _has_hit(self) -> list[list[Bools]]:
        """Which test proteins have a hit, by group and repeat."""
        assert self.searched
        return [have_hits_by_split(self.searched, splits) for splits in self.splits.repeats]

    @cached_property
    def _no_call_reason(self) -> Callable[[str, bool], Note | None]:
        """A protein is tested in several repeats, so the answers are remembered."""
        return cache(no_call_reason)


def evaluation_tables(
    evaluator: Evaluator, runs: Iterable[TestedSplit], tol: float
) -> dict[str, pd.DataFrame]:
    measures = records.at_chosen_lambda, records.at_each_lambda, records.overall
    chosen, path, across, calibration = _measure(evaluator, runs, [*measures, records.calibration])
    keys = [MethodKey(*key) for key in across[tables.METHOD].drop_duplicates().to_numpy()]
    return {
        "repeats": tables.repeats_table(chosen, tol),
        "roc": tables.roc_table(chosen, evaluator.splits.labels, tol),
        "roc_by_lambda": tables.roc_by_lambda_table(path, tol),
        "ttest": tables.ttest_table(chosen, keys),
        "summary": tables.summary_table(chosen, across),
        "roc_curves": tables.curves_table(chosen),
        "calibration": tables.calibration_table(calibration),
        "reliability": tables.reliability_table(calibration),
    }


def _measure(
    evaluator: Evaluator, runs: Iterable[TestedSplit], measures: Sequence[Measure]
) -> list[pd.DataFrame]:
    """Return a frame of records for each measure. Only one run is in memory at a time."""
    labels, truth = evaluator.splits.labels, cache(evaluator.truth)
    by_measure: list[list[Record]] = [[] for _ in measures]
    for key, repeat, by_group in runs:
        keys = key._asdict() | {"repeat": repeat}
        for number, tested in by_group.items():
            for rows, measure in zip(by_measure, measures, strict=True):
                rows += (keys | record for record in measure(tested, truth(number, repeat)))
    return [_in_category_order(pd.DataFrame(rows), labels) for rows in by_measure]


def _in_category_order(frame: pd.DataFrame, labels: Labels) -> pd.DataFrame:
    if "category" not in frame:
        return frame
    rank = {term.key: position for position, term in enumerate(labels.terms)}
    return frame.sort_values("category", key=lambda column: column.map(rank), kind="stable")
