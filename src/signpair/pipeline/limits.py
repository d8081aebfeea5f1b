"""Refusing a run that is probably a mistake, and the memory and time to ask a cluster for."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from signpair.variants import DECOMPOSING_METHODS, Variant

CELLS_PER_SECOND = 5e9  # a cautious figure for one core
PASSES_PER_FIT = 2000  # over the training matrix: a cautious figure for one category's whole search
CELLS_READ_PER_SECOND = 2e9
FLOPS = 1e10  # a cautious figure for one core
DECOMPOSITION_FLOPS = 10  # times the cube of the size
RESIDUES_PER_EMBEDDING_BLOCK = 2e5  # about a minute with the smallest model
BASE_MB = 500  # Python and its libraries
BASE_MINUTES = 10


class Needs(NamedTuple):
    mem_mb: int
    runtime: int  # minutes

    @classmethod
    def of(cls, extra_bytes: float = 0, seconds: float = 0) -> "Needs":
        return cls(BASE_MB + int(extra_bytes / 1e6), BASE_MINUTES + int(seconds / 60))

    @classmethod
    def of_reading(cls, file_bytes: int) -> "Needs":
        """Files are streamed, and often packed: what is kept of them is seldom larger."""
        return cls.of(3e8 + min(20 * file_bytes, 2e9), file_bytes / 1e5)


class Size(NamedTuple):
    """What decides the cost of a dataset."""

    proteins: int
    residues: int
    labelled: int
    training: int  # of a split; the saved model trains on all the labelled proteins
    categories: int

    @property
    def alignment_seconds(self) -> float:
        return self.residues**2 / 2 / CELLS_PER_SECOND

    def alignment(self, start: int, stop: int, blocks: int) -> Needs:
        cells = (stop - start) * (self.proteins - start)
        return Needs.of(6 * cells + 4 * self.residues, 2 * self.alignment_seconds / blocks)

    def matrix(self) -> Needs:
        return Needs.of(4 * self.residues, self.proteins**2 / 2e6)

    @property
    def embedding_blocks(self) -> int:
        return min(math.ceil(self.residues / RESIDUES_PER_EMBEDDING_BLOCK), self.proteins)

    def embedding(self, model_bytes: int) -> Needs:
        """A residue takes about as many operations as the model has bytes."""
        seconds = RESIDUES_PER_EMBEDDING_BLOCK * model_bytes / FLOPS
        return Needs.of(1e9 + 3 * model_bytes + 2e5 * self.proteins, seconds)

    def kernel_fit(self, training: int, matrices: int, decompositions: int) -> Needs:
        """`matrices` counts those of float64 that are held at once."""
        seconds = decompositions * DECOMPOSITION_FLOPS * training**3 / FLOPS
        return Needs.of(8 * matrices * training**2 + 1e9, seconds + 60 * self.fit(training).runtime)

    def fit(self, training: int) -> Needs:
        cells = training**2
        seconds = self.categories * PASSES_PER_FIT * cells / CELLS_READ_PER_SECOND
        return Needs.of(4.4 * cells + 400 * self.categories * self.labelled + 2e8, seconds)

    def summary(self) -> Needs:
        rows = self.categories * self.proteins
        return Needs.of(600 * rows + 3e8, self.categories * 10 + rows * self.labelled / 2e7)

    def annotation(self, query_bytes: int, model_bytes: int) -> Needs:
        """A packed FASTA file holds up to two residues a byte."""
        mem_mb, runtime = self.summary()
        seconds = 2 * query_bytes * (self.residues / CELLS_PER_SECOND + model_bytes / FLOPS)
        network_mb = self.embedding(model_bytes).mem_mb if model_bytes else 0
        return Needs(mem_mb + network_mb, runtime + int(seconds / 60))


def excess(lengths: Mapping[str, int], limits: Mapping[str, float]) -> str | None:
    """Why a dataset with these protein lengths is refused, if it is."""
    size = Size(len(lengths), sum(lengths.values()), len(lengths), len(lengths), 1)
    cost = (
        f"The run would take about {size.alignment_seconds / 3600:,.2g} core-hours to align, "
        f"{5 * size.proteins**2 / 1e9:,.3g} GB of disk and up to "
        f"{size.fit(size.proteins).mem_mb / 1e3:,.3g} GB of memory."
    )
    if size.proteins > limits["proteins"]:
        fault, key, value = f"has {size.proteins:,} proteins", "proteins", size.proteins
    elif lengths[longest := max(lengths, key=lengths.__getitem__)] > limits["sequence_length"]:
        key, value = "sequence_length", lengths[longest]
        fault = f"has a protein of {value:,} residues, {longest}"
    else:
        return None
    remedy = f"To go ahead, set `limits: {{{key}: {value}}}` in the config."
    return f"{fault}; the limit is {limits[key]:,}. {cost} {remedy}"


def excess_for_learning(
    size: Size, variants: Sequence[Variant], limits: Mapping[str, float]
) -> str | None:
    """Why ESKL or EMKL is refused, if it is."""
    methods = [variant.method for variant in variants if variant.method in DECOMPOSING_METHODS]
    if not methods or size.training <= limits["kernel_learning"]:
        return None
    seconds = DECOMPOSITION_FLOPS * size.training**3 / FLOPS
    return (
        f"trains on {size.training:,} proteins; the limit for {' and '.join(methods)} is "
        f"{limits['kernel_learning']:,}. A step would take up to {seconds:,.2g} s, and each "
        "category and split needs hundreds. Use rekl, or to go ahead, set "
        f"`limits: {{kernel_learning: {size.training}}}` in the config."
    )
