"""What a protein is made of: its amino acids, its two ends, its length and its hydropathy."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from signpair.arrays import Bytes, Floats, Ints, check_array
from signpair.data.proteins import Proteins
from signpair.data.residues import ALPHABET
from signpair.data.similarities import Similarities
from signpair.data.vectors import SHARPNESS, Vectors
from signpair.errors import require
from signpair.jit import compiled
from signpair.sources import SourceSettings
from signpair.sources.source import Context, Cost, Part, Source

AMINO_ACIDS = 20  # the first letters of the alphabet
CODES = np.full(256, AMINO_ACIDS, np.uint8)
CODES[list(ALPHABET[:AMINO_ACIDS].encode())] = range(AMINO_ACIDS)

# Kyte and Doolittle's scale, and nothing for an ambiguous letter.
HYDROPATHY = np.ravel(
    [
        [1.8, -4.5, -3.5, -3.5, 2.5, -3.5, -3.5],
        [-0.4, -3.2, 4.5, 3.8, -3.9, 1.9, 2.8],
        [-1.6, -0.8, -0.7, -0.9, -1.3, 4.2, 0.0],
    ]
)
SIGNAL_CORE, HELIX = 11, 19  # residues: a signal peptide's oily core, and a membrane's width

# The shares in the whole protein, then in three short and so noisy stretches; the length; and
# eight measures of hydropathy. Saved models rely on these definitions: others need a new kind.
EMPHASIS = np.repeat(np.array([1, 0.4, 1.5, 1], np.float32), [AMINO_ACIDS, 3 * AMINO_ACIDS, 1, 8])
DIMENSIONS = len(EMPHASIS)


@dataclass(frozen=True, eq=False)
class Composition(Source):
    emphasis: Floats  # (DIMENSIONS,)
    sharpness: float

    @classmethod
    def open(cls, settings: SourceSettings, context: Context) -> Self:
        return cls(settings.kind, context.reference, EMPHASIS, SHARPNESS)

    def search(self, queries: Proteins) -> Similarities:
        return self._vectors(queries, describe(queries), lambda: self._known)

    def check(self) -> None:
        require(len(self.reference.residues), "a composition has no sequences")
        check_array(self.emphasis, "f", DIMENSIONS)
        require(min(self.emphasis.min(), self.sharpness) > 0, "a source's constant is not positive")

    @property
    def dimensions(self) -> int:
        return DIMENSIONS

    def cost(self) -> Cost:
        return Cost(1e-7, 12 * DIMENSIONS * len(self.reference))

    def compute(self, part: Part, engine: str, cache: Path) -> Floats:
        return describe(self.reference.take(range(*part)))

    def recall(self, path: Path) -> Similarities:
        vectors = np.load(path, mmap_mode="r")
        return self._vectors(self.reference, vectors, lambda: vectors)

    def _vectors(self, queries: Proteins, vectors: Floats, known: Callable[[], Floats]) -> Vectors:
        return Vectors.of(queries, vectors, self.reference, known, self.emphasis, self.sharpness)

    @cached_property
    def _known(self) -> Floats:
        return describe(self.reference)


def describe(proteins: Proteins) -> Floats:
    """Return a vector for each protein, (n_proteins, DIMENSIONS)."""
    return _describe(proteins.residues, proteins.offsets)


@compiled
def _describe(residues: Bytes, offsets: Ints) -> Floats:
    vectors = np.zeros((len(offsets) - 1, DIMENSIONS), np.float32)
    for row in range(len(vectors)):
        codes = CODES[residues[offsets[row] : offsets[row + 1]]]
        # Targeting signals lie at the start, just after it, and at the end.
        for number, stretch in enumerate((codes[:], codes[:25], codes[25:60], codes[-30:])):
            _root_shares(stretch, vectors[row, number * AMINO_ACIDS : (number + 1) * AMINO_ACIDS])
        vectors[row, 4 * AMINO_ACIDS] = np.log(len(codes))
        _hydropathy(codes, vectors[row, 4 * AMINO_ACIDS + 1 :])
    return vectors


@compiled
def _root_shares(codes: Bytes, shares: Floats) -> None:
    """The root gives a rare and a common amino acid about the same noise."""
    for code in codes:
        if code < AMINO_ACIDS:
            shares[code] += 1
    for code in range(AMINO_ACIDS):
        shares[code] = np.sqrt(shares[code] / max(len(codes), 1))


@compiled
def _hydropathy(codes: Bytes, measures: Floats) -> None:
    """Measure signs of a signal peptide, of membrane helices, of a tail anchor and of disorder."""
    signal = inner = tail = 0.0
    oily = inner_oily = watery = 0
    sums = np.zeros(len(codes) + 1)
    for position in range(len(codes)):
        sums[position + 1] = sums[position] + round(10 * HYDROPATHY[codes[position]])  # exactly
    for start in range(min(25, len(codes) - SIGNAL_CORE + 1)):
        signal = max(signal, (sums[start + SIGNAL_CORE] - sums[start]) / (10 * SIGNAL_CORE) - 1.5)
    windows = max(len(codes) - HELIX + 1, 0)
    for start in range(windows):
        total = sums[start + HELIX] - sums[start]
        excess, is_oily = total / (10 * HELIX) - 1.3, total > 15 * HELIX
        oily, watery = oily + is_oily, watery + (total < -20 * HELIX)
        if start >= 30:
            inner, inner_oily = max(inner, excess), inner_oily + is_oily
        if start >= windows - 20:
            tail = max(tail, excess)
    measures[0], measures[1] = signal, min(signal, 0.7)
    measures[2], measures[3], measures[4] = inner, min(inner, 0.6), np.log1p(inner_oily)
    measures[5], measures[6] = np.sqrt(oily / max(windows, 1)), np.sqrt(watery / max(windows, 1))
    measures[7] = tail
