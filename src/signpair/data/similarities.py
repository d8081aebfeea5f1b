"""All that a method sees of proteins: their scores against the reference."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse, vstack

from signpair.arrays import Floats, Ints, stripes
from signpair.data.proteins import Proteins
from signpair.data.statistics import Pairs, Statistics

Rows = Callable[[Ints], "Similarities"]
Range = tuple[int, int]  # a first and a last residue, counted from 1


class Regions(NamedTuple):
    """The separate parts of one query that resemble different families, in order."""

    ranges: list[Range]
    searched: "Similarities"  # with a row for each region, as if it were a protein

    def unbounded(self) -> "Regions":
        """Return the same regions, with no hit too long for them."""
        extents = np.full(len(self.ranges), np.inf)
        return Regions(self.ranges, replace(self.searched, extents=extents))


@dataclass(frozen=True, eq=False)
class Similarities:
    """The scores are an array, a mapped .npy file, or a CSR matrix whose absent pairs are 0."""

    scores: Any  # (n_queries, n_reference)
    queries: Proteins
    reference: Proteins
    query_self_scores: Floats  # (n_queries,)
    reference_self_scores: Floats  # (n_reference,)
    statistics: Statistics | None = None
    is_kernel: bool = False  # True if the scores are known to be positive semidefinite
    # Once a search is divided: the most residues of a hit that each query can match, and the
    # regions of the queries that have several, by row.
    extents: Floats | None = field(default=None, kw_only=True)
    regions: Mapping[int, Regions] = field(default_factory=dict, kw_only=True)

    @staticmethod
    def of_normalized(
        scores: Floats, queries: Proteins, reference: Proteins, *, is_kernel: bool = False
    ) -> "Similarities":
        query_ones, reference_ones = (np.ones(size, np.float32) for size in scores.shape)
        return Similarities(
            scores, queries, reference, query_ones, reference_ones, is_kernel=is_kernel
        )

    def against(self, training: Ints) -> Rows:
        """Return a function from some queries to their float32 scores against only these proteins.

        Every method reads its scores through this, so a source that learns anything
        from the reference overrides it, and learns from `training` alone.
        """
        reference, self_scores = self.reference.take(training), self.reference_self_scores[training]
        return lambda rows: Similarities(
            _take(self.scores, rows, training),
            self.queries.take(rows),
            reference,
            self.query_self_scores[rows],
            self_scores,
            self.statistics,
        )

    def in_stripes(self, rows: Ints, training: Ints) -> Iterator["Similarities"]:
        """Yield a few rows at a time, so that memory stays flat."""
        take = self.against(training)
        return (take(rows[stripe]) for stripe in stripes(len(rows), len(training)))

    def sparse_row(self, row: int) -> tuple[Ints, Floats]:
        """Return the columns and the scores that are stored in one row of a CSR matrix."""
        start, stop = self.scores.indptr[row : row + 2]
        return self.scores.indices[start:stop], self.scores.data[start:stop].astype(np.float64)

    def dense(self, *, copy: bool = False) -> Floats:
        if issparse(self.scores):
            return np.asarray(self.scores.toarray())
        return np.array(self.scores, copy=copy or None)

    def normalized(self, *, overwrite: bool = False) -> Floats:
        """Return the dense scores, divided by the roots of both self-scores."""
        scores = self.dense(copy=not overwrite)
        scores *= _inverse_roots(self.query_self_scores)[:, None]
        scores *= _inverse_roots(self.reference_self_scores)
        return scores

    def normalized_sparse(self) -> Any:
        """Return the sparse scores, divided by the roots of both self-scores."""
        by_row = self.scores * _inverse_roots(self.query_self_scores)[:, None]
        return by_row * _inverse_roots(self.reference_self_scores)

    def significant(self) -> Pairs:
        """Return the significant hits with ln E as their scores, by row and then the best first."""
        assert self.statistics
        return self.statistics.significant(self.queries, self.reference, self.scores)


def stacked(parts: Sequence[Similarities], queries: Proteins) -> Similarities:
    """Join one source's similarities for consecutive parts of these queries."""
    blocks = [part.scores for part in parts]
    scores = vstack(blocks, "csr") if issparse(blocks[0]) else np.vstack(blocks)
    self_scores = np.concatenate([part.query_self_scores for part in parts])
    return replace(parts[0], scores=scores, queries=queries, query_self_scores=self_scores)


def _take(scores: Any, rows: Ints, columns: Ints) -> Any:
    """Return a block of the scores as float32, which holds alignment scores exactly."""
    if issparse(scores):
        return scores[rows][:, columns].astype(np.float32)
    taken = np.empty((len(rows), len(columns)), np.float32)
    for stripe in stripes(len(rows), scores.shape[1]):
        taken[stripe] = remapped(scores)[rows[stripe]].take(columns, axis=1)
    return taken


def remapped(scores: Any) -> Any:
    """Map a mapped file anew, so that the pages already read do not count as our memory."""
    if isinstance(scores, np.memmap):
        return np.memmap(str(scores.filename), scores.dtype, "r", scores.offset, scores.shape)
    return scores


def _inverse_roots(self_scores: Floats) -> Floats:
    roots = np.sqrt(np.maximum(self_scores, 0), dtype=np.float32)
    inverses: Floats = np.divide(1, roots, out=roots, where=roots > 0)
    return inverses
