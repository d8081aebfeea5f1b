"""From similarity scores to E-values."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse

from signpair.arrays import Bools, Floats, Ints
from signpair.data.proteins import Proteins

SIGNIFICANT_EVALUE = 1e-3
CANDIDATE = 1.0  # the plain E-value beyond which no pair is significant


class Pairs(NamedTuple):
    """Cells of a block of scores. Each array is (n_pairs,)."""

    rows: Ints
    columns: Ints
    scores: Floats

    def take(self, places: Ints) -> "Pairs":
        return Pairs(self.rows[places], self.columns[places], self.scores[places])


@dataclass(frozen=True)
class Statistics:
    """E = k m n exp(-lam S), for a query of m residues and a reference of n.

    A block of `scores` is (n_queries, n_reference), dense or CSR.
    """

    lam: float
    k: float

    def log_evalues(self, queries: Proteins, reference: Proteins, pairs: Pairs) -> Floats:
        """Return each pair's ln E in a search of the whole reference, as BLAST reports it."""
        space = self.k * queries.lengths[pairs.rows] * len(reference.residues)
        return np.asarray(np.log(space) - self.lam * pairs.scores.astype(np.float64))

    def for_query(
        self, queries: Proteins, row: int, reference: Proteins
    ) -> Callable[[Ints, Floats], Floats]:
        """Return a function from columns and their scores to their ln E with one query."""

        def log_evalues(columns: Ints, scores: Floats) -> Floats:
            pairs = Pairs(np.full(len(columns), row), columns, scores)
            return self.log_evalues(queries, reference, pairs)

        return log_evalues

    def least_scores(self, queries: Proteins, reference: Proteins) -> Floats:
        """Return the score from which each query's plain E-value is within CANDIDATE."""
        chances = self.k * queries.lengths * len(reference.residues) / CANDIDATE
        return np.asarray(np.log(np.maximum(chances, 2)) / self.lam)

    def candidates(self, queries: Proteins, reference: Proteins, scores: Any) -> Pairs:
        """List the pairs that a correction could make significant, by row and then by score."""
        least = self.least_scores(queries, reference)
        if issparse(scores):
            rows = np.repeat(np.arange(len(queries)), np.diff(scores.indptr))
            pairs = Pairs(rows, scores.indices, scores.data)
        else:
            rows, columns = np.nonzero(scores >= least[:, None])
            pairs = Pairs(rows, columns, scores[rows, columns])
        order = np.lexsort((pairs.columns, -pairs.scores, pairs.rows))
        return pairs.take(order[pairs.scores[order] >= least[pairs.rows[order]]])

    def significant(self, queries: Proteins, reference: Proteins, scores: Any) -> Pairs:
        """Return the significant pairs with ln E as their scores, by row and best first."""
        pairs = self.candidates(queries, reference, scores)
        logs = self.log_evalues(queries, reference, pairs)
        order = np.lexsort((pairs.columns, logs, pairs.rows))
        return pairs._replace(scores=logs).take(order[logs[order] <= np.log(SIGNIFICANT_EVALUE)])

    def have_hits(self, queries: Proteins, reference: Proteins, scores: Any) -> Bools:
        """Say whether each query has a significant hit."""
        return np.isin(np.arange(len(queries)), self.significant(queries, reference, scores).rows)
