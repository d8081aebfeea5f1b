"""Tests of whether one method beats another on the same splits."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from signpair.arrays import Floats


class Comparison(NamedTuple):
    difference: float
    t: float
    p: float
    p_resampled: float


def compare(differences: Floats, test_to_train: float) -> Comparison:
    """Take the paired two-sided t-test, and Nadeau and Bengio's (2003) correction of it.

    Repeated splits share proteins, so the plain test understates the variance of the mean. The
    correction multiplies it by 1 + repeats * test size / training size. One repeat allows no test.
    """
    repeats, mean = len(differences), float(np.mean(differences))
    if repeats < 2:
        return Comparison(mean, np.nan, np.nan, np.nan)
    with np.errstate(divide="ignore"):
        t = float(mean / np.std(differences, ddof=1) * np.sqrt(repeats)) if mean else 0.0
    corrected = t / np.sqrt(1 + repeats * test_to_train)
    return Comparison(mean, t, *(float(2 * stdtr(repeats - 1, -abs(x))) for x in (t, corrected)))


def holm(p: Floats) -> Floats:
    """Apply Holm's step-down adjustment. NaN is no test, and stays NaN."""
    tested = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[tested] = np.minimum(
        np.maximum.accumulate(p[tested] * np.arange(len(tested), 0, -1)), 1
    )
    return adjusted
