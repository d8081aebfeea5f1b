"""An embedding's principal components, so that no later cost grows with the language model."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from signpair.arrays import Floats, Ints, check_array
from signpair.data.vectors import Scaling, Vectors

COMPONENTS = 256
SAMPLE = 10_000  # proteins, which are enough to find them


@dataclass(frozen=True, eq=False)
class Reduction:
    """The components are scaled to a mean square of 1, and each keeps the root of its spread.

    Otherwise the first few would drown the rest, whereas full whitening would raise the noise.
    """

    scaling: Scaling
    axes: Floats  # (n_dimensions, n_components)

    @classmethod
    def fit(cls, vectors: Vectors, training: Ints) -> Self:
        from sklearn.utils.extmath import randomized_svd  # slow to import, and only for training

        scaling = vectors.scaling(training)
        some = scaling(vectors.known()[training[:: -(-len(training) // SAMPLE)]])
        _, lengths, axes = randomized_svd(some, min(COMPONENTS, *some.shape), random_state=0)
        spreads = np.maximum(lengths, 1e-3 * lengths[0] + 1e-9) / np.sqrt(len(some))
        return cls(scaling, (axes.T / np.sqrt(spreads * spreads.mean())).astype(np.float32))

    def __call__(self, vectors: Floats) -> Floats:
        return self.scaling(vectors) @ self.axes

    def check(self, n_dimensions: int) -> None:
        self.scaling.check(n_dimensions)
        check_array(self.axes, "f", n_dimensions, self.axes.shape[-1])
