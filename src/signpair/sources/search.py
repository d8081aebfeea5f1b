"""Exact Smith-Waterman scores for each query's best hits, which an engine proposes."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from signpair.align import SEARCH_ENGINES
from signpair.align.engines.lanes import Layout
from signpair.align.hits import Allowed, Hits
from signpair.align.scores import self_scores
from signpair.align.scoring import Scoring
from signpair.align.search import ENGINES, Report, best_hits, part_of
from signpair.align.significance import Corrected
from signpair.align.statistics import KarlinAltschul, karlin_altschul
from signpair.arrays import Bools, Floats, Ints, check_array
from signpair.data.proteins import Proteins
from signpair.data.similarities import Rows, Similarities
from signpair.digests import code_digest, digest, file_sha256
from signpair.errors import require
from signpair.registry import Property
from signpair.sources import SourceSettings
from signpair.sources.source import Context, Cost, Part, Source

# An inner fold trains on about a third of a dataset. A list this much longer than `hits` then has
# enough left once the rest are masked, and few queries need another search.
DEEPER = 4
# Cautious figures for one core: pairs of residues that are searched, and aligned, in a second.
SEARCHED_PER_SECOND, ALIGNED_PER_SECOND = 1e12, 5e9
HIT_LENGTH = 600  # residues; hits are longer than most proteins


@dataclass(frozen=True, eq=False)
class Search(Source):
    scoring: Scoring
    constants: KarlinAltschul
    engine: str
    hits: int  # the most that a method sees
    depth: int  # the most that are listed
    # (n_reference,) If given, these proteins and the rest each have a list of their own.
    first_part: Bools | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "engine", SEARCH_ENGINES.get(self.engine, self.engine))

    @classmethod
    def open(cls, settings: SourceSettings, context: Context) -> Self:
        alignment, search = context.alignment, context.search
        scoring = Scoring(alignment.matrix, alignment.gap_open, alignment.gap_extend)
        if not karlin_altschul(scoring):
            reason = (
                f"{scoring.matrix} has no E-values with gaps so cheap, so it uses BLOSUM62 11/1"
            )
            context.log.add(f"source {settings.name}", "warning", reason)
            scoring = Scoring()
        constants = karlin_altschul(scoring)
        assert constants
        depth = search.hits * (1 if context.all_terms else DEEPER)
        depth = min(depth, len(context.reference))
        source = cls(
            settings.kind, context.reference, scoring, constants, search.engine, search.hits, depth
        )
        source.prepare()
        return source

    def prepare(self) -> None:
        ENGINES[self.engine].program()

    def search(self, queries: Proteins) -> Similarities:
        return self.search_batch(queries, threads=1)

    def search_batch(
        self, queries: Proteins, threads: int, report: Report | None = None
    ) -> Similarities:
        return self.similarities(queries, self.listed(queries, Allowed(), threads, report))

    def search_to_save(self, queries: Proteins, threads: int) -> Ints:
        """Return the columns, scores and priorities of the hits, as (n_queries, 3, n_hits)."""
        return np.stack(self.listed(queries, Allowed(), threads), axis=1)

    def from_saved_search(self, queries: Proteins, saved: Ints | None) -> Similarities:
        assert saved is not None
        return self.similarities(queries, Hits(*saved.swapaxes(0, 1)))

    def listed(
        self, queries: Proteins, allowed: Allowed, threads: int = 1, report: Report | None = None
    ) -> Hits:
        """Return up to `depth` hits from each part. `report` is told the share that is done."""
        parts, lists = self._parts(allowed), []
        for number, part in enumerate(parts):
            hits = best_hits(
                queries,
                self.reference,
                self.scoring,
                self.depth,
                engine=self.engine,
                allowed=part,
                threads=threads,
                report=part_of(report, number / len(parts), (number + 1) / len(parts)),
            )
            lists.append(hits)
        return Hits.merged(lists)

    def search_among(self, queries: Proteins, candidates: Sequence[Ints]) -> "Searched":
        """Search with each query among its own candidates alone, which are reference proteins."""
        lists = [Hits.padding(len(queries), self.hits) for _ in range(self.n_parts)]
        for row, sequence in enumerate(queries.sequences):
            for listed, columns in zip(lists, self.by_part(candidates[row]), strict=True):
                scores = self.scores_against(sequence, columns)
                best = np.lexsort((columns, -scores))[: self.hits]
                listed.columns[row, : len(best)] = columns[best]
                listed.scores[row, : len(best)] = listed.priority[row, : len(best)] = scores[best]
        return self.similarities(queries, Hits.merged(lists))

    def scores_against(self, sequence: str, columns: Ints) -> Ints:
        """Return the exact scores of one sequence against these reference proteins."""
        return Layout.of(self.reference, columns).scores(sequence, self.scoring)

    def by_part(self, columns: Ints) -> list[Ints]:
        """Sort reference proteins into the parts that each have a list of hits."""
        if self.first_part is None:
            return [columns]
        return [columns[self.first_part[columns]], columns[~self.first_part[columns]]]

    @property
    def n_parts(self) -> int:
        return 1 if self.first_part is None else 2

    def _parts(self, allowed: Allowed) -> list[Allowed]:
        if self.first_part is None:
            return [allowed]
        return [allowed.within(self.first_part), allowed.within(~self.first_part)]

    def similarities(self, queries: Proteins, listed: Hits) -> "Searched":
        scores = _sparse(listed, self.n_parts * self.hits, len(self.reference))
        return Searched(
            scores,
            queries,
            self.reference,
            self_scores(queries, self.scoring).astype(np.float32),
            self._reference_self_scores,
            self.statistics,
            source=self,
            listed=listed,
        )

    def check(self) -> None:
        require(len(self.reference.residues), "a search has no sequences")
        require(self.scoring.local and self.engine in ENGINES, "a search is of an unknown kind")
        require(min(self.constants.lam, self.constants.k) > 0, "lambda or K is not positive")
        require(min(self.depth, self.hits) > 0, "a search keeps no hits")
        if self.first_part is not None:
            check_array(self.first_part, "b", len(self.reference))

    @property
    def properties(self) -> list[Property]:
        return ["non_negative", "self_scores", "evalues"]

    @property
    def statistics(self) -> Corrected:
        return Corrected(self.constants.lam, self.constants.k, self.scoring)

    @property
    def batch(self) -> int:
        return ENGINES[self.engine].batch

    def cost(self) -> Cost:
        residues = len(self.reference.residues)
        aligned = self.n_parts * self.depth * HIT_LENGTH
        seconds = residues / SEARCHED_PER_SECOND + aligned / ALIGNED_PER_SECOND
        return Cost(seconds, 4 * residues + ENGINES[self.engine].memory)

    def key(self) -> str:
        first_part = None if self.first_part is None else np.flatnonzero(self.first_part).tolist()
        settings = asdict(self.scoring), self.engine, self.depth, first_part
        path = ENGINES[self.engine].program()
        program = file_sha256(path) if path else None
        code = code_digest("align", "sources")
        return digest([settings, code, program, self.reference.checksum()])

    def compute(self, part: Part, engine: str, cache: Path) -> Ints:
        return self.search_to_save(self.reference.take(range(*part)), threads=1)

    def recall(self, path: Path) -> Similarities:
        return self.from_saved_search(self.reference, np.load(path, mmap_mode="r"))

    @cached_property
    def _reference_self_scores(self) -> Floats:
        return self_scores(self.reference, self.scoring).astype(np.float32)


@dataclass(frozen=True, eq=False, kw_only=True)
class Searched(Similarities):
    """Sparse scores that remember a longer list, so that masking can come before the cut."""

    source: Search
    listed: Hits

    def against(self, training: Ints) -> Rows:
        if len(training) == len(self.reference):  # `training` ascends, so this is everyone
            return self._rows
        inside = np.isin(np.arange(len(self.reference)), training)
        reference, selves = self.reference.take(training), self.reference_self_scores[training]

        def take(rows: Ints) -> Similarities:
            scores = _sparse(self._best(rows, inside), self.source.hits, len(inside))[:, training]
            queries, query_selves = self.queries.take(rows), self.query_self_scores[rows]
            return Similarities(scores, queries, reference, query_selves, selves, self.statistics)

        return take

    def hits_of(self, row: int) -> tuple[Ints, Ints]:
        """Return the columns and the scores of one query's hits, in all parts of the reference."""
        count = self.source.n_parts * self.source.hits
        columns, scores = self.listed.columns[row, :count], self.listed.scores[row, :count]
        return columns[columns >= 0], scores[columns >= 0]

    def _rows(self, rows: Ints) -> Similarities:
        """Take some rows, at a cost that does not grow with the reference."""
        return Similarities(
            self.scores[rows],
            self.queries.take(rows),
            self.reference,
            self.query_self_scores[rows],
            self.reference_self_scores,
            self.statistics,
        )

    def _best(self, rows: Ints, inside: Bools) -> Hits:
        """Return what a search of only the proteins `inside` would give."""
        listed, allowed = Hits(*(table[rows] for table in self.listed)), Allowed(inside)
        wanted = min(self.source.hits, int(inside.sum()))
        best = listed.cut(wanted, allowed)
        used_up = (best.columns[:, -1] < 0) & (listed.columns[:, -1] >= 0)
        # So few proteins would all be aligned, whereas the list has only the engine's candidates.
        small = inside.sum() <= ENGINES[self.source.engine].small < len(inside)
        short = np.flatnonzero(used_up | small)
        if len(short):
            again = replace(self.source, depth=wanted).listed(
                self.queries.take(rows[short]), allowed
            )
            for table, new_rows in zip(best, again, strict=True):
                table[short] = new_rows
        return best


def _sparse(listed: Hits, hits: int, n_reference: int) -> csr_array:
    columns, scores = listed.columns[:, :hits], listed.scores[:, :hits]
    is_hit = columns >= 0
    starts = np.append(0, np.cumsum(is_hit.sum(axis=1)))
    arrays = scores[is_hit].astype(np.float32), columns[is_hit], starts
    return csr_array(arrays, shape=(len(columns), n_reference)).sorted_indices()
