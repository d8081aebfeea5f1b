"""The corrected E-value of one pair of proteins, which aligns a promising pair again."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from signpair.align.adjustment import (
    Matrix,
    adjusted_scores,
    background_matrix,
    composition,
    score_ratio,
)
from signpair.align.complexity import low_complexity
from signpair.align.finite_size import Chance, chance_laws, log_expected
from signpair.align.scoring import Scoring
from signpair.align.statistics import KarlinAltschul
from signpair.align.striped import best_score
from signpair.align.traceback import substitution_table
from signpair.arrays import Bytes, Floats, Ints
from signpair.data.statistics import SIGNIFICANT_EVALUE
from signpair.jit import compiled

SIGNIFICANT = SIGNIFICANT_EVALUE
PROMISING = 0.1  # a candidate is aligned again if its scaled score has an E-value within this
CERTAIN = 1e-10  # a hit as strong as this needs no check
SUSPECT = 0.05  # the chance of a reversed query's score, below which it counts against the pair
NEAR_MISS = 10  # the most by which the unadjusted matrix may lower an E-value
STEPS = 32  # into which an adjusted matrix divides one point


class Scheme(NamedTuple):
    """A scoring scheme and its statistics, as compiled loops can read them."""

    matrix: Matrix
    opening: int
    extension: int
    chance: Chance


@cache
def scheme_of(scoring: Scoring, statistics: KarlinAltschul) -> Scheme:
    matrix = background_matrix(substitution_table(scoring))
    chance = chance_laws(scoring, statistics, matrix)
    return Scheme(matrix, scoring.first_gap_residue, int(scoring.gap_extend), chance)


@compiled
def log_evalue(
    query: Bytes, target: Bytes, score: float, candidate: bool, searched: int, scheme: Scheme
) -> float:
    """Return ln E of two encoded proteins with this score, among `searched` residues."""
    m, n, table = len(query), len(target), scheme.matrix.table
    if m == 0 or n == 0:
        return np.inf
    p, q = composition(query), composition(target)
    ratio = score_ratio(p, q, scheme.matrix)
    scaled = log_expected(score * ratio, m, n, searched, scheme.chance)
    if not candidate or scaled > math.log(PROMISING):
        return max(scaled, math.log(PROMISING))  # so that only realignment makes a hit
    adjusted = adjusted_scores(p, q, scheme.matrix)
    # Proteins that are alike from end to end are related, however simple they are.
    if 2 * score >= max(_self_score(query, table), _self_score(target, table)):
        whole = _realign(query, target, adjusted, scheme)
        return log_expected(whole, m, n, searched, scheme.chance)
    query, target = _marked(query, len(table)), _marked(target, len(table))
    return _masked_log_evalue(query, target, adjusted, ratio, searched, scheme)


@compiled
def _masked_log_evalue(
    query: Bytes, target: Bytes, adjusted: Floats, ratio: float, searched: int, scheme: Scheme
) -> float:
    """Return ln E of marked proteins under adjusted scores, and check a doubtful value twice."""
    m, n, chance = len(query), len(target), scheme.chance
    log_e = log_expected(_realign(query, target, adjusted, scheme), m, n, searched, chance)
    if not math.log(CERTAIN) < log_e <= math.log(NEAR_MISS * SIGNIFICANT):
        return log_e
    # Coiled coils and other periodic regions match backwards too, and homologues do not.
    backwards = _realign(query[::-1].copy(), target, adjusted, scheme)
    surprise = math.log(SUSPECT) - log_expected(backwards, m, n, n, chance)
    if surprise > 0 or log_e <= math.log(SIGNIFICANT):
        return log_e + max(surprise, 0.0)
    # Adjustment also takes away the composition that homologues share, as in membrane proteins.
    score = ratio * _realign(query, target, scheme.matrix.table.astype(np.float64), scheme)
    second = log_expected(score, m, n, searched, chance)
    return min(log_e, max(second, log_e - math.log(NEAR_MISS)))


@compiled
def _realign(query: Bytes, target: Bytes, scores: Floats, scheme: Scheme) -> float:
    """Return the best local score under these scores. Two marked letters never gain."""
    letters = len(scores)
    table = np.empty((2 * letters, 2 * letters), np.int32)
    for a in range(letters):
        for b in range(letters):
            steps = round(STEPS * scores[a, b])
            table[a, b] = table[a + letters, b] = table[a, b + letters] = steps
            table[a + letters, b + letters] = min(steps, 0)
    best = best_score(query, target, table, STEPS * scheme.opening, STEPS * scheme.extension)
    return best / STEPS


@compiled
def _self_score(protein: Bytes, table: Ints) -> int:
    total = 0
    for letter in protein:
        total += max(table[letter, letter], 0)
    return total


@compiled
def _marked(protein: Bytes, letters: int) -> Bytes:
    """Residues of low complexity move to a second copy of the alphabet."""
    marked, low = protein.copy(), low_complexity(protein)
    for i in range(len(protein)):
        marked[i] += letters * low[i]
    return marked
