"""The queries' scores against each class of residue, corrected for their local composition.

Uncorrected, two stretches of like composition would score well without being related. The scores
are BLOSUM62's, whatever the scoring of the exact alignments. They are worked out in integers, so
every processor gets the same.
"""

from functools import cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from signpair.align.ncbi_constants import BACKGROUND
from signpair.align.scoring import Scoring
from signpair.align.seeds.text import BLANK, CLASSES, Text, class_codes
from signpair.align.vectors import aligned
from signpair.arrays import Bools, Ints
from signpair.data.residues import ALPHABET
from signpair.jit import compiled

REACH = 20  # residues on either side that make up the local composition
CORRECTED = 0.75  # of the gain from that composition, since homologues share some of theirs
BIASED = 1.2  # points of correction to a residue's own class, above which it is in no seed
FINE = 1024  # parts of a point, before rounding
LIMIT = 15  # of a score's size, so that eight scores add up within a byte
LEVELS = 8  # of the brief correction, which goes from -1 to 6 points


class Profile(NamedTuple):
    """The scores in full, and in a brief form that stays in the processor's cache.

    In full, each class has its own correction. In brief, all get that of the residue's own class,
    so a place needs only to point at one row of a small table.
    """

    full: NDArray[np.int8]  # (n_places, 16)
    table: NDArray[np.int8]  # 16 scores for each letter and level, flattened
    rows: NDArray[np.uint16]  # (n_places,) where each place's row starts in the table
    biased: Bools  # (n_places,) where the composition is too biased for a seed

    @classmethod
    def of(cls, queries: Text) -> Self:
        places, (scores, corrections) = len(queries.codes), _class_scores()
        full, rows = aligned((places, 16), np.int8), np.zeros(places, np.uint16)
        profile = cls(full, _brief_table(), rows, np.zeros(places, bool))
        _fill(profile, queries, scores, corrections, round(BIASED * FINE))
        return profile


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


@cache
def _brief_table() -> NDArray[np.int8]:
    """Return the rows for each ASCII code and level. Only those of amino acids are ever read."""
    scores = (_class_scores()[0][:128] + FINE // 2) // FINE
    table = aligned((128, LEVELS, 16), np.int8)
    table[1:, :, 1:] = scores[1:, None, 1:] - np.arange(-1, LEVELS - 1)[:, None]
    return table.ravel()


@compiled
def _fill(profile: Profile, queries: Text, scores: Ints, corrections: Ints, limit: int) -> None:
    letters, codes = queries.letters, queries.codes
    correction, owed = np.zeros(16, np.int32), 0
    for place in range(len(letters) - REACH):
        entering, leaving = letters[place + REACH], letters[max(place - REACH - 1, 0)]
        for code in range(16):
            correction[code] += corrections[entering, code] - corrections[leaving, code]
        if codes[place] == BLANK:
            owed = 0
            continue
        for code in range(16):
            score = (scores[letters[place], code] - correction[code] + FINE // 2) // FINE
            profile.full[place, code] = max(-LIMIT, min(score, LIMIT))
        # Most corrections are far below a point, so what rounding leaves out is carried on.
        owed += correction[codes[place]]
        points = (owed + FINE // 2) // FINE
        owed -= points * FINE
        level = max(0, min(points + 1, LEVELS - 1))
        profile.rows[place] = 16 * (LEVELS * letters[place] + level)
        profile.biased[place] = correction[codes[place]] > limit
