"""The regions of a query, each of which resembles one family of the reference.

The best hit is aligned, and each long stretch that it leaves uncovered is then treated as a protein
of its own. A stretch whose best hit belongs to another family starts a new region.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from signpair.align.complexity import low_complexity
from signpair.align.engines.lanes import Layout
from signpair.align.hits import Allowed, Hits
from signpair.align.traceback import align_pair, pair_score
from signpair.arrays import Bools, Ints, distinct
from signpair.data.proteins import Proteins
from signpair.data.similarities import Range, Regions
from signpair.errors import require
from signpair.sources.search import Search, Searched
from signpair.threads import map_in_order

SHORTEST = 60  # residues; a shorter stretch is seldom a domain
EVALUE = 1e-6  # stricter than significance, since a false region would bring false calls
ROUNDS = 3  # each may take a search, and few proteins have more than four families
CROWDED = 0.75  # below 1, since the search ranks its list by rough scores
TRIED = 3


@dataclass(frozen=True)
class RegionRule:
    """The constants by which a model divides its queries."""

    shortest: int  # the fewest residues of a stretch that is looked at
    evalue: float  # a hit is good if its E-value is at most this
    rounds: int  # how many times the stretches that are left are looked at
    crowded: float  # if this share of a list's places hold good hits, others may be missing
    tried: int  # how many of the highest scores may turn out to come from composition alone

    def check(self) -> None:
        are_positive = min(self.shortest, self.evalue, self.rounds, self.crowded, self.tried) > 0
        require(are_positive, "a constant of the regions is not positive")


def default_region_rule() -> RegionRule:
    return RegionRule(SHORTEST, EVALUE, ROUNDS, CROWDED, TRIED)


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
    source, queries = searched.source, searched.queries

    def start(row: int) -> _Division:
        columns, scores, _ = (table[row, : source.hits] for table in searched.listed)
        is_hit = columns >= 0
        return _Division.of(source, rule, queries.sequence(row), columns[is_hit], scores[is_hit])

    divisions = list(map_in_order(start, range(len(queries)), threads))
    for _ in range(rule.rounds):
        unfinished = [division for division in divisions if division.stretches]
        if search_again:
            _search_crowded_stretches(source, unfinished, threads)
        list(map_in_order(_Division.look_at_stretches, unfinished, threads))

    extents = np.array([sum(division.extents()) for division in divisions], float)
    rows = [row for row, division in enumerate(divisions) if len(division.ranges()) > 1]
    by_row = map_in_order(lambda row: divisions[row].regions(queries.ids[row]), rows, threads)
    regions = dict(zip(rows, by_row, strict=True))
    for row in np.flatnonzero(are_partial if are_partial is not None else []).tolist():
        extents[row] = np.inf
        if row in regions:
            regions[row] = regions[row].unbounded()
    scores = searched.scores
    if search_again and regions:
        scores = scores.maximum(_scores_of_regions_hits(searched, regions))
    return replace(searched, scores=scores, extents=extents, regions=regions)


def rescored(source: Search, queries: Proteins, candidates: Sequence[Ints]) -> Searched:
    """Search with each query among its own candidates alone, which are reference proteins."""
    listed = Hits.padding(len(queries), source.hits)
    for row, (sequence, columns) in enumerate(zip(queries.sequences, candidates, strict=True)):
        scores = _scores(source, sequence, columns)
        best = np.lexsort((columns, -scores))[: source.hits]
        for table, values in zip(listed, (columns, scores, scores), strict=True):
            table[row, : len(best)] = values[best]
    return source.similarities(queries, listed)


class _Match(NamedTuple):
    """Where the best hit of a stretch aligns with the query."""

    start: int
    stop: int
    protein: int
    family: int  # the number of the first match of its family


@dataclass
class _Stretch:
    """A part of the query that no match covers yet."""

    start: int
    stop: int
    is_crowded: bool = False  # whether its hits may be missing from the query's candidates


@dataclass(eq=False)
class _Division:
    """One query, while its regions are being found. Positions count from 0, as in slices."""

    source: Search
    rule: RegionRule
    sequence: str
    candidates: Ints  # all the proteins that a search has listed for the query or a stretch
    good: Ints  # those whose scores may be good
    matches: list[_Match] = field(default_factory=list)
    stretches: list[_Stretch] = field(default_factory=list)

    @classmethod
    def of(
        cls, source: Search, rule: RegionRule, sequence: str, columns: Ints, scores: Ints
    ) -> "_Division":
        division, stretch = (
            cls(source, rule, sequence, columns, columns[:0]),
            _Stretch(0, len(sequence)),
        )
        division.add_candidates(stretch, columns, scores)
        division._match(stretch, columns, scores)
        return division

    def add_candidates(self, stretch: _Stretch, columns: Ints, scores: Ints) -> None:
        """Take in the list of hits from a search with the stretch."""
        good = columns[scores >= self._good_score(stretch.stop - stretch.start)]
        stretch.is_crowded = len(good) >= self.rule.crowded * self.source.hits
        self.candidates = distinct(np.concatenate([self.candidates, columns]))
        self.good = distinct(np.concatenate([self.good, good]))

    def needs_search(self, stretch: _Stretch) -> bool:
        """A simple stretch is no domain, and has so few seeds that it would meet every protein."""
        if not stretch.is_crowded:
            return False
        residues = np.frombuffer(self.piece(stretch).encode("ascii"), np.uint8)
        return int(np.count_nonzero(~low_complexity(residues))) >= self.rule.shortest

    def look_at_stretches(self) -> None:
        """Match each stretch that is left with its best good candidate."""
        stretches, self.stretches = self.stretches, []
        for stretch in stretches:
            self._match(stretch, self.good, _scores(self.source, self.piece(stretch), self.good))

    def piece(self, part: _Stretch | _Match) -> str:
        return self.sequence[part.start : part.stop]

    def ranges(self) -> list[Range]:
        """Join neighbouring matches of one family. These ranges count from 1 and are closed."""
        ranges: list[Range] = []
        last_family = None
        for start, stop, _, family in sorted(self.matches):
            first = ranges.pop()[0] if family == last_family else start + 1
            ranges.append((first, stop))
            last_family = family
        return ranges

    def extents(self) -> list[int]:
        """Return the length of each region, or of the whole query if it has no good hit."""
        return [last - first + 1 for first, last in self.ranges()] or [len(self.sequence)]

    def regions(self, query_id: str) -> Regions:
        """Score each region against all the candidates. Voters know it by the query's id."""
        ranges = self.ranges()
        pieces = [self.sequence[first - 1 : last] for first, last in ranges]
        queries = Proteins.of(pieces, [query_id] * len(pieces))
        searched = rescored(self.source, queries, [self.candidates] * len(pieces))
        return Regions(ranges, replace(searched, extents=np.array(self.extents(), float)))

    def _match(self, stretch: _Stretch, columns: Ints, scores: Ints) -> None:
        """Align the stretch's best good hit, and keep what it leaves for the next round."""
        piece = self.piece(stretch)
        if (protein := self._best_good_hit(piece, columns, scores)) is None:
            return
        alignment = align_pair(piece, self.source.reference.sequence(protein), self.source.scoring)
        start, stop = stretch.start + alignment.query_start - 1, stretch.start + alignment.query_end
        match = _Match(start, stop, protein, family=len(self.matches))
        families = (other.family for other in self.matches if self._are_related(match, other))
        self.matches.append(match._replace(family=next(families, match.family)))
        for left in (replace(stretch, stop=start), replace(stretch, start=stop)):
            if left.stop - left.start >= self.rule.shortest:
                self.stretches.append(left)

    def _best_good_hit(self, piece: str, columns: Ints, scores: Ints) -> int | None:
        best = np.lexsort((columns, -scores))[: self.rule.tried]
        best = best[scores[best] >= self._good_score(len(piece))]
        if not len(best):
            return None
        statistics, reference = self.source.statistics, self.source.reference
        log_evalues = statistics.for_query(Proteins.of([piece]), 0, reference)
        for place in best.reshape(-1, 1):
            (log,) = log_evalues(columns[place].astype(np.intp), scores[place].astype(float))
            if log <= math.log(self.rule.evalue):
                return int(columns[place[0]])
        return None

    def _are_related(self, one: _Match, other: _Match) -> bool:
        """True if either's hit matches the other's piece too, as with repeats or a long gap."""
        return self._has_good_score(one, other.protein) or self._has_good_score(other, one.protein)

    def _has_good_score(self, match: _Match, protein: int) -> bool:
        piece = self.piece(match)
        score = pair_score(piece, self.source.reference.sequence(protein), self.source.scoring)
        return score >= self._good_score(len(piece))

    def _good_score(self, length: int) -> float:
        """Return the score whose uncorrected E-value is the rule's, for a query of this length."""
        constants, residues = self.source.constants, len(self.source.reference.residues)
        return math.log(constants.k * max(length, 1) * residues / self.rule.evalue) / constants.lam


