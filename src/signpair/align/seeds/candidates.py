"""Each query's candidates for exact alignment, from one block of the reference after another."""

import math
from collections.abc import Callable
from queue import SimpleQueue

import numpy as np

from signpair.align.hits import Allowed, Candidates
from signpair.align.seeds.bands import NARROW, PROMISING, WIDE, band_scores, scratch_for
from signpair.align.seeds.index import SHAPES, Index, seed_classes
from signpair.align.seeds.profile import Profile
from signpair.align.seeds.text import SPACING, Text
from signpair.align.seeds.windows import Records, diagonal_of, passes_itself, record_windows
from signpair.align.vectors import TILE
from signpair.arrays import Bools, Bytes, Ints
from signpair.data.proteins import Proteins
from signpair.jit import compiled
from signpair.threads import map_in_order

# A thread works on one block, and these bound its memory. Smaller blocks would leave more vector
# lanes empty, because each seed would occur in fewer places.
BLOCK_PLACES, BLOCK_PAIRS = 2**22, 2**25
FEW_SEEDS = 10  # a query with fewer is too short or too simple for seeds to find its relatives
# A pair's priority is its score in the band, less what chance gives to proteins of these lengths.
LENGTH_COST = 2  # points for each doubling of either length
LEAST_PRIORITY = 10  # weaker pairs are nearly all chance, and would take much of the alignment

# A key is a priority in its high half and a column in its low half, reversed so that of two equal
# priorities the earlier column wins.
LAST_COLUMN, NO_KEY = 2**32 - 1, -(2**63)


def seeded_candidates(
    queries: Proteins,
    reference: Proteins,
    hits: int,
    allowed: Allowed,
    threads: int,
    report: Callable[[float], None],
) -> list[Candidates | None]:
    """Return up to `hits` candidates for each query, or None where it has too few seeds."""
    batch = _Batch(queries)
    blocks = _blocks(reference, allowed.members(len(reference)), len(queries), threads)
    no_groups = np.full(len(queries), -1), np.full(len(reference), -1)
    query_groups, groups = (side.astype(np.int64) for side in allowed.groups or no_groups)
    workspaces = [_Workspace(batch, hits, max(map(len, blocks))) for _ in blocks[:threads]]
    idle: SimpleQueue[_Workspace] = SimpleQueue()
    for workspace in workspaces:
        idle.put(workspace)

    def search(columns: Ints) -> None:
        workspace = idle.get()
        try:
            workspace.search(Text.of(reference, columns), columns, (query_groups, groups[columns]))
        finally:
            idle.put(workspace)

    for done, _ in enumerate(map_in_order(search, blocks, threads), start=1):
        report(done / len(blocks))
    keys = np.hstack([workspace.heaps for workspace in workspaces])
    return [
        _candidates(keys[row], hits, queries.lengths[row]) if seeded else None
        for row, seeded in enumerate(batch.seeded())
    ]


