"""Similarities that come from a vector for each protein, such as an embedding."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from signpair.arrays import Floats, Ints, check_array, stripes, unit_rows
from signpair.data.proteins import Proteins
from signpair.data.similarities import Rows, Similarities
from signpair.errors import require

SHARPNESS = 3.0


@dataclass(frozen=True, eq=False)
class Scaling:
    """Standardises each dimension, and then gives it its emphasis."""

    means: Floats  # (n_dimensions,)
    spreads: Floats  # divided by the emphasis

    def __call__(self, vectors: Floats) -> Floats:
        return (vectors - self.means) / self.spreads

    def check(self, n_dimensions: int) -> None:
        check_array(self.means, "f", n_dimensions)
        check_array(self.spreads, "f", n_dimensions)
        require(self.spreads.min() > 0, "a spread is not positive")


@dataclass(frozen=True, eq=False, kw_only=True)
class Vectors(Similarities):
    """These similarities wait for the training proteins, which give the means and spreads.

    Until `against` has them, `scores` holds the queries' vectors, (n_queries, n_dimensions). The
    score is then exp(sharpness (cos - 1)).
    """

    known: Callable[[], Floats]  # the reference's vectors, which a linear head never asks for
    sharpness: float
    emphasis: Floats | float = 1.0  # of each dimension

    @classmethod
    def of(
        cls,
        queries: Proteins,
        vectors: Floats,
        reference: Proteins,
        known: Callable[[], Floats],
        emphasis: Floats | float = 1.0,
        sharpness: float = SHARPNESS,
    ) -> Self:
        return cls(
            vectors,
            queries,
            reference,
            query_self_scores=np.ones(len(queries), np.float32),
            reference_self_scores=np.ones(len(reference), np.float32),
            known=known,
            sharpness=sharpness,
            emphasis=emphasis,
        )

    def scaling(self, training: Ints) -> Scaling:
        known = self.known()
        pieces = [training[stripe] for stripe in stripes(len(training), known.shape[1])]
        exact = sum(known[some].sum(axis=0, dtype=np.float64) for some in pieces) / len(training)
        squares = sum(np.square(known[some] - exact).sum(axis=0) for some in pieces)
        means, spreads = np.array([exact, np.sqrt(squares / len(training))], np.float32)
        spreads[spreads < 1e-12] = 1e30  # a constant dimension counts for nothing
        return Scaling(means, spreads / self.emphasis)

    def against(self, training: Ints) -> Rows:
        scale, reference = self.scaling(training), self.reference.take(training)
        directions = unit_rows(scale(self.known()[training]))

        def take(rows: Ints) -> Similarities:
            scores = unit_rows(scale(self.scores[rows])) @ directions.T
            scores -= 1
            scores *= self.sharpness
            np.exp(scores, out=scores)
            queries = self.queries.take(rows)
            return Similarities.of_normalized(scores, queries, reference, is_kernel=True)

        return take
