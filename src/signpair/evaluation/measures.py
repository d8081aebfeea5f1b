"""Measures of a ranking or of probabilities.

scikit-learn has some of them, but its import and its checks cost far more than the measuring.
"""

import numpy as np

from signpair.arrays import Bools, Floats, Ints

BINS = 10


def roc50(positive: Bools, scores: Floats) -> float:
    """Return the area under the ROC curve up to the 50th false positive, scaled from 0 to 1."""
    false, true = _roc_curve(positive, scores)
    end = min(50 / np.count_nonzero(~positive), 1.0)
    inside = false <= end
    heights = np.append(true[inside], np.interp(end, false, true))
    return float(np.trapezoid(heights, np.append(false[inside], end)) / end)


def true_positive_rates(positive: Bools, scores: Floats, false_positive_rates: Floats) -> Floats:
    false, true = _roc_curve(positive, scores)
    return np.asarray(np.interp(false_positive_rates, false, true))


def average_precision(positive: Bools, scores: Floats) -> float:
    """Return the mean, over the positives, of the precision of calling all that score as high."""
    false, true = _calls_by_threshold(positive, scores)
    return float(np.average(true / (false + true), weights=np.diff(true, prepend=0)))


def _roc_curve(positive: Bools, scores: Floats) -> tuple[Floats, Floats]:
    """Return the false and the true positive rates, from (0, 0) to (1, 1)."""
    false, true = _calls_by_threshold(positive, scores)
    return np.append(0, false / false[-1]), np.append(0, true / true[-1])


def _calls_by_threshold(positive: Bools, scores: Floats) -> tuple[Ints, Ints]:
    """Count the false and the true positives at each distinct score, from the highest down."""
    descending = np.argsort(-scores)
    ranked = scores[descending]
    ends_of_ties = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
    true = positive[descending].cumsum()[ends_of_ties]
    return ends_of_ties + 1 - true, true


def fmax(positive: Bools, scores: Floats) -> float:
    """Return CAFA's protein-centred F-measure at its best threshold. Rows are categories.

    As in CAFA, only proteins with a true category count. Precision is averaged over those with a
    prediction, and recall over all. Every distinct score is tried as the threshold. One category
    alone gives NaN, since every prediction that counts would be right.
    """
    if len(positive) < 2:
        return np.nan
    annotated = positive.any(axis=0)
    order = np.argsort(-scores[:, annotated], axis=0, kind="stable")
    ranked = np.take_along_axis(scores[:, annotated], order, axis=0)
    hits = np.take_along_axis(positive[:, annotated], order, axis=0).cumsum(axis=0)
    predicted = np.arange(1, len(hits) + 1)[:, None]

    descending = np.argsort(-ranked, axis=None, kind="stable")
    ends_a_tie = np.append(np.diff(ranked.ravel()[descending]) < 0, True)

    def total(per_protein: Floats) -> Floats:
        """The sum over proteins at each threshold, from each protein's own steps."""
        steps = np.diff(per_protein, axis=0, prepend=0).ravel()
        sums: Floats = steps[descending].cumsum()[ends_a_tie]
        return sums

    precision = total(hits / predicted) / total(np.ones(hits.shape))
    recall = total(hits / hits[-1]) / hits.shape[1]
    return float(np.max(2 * precision * recall / np.maximum(precision + recall, 1e-300)))


def reliability(positive: Bools, probabilities: Floats) -> Floats:
    """Return rows of counts, summed probabilities and positives, for each tenth of the scale."""
    bins = np.minimum((probabilities * BINS).astype(int), BINS - 1)
    return np.array([np.bincount(bins, w, BINS) for w in (None, probabilities, positive)], float)


def calibration_error(positive: Bools, probabilities: Floats) -> float:
    """Return the expected calibration error, over ten bins of equal width."""
    _, expected, observed = reliability(positive, probabilities)
    return float(np.abs(expected - observed).sum() / len(positive))
