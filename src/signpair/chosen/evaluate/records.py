"""The measurements of one method on one split. Only here do scores meet test labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from signpair.arrays import Bools, Floats
from signpair.chosen.evaluate.protocol import Tested
from signpair.data.labels import Term
from signpair.evaluation import measures
from signpair.evaluation.auc import auc

Record = dict[str, Any]
CURVE_POINTS = np.linspace(0, 1, 101)


@dataclass(frozen=True, eq=False)
class Truth:
    """What is known of one group of terms on one split."""

    terms: list[Term]
    training: Bools  # (n_terms, n_training)
    test: Bools  # (n_terms, n_test)
    has_hit: Bools | None  # (n_test,) a significant hit among the training proteins
    thresholds: Floats  # (n_test,) the least probability of a call; infinite if a note bars calls

    def __iter__(self) -> Iterator[tuple[int, str, Bools]]:
        return ((n, term.key, self.test[n]) for n, term in enumerate(self.terms))


def at_chosen_lambda(tested: Tested, truth: Truth) -> Iterator[Record]:
    fit = tested.fit
    for number, key, positive in truth:
        chosen = fit.chosen[number]
        scores = tested.scores[number, chosen]
        record = {
            "category": key,
            "lambda_n": fit.grid[chosen],
            "auc": auc(positive, scores),
            "average_precision": measures.average_precision(positive, scores),
            "roc50": measures.roc50(positive, scores),
            "auc_with_hit": np.nan,
            "auc_without_hit": np.nan,
            "gap": fit.gaps[number, chosen],
            "inner_gap": fit.inner_gaps[number],
            "test_to_train": len(positive) / truth.training.shape[1],
            "curve": measures.true_positive_rates(positive, scores, CURVE_POINTS),
        }
        if (hit := truth.has_hit) is not None:
            record["auc_with_hit"] = auc(positive[hit], scores[hit])
            record["auc_without_hit"] = auc(positive[~hit], scores[~hit])
        yield record


def at_each_lambda(tested: Tested, truth: Truth) -> Iterator[Record]:
    for number, key, positive in truth:
        for position in np.flatnonzero(~np.isnan(tested.fit.grid)):
            yield {
                "category": key,
                "lambda_n": tested.fit.grid[position],
                "auc": auc(positive, tested.scores[number, position]),
                "gap": tested.fit.gaps[number, position],
            }


def overall(tested: Tested, truth: Truth) -> Iterator[Record]:
    yield {
        "fmax": measures.fmax(truth.test, tested.chosen_scores),
        "share_with_hit": np.nan if truth.has_hit is None else truth.has_hit.mean(),
    }


def calibration(tested: Tested, truth: Truth) -> Iterator[Record]:
    """Measure an ensemble's calibration. Other methods have no probabilities."""
    if not tested.are_probabilities:
        return
    calls = tested.chosen_scores >= truth.thresholds
    for number, key, positive in truth:
        probabilities, called = tested.scores[number, 0], calls[number]
        yield {
            "category": key,
            "ece": measures.calibration_error(positive, probabilities),
            "brier": np.mean((probabilities - positive) ** 2),
            "brier_prior": np.mean((truth.training[number].mean() - positive) ** 2),
            "calls": called.sum(),
            "true_calls": (called & positive).sum(),
            "positives": positive.sum(),
            "bins": measures.reliability(positive, probabilities),
        }
