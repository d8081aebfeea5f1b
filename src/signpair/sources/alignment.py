"""Exact Smith-Waterman or Needleman-Wunsch scores against every protein of the reference."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from signpair.align.blocks import align_block, plan_blocks
from signpair.align.engines import choose_engine, fastest_engine
from signpair.align.matrix import compact, merge_blocks
from signpair.align.scores import score_pairs, self_scores
from signpair.align.scoring import Scoring
from signpair.align.significance import Corrected
from signpair.align.statistics import KarlinAltschul, karlin_altschul
from signpair.arrays import Floats, Ints
from signpair.data.proteins import Proteins
from signpair.data.similarities import Similarities
from signpair.data.statistics import Statistics
from signpair.digests import digest
from signpair.errors import require
from signpair.registry import Property
from signpair.sources import SourceSettings
from signpair.sources.source import Context, Cost, Part, Source

BLOCK_FORMAT = 1  # raise it when a block's layout or scores change
CELLS_PER_SECOND = 5e9  # a cautious figure for one core


@dataclass(frozen=True, eq=False)
class Alignment(Source):
    scoring: Scoring
    constants: KarlinAltschul | None

    @classmethod
    def open(cls, settings: SourceSettings, context: Context) -> Self:
        section, local = context.alignment, settings.kind != "needleman_wunsch"
        scoring = Scoring(section.matrix, section.gap_open, section.gap_extend, local)
        choose_engine(section.engine, scoring)  # which names one that is missing
        return cls(settings.kind, context.reference, scoring, karlin_altschul(scoring))

    def search(self, queries: Proteins) -> Similarities:
        return self._similarities(queries, self._scores(queries))

    def search_to_save(self, queries: Proteins, threads: int) -> Ints:
        return compact(self._scores(queries))

    def from_saved_search(self, queries: Proteins, saved: Ints | None) -> Similarities:
        return self._similarities(queries, np.asarray(saved, np.int32))

    def check(self) -> None:
        require(len(self.reference.residues), "an alignment has no sequences")
        require(
            self.scoring.local != (self.kind == "needleman_wunsch"), "an alignment is mislabelled"
        )
        if self.constants:
            require(min(self.constants.lam, self.constants.k) > 0, "lambda or K is not positive")

    @property
    def properties(self) -> list[Property]:
        offers: dict[Property, object] = {
            "non_negative": self.scoring.local,
            "self_scores": True,
            "evalues": self.constants,
        }
        return [name for name, offered in offers.items() if offered]

    @property
    def statistics(self) -> Statistics | None:
        constants = self.constants
        return Corrected(constants.lam, constants.k, self.scoring) if constants else None

    def cost(self) -> Cost:
        return Cost(len(self.reference.residues) / CELLS_PER_SECOND)

    def key(self) -> str:
        """The scores are exact, so they outlive any change to the code that computes them."""
        scoring = self.scoring
        return digest([BLOCK_FORMAT, asdict(scoring), scoring.table(), self.reference.sequences])

    # The matrix is symmetric, so the parts are blocks of one triangle, the longest protein first.

    def parts(self) -> list[Part]:
        return plan_blocks(self.reference.lengths)

    def compute(self, part: Part, engine: str, cache: Path) -> Ints:
        return compact(align_block(self.reference.sequences, *part, self.scoring, engine))

    def merge(self, parts: Mapping[Part, Path], path: Path) -> None:
        merge_blocks(parts, self.reference.lengths, path)

    def _scores(self, queries: Proteins) -> Ints:
        return score_pairs(queries, self.reference, self.scoring, fastest_engine(self.scoring))

    def _similarities(self, queries: Proteins, scores: Ints) -> Similarities:
        return Similarities(
            scores,
            queries,
            self.reference,
            self._self_scores(queries),
            self._reference_self_scores,
            self.statistics,
        )

    @cached_property
    def _reference_self_scores(self) -> Floats:
        return self._self_scores(self.reference)

    def _self_scores(self, proteins: Proteins) -> Floats:
        return self_scores(proteins, self.scoring, fastest_engine(self.scoring)).astype(np.float32)
