"""Where the best local alignment of two proteins lies, and how much of it is identical.

No path is stored, so memory grows only with the length. One pass finds the alignment's end, a
second runs back to its start, and a third counts its columns. All arithmetic is on integers.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from signpair.align.scoring import Scoring
from signpair.align.striped import best_end, best_score
from signpair.arrays import Bytes, Ints
from signpair.data.residues import ALPHABET
from signpair.jit import compiled

UNKNOWN = ALPHABET.index("X")
CODES = np.full(256, UNKNOWN, np.uint8)  # from an ASCII letter to its place in ALPHABET
CODES[list(ALPHABET.encode())] = range(len(ALPHABET))

RADIX = 1 << 19  # above any count of columns, and small enough for two counts and a score in int64


class Alignment(NamedTuple):
    """Positions count from 1 and include both ends. If nothing aligns, every field is 0."""

    score: int
    identity: float  # identical columns / all columns, those with a gap too
    coverage: float  # the share of the query between its start and its end
    query_start: int
    query_end: int
    target_start: int
    target_end: int


def align_pair(query: str, target: str, scoring: Scoring) -> Alignment:
    """Find the best local alignment of two clean sequences.

    Of equal alignments it takes the first to end, then the last to start, then the most identical.

    >>> align_pair("MKWCHEAGW", "PPWCHDAGWPP", Scoring())[:3]
    (51, 0.8571428571428571, 0.7777777777777778)
    """
    table, opening = substitution_table(scoring), scoring.first_gap_residue
    fields = _align(_encoded(query), _encoded(target), table, opening, int(scoring.gap_extend))
    return Alignment(*fields)


def pair_score(query: str, target: str, scoring: Scoring) -> int:
    """Return only the score of the best local alignment."""
    table, opening = substitution_table(scoring), scoring.first_gap_residue
    return best_score(_encoded(query), _encoded(target), table, opening, int(scoring.gap_extend))


@cache
def substitution_table(scoring: Scoring) -> Ints:
    return np.array(scoring.table(), np.int32)


def _encoded(sequence: str) -> Bytes:
    return CODES[np.frombuffer(sequence.encode("ascii"), np.uint8)]


@compiled
def _align(
    query: Bytes, target: Bytes, table: Ints, opening: int, extension: int
) -> tuple[int, float, float, int, int, int, int]:
    score, bottom, right = best_end(query, target, table, opening, extension)
    if score == 0:
        return 0, 0.0, 0.0, 0, 0, 0, 0
    query_back, target_back = query[:bottom][::-1].copy(), target[:right][::-1].copy()
    _, height, width = best_end(query_back, target_back, table, opening, extension)
    top, left = bottom - height, right - width
    identity = _identity(query[top:bottom], target[left:right], table, opening, extension)
    return score, identity, height / len(query), top + 1, bottom, left + 1, right


@compiled
def _identity(query: Bytes, target: Bytes, table: Ints, opening: int, extension: int) -> float:
    """Return the identity of two segments whose best alignments all run from end to end."""
    # The low digits of the score count identical and paired residues. Two unknowns are no identity.
    counting = table.astype(np.int64) * RADIX**2 + 1
    for letter in range(len(table)):
        if letter != UNKNOWN:
            counting[letter, letter] += RADIX
    total = best_score(query, target, counting, opening * RADIX**2, extension * RADIX**2)
    identities, pairs = divmod(total % RADIX**2, RADIX)
    return identities / (len(query) + len(target) - pairs)
