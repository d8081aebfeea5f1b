"""Nested cross-validation: train on one side of a split, and score the other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from signpair.arrays import Bools, Floats
from signpair.chosen.ensemble import Ensemble, log_odds_by_status, status_of
from signpair.chosen.fit import Against, Fit, fit_method, score_rows
from signpair.evaluation.split import Split
from signpair.methods import MethodKey
from signpair.methods.options import Options
from signpair.model.classifier import LINKED, NEW


@dataclass(frozen=True, eq=False)
class Tested:
    """The result of one method on one split, for one group of terms."""

    fit: Fit
    scores: Floats  # (n_terms, n_lambdas, n_test)
    are_probabilities: bool = False
    # Of an ensemble with networks:
    linked: Bools | None = None  # (n_test,) who has partners among the training proteins
    alone: Floats | None = None  # (n_terms, n_test) the probabilities without the networks

    @property
    def chosen_scores(self) -> Floats:
        """These are the test scores at each term's chosen lambda, (n_terms, n_test)."""
        return self.scores[np.arange(len(self.scores)), self.fit.chosen]


class TestedSplit(NamedTuple):
    """The results of one method on one split."""

    key: MethodKey
    repeat: int  # counted from 1
    by_group: dict[int, Tested]  # A group with the user's own split has only the first repeat.


def evaluate_method(options: Options, against: Against, split: Split, labels: Bools) -> Tested:
    """`labels` are those of the training proteins: the test labels never come this way."""
    predictor, fit = fit_method(options, against, split, labels)
    scores = score_rows(predictor, against, split.test, split.train)
    return Tested(fit, scores.reshape(*fit.gaps.shape, -1))


def evaluate_ensemble(
    ensembles: Sequence[Ensemble], members: Sequence[Tested], networks: Bools
) -> Tested:
    """`ensembles` are by network status, and `networks` says which members use a network."""
    training = np.stack([member.fit.out_of_fold for member in members], axis=1)
    test = np.stack([member.chosen_scores for member in members], axis=1)
    fitted, predicted = (
        expit(log_odds_by_status(ensembles, s, status_of(s, networks))) for s in (training, test)
    )
    undefined, first = np.full(len(test), np.nan), np.zeros(len(test), dtype=int)
    gaps = np.max([ensemble.gaps for ensemble in ensembles], axis=0)
    fit = Fit(undefined[:1], first, gaps[:, None], undefined, fitted)
    tested = Tested(fit, predicted[:, None], are_probabilities=True)
    if not networks.any():
        return tested
    alone = expit(ensembles[NEW].log_odds(test))
    return replace(tested, linked=status_of(test, networks) == LINKED, alone=alone)
