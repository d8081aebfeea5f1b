"""Smith-Waterman with a different protein in each lane of a vector.

Scores are taken in bytes, and those that saturate again in 16 bits. The usual engine takes what
saturates those too, and proteins that would run on with most of the lanes empty.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from signpair.align.engines import choose_engine, usual_engine
from signpair.align.gapped import LETTERS, align_pack
from signpair.align.packing import Pack
from signpair.align.scoring import Aligner, Scoring, as_proteins
from signpair.align.vectors import WIDTH
from signpair.arrays import Bools, Ints
from signpair.data.proteins import Proteins

# Costs are in steps: one residue of the query against one vector.
CELLS_PER_STEP = 4 if usual_engine() == "parasail" else 1  # of the usual engine, on a lone pair
CALL_STEPS = 20_000  # Python's share of each query
FEW = 2  # saturated pairs that are not worth a pack


class LanesAligner(Aligner):
    def __init__(self, targets: Sequence[str] | Proteins, scoring: Scoring) -> None:
        self._targets, self._scoring = as_proteins(targets), scoring

    def scores(self, query: str, start: int, stop: int) -> Ints:
        if stop - start == len(self._targets):
            return self._whole.scores(query, self._scoring)
        return Layout.of(self._targets, np.arange(start, stop)).scores(query, self._scoring)

    def rows(self, queries: Proteins, start: int, stop: int) -> Ints:
        """Every matrix is symmetric, so the lanes can hold whichever side fills them better."""
        members, lengths = np.arange(start, stop), self._targets.lengths[start:stop]
        scores = np.zeros((len(queries), len(members)), np.int32)
        whole = len(members) == len(self._targets)
        if _steps(lengths, queries.lengths) < 0.9 * _steps(queries.lengths, lengths):
            layout = Layout.of(queries, np.arange(len(queries)))
            for column, member in enumerate(range(start, stop)):
                scores[:, column] = layout.scores(self._targets.sequence(member), self._scoring)
        else:
            layout = self._whole if whole else Layout.of(self._targets, members)
            for row, query in enumerate(queries.sequences):
                scores[row] = layout.scores(query, self._scoring)
        return scores

    @cached_property
    def _whole(self) -> "Layout":
        return Layout.of(self._targets, np.arange(len(self._targets)))


@dataclass(frozen=True)
class Layout:
    """Some of a set of proteins, ready for any query."""

    proteins: Proteins
    members: Ints  # (n_members,) positions in proteins
    packed: Ints  # positions in members of those in the lanes
    alone: Ints  # and of those left to the usual engine
    high: Bools  # (n_members,) those that skip the bytes
    pack: Pack

    @classmethod
    def of(
        cls, proteins: Proteins, members: Ints, bits: int = 8, high: Bools | None = None
    ) -> Self:
        """Members that are expected to score too `high` for a byte go straight to 16 bits."""
        high = np.zeros(len(members), bool) if high is None else high
        lengths, lanes = np.where(high, 0, proteins.lengths[members]), WIDTH * 8 // bits
        order = np.argsort(-lengths)[: np.count_nonzero(lengths)]
        alone, packed = np.split(order, [np.argmin(_costs(lengths[order], lanes))])
        return cls(
            proteins, members, packed, alone, high, Pack.of(proteins, members[packed], lanes)
        )

    def scores(self, query: str, scoring: Scoring) -> Ints:
        """Exact scores, (n_members,)."""
        scores, alone = np.zeros(len(self.members), np.int32), self.alone
        scores[self.packed] = align_pack(query, self.pack, scoring)
        saturated = np.flatnonzero(self.high | (scores == 2**self.pack.bits - 1))
        if self.pack.bits == 8 and len(saturated) > FEW:
            wider = Layout.of(self.proteins, self.members[saturated], bits=16)
            scores[saturated] = wider.scores(query, scoring)
        else:
            alone = np.concatenate([alone, saturated])
        if len(alone):
            targets = [self.proteins.sequence(member) for member in self.members[alone]]
            aligner = choose_engine("auto", scoring)(targets, scoring)
            scores[alone] = aligner.scores(query, 0, len(targets))
        return scores


def _costs(ranked: Ints, lanes: int) -> Ints:
    """Steps for each residue of a query, if the longest 0, 1, 2... proteins are aligned alone."""
    longest = np.append(ranked[: 4 * lanes], 0 if len(ranked) <= 4 * lanes else ranked[4 * lanes])
    alone = np.cumsum(longest) - longest
    costs: Ints = alone // CELLS_PER_STEP + np.maximum(longest, (ranked.sum() - alone) // lanes)
    return costs


def _steps(streamed: Ints, packed: Ints) -> float:
    """The cost of aligning proteins of these lengths one by one to a pack of the others."""
    width = _costs(np.sort(packed)[::-1], WIDTH).min()
    return float((streamed + LETTERS).sum()) * float(width) + CALL_STEPS * len(streamed)