def _search_crowded_stretches(source: Search, divisions: list[_Division], threads: int) -> None:
    """Search once for all the queries. The built-in engine needs no other program."""
    crowded = [
        (d, stretch) for d in divisions for stretch in d.stretches if d.needs_search(stretch)
    ]
    pieces = Proteins.of([division.piece(stretch) for division, stretch in crowded])
    listed = replace(source, engine="seeds", depth=source.hits).listed(pieces, Allowed(), threads)
    for (division, stretch), columns, scores, _ in zip(crowded, *listed, strict=True):
        division.add_candidates(stretch, columns[columns >= 0], scores[columns >= 0])


def _scores_of_regions_hits(searched: Searched, regions: Mapping[int, Regions]) -> csr_array:
    """Score whole queries against those hits of their regions that the first search left out."""
    cells = []
    for row, of_query in regions.items():
        columns = np.setdiff1d(of_query.searched.scores.indices, searched.sparse_row(row)[0])
        scores = _scores(searched.source, searched.queries.sequence(row), columns)
        cells.append([scores, np.full(len(columns), row), columns])
    scores, rows, columns = np.hstack(cells)
    return csr_array((scores.astype(np.float32), (rows, columns)), shape=searched.scores.shape)


def _scores(source: Search, sequence: str, columns: Ints) -> Ints:
    return Layout.of(source.reference, columns).scores(sequence, source.scoring)
