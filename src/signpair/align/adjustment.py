"""A substitution matrix, scaled or adjusted to the compositions of two proteins."""

import math
from typing import NamedTuple

import numpy as np

from signpair.align.ncbi_constants import BACKGROUND
from signpair.arrays import Bytes, Floats, Ints
from signpair.jit import compiled

FREQUENCIES = np.array(list(BACKGROUND.values()))  # of the first 20 letters of the alphabet
AMINO_ACIDS = len(FREQUENCIES)

# As in blastp: residues of the background that are added to a composition, and the most by which
# composition may scale a score.
PSEUDOCOUNTS, LEAST_RATIO = 20, 0.5


class Matrix(NamedTuple):
    """Scores, and their statistics without gaps among proteins of the background's composition."""

    table: Ints  # (n_letters, n_letters)
    lam: float
    mean: float  # of the score of two residues that a chance alignment pairs
    variance: float


def background_matrix(table: Ints) -> Matrix:
    lam = _ungapped_lambda(table, FREQUENCIES, FREQUENCIES, 1.0)
    scores = table[:AMINO_ACIDS, :AMINO_ACIDS]
    aligned = np.outer(FREQUENCIES, FREQUENCIES) * np.exp(lam * scores)
    mean = float(np.sum(aligned * scores))
    return Matrix(table, lam, mean, float(np.sum(aligned * (scores - mean) ** 2)))


@compiled
def composition(protein: Bytes) -> Floats:
    counts, total = PSEUDOCOUNTS * FREQUENCIES, PSEUDOCOUNTS
    for letter in protein:
        if letter < AMINO_ACIDS:
            counts[letter] += 1
            total += 1
    shares: Floats = counts / total
    return shares


@compiled
def score_ratio(p: Floats, q: Floats, matrix: Matrix) -> float:
    """Return what a point is worth between the compositions p and q. It is 1 in the background."""
    return max(_ungapped_lambda(matrix.table, p, q, matrix.lam) / matrix.lam, LEAST_RATIO)


@compiled
def adjusted_scores(p: Floats, q: Floats, matrix: Matrix) -> Floats:
    """Adjust the matrix to the compositions p and q, on its own scale, by Yu and Altschul's method.

    The new target frequencies are the nearest to the matrix's own that have these margins and its
    relative entropy. So they have the form p[a] q[b] x[a] y[b] exp(sharpness * score[a, b]).
    Ambiguous letters never gain.
    """
    sharpness = wanted = matrix.lam
    for _ in range(20):
        sharpness = wanted
        log_x, log_y, entropy = _balance(matrix.table, sharpness, p, q)
        # Entropy grows about as the square of sharpness. Near-homopolymers never have enough.
        wanted = min(sharpness * math.sqrt(matrix.lam * matrix.mean / entropy), 2 * matrix.lam)
        if abs(wanted / sharpness - 1) < 1e-3:
            break
    scores = np.empty(matrix.table.shape)
    for a in range(len(scores)):
        for b in range(len(scores)):
            if max(a, b) < AMINO_ACIDS:
                scores[a, b] = (sharpness * matrix.table[a, b] + log_x[a] + log_y[b]) / matrix.lam
            else:
                scores[a, b] = min(matrix.table[a, b], 0)
    return scores


@compiled
def _ungapped_lambda(table: Ints, p: Floats, q: Floats, highest: float) -> float:
    """Solve E exp(lambda s) = 1. The root is at most `highest`, and near 0 if there is none."""
    lowest = table.min()
    chances = np.zeros(table.max() - lowest + 1)
    for a in range(AMINO_ACIDS):
        for b in range(AMINO_ACIDS):
            chances[table[a, b] - lowest] += p[a] * q[b]
    lam = highest
    for _ in range(100):  # the function is convex, so Newton's steps come down to the root
        excess, slope = -1.0, 0.0
        for i in range(len(chances)):
            term = chances[i] * math.exp(lam * (i + lowest))
            excess, slope = excess + term, slope + term * (i + lowest)
        if excess < 1e-12:
            break
        lam -= excess / slope
    return lam


@compiled
def _balance(table: Ints, sharpness: float, p: Floats, q: Floats) -> tuple[Floats, Floats, float]:
    """Find the x and y that give the target frequencies the margins p and q.

    Returns their logarithms, and the relative entropy of those frequencies.
    """
    odds = _exponentials(table, sharpness)
    x, y, totals = np.ones(AMINO_ACIDS), np.ones(AMINO_ACIDS), np.empty(AMINO_ACIDS)
    by_column = odds.T.copy()
    for _ in range(100):
        _weighted_sum_of_rows(by_column, q, y, totals)
        change = 0.0
        for a in range(AMINO_ACIDS):
            change, x[a] = max(change, abs(totals[a] * x[a] - 1)), 1 / totals[a]
        _weighted_sum_of_rows(odds, p, x, totals)
        for b in range(AMINO_ACIDS):
            y[b] = 1 / totals[b]
        if change < 1e-4:
            break
    log_x, log_y, entropy = np.log(x), np.log(y), 0.0
    for a in range(AMINO_ACIDS):
        for b in range(AMINO_ACIDS):
            frequency = p[a] * x[a] * q[b] * y[b] * odds[a, b]
            entropy += frequency * (sharpness * table[a, b] + log_x[a] + log_y[b])
    return log_x, log_y, entropy


@compiled
def _exponentials(table: Ints, sharpness: float) -> Floats:
    """Return exp(sharpness * score) for each pair of amino acids. Few scores are distinct."""
    lowest = table.min()
    by_score = np.exp(sharpness * np.arange(lowest, table.max() + 1))
    odds = np.empty((AMINO_ACIDS, AMINO_ACIDS))
    for a in range(AMINO_ACIDS):
        for b in range(AMINO_ACIDS):
            odds[a, b] = by_score[np.uintp(table[a, b] - lowest)]
    return odds


@compiled
def _weighted_sum_of_rows(rows: Floats, shares: Floats, factors: Floats, totals: Floats) -> None:
    totals[:] = 0
    for row in range(AMINO_ACIDS):
        weight = shares[row] * factors[row]
        for column in range(AMINO_ACIDS):
            totals[column] += weight * rows[row, column]
