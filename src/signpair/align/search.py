"""Each query's best hits in a reference, with exact scores. docs/method.md gives the method."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from signpair.align.diamond import Database
from signpair.align.engines.lanes import Layout
from signpair.align.gapless import Scanner
from signpair.align.prepared import prepared
from signpair.align.scoring import Scoring
from signpair.arrays import Bools, Ints
from signpair.data.proteins import Proteins
from signpair.errors import InputError, suggest
from signpair.threads import map_in_order

# Queries to a call. The scan takes them one by one, so its batches may be small and run side by
# side. DIAMOND indexes the reference again in each call: make one at a time, with all `threads`.
BATCH = {"scan": 16, "diamond": 20_000}

# From this many quarter bits of surprise, a pair is too close for the scan to rank, and its exact
# score becomes its priority. About one pair in fifty is.
CLOSE = 5
NO_HIT, UNDECIDED = -(2**31), 2**31 - 1  # priorities: of padding, and of a close pair until aligned


@dataclass(frozen=True)
class Allowed:
    """Which reference proteins a query may hit: those in `columns` that are not of its group.

    A group is a protein, a species or whatever else is held out. A query in a negative group may
    hit any.

    >>> Allowed(groups=(np.array([7, -1]), np.array([7, 8, -1]))).of(0, np.arange(3)).tolist()
    [False, True, True]
    """

    columns: Bools | None = None  # (n_reference,)
    groups: tuple[Ints, Ints] | None = None  # (n_queries,) and (n_reference,)

    def of(self, row: int, columns: Ints) -> Bools:
        """Whether a query may hit each of these columns."""
        allowed = np.ones(len(columns), bool) if self.columns is None else self.columns[columns]
        if self.groups is not None and self.groups[0][row] >= 0:
            allowed &= self.groups[1][columns] != self.groups[0][row]
        return allowed

    def take(self, rows: Ints | slice) -> Self:
        """For a batch of the queries."""
        return type(self)(self.columns, self.groups and (self.groups[0][rows], self.groups[1]))

    def check(self, queries: int, reference: int) -> None:
        columns = self.columns
        if columns is not None and (columns.dtype != bool or columns.shape != (reference,)):
            raise ValueError(f"The allowed columns must be {reference} booleans.")
        if self.groups and [side.shape for side in self.groups] != [(queries,), (reference,)]:
            raise ValueError(f"Give a group to each of {queries} queries and {reference} proteins.")


class Hits(NamedTuple):
    """Each is (n_queries, hits), by descending priority and then by column.

    A priority depends on its pair alone. So `cut` gives just what a masked search would, in each
    row that had padding or has enough hits left.
    """

    columns: Ints  # positions in the reference; -1 pads
    scores: Ints  # Smith-Waterman; 0 pads
    priority: Ints  # NO_HIT pads

    @classmethod
    def padding(cls, queries: int, hits: int) -> Self:
        return cls(*(np.full((queries, hits), blank, np.int32) for blank in (-1, 0, NO_HIT)))

    def cut(self, hits: int, allowed: Allowed | None = None) -> Self:
        """The first `hits` of each row that are allowed."""
        kept = self.padding(len(self.columns), hits)
        for row, columns in enumerate(self.columns):
            places = np.flatnonzero((allowed or Allowed()).of(row, columns[columns >= 0]))[:hits]
            for new, old in zip(kept, self, strict=True):
                new[row, : len(places)] = old[row, places]
        return kept


def best_hits(
    queries: Proteins,
    reference: Proteins,
    scoring: Scoring,
    hits: int,
    *,
    engine: str = "scan",
    allowed: Allowed | None = None,
    threads: int = 1,
) -> Hits:
    """Up to `hits` reference proteins for each query, whatever the other queries are.

    The reference is prepared in the first call, and stays so for as long as that object lives.
    Threads may share it.

    >>> reference = Proteins.of(["MKVLAAGIVG", "PAWHEAEHEAGAWGHEE"])
    >>> found = best_hits(Proteins.of(["HEAGAWGHEE"]), reference, Scoring(), hits=3)
    >>> found.columns.tolist(), found.scores.tolist()
    ([[1, 0, -1]], [[62, 12, 0]])
    """
    allowed = allowed or Allowed()
    allowed.check(len(queries), len(reference))
    _check(scoring, hits, engine)
    found = Hits.padding(len(queries), hits)
    if not (len(queries.residues) and len(reference.residues)):
        return found
    listed = prepared(reference, Database).search(queries, threads) if engine == "diamond" else []

    def search(row: int) -> None:
        query = queries.sequence(row)
        columns, priority = listed[row] if listed else _scan(query, reference)
        kept = allowed.of(row, columns)
        best = _rescore(query, reference, scoring, hits, columns[kept], priority[kept])
        for table, values in zip(found, best, strict=True):
            table[row, : len(values)] = values

    rows = np.flatnonzero(queries.lengths).tolist()
    list(map(search, rows) if threads == 1 else map_in_order(search, rows, threads))
    return found


def _check(scoring: Scoring, hits: int, engine: str) -> None:
    if engine not in BATCH:
        raise InputError(f"Unknown search engine {engine!r}. {suggest(engine, BATCH)}")
    if hits < 1:
        raise InputError(f"search.hits is {hits}. Give at least 1.")
    if not scoring.local:
        raise InputError("The search finds local alignments. Give it a local scoring.")


def _scan(query: str, reference: Proteins) -> tuple[Ints, Ints]:
    """Every column, and its priority: below 0 by as much as it falls short of being close."""
    surprise = prepared(reference, Scanner).surprise(query)
    return np.arange(len(reference)), np.where(surprise < CLOSE, surprise - CLOSE, UNDECIDED)


def _rescore(
    query: str, reference: Proteins, scoring: Scoring, hits: int, columns: Ints, priority: Ints
) -> tuple[Ints, Ints, Ints]:
    """A row of Hits, without padding. All that are undecided get aligned, however many."""
    chosen = _best(columns, priority, max(hits, int((priority == UNDECIDED).sum())))
    columns, priority = columns[chosen], priority[chosen]
    scores = Layout.of(reference, columns).scores(query, scoring)
    priority = np.where(priority == UNDECIDED, scores, priority)
    best = _best(columns, priority, hits)
    return columns[best], scores[best], priority[best]


def _best(columns: Ints, priority: Ints, hits: int) -> Ints:
    """Positions of the highest priorities, in order. Of equals, the lower column comes first."""
    keys = columns - (priority.astype(np.int64) << 32)
    best = np.argpartition(keys, hits)[:hits] if hits < len(keys) else np.arange(len(keys))
    return best[np.argsort(keys[best])]
