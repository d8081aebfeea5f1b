"""The first filter: a score without gaps for the window round every match of a seed.

The windows of a seed's places in the reference are transposed, one to a vector lane. Each place of
that seed in the queries then costs a byte shuffle and an addition for each residue of the window.
"""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from signpair.align.seeds.index import Index
from signpair.align.seeds.profile import Profile
from signpair.align.seeds.text import Text
from signpair.align.vectors import (
    TILE,
    WIDTH,
    Value,
    Vectors,
    aligned,
    lowest_bit,
    prefetch,
    transpose_tile,
    unpack,
)
from signpair.arrays import Bools, Bytes, Ints
from signpair.jit import compiled, intrinsic

WINDOW, BEFORE = 48, 19  # residues in a window, and those of them before the seed's first
THRESHOLD = 36  # the score with which a window passes
CLEARLY = 55  # and with which its pair passes the later filters too
STEP = 4  # residues that are added at once, between restarts of the sum
GROUP = 4  # places in the queries that share each load of the reference's windows
VECTORS = 512 // WIDTH  # of windows at a time, which then stay in the first cache
AHEAD = 256  # windows of the reference that may be fetched before their turn
PENDING = 512  # windows that wait to be recorded, so that their cache misses overlap

# A pair's record is its best window: the score in the high byte, and below it the diagonal.
# Of two equal scores, the one nearer to the main diagonal gives the greater record.
Records = NDArray[np.uint32]  # (n_queries, n_targets), and 0 where no window has passed
FARTHEST = 2**24 - 1


def record_windows(
    queries: Text,
    profile: Profile,
    query_index: Index,
    targets: Text,
    target_index: Index,
    records: Records,
) -> None:
    """Raise each pair's record to its best window that passes."""
    windows = aligned((VECTORS * WINDOW, WIDTH), np.uint8)
    _match(queries, profile, query_index, targets, target_index, records, windows)


def passes_itself(queries: Text, profile: Profile) -> Bools:
    """Return the places whose window passes clearly against a copy of the query."""
    scores = profile.table[profile.rows + queries.codes]
    sums = np.cumsum(np.pad(scores, (BEFORE + 1, WINDOW - BEFORE - 1)), dtype=np.int32)
    passes: Bools = sums[WINDOW:] - sums[:-WINDOW] >= CLEARLY
    return passes


