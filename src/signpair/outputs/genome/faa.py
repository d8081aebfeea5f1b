"""This module writes a genome's proteins as FASTA, with their products as descriptions."""

from collections.abc import Sequence

from signpair.data.annotation import Annotation
from signpair.data.genome import Genome
from signpair.files import StrPath, atomic_write

LINE_WIDTH = 60


def write_faa(genome: Genome, annotations: Sequence[Annotation], path: StrPath) -> None:
    """Write every protein that has a translation. Most pseudogenes have none."""
    with atomic_write(path) as stream:
        for protein, annotation in zip(genome.proteins, annotations, strict=True):
            if protein.translation:
                mark = " [pseudo=true]" if protein.record.is_pseudo else ""
                header = f"{protein.record.id} {annotation.product}{mark}"
                stream.write(fasta_entry(header, protein.translation).encode())


def fasta_entry(header: str, sequence: str) -> str:
    lines = (sequence[start : start + LINE_WIDTH] for start in range(0, len(sequence), LINE_WIDTH))
    return "\n".join([f">{' '.join(header.split())}", *lines, ""])
