"""Proteins as the seeded search reads them: end to end, and in 15 classes of residue.

Fifteen classes and a blank are what one byte shuffle can look up.
"""

from functools import cache
from typing import NamedTuple, Self

import numpy as np

from signpair.align.packing import read_only
from signpair.align.vectors import TILE
from signpair.arrays import Bytes, Ints
from signpair.data.proteins import Proteins
from signpair.jit import compiled

CLASSES = ("A", "RK", "N", "D", "C", "QE", "G", "H", "IV", "LM", "FY", "P", "S", "T", "W")
BLANK = 0  # the code of X, B, Z and the gaps between proteins, which all score 0
SPACING = 32  # blanks between proteins, so that no window reaches from one into the next


class Text(NamedTuple):
    """Some proteins, with blanks between them. A place is a position in the text."""

    letters: Bytes  # (n_places,) ASCII, and 0 between proteins
    codes: Bytes  # (n_places,) classes
    starts: Ints  # (n_proteins,) places, each a multiple of TILE
    lengths: Ints  # (n_proteins,)
    owners: Ints  # (n_places / TILE,) the protein that each tile belongs to

    @classmethod
    def of(cls, proteins: Proteins, members: Ints) -> Self:
        lengths = proteins.lengths[members].astype(np.int64)
        tiles = (lengths + SPACING + TILE - 1) // TILE
        starts = SPACING + TILE * (np.cumsum(tiles) - tiles)
        owners = np.repeat(np.arange(len(members), dtype=np.int32), tiles)
        # A protein owns the blank tile before it, since a short seed's shape can begin there.
        owners = np.pad(owners, (1, SPACING // TILE - 1))
        letters = np.zeros(TILE * len(owners), np.uint8)
        offsets = proteins.offsets[members].astype(np.int64)
        _copy(read_only(proteins.residues), offsets, lengths, starts, letters)
        codes = np.empty_like(letters)
        translate(letters, class_codes(CLASSES), codes)
        return cls(letters, codes, starts, lengths, owners)


@cache
def class_codes(classes: tuple[str, ...]) -> Bytes:
    """Return the class of each ASCII code. Classes count from 1, and other letters are BLANK."""
    codes = np.full(256, BLANK, np.uint8)
    for code, letters in enumerate(classes, start=1):
        codes[list(letters.encode())] = code
    return codes


# Unsigned indices, here and in the other loops, spare numba a test for negative ones.
@compiled
def _copy(residues: Bytes, offsets: Ints, lengths: Ints, starts: Ints, letters: Bytes) -> None:
    for protein in range(len(starts)):
        source, target = np.uintp(offsets[protein]), np.uintp(starts[protein])
        for position in range(lengths[protein]):
            letters[target + np.uintp(position)] = residues[source + np.uintp(position)]


@compiled
def translate(letters: Bytes, table: Bytes, result: Bytes) -> None:
    for place in range(len(letters)):
        result[place] = table[letters[place]]
