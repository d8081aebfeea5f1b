"""Karlin-Altschul statistics: the constants that turn a local alignment score into an E-value."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from signpair.align.ncbi_constants import BACKGROUND, GAPPED
from signpair.align.scores import smith_waterman
from signpair.align.scoring import Scoring
from signpair.arrays import Ints

LENGTH = 1000  # of a random protein; shorter ones bias lambda upwards
PILOT_PROTEINS, PROTEINS = 20, 90  # on each side of a comparison

# Chance scores must grow as the logarithm of the length. Where gaps are too cheap they grow in
# proportion to it, and on the border as its cube root.
BORDER_EXPONENT = 1 / 3


@dataclass(frozen=True)
class KarlinAltschul:
    """E = k m n exp(-lam S)"""

    lam: float
    k: float


BIT_SCORES = KarlinAltschul(math.log(2), 1.0)  # by the definition of a bit score


def karlin_altschul(scoring: Scoring) -> KarlinAltschul | None:
    """Return the constants of a scoring scheme, or None if it has no E-values.

    >>> karlin_altschul(Scoring("BLOSUM62", 11, 1))
    KarlinAltschul(lam=0.267, k=0.041)
    """
    if not scoring.local:
        return None
    published = GAPPED.get(scoring.matrix.upper(), {}).get((scoring.gap_open, scoring.gap_extend))
    return KarlinAltschul(*published) if published else simulate(scoring)


def simulate(scoring: Scoring) -> KarlinAltschul | None:
    """Fit the extreme value law to the scores of random proteins, always the same ones."""
    from scipy.stats import gumbel_r  # slow to load, and seldom needed

    if _growth_exponent(scoring) >= BORDER_EXPONENT:
        return None
    # A whole score S stands for the interval from S to S + 1.
    mode, spread = gumbel_r.fit(_chance_scores(scoring, PROTEINS, LENGTH) + 0.5)
    return KarlinAltschul(_rounded(1 / spread), _rounded(math.exp(mode / spread) / LENGTH**2))


def _growth_exponent(scoring: Scoring) -> float:
    short, long = (_chance_scores(scoring, PILOT_PROTEINS, n) for n in (LENGTH // 4, LENGTH))
    return math.log(long.mean() / short.mean(), 4)


def _chance_scores(scoring: Scoring, proteins: int, length: int) -> Ints:
    # The old generator, because numpy promises never to change its stream.
    residues = np.random.RandomState(0).choice(
        list(BACKGROUND), (2, proteins, length), p=list(BACKGROUND.values())
    )
    queries, references = (map("".join, side.tolist()) for side in residues)
    costs: dict[str, Any] = {"gap_open": scoring.gap_open, "gap_extend": scoring.gap_extend}
    return smith_waterman(queries, references, matrix=scoring.matrix, **costs).ravel()


def _rounded(constant: float) -> float:
    """Round a fit, so that its last bits, which vary between machines, do not reach the results."""
    return float(f"{constant:.4g}")
