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
from signpair.methods.predictor import Predictor, predictor_class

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
        """Those of the predictor that belong to each term's chosen lambda."""
        return np.arange(len(self.chosen)) * len(self.grid) + self.chosen


def fit_method(
    options: Options, against: Against, split: Split, labels: Bools
) -> tuple[Predictor, Fit]:
    """`labels` is (n_terms, n_training). The predictor has an output for every lambda."""
    grid = np.array(options.grid or [np.nan])
    scores, inner_gaps = (
        array.reshape(len(labels), len(grid), -1)
        for array in _cross_validate(options, against, split, labels)
    )
    chosen = np.array([_best(s, y, split.fold) for s, y in zip(scores, labels, strict=True)])
    predictor, gaps = _fit(options, against, split.train, labels)
    out_of_fold = scores[np.arange(len(labels)), chosen]
    gaps = gaps.reshape(len(labels), len(grid))
    return predictor, Fit(grid, chosen, gaps, inner_gaps.max(axis=(1, 2)), out_of_fold)


def score_rows(predictor: Predictor, against: Against, rows: Ints, training: Ints) -> Floats:
    """(n_outputs, n_rows), a few rows at a time so that memory stays flat."""
    take = against(training)
    return np.hstack([predictor.score(take(rows[s])) for s in stripes(len(rows), len(training))])


def side_by_side(sources: Sequence[Similarities]) -> Against:
    """For the methods that combine sources: the normalised scores of each, in one wide block."""

    def against(training: Ints) -> Rows:
        takes = [source.against(training) for source in sources]

        def take(rows: Ints) -> Similarities:
            blocks = [each(rows) for each in takes]
            scores = np.hstack([block.normalized(overwrite=True) for block in blocks])
            return Similarities.of_normalized(scores, blocks[0].queries, blocks[0].reference)

        return take

    return against if len(sources) > 1 else sources[0].against


def _fit(
    options: Options, against: Against, training: Ints, labels: Bools
) -> tuple[Predictor, Floats]:
    return predictor_class(options.method).fit(against(training)(training), labels, options)


def _cross_validate(
    options: Options, against: Against, split: Split, labels: Bools
) -> tuple[Floats, Floats]:
    """Scores (n_outputs, n_training) and gaps (n_outputs, n_folds).

    Columns, signs and centring are rebuilt for each fold.
    """
    if METHODS[options.method].left_out:  # folds of whole species would leave no one a partner
        predictor, own_gaps = _fit(options, against, split.train, labels)
        return score_rows(predictor, against, split.train, split.train), own_gaps[:, None]
    gaps = []
    scores = np.empty((len(labels) * max(len(options.grid), 1), len(split.train)))
    for fold in np.unique(split.fold):
        held = split.fold == fold
        predictor, fold_gaps = _fit(options, against, split.train[~held], labels[:, ~held])
        scores[:, held] = score_rows(predictor, against, split.train[held], split.train[~held])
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
