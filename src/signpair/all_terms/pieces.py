"""Proteins that are cut short for the fit, since a reference has few that lack their function."""

from typing import NamedTuple

import numpy as np

from signpair.data.proteins import Proteins
from signpair.model.region_rule import RegionRule
from signpair.model.regions import divided
from signpair.sources.search import Searched

EVERY = 4  # one in so many of the sample's proteins is cut
KEPT = 0.15, 0.4  # the range of the share of its residues that a piece keeps
SHORTEST = 40  # residues of a piece
PIECE_WEIGHT = 0.2  # beside a whole protein; more would cost whole proteins their calls


class Pieces(NamedTuple):
    searched: Searched  # with a row for each piece
    row_of: dict[int, int]  # from the row of a whole protein that was cut to its piece's


def cut_pieces(whole: Searched, rule: RegionRule) -> Pieces:
    """Cut some queries. A piece meets only its protein's hits, so the search's mask still holds."""
    random, queries = np.random.default_rng(0), whole.queries
    rows = np.flatnonzero(queries.lengths * KEPT[1] >= SHORTEST)[::EVERY].tolist()
    sequences = []
    for sequence in map(queries.sequence, rows):
        length = max(SHORTEST, int(len(sequence) * random.uniform(*KEPT)))
        start = random.integers(len(sequence) - length + 1)
        sequences.append(sequence[start : start + length])
    pieces = Proteins.of(sequences, [queries.ids[row] for row in rows])
    searched = whole.source.search_among(pieces, [whole.sparse_row(row)[0] for row in rows])
    return Pieces(divided(searched, rule), {row: place for place, row in enumerate(rows)})
