"""Read, sample and write the proteins of a benchmark."""

from pathlib import Path

import numpy as np

from signpair.data.proteins import Proteins
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.fasta import read_fasta


def read_proteins(path: Path) -> Proteins:
    return read_fasta(path, InputLog())


def read_sequences(path: Path) -> list[str]:
    return read_proteins(path).sequences


def sample(sequences: list[str], count: int | None) -> list[str]:
    """Return a seeded random sample, or all sequences in random order if `count` is None."""
    return [sequences[i] for i in np.random.default_rng(0).permutation(len(sequences))[:count]]


def write_fasta(sequences: list[str], path: Path) -> Path:
    """Write the sequences with their positions as ids, and return the path."""
    path.write_text("".join(f">{i}\n{sequence}\n" for i, sequence in enumerate(sequences)))
    return path
