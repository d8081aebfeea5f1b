"""The seeds of a text, and its places sorted by seed.

A seed is a spaced word over 12 classes of residue. It takes letters until they are evidence enough
of homology: three if they are rare and conserved, like W and C, and up to six if they are common.
For the same number of chance matches, that finds more homologues than words of one length.
"""

from typing import NamedTuple

import numpy as np

from signpair.align.seeds.text import BLANK, SPACING, class_codes, translated
from signpair.align.vectors import WIDTH
from signpair.arrays import Bools, Bytes, Ints
from signpair.jit import compiled

# How much likelier a match in each class is among homologues than by chance, by BLOSUM62, in
# tenths of a bit.
EVIDENCE = {
    "KRQ": 14, "ED": 19, "N": 28, "C": 41, "G": 28, "H": 37,
    "ILVM": 12, "FY": 24, "W": 50, "P": 32, "ST": 15, "A": 18,
}  # fmt: skip
ENOUGH = 80
# The offsets of a seed's letters, in the order in which it takes them.
SHAPES = ((0, 2, 7, 8, 11, 4), (0, 3, 6, 8, 10, 1), (0, 1, 5, 10, 11, 7))

BITS = 18  # of a word's hash. Words that share one only cost a few more windows.
NO_SEED = 2**BITS
SCRAMBLE = 0x9E3779B1  # 2^32 over the golden ratio

Shape = tuple[int, ...]


class Index(NamedTuple):
    """Seed s occurs at places[bounds[s] : bounds[s + 1]]."""

    bounds: Ints  # (NO_SEED + 1,)
    places: Ints  # some spare places follow, so that the last seed can fill its vectors

    @property
    def present(self) -> Bools:
        return np.append(np.diff(self.bounds) > 0, False)


class Seeder:
    """Finds the seeds of some ASCII letters."""

    def __init__(self, letters: Bytes) -> None:
        codes = class_codes(tuple(EVIDENCE))
        self._classes = translated(letters, codes)
        self._evidence = translated(letters, np.array([0, *EVIDENCE.values()], np.uint8)[codes])

    def seeds(self, shape: Shape) -> Ints:
        """Return the seed that starts at each place, or NO_SEED."""
        seeds = np.empty(len(self._classes), np.int32)
        seeds[-SPACING:] = NO_SEED
        _hash_words(self._classes, self._evidence, shape, ENOUGH, seeds[:-SPACING])
        return seeds


def index_of(seeds: Ints, wanted: Bools | None = None) -> Index:
    """Sort the places by their seed. Leaving out unwanted seeds makes a few queries cheap."""
    wanted = np.arange(NO_SEED + 1) < NO_SEED if wanted is None else wanted
    places = np.empty(len(seeds), np.int32)
    places = places[: _select(seeds, wanted, places)]
    bounds = np.zeros(NO_SEED + 2, np.int32)
    ordered = np.full(len(places) + 2 * WIDTH, SPACING, np.int32)
    _counting_sort(seeds, places, bounds, ordered)
    return Index(bounds[:-1], ordered)


@compiled
def _hash_words(classes: Bytes, evidence: Bytes, shape: Shape, enough: int, seeds: Ints) -> None:
    """The casts keep the loop in 32 bits, where it takes the fewest vector instructions."""
    for place in range(len(seeds)):
        word, lacking, whole = np.uint32(0), np.int32(enough), True
        for offset in shape:
            at = np.uintp(place + offset)
            code, more = classes[at], lacking > 0
            word = np.uint32(16 * word + code) if more else word
            whole &= (code != BLANK) | (not more)
            lacking = np.int32(lacking - evidence[at])
        seed = np.uint32(word * SCRAMBLE) >> (32 - BITS)
        seeds[place] = seed if whole & (lacking <= 0) else NO_SEED


@compiled
def _select(seeds: Ints, wanted: Bools, places: Ints) -> int:
    count = 0
    for place in range(len(seeds)):
        places[np.uintp(count)] = place
        count += wanted[np.uint32(seeds[place])]
    return count


@compiled
def _counting_sort(seeds: Ints, places: Ints, bounds: Ints, ordered: Ints) -> None:
    for place in places:
        bounds[np.uint32(seeds[np.uint32(place)] + 2)] += 1
    for seed in range(2, len(bounds)):
        bounds[seed] += bounds[seed - 1]
    for place in places:
        slot = np.uint32(seeds[np.uint32(place)] + 1)
        ordered[np.uint32(bounds[slot])] = place
        bounds[slot] += 1
