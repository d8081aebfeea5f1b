"""The vote of the reference proteins that lie nearest to a query, by their embeddings."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from signpair.all_terms.reduction import Reduction
from signpair.all_terms.voters.voter import TRUST, Ballots, Eligible, Voter
from signpair.arrays import Floats, Ints, check_array, stripes, unit_rows
from signpair.data.similarities import Similarities
from signpair.data.vectors import Vectors
from signpair.errors import require
from signpair.jit import compiled
from signpair.sources.source import Source

# Many faint votes did better than a few strong ones, which only repeat those of the hits.
NEAREST, GUESS_WEIGHT = 100, 20.0
LONGEST = 127  # a byte for each component keeps half a million proteins in 130 MB


@dataclass(frozen=True, eq=False)
class Neighbours(Voter):
    """It keeps the direction of each reference protein's embedding."""

    nearest: int  # how many proteins vote
    sharpness: float  # a protein's weight is exp(sharpness (cos - 1))
    reduction: Reduction
    codes: NDArray[np.int8]  # (n_reference, n_components)
    units: Floats  # (n_reference,) what scales each row of `codes` to length 1

    source_kind = "embeddings"

    @classmethod
    def fit(cls, kind: str, source: str, reference: Similarities | None, training: Ints) -> Self:
        assert isinstance(reference, Vectors)
        reduction, known = Reduction.fit(reference, training), reference.known()
        codes = np.vstack([_bytes(reduction(known[stripe])) for stripe in stripes(*known.shape)])
        units = 1 / np.sqrt(np.einsum("ij,ij->i", codes, codes, dtype=np.float32).clip(1))
        return cls(
            kind, source, TRUST, GUESS_WEIGHT, NEAREST, reference.sharpness, reduction, codes, units
        )

    def candidates(self, similarities: Similarities, row: int) -> Ballots:
        """Every protein is a candidate, with its cosine in place of a weight."""
        (direction,) = unit_rows(self.reduction(similarities.scores[row][None]))
        return Ballots(np.arange(len(self.codes)), _products(self.codes, direction) * self.units)

    def ballots(self, candidates: Ballots, eligible: Eligible) -> Ballots:
        """The weights fade to 0 at the last neighbour, so that no rounding makes a jump."""
        proteins, cosines, _ = super().ballots(candidates, eligible)
        if len(proteins) > self.nearest + 1:
            nearest = np.argpartition(-cosines, self.nearest)[: self.nearest + 1]
            proteins, cosines = proteins[nearest], cosines[nearest]
        weights = np.exp(self.sharpness * (cosines.astype(np.float64) - 1))
        weights -= weights.min(initial=np.inf)
        return Ballots(proteins, weights).take(weights > 0)

    def check(self, source: Source) -> None:
        super().check(source)
        require(min(self.nearest, self.sharpness) > 0, "a voter's constant is out of range")
        self.reduction.check(source.dimensions)
        check_array(self.codes, "i", len(source.reference), self.reduction.axes.shape[1])
        check_array(self.units, "f", len(source.reference))


def _bytes(directions: Floats) -> NDArray[np.int8]:
    largest = np.abs(directions).max(axis=1, keepdims=True).clip(1e-20)
    return np.asarray(np.rint(directions * (LONGEST / largest)), np.int8)


@compiled
def _products(codes: NDArray[np.int8], direction: Floats) -> Floats:
    products = np.empty(len(codes), np.float32)
    for row in range(len(codes)):
        total = np.float32(0)
        for column in range(len(direction)):
            total += np.float32(codes[row, column]) * direction[column]
        products[row] = total
    return products
