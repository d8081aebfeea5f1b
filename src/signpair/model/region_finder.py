"""The regions of one query, each of which resembles one family of the reference.

The best hit is aligned, and each long stretch that it leaves uncovered is then treated as a protein
of its own. A stretch whose best hit belongs to another family starts a new region.
"""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from signpair.align.complexity import low_complexity
from signpair.align.traceback import align_pair, pair_score
from signpair.arrays import Ints, distinct
from signpair.data.proteins import Proteins
from signpair.data.similarities import Range, Regions
from signpair.model.region_rule import RegionRule
from signpair.sources.search import Search, Searched


class _Match(NamedTuple):
    """Where the best hit of a stretch aligns with the query."""

    start: int
    stop: int
    protein: int
    family: int  # the number of the first match of its family


@dataclass
class Stretch:
    """A part of the query that no match covers yet."""

    start: int
    stop: int
    is_crowded: bool = False  # whether its hits may be missing from the query's candidates


@dataclass(eq=False)
class RegionFinder:
    """It finds one query's regions, a round at a time. Positions count from 0, as in slices."""

    source: Search
    rule: RegionRule
    sequence: str
    candidates: Ints  # all the proteins that a search has listed for the query or a stretch
    good: Ints  # those whose scores may be good
    matches: list[_Match] = field(default_factory=list)
    stretches: list[Stretch] = field(default_factory=list)

    @classmethod
    def start(cls, searched: Searched, row: int, rule: RegionRule) -> Self:
        """Align the best hit of the query in this row."""
        sequence, (columns, scores) = searched.queries.sequence(row), searched.hits_of(row)
        finder = cls(searched.source, rule, sequence, candidates=columns, good=columns[:0])
        whole = Stretch(0, len(sequence))
        finder.add_candidates(whole, columns, scores)
        finder._match(whole, columns, scores)
        return finder

    def add_candidates(self, stretch: Stretch, columns: Ints, scores: Ints) -> None:
        """Take in the list of hits from a search with the stretch."""
        good = columns[scores >= self._good_score(stretch.stop - stretch.start)]
        fullest_list = max(map(len, self.source.by_part(good)))
        stretch.is_crowded = fullest_list >= self.rule.crowded * self.source.hits
        self.candidates = distinct(np.concatenate([self.candidates, columns]))
        self.good = distinct(np.concatenate([self.good, good]))

    def needs_search(self, stretch: Stretch) -> bool:
        """A simple stretch is no domain, and has so few seeds that it would meet every protein."""
        if not stretch.is_crowded:
            return False
        residues = np.frombuffer(self.piece(stretch).encode("ascii"), np.uint8)
        return int(np.count_nonzero(~low_complexity(residues))) >= self.rule.shortest

    def match_stretches(self) -> None:
        """Match each stretch that is left with its best good candidate."""
        stretches, self.stretches = self.stretches, []
        for stretch in stretches:
            scores = self.source.scores_against(self.piece(stretch), self.good)
            self._match(stretch, self.good, scores)

    def piece(self, part: Stretch | _Match) -> str:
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
        searched = self.source.search_among(queries, [self.candidates] * len(pieces))
        return Regions(ranges, replace(searched, extents=np.array(self.extents(), float)))

    def _match(self, stretch: Stretch, columns: Ints, scores: Ints) -> None:
        """Align the stretch's best good hit, and keep what it leaves for the next round."""
        piece = self.piece(stretch)
        if (protein := self._best_good_hit(piece, columns, scores)) is None:
            return
        alignment = align_pair(piece, self.source.reference.sequence(protein), self.source.scoring)
        start, stop = stretch.start + alignment.query_start - 1, stretch.start + alignment.query_end
        match = _Match(start, stop, protein, family=len(self.matches))
        families = (other.family for other in self.matches if self._are_related(match, other))
        self.matches.append(match._replace(family=next(families, match.family)))
        for flank in (replace(stretch, stop=start), replace(stretch, start=stop)):
            if flank.stop - flank.start >= self.rule.shortest:
                self.stretches.append(flank)

    def _best_good_hit(self, piece: str, columns: Ints, scores: Ints) -> int | None:
        """Return the highest-scoring hit whose E-value is still good once it is corrected."""
        best = np.lexsort((columns, -scores))[: self.rule.tried]
        best = best[scores[best] >= self._good_score(len(piece))]
        if not len(best):
            return None
        statistics, reference = self.source.statistics, self.source.reference
        log_evalues = statistics.for_query(Proteins.of([piece]), 0, reference)
        for protein, score in zip(columns[best].tolist(), scores[best].tolist(), strict=True):
            (log_evalue,) = log_evalues(np.array([protein], np.intp), np.array([score], float))
            if log_evalue <= math.log(self.rule.evalue):
                return int(protein)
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
