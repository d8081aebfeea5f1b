"""Dividing all the queries of a search into regions. They share each further search."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from signpair.align.hits import Allowed
from signpair.arrays import Bools
from signpair.data.proteins import Proteins
from signpair.data.similarities import Regions
from signpair.model.region_finder import RegionFinder
from signpair.model.region_rule import RegionRule
from signpair.sources.search import Search, Searched
from signpair.threads import map_in_order


def divided(
    searched: Searched,
    rule: RegionRule,
    *,
    search_again: bool = False,
    are_partial: Bools | None = None,
    threads: int = 1,
) -> Searched:
    """Return the search with each query's extent, and the regions of those that have several.

    With `search_again`, a stretch is searched if other hits may have crowded its own out of the
    list. That search may meet any protein, so it is not for queries whose search was masked.
    A gene that is partial may go on beyond its ends, so no hit is too long for it.
    """
    finders = _finished_finders(searched, rule, search_again, threads)
    extents = np.array([sum(finder.extents()) for finder in finders], float)
    regions = _regions_by_row(finders, searched.queries.ids, threads)
    if are_partial is not None:
        extents[are_partial] = np.inf
        regions |= {row: regions[row].unbounded() for row in regions if are_partial[row]}
    scores = searched.scores
    if search_again and regions:
        scores = scores.maximum(_scores_of_new_hits(searched, regions))
    return replace(searched, scores=scores, extents=extents, regions=regions)


def _finished_finders(
    searched: Searched, rule: RegionRule, search_again: bool, threads: int
) -> list[RegionFinder]:
    """Take a finder for each query through all the rounds."""
    rows = range(len(searched.queries))
    finders = list(map_in_order(lambda row: RegionFinder.start(searched, row, rule), rows, threads))
    for _ in range(rule.rounds):
        unfinished = [finder for finder in finders if finder.stretches]
        if search_again:
            _search_crowded_stretches(searched.source, unfinished, threads)
        list(map_in_order(RegionFinder.match_stretches, unfinished, threads))
    return finders


def _search_crowded_stretches(source: Search, finders: list[RegionFinder], threads: int) -> None:
    """Search once for all the queries. The built-in engine needs no other program."""
    crowded = [
        (finder, stretch)
        for finder in finders
        for stretch in finder.stretches
        if finder.needs_search(stretch)
    ]
    pieces = Proteins.of([finder.piece(stretch) for finder, stretch in crowded])
    listed = replace(source, engine="seeds", depth=source.hits).listed(pieces, Allowed(), threads)
    for (finder, stretch), columns, scores, _ in zip(crowded, *listed, strict=True):
        finder.add_candidates(stretch, columns[columns >= 0], scores[columns >= 0])


def _regions_by_row(
    finders: Sequence[RegionFinder], ids: Sequence[str], threads: int
) -> dict[int, Regions]:
    """Score the regions of the queries that have several."""
    rows = [row for row, finder in enumerate(finders) if len(finder.ranges()) > 1]
    regions = map_in_order(lambda row: finders[row].regions(ids[row]), rows, threads)
    return dict(zip(rows, regions, strict=True))


def _scores_of_new_hits(searched: Searched, regions: Mapping[int, Regions]) -> csr_array:
    """Score whole queries against those hits of their regions that the first search left out."""
    cells = []
    for row, of_query in regions.items():
        columns = np.setdiff1d(of_query.searched.scores.indices, searched.sparse_row(row)[0])
        scores = searched.source.scores_against(searched.queries.sequence(row), columns)
        cells.append([scores, np.full(len(columns), row), columns])
    scores, rows, columns = np.hstack(cells)
    return csr_array((scores.astype(np.float32), (rows, columns)), shape=searched.scores.shape)
