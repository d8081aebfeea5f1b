"""Refusing a run that is probably a mistake, and the memory and time to ask a cluster for."""

from collections.abc import Mapping
from typing import NamedTuple

CELLS_PER_SECOND = 5e9  # a cautious figure for one core
PASSES_PER_FIT = 2000  # over the training matrix: a cautious figure for one category's whole search
CELLS_READ_PER_SECOND = 2e9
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
    categories: int

    @property
    def alignment_seconds(self) -> float:
        return self.residues**2 / 2 / CELLS_PER_SECOND

    def alignment(self, start: int, stop: int, blocks: int) -> Needs:
        cells = (stop - start) * (self.proteins - start)
        return Needs.of(6 * cells + 4 * self.residues, 2 * self.alignment_seconds / blocks)

    def matrix(self) -> Needs:
        return Needs.of(4 * self.residues, self.proteins**2 / 2e6)

    def fit(self, training_share: float) -> Needs:
        cells = (training_share * self.labelled) ** 2
        seconds = self.categories * PASSES_PER_FIT * cells / CELLS_READ_PER_SECOND
        return Needs.of(4.4 * cells + 400 * self.categories * self.labelled + 2e8, seconds)

    def summary(self) -> Needs:
        rows = self.categories * self.proteins
        return Needs.of(600 * rows + 3e8, self.categories * 10 + rows * self.labelled / 2e7)

    def annotation(self, query_bytes: int) -> Needs:
        """A packed FASTA file holds up to two residues a byte."""
        mem_mb, runtime = self.summary()
        return Needs(mem_mb, runtime + int(2 * query_bytes * self.residues / CELLS_PER_SECOND / 60))


def excess(lengths: Mapping[str, int], limits: Mapping[str, float]) -> str | None:
    """Why a dataset with these protein lengths is refused, if it is."""
    size = Size(len(lengths), sum(lengths.values()), len(lengths), 1)
    cost = (
        f"The run would take about {size.alignment_seconds / 3600:,.2g} core-hours to align, "
        f"{5 * size.proteins**2 / 1e9:,.3g} GB of disk and up to "
        f"{size.fit(1).mem_mb / 1e3:,.3g} GB of memory."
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
