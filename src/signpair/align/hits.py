"""What a search is allowed to find, and what it found."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from signpair.arrays import Bools, Ints

NO_HIT = -(2**31)  # the priority of padding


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

    def members(self, reference: int) -> Ints:
        """Return the columns that some query may hit, in a reference of this size."""
        return np.arange(reference) if self.columns is None else np.flatnonzero(self.columns)

    def counts(self, queries: int, reference: int) -> Ints:
        """Return how many proteins each query may hit."""
        members = self.members(reference)
        if self.groups is None:
            return np.full(queries, len(members))
        held_out, groups = self.groups[0], np.sort(self.groups[1][members])
        sizes = groups.searchsorted(held_out, "right") - groups.searchsorted(held_out)
        return len(members) - np.where(held_out < 0, 0, sizes)

    def within(self, columns: Bools) -> Self:
        """Return the same rule for a part of the reference."""
        return type(self)(columns if self.columns is None else columns & self.columns, self.groups)

    def take(self, rows: Ints | slice) -> Self:
        """Return the same rule for some of the queries."""
        return type(self)(self.columns, self.groups and (self.groups[0][rows], self.groups[1]))

    def check(self, queries: int, reference: int) -> None:
        columns = self.columns
        if columns is not None and (columns.dtype != bool or columns.shape != (reference,)):
            raise ValueError(f"The allowed columns must be {reference} booleans.")
        if self.groups and [side.shape for side in self.groups] != [(queries,), (reference,)]:
            raise ValueError(f"Give a group to each of {queries} queries and {reference} proteins.")


class Candidates(NamedTuple):
    """The proteins that an engine proposes for one query, in any order."""

    columns: Ints  # positions in the reference
    priority: Ints  # the engine's rough score, which depends on the two proteins alone


class Hits(NamedTuple):
    """Each table is (n_queries, hits), by descending priority and then by column.

    `cut` gives just what a masked search would, in each row that had padding or has enough hits
    left. The exception is a mask that leaves so few proteins that a search would align them all.
    """

    columns: Ints  # positions in the reference; -1 pads
    scores: Ints  # Smith-Waterman; 0 pads
    priority: Ints  # NO_HIT pads

    @classmethod
    def padding(cls, queries: int, hits: int) -> Self:
        return cls(*(np.full((queries, hits), blank, np.int32) for blank in (-1, 0, NO_HIT)))

    @classmethod
    def merged(cls, lists: Sequence[Self]) -> Self:
        """Join the lists that the same queries have in separate parts of the reference."""
        if len(lists) == 1:
            return lists[0]
        joined = cls(*map(np.hstack, zip(*lists, strict=True)))
        order = np.lexsort((joined.columns, -joined.priority.astype(np.int64)))
        return cls(*(np.take_along_axis(table, order, axis=1) for table in joined))

    def cut(self, hits: int, allowed: Allowed | None = None) -> Self:
        """Keep the first `hits` of each row that are allowed."""
        kept = self.padding(len(self.columns), hits)
        for row, columns in enumerate(self.columns):
            places = np.flatnonzero((allowed or Allowed()).of(row, columns[columns >= 0]))[:hits]
            for new, old in zip(kept, self, strict=True):
                new[row, : len(places)] = old[row, places]
        return kept