@compiled
def diagonal_of(record: int) -> int:
    """Return the window's position in the target less its position in the query."""
    distance = FARTHEST - (record & FARTHEST)
    return -(distance // 2) if distance % 2 else distance // 2


@compiled
def _match(
    queries: Text,
    profile: Profile,
    query_index: Index,
    targets: Text,
    target_index: Index,
    records: Records,
    windows: Bytes,
) -> None:
    """Score every pair of places that share a seed.

    This stays one function because numba counts references to the arrays in each call.
    """
    scores, passed = np.empty((GROUP, WIDTH), np.uint8), np.empty(GROUP, np.uint64)
    pending, count = np.empty((PENDING + GROUP * VECTORS * WIDTH, 3), np.uint32), 0
    query_places, target_places, codes = query_index.places, target_index.places, targets.codes
    table, rows = profile.table, profile.rows
    for seed in range(len(query_index.bounds) - 1):
        query_end, target_end = query_index.bounds[seed + 1], target_index.bounds[seed + 1]
        for first in range(target_index.bounds[seed], target_end, VECTORS * WIDTH):
            size = min(target_end - first, VECTORS * WIDTH)
            _transpose_windows(codes, target_places, first, size, windows)
            # The next windows come from memory a few at a time, while these are scored.
            fetched, limit = first + size, min(first + size + AHEAD, len(target_places) - GROUP)
            for group in range(query_index.bounds[seed], query_end, GROUP):
                _fetch_windows(rows, query_places, group + GROUP)
                for vector in range((size + WIDTH - 1) // WIDTH):
                    if fetched < limit:
                        _fetch_windows(codes, target_places, fetched)
                        fetched += GROUP
                    if not _score_group(
                        scores, passed, table, rows, query_places, group, windows, vector
                    ):
                        continue
                    used = ~np.uint64(0) >> np.uint64(64 - min(size - vector * WIDTH, WIDTH))
                    for member in range(min(query_end - group, GROUP)):
                        lanes = passed[member] & used
                        while lanes:
                            lane = lowest_bit(lanes)
                            lanes &= lanes - np.uint64(1)
                            pending[count, 0] = query_places[group + member]
                            pending[count, 1] = target_places[first + vector * WIDTH + lane]
                            pending[count, 2] = scores[member, lane]
                            count += 1
                if count >= PENDING:
                    _record(pending, count, queries, targets, records)
                    count = 0
    _record(pending, count, queries, targets, records)


@compiled
def _fetch_windows(text: NDArray[Any], places: Ints, first: int) -> None:
    for number in range(first, first + GROUP):
        for offset in 0, WINDOW // 2, WINDOW - 1:
            prefetch(text, places[np.uintp(number)] - BEFORE + offset)


@compiled
def _transpose_windows(codes: Bytes, places: Ints, first: int, size: int, windows: Bytes) -> None:
    for lane in range(0, size, WIDTH):
        for column in range(0, WINDOW, TILE):
            vector = lane // WIDTH * WINDOW + column
            transpose_tile(windows, vector, codes, places, first + lane, column - BEFORE)


@compiled
def _record(pending: Ints, count: int, queries: Text, targets: Text, records: Records) -> None:
    """Raise the records by the pending windows. All are fetched before the first is needed."""
    for window in range(count):
        query_place, target_place = pending[window, 0], pending[window, 1]
        query = np.uint32(queries.owners[np.uintp(query_place // TILE)])
        target = np.uint32(targets.owners[np.uintp(target_place // TILE)])
        diagonal = target_place - targets.starts[target] - query_place + queries.starts[query]
        distance = min(2 * abs(diagonal) + (diagonal < 0), FARTHEST)
        record = pending[window, 2] << 24 | FARTHEST - distance
        pending[window, 0], pending[window, 1], pending[window, 2] = query, target, record
        prefetch(records, query * records.shape[1] + target)
    for window in range(count):
        query, target = pending[window, 0], pending[window, 1]
        records[query, target] = max(records[query, target], pending[window, 2])


@intrinsic
def _score_group(_, scores, passed, table, rows, places, group, windows, vector):  # type: ignore[no-untyped-def]
    """Score one vector of windows against GROUP places, and return whether any window passes.

    `scores` gets each window's best stretch, and `passed` a bit for each lane that passes. Sums
    are held above the lowest byte, so that saturation restarts one that falls below zero.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        v, number = Vectors(builder), cgutils.intp_t
        scores, passed, table, rows, places, group, windows, vector = unpack(
            context, builder, signature, arguments
        )
        places, rows = builder.gep(places.data, [group]), builder.gep(rows.data, [number(-BEFORE)])
        starts = [
            builder.gep(rows, [builder.load(builder.gep(places, [number(member)]))])
            for member in range(GROUP)
        ]
        window = v.at(windows.data, builder.mul(vector, number(WINDOW)))
        sums, tops = v.variables(GROUP), v.variables(GROUP)
        with v.loop(WINDOW // STEP) as step:
            position = builder.mul(step, number(STEP))
            codes = [v.load(v.at(window, position), k) for k in range(STEP)]
            for start, total, top in zip(starts, sums, tops, strict=True):
                offsets = _offsets(builder, builder.gep(start, [position]))
                tables = [v.table(builder.gep(table.data, [offset]), 0) for offset in offsets]
                v.store(v.add(v.load(total), v.sum_of_look_ups(tables, codes)), total)
                v.store(v.max(v.load(top), v.load(total)), top)
        least, anywhere = v.constant(THRESHOLD - 128), number(0)
        for member, top in enumerate(map(v.load, tops)):
            v.store(builder.xor(top, v.floor), scores.data, member)
            lanes = v.bits_of(builder.icmp_signed(">=", top, least))
            builder.store(lanes, builder.gep(passed.data, [number(member)]))
            anywhere = builder.or_(anywhere, lanes)
        return anywhere

    offset = types.intp
    return types.uint64(scores, passed, table, rows, places, offset, windows, offset), emit


def _offsets(builder: Any, rows: Value) -> list[Value]:
    """Read the next STEP rows of a profile in one load, since loads are what limits the kernel."""
    word = cgutils.intp_t
    packed = builder.load(builder.bitcast(rows, word.as_pointer()), align=1)
    return [builder.and_(builder.lshr(packed, word(16 * k)), word(0xFFFF)) for k in range(STEP)]
