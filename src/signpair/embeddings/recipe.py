"""Which of a language model's outputs make up a protein's vector."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from signpair.arrays import Floats
from signpair.embeddings.checkpoint import Checkpoint, find_checkpoint
from signpair.errors import InputError

POOLINGS = ("mean", "max")  # over the residues


@dataclass(frozen=True)
class Recipe:
    model: str
    sha256: str
    layers: list[int]  # counted from 1
    pooling: list[str]

    @classmethod
    def of(cls, source: Mapping[str, Any], checkpoint: Checkpoint) -> Self:
        """By default the upper half of the layers, which predicts function better than the last."""
        last = checkpoint.layers
        layers = sorted(source.get("layers") or range(last // 2 + 1, last + 1))
        if layers[-1] > last:
            raise InputError(
                f"Config, source {source['name']!r} > layers: {checkpoint.name} has no layer "
                f"{layers[-1]}. Choose from 1 to {last}."
            )
        return cls(checkpoint.name, checkpoint.sha256, layers, source.get("pooling", ["mean"]))

    def checkpoint(self) -> Checkpoint:
        found = find_checkpoint(self.model)
        if found.sha256 != self.sha256:
            raise InputError(
                f"{self.model} does not have the weights that were trained on, whose sha256 is "
                f"{self.sha256}. Use that version of the language model, or train again."
            )
        return found

    def vector(self, pooled: Floats) -> Floats:
        """`pooled` runs over all poolings, then all layers, then the model's width."""
        poolings = [POOLINGS.index(name) for name in self.pooling]
        return pooled[poolings][:, np.subtract(self.layers, 1)].ravel()
