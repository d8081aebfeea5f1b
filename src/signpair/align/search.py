"""Each query's best hits in a reference, with exact scores. docs/method.md gives the method."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from signpair.align.diamond import diamond_candidates, find_diamond
from signpair.align.engines.lanes import Layout
from signpair.align.hits import Allowed, Candidates, Hits
from signpair.align.scores import score_pairs
from signpair.align.scoring import Scoring
from signpair.align.seeds.candidates import seeded_candidates
from signpair.arrays import Ints
from signpair.data.proteins import Proteins
from signpair.errors import InputError, suggest
from signpair.threads import map_in_order

Report = Callable[[float], None]  # is told the share of the work that is done, from 0 to 1
Finder = Callable[[Proteins, Proteins, int, Allowed, int, Report], Sequence[Candidates | None]]

SHORTEST = 100  # residues that a shorter query counts for in a batch, whose rows take memory too
HIGH = 190  # the priority from which an exact score is likely to be too high for a byte
FINDING_SHARE = 0.6  # This share of a batch's time goes to finding candidates.


@dataclass(frozen=True)
class Engine:
    """A way to find candidates. A query for which it gives None is aligned to every protein."""

    find: Finder  # (queries, reference, hits, allowed, threads, report)
    batch: int  # residues of queries to a call, enough to pay for indexing the reference again
    memory: float  # bytes for a batch on one thread, at most
    small: int = 0  # a query that may hit no more proteins than this is aligned to them all
    program: Callable[[], Path | None] = lambda: None  # finds the program that it runs, or raises


ENGINES = {
    # Aligning 400 proteins costs no more than twice what the usual 200 candidates do.
    "seeds": Engine(seeded_candidates, batch=2_000_000, memory=5e8, small=400),
    "diamond": Engine(diamond_candidates, batch=8_000_000, memory=2e9, program=find_diamond),
}


def best_hits(
    queries: Proteins,
    reference: Proteins,
    scoring: Scoring,
    hits: int,
    *,
    engine: str = "seeds",
    allowed: Allowed | None = None,
    threads: int = 1,
    report: Report | None = None,
) -> Hits:
    """Find up to `hits` reference proteins for each query, whatever the other queries are.

    The threads share one batch of queries at a time. `report` is called in the caller's thread.

    >>> reference = Proteins.of(["MKVLAAGIVG", "PAWHEAEHEAGAWGHEE"])
    >>> found = best_hits(Proteins.of(["HEAGAWGHEE"]), reference, Scoring(), hits=3)
    >>> found.columns.tolist(), found.scores.tolist()
    ([[1, 0, -1]], [[62, 12, 0]])
    """
    allowed = allowed or Allowed()
    allowed.check(len(queries), len(reference))
    _check(scoring, hits, engine)
    search = _Search(reference, scoring, hits, ENGINES[engine], threads)
    listed = Hits.padding(len(queries), hits)
    searched = np.flatnonzero(queries.lengths) if len(reference.residues) else np.arange(0)
    for first, last in _batches(queries.lengths[searched], search.engine.batch):
        rows = searched[first:last]
        report_batch = part_of(report, first / len(searched), last / len(searched))
        results = search.batch(queries.take(rows), allowed.take(rows), report_batch)
        for row, result in zip(rows, results, strict=True):
            for table, values in zip(listed, result, strict=True):
                table[row, : len(values)] = values
    return listed


@dataclass(frozen=True, eq=False)
class _Search:
    reference: Proteins
    scoring: Scoring
    hits: int
    engine: Engine
    threads: int

    def batch(self, queries: Proteins, allowed: Allowed, report: Report) -> Iterator[Hits]:
        """Yield each query's row of hits, without padding."""
        candidates = self._candidates(queries, allowed, part_of(report, 0, FINDING_SHARE))

        def align(row: int) -> Hits:
            if (proposed := candidates.get(row)) is None:
                return self._align_all(queries.take([row]), allowed.take(slice(row, row + 1)))
            return self._align(queries.sequence(row), proposed)

        report_rows = part_of(report, FINDING_SHARE, 1)
        for done, row in enumerate(map_in_order(align, range(len(queries)), self.threads), 1):
            report_rows(done / len(queries))
            yield row

    def _candidates(
        self, queries: Proteins, allowed: Allowed, report: Report
    ) -> dict[int, Candidates | None]:
        """Ask the engine about the queries whose reference is not small."""
        counts = allowed.counts(len(queries), len(self.reference))
        rows = np.flatnonzero(counts > self.engine.small)
        if not len(rows):
            return {}
        proposed = self.engine.find(
            queries.take(rows), self.reference, self.hits, allowed.take(rows), self.threads, report
        )
        return dict(zip(rows.tolist(), proposed, strict=True))

    def _align(self, query: str, candidates: Candidates) -> Hits:
        best = _best(candidates.columns, candidates.priority, self.hits)
        columns, priority = candidates.columns[best], candidates.priority[best]
        layout = Layout.of(self.reference, columns, high=priority >= HIGH)
        return Hits(columns, layout.scores(query, self.scoring), priority)

    def _align_all(self, query: Proteins, allowed: Allowed) -> Hits:
        """Align one query to every protein that it may hit. The scores are then the priorities."""
        everyone = np.arange(len(self.reference))
        columns = everyone[allowed.of(0, everyone)]
        if 2 * len(columns) > len(everyone):  # the whole reference is packed once, for all queries
            scores = score_pairs(query, self.reference, self.scoring)[0, columns]
        else:
            scores = Layout.of(self.reference, columns).scores(query.sequence(0), self.scoring)
        best = _best(columns, scores, self.hits)
        return Hits(columns[best], scores[best], scores[best])


def _check(scoring: Scoring, hits: int, engine: str) -> None:
    if engine not in ENGINES:
        raise InputError(f"Unknown search engine {engine!r}. {suggest(engine, ENGINES)}")
    if hits < 1:
        raise InputError(f"search.hits is {hits}. Give at least 1.")
    if not scoring.local:
        raise InputError("The search finds local alignments. Give it a local scoring.")


def _batches(lengths: Ints, residues: int) -> Iterator[tuple[int, int]]:
    """Split queries into ranges of like size. Each has up to about so many residues."""
    sizes = np.maximum(lengths, SHORTEST)
    count = -(-sizes.sum() // (residues + sizes.max(initial=0)))
    cuts = np.searchsorted(np.cumsum(sizes), sizes.sum() * np.arange(1, count) // max(count, 1))
    return pairwise(sorted({0, *cuts.tolist(), len(sizes)}))


def part_of(report: Report | None, start: float, stop: float) -> Report:
    """Return the report for a part of the work, which goes from one share to another."""

    def report_part(share: float) -> None:
        if report:
            report(start + share * (stop - start))

    return report_part


def _best(columns: Ints, priority: Ints, hits: int) -> Ints:
    """Return the positions of the highest priorities, in order. Ties go to lower columns."""
    keys = columns - (priority.astype(np.int64) << 32)
    best = np.argpartition(keys, hits)[:hits] if hits < len(keys) else np.arange(len(keys))
    return best[np.argsort(keys[best])]
