"""The second filter: a rough score with gaps, in a band of diagonals round a pair's best window.

Each vector lane holds a target, shifted so that its window lies on the band's middle diagonal.
Gaps may open only after every eighth residue of the query. That makes a cell much cheaper than
in Smith-Waterman, and changes a true alignment's score little.
"""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils

from signpair.align.seeds.profile import Profile
from signpair.align.seeds.text import Text
from signpair.align.vectors import TILE, WIDTH, Value, Vectors, aligned, transpose_tile, unpack
from signpair.arrays import Bytes, Ints
from signpair.jit import compiled, intrinsic

ROWS = 8  # residues of the query between two chances of a gap
GAP_OPEN, GAP_EXTEND = 7, 1  # a gap is cheaper than usual, since it can seldom open in its place
NARROW, WIDE = 32, 256  # diagonals in a band; powers of two
PROMISING = 55  # the score in the narrow band from which a pair is scored again in the wide one


def scratch_for(length: int) -> Bytes:
    """Return the memory that `band_scores` needs for queries of up to this length."""
    return aligned((length + 2 * WIDE + ROWS + TILE, WIDTH), np.uint8)


@compiled
def band_scores(
    profile: Profile,
    start: int,
    length: int,
    targets: Text,
    members: Ints,
    diagonals: Ints,
    band: int,
    scratch: Bytes,
) -> Ints:
    """Score the query at this place of the profile against some of the targets."""
    scores = np.empty(len(members) + WIDTH, np.int32)
    places, origins = np.zeros(WIDTH, np.int32), np.zeros(WIDTH, np.int32)
    lowest, highest = np.zeros(WIDTH, np.int32), np.zeros(WIDTH, np.int32)
    for first in range(0, len(members), WIDTH):
        top, bottom = length, 0  # the rows in which any lane's band meets its target
        for lane in range(min(WIDTH, len(members) - first)):
            target, diagonal = members[first + lane], diagonals[first + lane]
            origins[lane] = targets.starts[target] + diagonal - band // 2
            lowest[lane] = targets.starts[target] - TILE
            highest[lane] = targets.starts[target] + targets.lengths[target]
            top = min(top, -diagonal - band // 2)
            bottom = max(bottom, targets.lengths[target] - diagonal + band // 2)
        top = max(top, 0) // ROWS * ROWS
        steps = (min(bottom, length) - top + ROWS - 1) // ROWS
        for column in range(0, steps * ROWS + band, TILE):
            for lane in range(WIDTH):  # beyond its target's ends, a lane reads blanks
                places[lane] = min(max(origins[lane] + top + column, lowest[lane]), highest[lane])
            transpose_tile(scratch, band + column, targets.codes, places, 0, 0)
        _align_band(scores, first, profile.full, start + top, steps, scratch, band)
    return scores[: len(members)]


@intrinsic
def _align_band(_, scores, first, profile, top, steps, scratch, band):  # type: ignore[no-untyped-def]
    """Fill a vector's worth of `scores`, from `first` on.

    `scratch` holds a sum for each diagonal, and then the targets' columns. A sum is held above the
    lowest byte. Whatever a lane's best sum has beyond 128 moves into a wider base after each step.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        v, wide, number = Vectors(builder), Vectors(builder, 32, WIDTH), cgutils.intp_t
        scores, first, profile, top, steps, scratch, band = unpack(
            context, builder, signature, arguments
        )
        sums, columns = scratch.data, v.at(scratch.data, band)
        with v.loop(band) as diagonal:
            v.store(v.floor, sums, diagonal)
        excess = cgutils.alloca_once_value(builder, v.constant(0))
        base = cgutils.alloca_once_value(builder, wide.constant(128))
        best = cgutils.alloca_once_value(builder, wide.constant(0))
        with v.loop(steps) as step:
            row = builder.mul(step, number(ROWS))
            rows = Vectors(builder, 8, 16).at(profile.data, builder.add(top, row))
            tables = [v.table(rows, k) for k in range(ROWS)]
            _add_rows(v, sums, band, tables, v.at(columns, row), v.load(excess))
            highest = _allow_gaps(v, sums, band)
            v.store(v.max(highest, v.constant(0)), excess)
            reached = builder.add(wide.load(base), builder.sext(highest, wide.type))
            wide.store(wide.max(wide.load(best), reached), best)
            wide.store(wide.max(wide.load(base), reached), base)
        wide.store(wide.load(best), builder.gep(scores.data, [first]))

    count = types.intp
    return types.void(scores, count, profile, count, count, scratch, count), emit


def _add_rows(
    v: Vectors, sums: Value, band: Value, tables: list[Value], columns: Value, excess: Value
) -> None:
    """Take the last step's excess from each diagonal, and add ROWS residues to it.

    The diagonals are visited out of order. Neighbours share most of their columns, and LLVM would
    try to keep those in registers, of which it has too few.
    """
    builder, number = v.builder, cgutils.intp_t
    with v.loop(band) as count:
        diagonal = builder.and_(builder.mul(count, number(9)), builder.sub(band, number(1)))
        codes = [v.load(v.at(columns, diagonal), k) for k in range(ROWS)]
        total = v.subtract(v.load(sums, diagonal), excess)
        v.store(v.add(total, v.sum_of_look_ups(tables, codes)), sums, diagonal)


def _allow_gaps(v: Vectors, sums: Value, band: Value) -> Value:
    """Raise each diagonal to what a gap from another would give it, and return the best sum.

    Two sweeps cross the band at once, one from each side. Each carries the best sum that it has
    passed, less the cost of the distance.
    """
    highest, upwards, downwards = v.variables(3)
    last = v.builder.sub(band, cgutils.intp_t(1))
    with v.loop(band) as count:
        for diagonal, gap in (count, upwards), (v.builder.sub(last, count), downwards):
            total = v.load(sums, diagonal)
            v.store(v.max(v.subtract(v.load(gap), v.constant(GAP_EXTEND)), total), gap)
            v.store(v.max(total, v.subtract(v.load(gap), v.constant(GAP_OPEN))), sums, diagonal)
        v.store(v.max(v.load(highest), v.load(upwards)), highest)
    return v.load(highest)
