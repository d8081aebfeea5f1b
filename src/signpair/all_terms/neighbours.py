"""The reference's proteins that lie nearest to a query, by their embeddings."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from signpair.all_terms.reduction import Reduction
from signpair.arrays import Floats, Ints, check_array, stripes, unit_rows
from signpair.data.vectors import SHARPNESS, Vectors
from signpair.jit import compiled

# Many faint votes did better than a few strong ones, which only repeat the hits'.
NEAREST, GUESS_WEIGHT = 100, 20.0
LONGEST = 127  # a byte for each component keeps half a million proteins in 130 MB


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """The direction of each of the reference's proteins."""

    source: str
    reduction: Reduction
    codes: NDArray[np.int8]  # (n_reference, n_components)
    units: Floats  # (n_reference,) what scales each row of `codes` to length 1

    @classmethod
    def fit(cls, source: str, vectors: Vectors, training: Ints) -> Self:
        reduction, known = Reduction.fit(vectors, training), vectors.known()
        codes = np.vstack([_bytes(reduction(known[stripe])) for stripe in stripes(*known.shape)])
        squares = np.einsum("ij,ij->i", codes, codes, dtype=np.float32)
        return cls(source, reduction, codes, 1 / np.sqrt(squares.clip(1)))

    def cosines(self, vector: Floats) -> Floats:
        """(n_reference,) in one pass over the reference."""
        (direction,) = unit_rows(self.reduction(vector[None]))
        return _products(self.codes, direction) * self.units

    def check(self, n_dimensions: int, n_reference: int) -> None:
        self.reduction.check(n_dimensions)
        check_array(self.codes, "i", n_reference, self.reduction.axes.shape[1])
        check_array(self.units, "f", n_reference)


def nearest(cosines: Floats, among: Ints) -> tuple[Ints, Floats]:
    """Proteins and their votes' weights, which fade to 0 so that no rounding makes a jump."""
    if len(among) > NEAREST + 1:
        among = among[np.argpartition(-cosines[among], NEAREST)[: NEAREST + 1]]
    weights = np.exp(SHARPNESS * (cosines[among].astype(np.float64) - 1)) / GUESS_WEIGHT
    weights -= weights.min(initial=np.inf)
    return among[weights > 0], weights[weights > 0]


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
