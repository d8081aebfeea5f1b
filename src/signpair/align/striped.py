"""Smith-Waterman for one pair of proteins, under a table of scores that may be the pair's own.

The query is cut into one piece for each vector lane, as in Farrar's striped layout. A gap down the
query can run from one piece into the next. Such gaps are summed up after each column by a prefix
scan, and applied while the next column reads it, so a column takes a single pass.

Scores have the table's type, int32 or int64.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from signpair.align.vectors import WIDTH, Value, Vectors, unpack
from signpair.arrays import Bytes, Ints
from signpair.jit import compiled, intrinsic

NEVER = -(2**30)  # the score of the padding after the query's end


@compiled
def best_score(query: Bytes, target: Bytes, table: Ints, opening: int, extension: int) -> int:
    """Return the best local score of two encoded proteins.

    `table` has a row for each letter of the query. `opening` is the cost of a gap of one residue.
    """
    if not len(query):
        return 0
    profile, state, _ = _start(query, target, table)
    best = 0
    for letter in target:
        best = max(best, _next_column(profile, state, letter, opening, extension))
    return best


@compiled
def best_end(
    query: Bytes, target: Bytes, table: Ints, opening: int, extension: int
) -> tuple[int, int, int]:
    """Return the best local score, and the lengths of the two prefixes in which it ends.

    Of equal alignments it takes the one with the least sum of lengths, then the shorter query.
    """
    if not len(query):
        return 0, 0, 0
    profile, state, rows = _start(query, target, table)
    best = bottom = right = 0
    for column in range(len(target)):
        score = _next_column(profile, state, target[column], opening, extension)
        if score >= max(best, 1):
            row = _first_row(state, rows, score)
            if score > best or row + column + 2 <= bottom + right:
                best, bottom, right = score, row + 1, column + 1
    return best, bottom, right


@compiled
def _start(query: Bytes, target: Bytes, table: Ints) -> tuple[Ints, Ints, Ints]:
    """Lay the query out in stripes.

    Returns the profile, which has the scores of a letter of the target in each row; the state
    for `_next_column`; and the position in the query of each cell of a column.
    """
    lanes = WIDTH // table.itemsize
    vectors = (len(query) + lanes - 1) // lanes
    size, padding = vectors * lanes, table.shape[0]
    rows, letters = np.empty(size, np.int32), np.empty(size, np.uint32)
    for vector in range(vectors):
        for lane in range(lanes):
            cell, row = vector * lanes + lane, lane * vectors + vector
            rows[cell], letters[cell] = row, query[row] if row < len(query) else padding
    in_target = np.zeros(table.shape[1], np.bool_)
    for letter in target:
        in_target[letter] = True
    profile = _aligned_zeros(table.shape[1] * size, table).reshape((table.shape[1], size))
    scores = np.full(padding + 1, NEVER, table.dtype)
    for letter in np.flatnonzero(in_target):
        for other in range(padding):
            scores[other] = table[other, letter]
        for cell in range(size):
            profile[letter, cell] = scores[letters[cell]]
    return profile, _aligned_zeros(2 * size + lanes, table), rows


@compiled
def _aligned_zeros(size: int, like: Ints) -> Ints:
    """A vector that straddles two cache lines would take two loads."""
    zeros = np.zeros(size + 64, like.dtype)
    start = (64 - np.int64(zeros.ctypes.data) % 64) // like.itemsize
    return zeros[start : start + size]


@compiled
def _first_row(state: Ints, rows: Ints, score: int) -> int:
    """Return the first position of the query that has this score in the last column."""
    first = last = np.int32(len(rows))
    wanted = state.dtype.type(score)
    for cell in range(len(rows)):
        row = rows[cell]
        first = min(first, row if state[cell] == wanted else last)
    return int(first)


@intrinsic
def _next_column(_, profile, state, letter, opening, extension):  # type: ignore[no-untyped-def]
    """Take Gotoh's recurrence one residue along the target, and return that column's best score.

    `state` holds the last column's scores, then the scores of the gaps that go across from it, and
    then one vector with the gaps that run down into each piece from the pieces before it.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Value:
        v, index = Vectors(builder, signature.args[0].dtype.bitwidth), cgutils.intp_t
        profile, state = unpack(context, builder, signature, arguments[:2])
        letter, opening, extension = arguments[2], v.spread(arguments[3]), v.spread(arguments[4])
        count = builder.udiv(builder.extract_value(profile.shape, 1), index(v.lanes))
        last = builder.sub(count, index(1))
        scores, across = state.data, v.at(state.data, count)
        entering, matches = v.at(across, count), v.at(profile.data, builder.mul(letter, count))

        zero = v.constant(0)
        bottom_gap = builder.sub(v.load(entering), builder.mul(extension, v.spread(last)))
        corner = _shift_up(v, v.max(v.load(scores, last), bottom_gap), 1)
        diagonal, late_gap, down, best = (
            cgutils.alloca_once_value(builder, value)
            for value in (corner, v.load(entering), zero, zero)
        )
        with v.loop(count) as row:
            gap = v.load(across, row)
            score = v.max(builder.add(v.load(diagonal), v.load(matches, row)), gap)
            v.store(v.max(v.load(scores, row), v.load(late_gap)), diagonal)
            v.store(builder.sub(v.load(late_gap), extension), late_gap)
            v.store(v.max(v.load(best), score), best)
            v.store(v.max(score, v.load(down)), scores, row)
            # No gap opens from a gap down: two gaps that touch cost the same in the other order.
            opened = v.max(builder.sub(score, opening), zero)
            v.store(v.max(builder.sub(gap, extension), opened), across, row)
            v.store(v.max(builder.sub(v.load(down), extension), opened), down)
        v.store(_entering_gaps(v, v.load(down), builder.mul(extension, v.spread(count))), entering)
        name = f"vector.reduce.smax.v{v.lanes}i{v.bits}"
        return builder.sext(v.call(name, v.load(best), returns=v.type.element), ir.IntType(64))

    return types.int64(profile, state, types.intp, types.int64, types.int64), emit


def _entering_gaps(v: Vectors, leaving: Value, cost_of_piece: Value) -> Value:
    """Find the best gap that enters each piece, from the gaps that leave the pieces before it."""
    gaps, cost, distance = _shift_up(v, leaving, 1), cost_of_piece, 1
    while distance < v.lanes:
        gaps = v.max(gaps, v.builder.sub(_shift_up(v, gaps, distance), cost))
        cost, distance = v.builder.add(cost, cost), 2 * distance
    return gaps


def _shift_up(v: Vectors, vector: Value, distance: int) -> Value:
    """Move each lane's value to a later lane, and fill the first lanes with zeros."""
    order = [v.lanes] * distance + list(range(v.lanes - distance))
    mask = ir.Constant(ir.VectorType(ir.IntType(32), v.lanes), order)
    return v.builder.shuffle_vector(vector, v.constant(0), mask)
