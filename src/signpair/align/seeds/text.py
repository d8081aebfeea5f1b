"""Proteins as the seeded search reads them: end to end, and in 15 classes of residue.

Fifteen classes and a blank are what one byte shuffle can look up. Everything here is in integers,
so every processor gets the same scores.
"""

from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from signpair.align.ncbi_constants import BACKGROUND
from signpair.align.packing import read_only
from signpair.align.scoring import Scoring
from signpair.align.vectors import TILE, aligned
from signpair.arrays import Bools, Bytes, Ints
from signpair.data.proteins import Proteins
from signpair.data.residues import ALPHABET
from signpair.jit import compiled

CLASSES = ("A", "RK", "N", "D", "C", "QE", "G", "H", "IV", "LM", "FY", "P", "S", "T", "W")
BLANK = 0  # the code of X, B, Z and the gaps between proteins, which all score 0
SPACING = 32  # blanks between proteins, so that no window reaches from one into the next

REACH = 20  # residues on either side that make up the local composition
CORRECTED = 0.75  # of the gain from that composition, since homologues share some of theirs
BIASED = 1.2  # points of correction to a residue's own class, above which it is in no seed
FINE = 1024  # parts of a point, before rounding
LIMIT = 15  # of a score's size, so that eight scores add up within a byte

Profile = NDArray[np.int8]  # (n_places, 16) the score of each residue against each class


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
        owners = np.pad(owners, (SPACING // TILE, 0))
        letters = np.zeros(TILE * len(owners), np.uint8)
        offsets = proteins.offsets[members].astype(np.int64)
        _copy(read_only(proteins.residues), offsets, lengths, starts, letters)
        return cls(letters, translated(letters, class_codes(CLASSES)), starts, lengths, owners)


@cache
def class_codes(classes: tuple[str, ...]) -> Bytes:
    """Return the class of each ASCII code. Classes count from 1, and other letters are BLANK."""
    codes = np.full(256, BLANK, np.uint8)
    for code, letters in enumerate(classes, start=1):
        codes[list(letters.encode())] = code
    return codes


def translated(letters: Bytes, table: Bytes) -> Bytes:
    result = np.empty_like(letters)
    _translate(letters, table, result)
    return result


def profile_of(queries: Text) -> tuple[Profile, Bools]:
    """Return the queries' scores, and the places where the composition is too biased for a seed.

    A score is BLOSUM62's, less most of what the residues around would gain against that class.
    Otherwise two stretches of like composition would score well without being related.
    """
    profile = aligned((len(queries.codes), 16), np.int8)
    biased = np.zeros(len(queries.codes), bool)
    scores, corrections = _class_scores()
    _fill_profile(queries, scores, corrections, round(BIASED * FINE), profile, biased)
    return profile, biased


@cache
def _class_scores() -> tuple[Ints, Ints]:
    """Return each letter's score against each class, and its part in its neighbours' correction.

    Both are (256, 16) by ASCII code, in FINE parts.
    """
    letters = list(ALPHABET.encode())
    shares = np.array([BACKGROUND.get(letter, 0) for letter in ALPHABET])
    members = class_codes(CLASSES)[letters][:, None] == np.arange(1, 16)
    means = np.array(Scoring().table()) @ (members * shares[:, None]) / (shares @ members)
    gains = means - shares @ means / shares.sum()
    scores, corrections = np.zeros((2, 256, 16), np.int32)
    known = members.any(axis=1, keepdims=True)
    scores[letters, 1:] = np.rint(FINE * means * known)
    corrections[letters, 1:] = np.rint(FINE * CORRECTED * gains * known / (2 * REACH + 1))
    return scores, corrections


# Unsigned indices, here and in the other loops, spare numba a test for negative ones.
@compiled
def _copy(residues: Bytes, offsets: Ints, lengths: Ints, starts: Ints, letters: Bytes) -> None:
    for protein in range(len(starts)):
        source, target = np.uintp(offsets[protein]), np.uintp(starts[protein])
        for position in range(lengths[protein]):
            letters[target + np.uintp(position)] = residues[source + np.uintp(position)]


@compiled
def _translate(letters: Bytes, table: Bytes, result: Bytes) -> None:
    for place in range(len(letters)):
        result[place] = table[letters[place]]


@compiled
def _fill_profile(
    queries: Text, scores: Ints, corrections: Ints, limit: int, profile: Profile, biased: Bools
) -> None:
    letters, codes = queries.letters, queries.codes
    correction = np.zeros(16, np.int32)
    for place in range(len(letters) - REACH):
        entering, leaving = letters[place + REACH], letters[max(place - REACH - 1, 0)]
        for code in range(16):
            correction[code] += corrections[entering, code] - corrections[leaving, code]
        if codes[place] != BLANK:
            biased[place] = correction[codes[place]] > limit
            for code in range(16):
                score = (scores[letters[place], code] - correction[code] + FINE // 2) // FINE
                profile[place, code] = max(-LIMIT, min(score, LIMIT))
