"""This module turns the tabular output of BLAST, DIAMOND or MMseqs2 into rows of bit scores."""

from array import array
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from signpair.arrays import Floats, Ints
from signpair.inputs.ids.index import IdIndex
from signpair.inputs.ids.joining import join_ids
from signpair.inputs.log import InputLog
from signpair.inputs.matrices.hit_scores import scored_rows
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.table import read_table

MAX_SHARE_TINY = 0.05  # No search reports bit scores below 1, so few scores may be that low.
MAX_SHARE_UNSEARCHED = 0.02
DEFAULT_CAPS = (25, 300, 500)  # DIAMOND, MMseqs2 and BLAST report so many hits of a query.


class ScoredPairs(NamedTuple):
    """Each pair of proteins is listed in both directions, sorted by row."""

    rows: Ints
    columns: Ints
    bits: Floats


def hit_rows(
    file: InputFile, ids: Sequence[str], score_column: int | None, log: InputLog
) -> Iterator[tuple[int, Floats]]:
    """Yield each protein's row. A pair has its best bit score in either direction, or else 0."""
    hits = _read_hits(file, IdIndex(ids), score_column, log)
    bounds = np.searchsorted(hits.rows, np.arange(len(ids) + 1))
    without_self_hit: list[str] = []
    without_any_hit: list[str] = []
    for protein, name in enumerate(ids):
        row, span = np.zeros(len(ids)), slice(*bounds[protein : protein + 2])
        np.maximum.at(row, hits.columns[span], hits.bits[span])
        if not row[protein]:
            (without_self_hit if row.any() else without_any_hit).append(name)
            row[protein] = row.max() or 1
        yield protein, row
    reason = "proteins without a hit to themselves, whose best hit stands in"
    log.add(file, "changed", reason, len(without_self_hit), without_self_hit)
    log.add(file, "warning", "proteins without any hit", len(without_any_hit), without_any_hit)


def _read_hits(
    file: InputFile, index: IdIndex, score_column: int | None, log: InputLog
) -> ScoredPairs:
    numbers: dict[str, int] = {}
    ends, bits = array("i"), array("f")
    for row, score in scored_rows(read_table(file, index.knows), score_column, index.knows, log):
        ends.extend(numbers.setdefault(name, len(numbers)) for name in row.cells[:2])
        bits.append(score)
    if not bits:
        raise file.error("has no hits. Check the search.")
    if np.mean(np.asarray(bits) < 1) > MAX_SHARE_TINY:
        raise file.error(
            "many of its scores are below 1, so they look like E-values, not bit scores. Give the "
            "number of the bit score's column as `score_column`."
        )
    joined = join_ids(file, numbers, index, log)
    numbered = np.asarray(ends).reshape(-1, 2)
    pairs = np.array([joined.get(name, [-1])[0] for name in numbers], np.int32)[numbered]
    known = (pairs >= 0).all(axis=1)
    if not known.any():
        raise file.error("has no hit between two of the proteins. Search them against themselves.")
    log.add(file, "read", "hits", int(known.sum()))
    log.add(file, "skipped", "hits of other proteins", int((~known).sum()))
    _warn_of_cap(file, numbered, list(numbers), log)
    _warn_of_unsearched(file, pairs, index.ids, log)
    rows, columns = pairs[known].ravel(), pairs[known, ::-1].ravel()
    order = np.argsort(rows, kind="stable")
    return ScoredPairs(rows[order], columns[order], np.repeat(np.asarray(bits)[known], 2)[order])


def _warn_of_cap(file: InputFile, pairs: Ints, names: Sequence[str], log: InputLog) -> None:
    """Warn if the search seems to have limited the number of hits of each query.

    Many queries then have exactly that many hits, and are hit by proteins that they lack. `pairs`
    has shape (n_hits, 2), and holds positions in `names`.
    """
    hits = coo_array((np.ones(len(pairs), bool), pairs.T), (len(names),) * 2).tocsr()
    counts = np.diff(hits.indptr)
    full = np.flatnonzero(counts == (most := int(counts.max())))
    lacking = np.count_nonzero(np.diff((hits + hits.T).indptr)[full] > most)
    if most in DEFAULT_CAPS:  # A family may also happen to have just so many members.
        family = connected_components(hits, directed=False)[1]
        is_capped = lacking or np.count_nonzero(np.bincount(family)[family[full]] > most) > 1
    else:
        is_capped = lacking >= max(3, len(full) / 5) and len(full) > 2 * np.sum(counts == most - 1)
    if is_capped:
        reason = (
            f"queries whose hits stop at {most}, as if the search was cut off. Search again with "
            "DIAMOND's -k 0, or a larger -max_target_seqs (BLAST) or --max-seqs (MMseqs2)"
        )
        log.add(file, "warning", reason, len(full), [names[query] for query in full[:5]])


def _warn_of_unsearched(file: InputFile, pairs: Ints, ids: Sequence[str], log: InputLog) -> None:
    """Warn of proteins that are hit but have no hits, since the search never came to them."""
    is_query, is_hit = np.zeros((2, len(ids) + 1), bool)  # The last is for other proteins.
    is_query[pairs[:, 0]] = is_hit[pairs[:, 1]] = True
    unsearched = np.flatnonzero((is_hit & ~is_query)[:-1])
    if len(unsearched) > MAX_SHARE_UNSEARCHED * len(ids):
        reason = (
            "proteins that are hit but are never the query, as if the search was cut off. "
            "Search all the proteins against themselves, to the end"
        )
        log.add(file, "warning", reason, len(unsearched), [ids[p] for p in unsearched[:5]])
