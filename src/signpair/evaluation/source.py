"""A source's matrix on disk, from which the protocol reads only the blocks that it needs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from signpair.arrays import Ints
from signpair.files import StrPath
from signpair.models.similarities import Side, Similarities
from signpair.similarity.matrix import read_diagonal, read_scores, stripes
from signpair.similarity.statistics import KarlinAltschul


@dataclass(frozen=True)
class Source:
    path: StrPath
    proteins: Side
    statistics: KarlinAltschul | None

    @classmethod
    def open(cls, path: StrPath, lengths: Ints, statistics: KarlinAltschul | None) -> Self:
        return cls(path, Side(read_diagonal(path), lengths), statistics)

    def block(self, rows: Ints, columns: Ints) -> Similarities:
        sides = self.proteins.take(rows), self.proteins.take(columns)
        return Similarities(read_scores(self.path, rows, columns), *sides, self.statistics)

    def striped(self, rows: Ints, columns: Ints) -> Iterator[tuple[Ints, Similarities]]:
        """The block a few rows at a time, so that memory stays flat."""
        for stripe in stripes(len(rows), len(columns)):
            yield rows[stripe], self.block(rows[stripe], columns)

    def apply(
        self, function: Callable[[Similarities], NDArray[Any]], rows: Ints, columns: Ints
    ) -> NDArray[Any]:
        """function(block), for a function whose last axis runs over the block's rows."""
        return np.concatenate([function(block) for _, block in self.striped(rows, columns)], -1)
