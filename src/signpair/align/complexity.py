"""Regions of low complexity, and the records whose sequence is too poor to bear a call."""

import numpy as np

from signpair.arrays import Bools, Bytes
from signpair.data.notes import Note
from signpair.jit import compiled

# The defaults of Wootton and Federhen's SEG: a window in residues, and two entropies in bits.
WINDOW, TRIGGER, EXTENSION = 12, 2.2, 2.5

# What a letter adds to a window's entropy, by its count. Whole numbers keep a running sum exact.
BIT = 1 << 20
_SHARES = np.arange(WINDOW + 1) / WINDOW
ENTROPY = np.rint(-BIT * _SHARES * np.log2(np.where(_SHARES, _SHARES, 1))).astype(np.int64)

SHORTEST = 40  # residues: about the smallest domains that fold alone
LONGEST_PERIOD, FEWEST_COPIES = 10, 3
REPEATED = 0.75  # the share of a repeat's residues that equal the one a period before
MOSTLY_LOW = 0.9


def no_call_reason(sequence: str, has_significant_hit: bool) -> Note | None:
    """Say why a clean sequence gets no call. Returns None if it may have one.

    >>> no_call_reason("GS" * 50, has_significant_hit=True)
    Note(kind='repeat', detail='GS')
    """
    if not sequence:  # it is unknown, as beside a ready matrix; an empty record is never scored
        return None
    residues = np.frombuffer(sequence.encode("ascii"), np.uint8)
    known = residues[residues != ord("X")]
    if 2 * len(known) < len(residues):
        return Note("unknown_residues")
    if unit := _repeat_unit(known):
        return Note("repeat", unit)
    if has_significant_hit:
        return None
    if len(known) < SHORTEST:
        return Note("short", str(SHORTEST))
    if low_complexity(known).mean() >= MOSTLY_LOW:
        return Note("low_complexity")
    return None


def _repeat_unit(residues: Bytes) -> str:
    """Return the commonest unit of the period that fits best, or "" if there is no repeat."""
    period, share = _best_period(residues)
    if share < REPEATED:
        return ""
    copies = residues[: len(residues) // period * period].reshape(-1, period)
    units, counts = np.unique(copies.view(f"S{period}"), return_counts=True)
    unit: str = units[counts.argmax()].decode()
    return unit[: (unit * 2).index(unit, 1)]  # GS for GSGS, whose period may fit as well


@compiled
def _best_period(residues: Bytes) -> tuple[int, float]:
    """Find the period with the largest share of residues that equal the one a period before."""
    best, best_share = 0, 0.0
    for period in range(1, min(LONGEST_PERIOD, len(residues) // FEWEST_COPIES) + 1):
        share = np.sum(residues[period:] == residues[:-period]) / (len(residues) - period)
        if share > best_share:
            best, best_share = period, share
    return best, best_share


@compiled
def low_complexity(residues: Bytes) -> Bools:
    """Apply SEG's first stage: mark runs of windows within EXTENSION, if one is within TRIGGER."""
    low = np.zeros(len(residues), np.bool_)
    counts = np.zeros(256, np.int64)
    entropy = start = 0  # `start` is the run's first residue that is not marked yet
    triggered = False
    for last in range(len(residues)):
        first = last - WINDOW + 1
        if first > 0:
            counts[residues[first - 1]] -= 1
            count = counts[residues[first - 1]]
            entropy += ENTROPY[count] - ENTROPY[count + 1]
        count = counts[residues[last]]
        counts[residues[last]] += 1
        entropy += ENTROPY[count + 1] - ENTROPY[count]
        if first < 0 or entropy > EXTENSION * BIT:
            start, triggered = max(first + 1, 0), False
        elif triggered or entropy <= TRIGGER * BIT:
            low[start : last + 1] = True
            start, triggered = last + 1, True
    return low
