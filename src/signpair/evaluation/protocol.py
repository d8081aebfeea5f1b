"""Nested cross-validation: lambda is chosen inside the training half, which is all a fit sees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from signpair.arrays import Bools, Floats, Ints
from signpair.evaluation.auc import auc
from signpair.evaluation.source import Source
from signpair.evaluation.splits import Split
from signpair.models.ensemble import Ensemble
from signpair.models.method import Fitted, Method, Options, Scorer
from signpair.models.similarities import has_homologue


@dataclass(frozen=True)
class Outcome:
    """One method on one split. Arrays run over category, then lambda, then protein."""

    grid: Floats
    chosen: Ints  # each category's position in the grid
    gaps: Floats
    inner_gaps: Floats  # each category's largest in the inner folds
    out_of_fold: Floats  # of the training proteins, at the chosen lambda
    test_scores: Floats
    scorer: Scorer | None = None  # at the chosen lambda, an output for each category
    ensemble: Ensemble | None = None

    @property
    def chosen_test_scores(self) -> Floats:
        return self.test_scores[np.arange(len(self.chosen)), self.chosen]


def run_method(
    method: Method, source: Source, split: Split, labels: Bools, options: Options
) -> Outcome:
    """`labels` are those of the training proteins: the test labels never come this way."""
    shape = (len(labels), len(options.grid), -1)
    out_of_fold, inner_gaps = (
        array.reshape(shape) for array in _cross_validate(method, source, split, labels, options)
    )
    chosen = np.array([_best(s, y, split.fold) for s, y in zip(out_of_fold, labels, strict=True)])
    fitted = _fit(method, source, split.train, labels, options)
    test_scores = np.empty((len(fitted.gaps), 0))
    if len(split.test):
        test_scores = source.apply(fitted.scorer.scores, split.test, split.train)
    categories = np.arange(len(labels))
    return Outcome(
        np.array(options.grid),
        chosen,
        fitted.gaps.reshape(shape[:2]),
        inner_gaps.max(axis=(1, 2)),
        out_of_fold[categories, chosen],
        test_scores.reshape(*shape[:2], len(split.test)),
        fitted.scorer.select(categories * len(options.grid) + chosen),
    )


def run_ensemble(
    members: Sequence[Outcome], labels: Bools, fit: Callable[[Floats, Bools], Ensemble]
) -> Outcome:
    """Stack the members on their out-of-fold scores. The scores that result are probabilities."""
    training = np.stack([member.out_of_fold for member in members], axis=1)
    test = np.stack([member.chosen_test_scores for member in members], axis=1)
    ensemble = fit(training, labels)
    return Outcome(
        np.array([np.nan]),
        np.zeros(len(labels), dtype=int),
        ensemble.gaps[:, None],
        np.full(len(labels), np.nan),
        expit(ensemble.log_odds(training)),
        expit(ensemble.log_odds(test))[:, None],
        ensemble=ensemble,
    )


def hits_out_of_fold(source: Source, split: Split) -> Bools:
    """For each training protein, whether it has a significant hit in another fold."""
    has_hit = np.empty(len(split.train), dtype=bool)
    for held in (split.fold == fold for fold in np.unique(split.fold)):
        has_hit[held] = source.apply(has_homologue, split.train[held], split.train[~held])
    return has_hit


def _fit(method: Method, source: Source, train: Ints, labels: Bools, options: Options) -> Fitted:
    return method(source.block(train, train), labels, options)


def _cross_validate(
    method: Method, source: Source, split: Split, labels: Bools, options: Options
) -> tuple[Floats, Floats]:
    """Scores and gaps. Columns, signs and centring are rebuilt for each fold."""
    gaps = []
    scores = np.empty((len(labels) * len(options.grid), len(split.train)))
    for fold in np.unique(split.fold):
        held = split.fold == fold
        scorer, fold_gaps = _fit(method, source, split.train[~held], labels[:, ~held], options)
        scores[:, held] = source.apply(scorer.scores, split.train[held], split.train[~held])
        gaps.append(fold_gaps)
    return scores, np.transpose(gaps)


def _best(scores: Floats, positive: Bools, fold: Ints) -> int:
    """The lambda with the best AUC over the folds that hold both classes; on a tie, the first."""
    if len(scores) == 1:
        return 0
    masks = (fold == number for number in np.unique(fold))
    folds = [held for held in masks if 0 < positive[held].sum() < held.sum()]
    totals = [sum(auc(positive[held], row[held]) for held in folds) for row in scores]
    return int(np.argmax(totals))