class _Batch:
    """The queries, with their scores and an index of their seeds in each shape."""

    def __init__(self, queries: Proteins) -> None:
        self.text = Text.of(queries, np.arange(len(queries)))
        self.profile = Profile.of(self.text)
        classes = seed_classes(np.where(self.profile.biased, 0, self.text.letters))
        self.indexes = [Index.of(classes, shape) for shape in SHAPES]
        self.present = [index.present() for index in self.indexes]

    def seeded(self) -> Bools:
        """Return which queries have enough seeds. A seed counts if it would find a copy."""
        places = np.concatenate([index.places[: index.bounds[-1]] for index in self.indexes])
        useful = places[passes_itself(self.text, self.profile)[places]]
        counts = np.bincount(self.text.owners[useful // TILE], minlength=len(self.text.starts))
        return counts >= FEW_SEEDS


class _Workspace:
    """One thread's memory: the records of its current block, and each query's best keys so far."""

    def __init__(self, batch: _Batch, hits: int, targets: int) -> None:
        self._batch, queries = batch, len(batch.text.starts)
        self._records = np.zeros((queries, targets), np.uint32)
        self._scratch = scratch_for(int(batch.text.lengths.max()))
        self.heaps = np.full((queries, hits), NO_KEY, np.int64)

    def search(self, targets: Text, columns: Ints, groups: tuple[Ints, Ints]) -> None:
        batch, classes = self._batch, seed_classes(targets.letters)
        queries, profile = batch.text, batch.profile
        for shape, index, present in zip(SHAPES, batch.indexes, batch.present, strict=True):
            target_index = Index.of(classes, shape, present)
            record_windows(queries, profile, index, targets, target_index, self._records)
        keys = LAST_COLUMN - columns - (_by_chance(targets.lengths) << 32)
        _rank(queries, profile, targets, self._records, groups, keys, self._scratch, self.heaps)


def _blocks(reference: Proteins, members: Ints, queries: int, threads: int) -> list[Ints]:
    """Split the members into blocks of like size, as many for each thread."""
    places = reference.lengths[members] + SPACING
    loads = np.cumsum(np.maximum(places / BLOCK_PLACES, queries / BLOCK_PAIRS))
    count = math.ceil(loads[-1] / threads) * threads
    cuts = np.searchsorted(loads, loads[-1] * np.arange(1, count) / count)
    return [block for block in np.split(members, cuts) if len(block)]


def _candidates(keys: Ints, hits: int, query_length: Ints) -> Candidates:
    keys = np.sort(keys)[-hits:]
    columns, priority = LAST_COLUMN - (keys & LAST_COLUMN), (keys >> 32) - _by_chance(query_length)
    kept = priority >= LEAST_PRIORITY
    return Candidates(columns[kept], priority[kept])


def _by_chance(lengths: Ints) -> Ints:
    points: Ints = np.rint(LENGTH_COST * np.log2(np.maximum(lengths, 1))).astype(np.int64)
    return points


@compiled
def _rank(
    queries: Text,
    profile: Profile,
    targets: Text,
    records: Records,
    groups: tuple[Ints, Ints],
    keys: Ints,
    scratch: Bytes,
    heaps: Ints,
) -> None:
    """Score each recorded pair in a band, and offer it to its query's heap. Clear the records.

    `keys` holds each target's key for a score of 0.
    """
    for query in range(len(records)):
        members, diagonals = _take_records(records[query], groups[0][query], groups[1])
        start, length = queries.starts[query], queries.lengths[query]
        scores = band_scores(profile, start, length, targets, members, diagonals, NARROW, scratch)
        again = np.flatnonzero(scores >= PROMISING)
        wider = band_scores(
            profile, start, length, targets, members[again], diagonals[again], WIDE, scratch
        )
        for number in range(len(again)):
            scores[again[number]] = wider[number]
        heap = heaps[query]
        for pair, target in enumerate(members):
            _offer(heap, keys[target] + (scores[pair] << 32))


@compiled
def _take_records(records: Records, group: int, groups: Ints) -> tuple[Ints, Ints]:
    """Clear one query's records. Return the targets outside its group, in order of diagonal.

    In that order, the targets that share a vector cover about the same stretch of the query.
    """
    members, diagonals = np.empty(len(groups), np.int64), np.empty(len(groups), np.int64)
    count = 0
    for target in range(len(groups)):
        if records[target]:
            members[count], diagonals[count] = target, diagonal_of(records[target])
            count += group < 0 or groups[target] != group
            records[target] = 0
    order = np.argsort(diagonals[:count])
    return members[order], diagonals[order]


@compiled
def _offer(heap: Ints, key: int) -> None:
    """Replace the least key of a binary heap, if this one is greater."""
    if key <= heap[0]:
        return
    parent, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap) and heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= key:
            break
        heap[parent] = heap[child]
        parent, child = child, 2 * child + 1
    heap[parent] = key
