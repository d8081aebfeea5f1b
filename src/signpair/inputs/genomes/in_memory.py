"""This module writes a genome that Python holds as a file, so that the same rules read both."""

import copy
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from Bio import BiopythonWarning, SeqIO
from Bio.SeqRecord import SeqRecord

from signpair.files import StrPath
from signpair.inputs.in_memory import queries_file
from signpair.inputs.text.file import InputFile


def genome_file(genome: Any, path: Path) -> StrPath | InputFile:
    """Return the file that `Model.annotate` reads. Records keep their genes and their organism."""
    genome = list(genome) if isinstance(genome, Iterator) else genome
    records = _biopython_records(genome)
    if not any(map(_is_annotated_dna, records)):
        return queries_file(genome, path)
    with path.open("w", encoding="utf-8") as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore", BiopythonWarning)  # It remarks on each long contig name.
        SeqIO.write(map(_as_dna, records), stream, "genbank")
    return InputFile(path, "the records")


def _biopython_records(genome: Any) -> Sequence[SeqRecord]:
    """Return the records, or an empty list if the genome is anything else."""
    items = list(genome.values()) if isinstance(genome, Mapping) else genome
    items = items if isinstance(items, list | tuple) else [items]
    return items if all(isinstance(item, SeqRecord) for item in items) else []


def _is_annotated_dna(record: SeqRecord) -> bool:
    """GenPept's records have such features too, but they say that they are proteins."""
    has_features = any(feature.type in ("source", "CDS") for feature in record.features)
    return has_features and record.annotations.get("molecule_type") != "protein"


def _as_dna(record: SeqRecord) -> SeqRecord:
    """Return a copy with all that Biopython needs to write it as GenBank."""
    contig = copy.copy(record)
    contig.annotations = {"molecule_type": "DNA"} | record.annotations
    contig.name = "_".join(str(record.id).split())
    return contig
