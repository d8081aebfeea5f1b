"""Fitting one method. Its lambda is chosen in inner folds, so it sees only training labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from signpair.arrays import Bools, Floats, Ints, stripes
from signpair.data.similarities import Rows, Similarities
from signpair.evaluation.auc import auc
from signpair.evaluation.split import Split
from signpair.methods import METHODS
from signpair.methods.options import Options
from signpair.methods.predictor import LabelsOnly, Predictor, predictor_class

Against = Callable[[Ints], Rows]  # as `Similarities.against`


@dataclass(frozen=True, eq=False)
class Fit:
    """How one method's fit went, for one group of terms."""

    grid: Floats  # (n_lambdas,); one NaN for a method that has no lambda
    chosen: Ints  # (n_terms,) positions in the grid
    gaps: Floats  # (n_terms, n_lambdas)
    inner_gaps: Floats  # (n_terms,) the largest in the inner folds
    out_of_fold: Floats  # (n_terms, n_training) scores at the chosen lambda

    @property
    def outputs(self) -> Ints:
        """These are the predictor's outputs that belong to each term's chosen lambda."""
        return np.arange(len(self.chosen)) * len(self.grid) + self.chosen


def fit_method(
    options: Options, against: Against, split: Split, labels: Bools
) -> tuple[Predictor, Fit]:
    """Fit on labels (n_terms, n_training). The predictor has an output for every lambda."""
    grid = np.array(options.grid or [np.nan])
    predictor, gaps = _fit(options, against, split.train, labels)
    if METHODS[options.method].left_out:  # folds of whole species would leave no one a partner
        scores, inner_gaps = score_rows(predictor, against, split.train, split.train), gaps
    else:
        scores, inner_gaps = _cross_validate(options, against, split, labels)
    scores, inner_gaps = (a.reshape(len(labels), len(grid), -1) for a in (scores, inner_gaps))
    chosen = np.array([_best(s, y, split.fold) for s, y in zip(scores, labels, strict=True)])
    out_of_fold = scores[np.arange(len(labels)), chosen]
    gaps = gaps.reshape(len(labels), len(grid))
    return predictor, Fit(grid, chosen, gaps, inner_gaps.max(axis=(1, 2)), out_of_fold)


def score_rows(predictor: Predictor, against: Against, rows: Ints, training: Ints) -> Floats:
    """Score a few rows at a time, so that memory stays flat. Returns (n_outputs, n_rows)."""
    take = against(training)
    return np.hstack([predictor.score(take(rows[s])) for s in stripes(len(rows), len(training))])


def side_by_side(sources: Sequence[Similarities]) -> Against:
    """Join the sources' normalised scores in one wide block, for the methods that combine them."""

    def against(training: Ints) -> Rows:
        takes = [source.against(training) for source in sources]

        def take(rows: Ints) -> Similarities:
            blocks = [take_source(rows) for take_source in takes]
            scores = np.hstack([block.normalized(overwrite=True) for block in blocks])
            return Similarities.of_normalized(scores, blocks[0].queries, blocks[0].reference)

        return take

    return against if len(sources) > 1 else sources[0].against


def _fit(
    options: Options, against: Against, training: Ints, labels: Bools
) -> tuple[Predictor, Floats]:
    kind = predictor_class(options.method)
    rows = training[:0] if issubclass(kind, LabelsOnly) else training
    return kind.fit(against(training)(rows), labels, options)


def _cross_validate(
    options: Options, against: Against, split: Split, labels: Bools
) -> tuple[Floats, Floats]:
    """Return out-of-fold scores (n_outputs, n_training) and gaps (n_outputs, n_folds).

    Columns, signs and centring are rebuilt for each fold.
    """
    gaps = []
    scores = np.empty((len(labels) * max(len(options.grid), 1), len(split.train)))
    for fold in np.unique(split.fold):
        held = split.fold == fold
        predictor, fold_gaps = _fit(options, against, split.train[~held], labels[:, ~held])
        scores[:, held] = score_rows(predictor, against, split.train[held], split.train[~held])
        gaps.append(fold_gaps)
    return scores, np.transpose(gaps)


def _best(scores: Floats, positive: Bools, fold: Ints) -> int:
    """Choose the lambda with the best AUC in the folds with both classes. Ties go to the first."""
    if len(scores) == 1:
        return 0
    masks = (fold == number for number in np.unique(fold))
    folds = [held for held in masks if 0 < positive[held].sum() < held.sum()]
    totals = [sum(auc(positive[held], row[held]) for held in folds) for row in scores]
    return int(np.argmax(totals))
