"""Spouge's correction for length: an alignment can start only where it has room to end."""

import math
from typing import NamedTuple

import numpy as np

from signpair.align.adjustment import Matrix
from signpair.align.ncbi_constants import LENGTH_RATES
from signpair.align.scoring import Scoring
from signpair.align.statistics import KarlinAltschul
from signpair.arrays import Floats
from signpair.jit import compiled


class Chance(NamedTuple):
    """The laws of a chance alignment's score and length."""

    lam: float
    k: float
    rates: Floats  # (3,) the length has mean, variance and covariance rate * score...
    intercepts: Floats  # (3,) ...plus these


def chance_laws(scoring: Scoring, statistics: KarlinAltschul, matrix: Matrix) -> Chance:
    # Renewal theory gives the rates without gaps. Gaps lengthen alignments, so where NCBI has no
    # rates these correct too little, and E errs on the high side.
    variance = matrix.variance / matrix.mean**3
    ungapped = np.array([1 / matrix.mean, variance, variance])
    published = LENGTH_RATES.get(scoring.matrix.upper(), {})
    rates = np.array(published.get((scoring.gap_open, scoring.gap_extend), ungapped))
    intercepts = 2 * scoring.first_gap_residue * (ungapped - rates)
    return Chance(float(statistics.lam), float(statistics.k), rates, intercepts)


@compiled
def log_expected(score: float, m: int, n: int, searched: int, chance: Chance) -> float:
    """Return ln E of a score between proteins of m and n residues, among `searched` in all."""
    rates, intercepts = chance.rates, chance.intercepts
    length = rates[0] * score + intercepts[0]
    deviation = math.sqrt(max(rates[1] * score + intercepts[1], 2 * rates[1] / chance.lam))
    covariance = max(rates[2] * score + intercepts[2], 2 * rates[2] / chance.lam)
    query_room, query_fits = _room(m - length, deviation)
    target_room, target_fits = _room(n - length, deviation)
    # There is always one place to start, though the normal law underflows for a strong hit.
    area = max(query_room * target_room + covariance * query_fits * target_fits, 1.0)
    return math.log(chance.k * area * searched / n) - chance.lam * score


@compiled
def _room(mean: float, deviation: float) -> tuple[float, float]:
    """Return the mean of a normal variable's positive part, and the chance that it is positive."""
    z = mean / deviation
    positive = math.erfc(-z / math.sqrt(2)) / 2
    return mean * positive + deviation * math.exp(-z * z / 2) / math.sqrt(2 * math.pi), positive
