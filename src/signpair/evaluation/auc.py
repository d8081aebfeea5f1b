"""The area under the ROC curve.

Not scikit-learn's, because a run takes tens of thousands of them: its import would add a second to
each job, and its checks make each call ten times as slow.
"""

import numpy as np

from signpair.arrays import Bools, Floats


def auc(positive: Bools, scores: Floats) -> float:
    """Return the chance that a positive outscores a negative, or NaN if a class is empty.

    A tie counts half.
    """
    positives, negatives = scores[positive], np.sort(scores[~positive])
    if not (len(positives) and len(negatives)):
        return np.nan
    wins = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(wins.mean() / (2 * len(negatives)))
