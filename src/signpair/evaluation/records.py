"""The measurements of one method on one split. Only here do scores meet test labels."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import average_precision_score

from signpair.arrays import Bools
from signpair.evaluation import measures
from signpair.evaluation.auc import auc
from signpair.evaluation.cohorts import Cohort
from signpair.evaluation.protocol import Outcome
from signpair.evaluation.splits import Split
from signpair.models.ensemble import Ensemble
from signpair.variants import ENSEMBLE, Variant

Record = dict[str, Any]
CURVE_POINTS = np.linspace(0, 1, 101)


@dataclass(frozen=True)
class Trial:
    cohort: Cohort
    split: Split
    outcome: Outcome
    has_hit: Bools | None  # for each test protein: a significant hit among the training proteins

    def at_chosen_lambda(self) -> Iterator[Record]:
        outcome = self.outcome
        for number, key, positive in self._categories():
            chosen = outcome.chosen[number]
            scores = outcome.test_scores[number, chosen]
            record = {
                "category": key,
                "lambda_n": outcome.grid[chosen],
                "auc": auc(positive, scores),
                "average_precision": average_precision_score(positive, scores),
                "roc50": measures.roc50(positive, scores),
                "auc_with_hit": np.nan,
                "auc_without_hit": np.nan,
                "gap": outcome.gaps[number, chosen],
                "inner_gap": outcome.inner_gaps[number],
                "test_to_train": len(self.split.test) / len(self.split.train),
                "curve": measures.true_positive_rates(positive, scores, CURVE_POINTS),
            }
            if (hit := self.has_hit) is not None:
                record["auc_with_hit"] = auc(positive[hit], scores[hit])
                record["auc_without_hit"] = auc(positive[~hit], scores[~hit])
            yield record

    def at_each_lambda(self) -> Iterator[Record]:
        outcome = self.outcome
        for number, key, positive in self._categories():
            for position in np.flatnonzero(~np.isnan(outcome.grid)):
                yield {
                    "category": key,
                    "lambda_n": outcome.grid[position],
                    "auc": auc(positive, outcome.test_scores[number, position]),
                    "gap": outcome.gaps[number, position],
                }

    def overall(self) -> Iterator[Record]:
        labels = self.cohort.labels(self.split.test)
        yield {
            "fmax": measures.fmax(labels, self.outcome.chosen_test_scores),
            "share_with_hit": np.nan if self.has_hit is None else self.has_hit.mean(),
        }

    def calibration(self) -> Iterator[Record]:
        """Of an ensemble; other methods have no probabilities."""
        if (ensemble := self.outcome.ensemble) is None:
            return
        priors = self.cohort.labels(self.split.train).mean(axis=1)
        calls = ensemble.calls(self.outcome.chosen_test_scores, self.has_hit)
        for number, key, positive in self._categories():
            probabilities, called = self.outcome.test_scores[number, 0], calls[number]
            yield {
                "category": key,
                "ece": measures.calibration_error(positive, probabilities),
                "brier": np.mean((probabilities - positive) ** 2),
                "brier_prior": np.mean((priors[number] - positive) ** 2),
                "calls": called.sum(),
                "true_calls": (called & positive).sum(),
                "positives": positive.sum(),
                "bins": measures.reliability(positive, probabilities),
            }

    def _categories(self) -> Iterator[tuple[int, str, Bools]]:
        for number, category in enumerate(self.cohort.categories):
            yield number, category.key, category.positive[self.split.test]


def final_fits(
    cohort: Cohort, members: Mapping[Variant, Outcome], ensemble: Ensemble
) -> Iterator[Record]:
    """For each category of the saved model: its members with their weights, then the ensemble."""
    own_share = ensemble.sharing.weights.diagonal()[:, None] if ensemble.sharing else 1
    weights = own_share * ensemble.weights
    thresholds = np.where(np.isfinite(ensemble.thresholds), ensemble.thresholds, np.nan)
    for number, category in enumerate(cohort.categories):
        key = {"category": category.key}
        for (variant, outcome), weight in zip(members.items(), weights[number], strict=True):
            chosen = outcome.chosen[number]
            fit = {"lambda_n": outcome.grid[chosen], "gap": outcome.gaps[number, chosen]}
            yield key | variant._asdict() | fit | {"weight": weight}
        fit = {"gap": ensemble.gaps[number], "threshold": thresholds[number]}
        yield key | ENSEMBLE._asdict() | fit
