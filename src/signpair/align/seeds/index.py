"""The seeds of a text, and its places sorted by seed.

A seed is a spaced word over 12 classes of residue. It takes letters until they are evidence enough
of homology: two or three if they are rare and conserved, like W and C, and up to six if they are
common. For the same number of chance matches, that finds more than words of one length do.
"""

from functools import reduce
from typing import Any, NamedTuple, Self

import numpy as np
from numba import types
from numba.core import cgutils

from signpair.align.seeds.text import BLANK, SPACING, class_codes, translate
from signpair.align.vectors import WIDTH, Value, Vectors, unpack
from signpair.arrays import Bools, Bytes, Ints
from signpair.jit import compiled, intrinsic

# How much likelier a match in each class is among homologues than by chance, by BLOSUM62, in
# tenths of a bit.
EVIDENCE = {
    "KRQ": 14, "ED": 19, "N": 28, "C": 41, "G": 28, "H": 37,
    "ILVM": 12, "FY": 24, "W": 50, "P": 32, "ST": 15, "A": 18,
}  # fmt: skip
ENOUGH = 84  # for a seed. A word of six letters that has less is none.
# The offsets of a seed's letters, in the order in which it takes them.
SHAPES = ((5, 6, 7, 1, 8, 0), (0, 2, 8, 3, 1, 6), (8, 4, 11, 1, 5, 0), (11, 4, 9, 0, 6, 2))

BITS = 18  # of a word's hash. Words that share one only cost a few more windows.
NO_SEED = 2**BITS
SCRAMBLE = 0x9E3779B1  # 2^32 over the golden ratio
CHUNK = 1024  # places that are hashed at a time

Shape = tuple[int, ...]


class Index(NamedTuple):
    """Seed s occurs at places[bounds[s] : bounds[s + 1]]."""

    bounds: Ints  # (NO_SEED + 1,)
    places: Ints  # some spare places follow, so that the last seed can fill its vectors

    @classmethod
    def of(cls, classes: Bytes, shape: Shape, wanted: Bools | None = None) -> Self:
        """Sort a text's places by seed. Leaving out unwanted seeds makes a few queries cheap."""
        wanted = np.arange(NO_SEED + 1) < NO_SEED if wanted is None else wanted
        seeds, places = np.empty(len(classes), np.int32), np.empty(len(classes), np.int32)
        count = _find_seeds(classes, shape, wanted, seeds, places)
        bounds = np.zeros(NO_SEED + 2, np.int32)
        ordered = np.empty(count + 2 * WIDTH, np.int32)
        ordered[count:] = SPACING
        _counting_sort(seeds[:count], places, bounds, ordered)
        return cls(bounds[:-1], ordered)

    def present(self) -> Bools:
        """Return whether each seed occurs, and False for NO_SEED."""
        return np.append(np.diff(self.bounds) > 0, False)


def seed_classes(letters: Bytes) -> Bytes:
    """Return the class of each ASCII letter, and then enough blanks to fill the last chunk."""
    classes = np.full(len(letters) + CHUNK + SPACING, BLANK, np.uint8)
    translate(letters, class_codes(tuple(EVIDENCE)), classes)
    return classes


@compiled
def _find_seeds(classes: Bytes, shape: Shape, wanted: Bools, seeds: Ints, places: Ints) -> int:
    """List the wanted seeds and their places, and return how many there are."""
    chunk, count = np.empty(CHUNK, np.uint32), 0
    for first in range(0, len(classes) - CHUNK - SPACING, CHUNK):
        _hash_words(chunk, classes, first, shape)
        for position in range(CHUNK):
            if wanted[chunk[position]]:
                seeds[np.uintp(count)], places[np.uintp(count)] = chunk[position], first + position
                count += 1
    return count


@compiled
def _counting_sort(seeds: Ints, places: Ints, bounds: Ints, ordered: Ints) -> None:
    for seed in seeds:
        bounds[np.uint32(seed + 2)] += 1
    for seed in range(2, len(bounds)):
        bounds[seed] += bounds[seed - 1]
    for number in range(len(seeds)):
        cursor = np.uint32(seeds[number] + 1)
        ordered[np.uint32(bounds[cursor])] = places[number]
        bounds[cursor] += 1


@intrinsic
def _hash_words(_, chunk, classes, first, shape):  # type: ignore[no-untyped-def]
    """Fill the chunk with the seed that starts at each place from `first` on, or with NO_SEED."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        v, wide = Vectors(builder), Vectors(builder, 32, WIDTH)
        chunk, classes, first, shape = unpack(context, builder, signature, arguments)
        text = builder.gep(classes.data, [first])
        shifted = [builder.gep(text, [offset]) for offset in cgutils.unpack_tuple(builder, shape)]
        with v.loop(CHUNK // WIDTH) as vector:
            codes, complete = _take_letters(v, [v.load(start, vector) for start in shifted])
            word = wide.constant(0)
            for high, low in zip(codes[::2], codes[1::2], strict=True):  # four bits to a letter
                byte = builder.zext(builder.or_(builder.shl(high, v.constant(4)), low), wide.type)
                word = builder.or_(builder.shl(word, wide.constant(8)), byte)
            scrambled = builder.mul(word, wide.constant(SCRAMBLE))
            seed = builder.lshr(scrambled, wide.constant(32 - BITS))
            wide.store(builder.select(complete, seed, wide.constant(NO_SEED)), chunk.data, vector)

    return types.void(chunk, classes, types.intp, shape), emit


def _take_letters(v: Vectors, codes: list[Value]) -> tuple[list[Value], Value]:
    """Blank the letters after there is evidence enough. Also return which words are complete."""
    builder, zero, taken = v.builder, v.constant(0), []
    evidence = v.constant_table([0, *EVIDENCE.values()])
    lacking, blanks = v.constant(ENOUGH), []
    for code in codes:
        needed = builder.icmp_signed(">", lacking, zero)
        taken.append(builder.select(needed, code, zero))
        blanks.append(builder.and_(needed, builder.icmp_signed("==", code, v.constant(BLANK))))
        lacking = v.subtract(lacking, v.look_up(evidence, code))
    enough = builder.icmp_signed("<=", lacking, zero)
    return taken, builder.and_(enough, builder.not_(reduce(builder.or_, blanks)))
