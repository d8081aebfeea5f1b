"""The statistics of our own Smith-Waterman scores, whose E-values are corrected."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from signpair.align import evalues
from signpair.align.scoring import Scoring
from signpair.align.statistics import KarlinAltschul
from signpair.arrays import Bools, Floats, Ints
from signpair.data.proteins import Proteins
from signpair.data.statistics import Pairs, Statistics


@dataclass(frozen=True)
class Corrected(Statistics):
    """For length and composition. `lam` and `k` stay those of the plain scores."""

    scoring: Scoring

    def log_evalues(self, queries: Proteins, reference: Proteins, pairs: Pairs) -> Floats:
        return evalues.log_evalues(queries, reference, *pairs, *self._scheme)

    def for_query(
        self, queries: Proteins, row: int, reference: Proteins
    ) -> Callable[[Ints, Floats], Floats]:
        return evalues.for_query(queries.take([row]), reference, *self._scheme)

    def have_hits(self, queries: Proteins, reference: Proteins, scores: Any) -> Bools:
        return evalues.has_significant_hit(queries, reference, scores, *self._scheme)

    @property
    def _scheme(self) -> tuple[Scoring, KarlinAltschul]:
        return self.scoring, KarlinAltschul(self.lam, self.k)
