"""This module reads the queries of `predict`: FASTA, or the proteins of a GenBank or EMBL file."""

from collections.abc import Iterator

from signpair.data.record import Record
from signpair.files import StrPath
from signpair.inputs.genomes.flat_file import flat_file_proteins
from signpair.inputs.genomes.limits import check_file_size
from signpair.inputs.genomes.read import genome_format
from signpair.inputs.genomes.request import GenomeRequest
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.fasta import count_records, stream_fasta
from signpair.inputs.sequences.nucleotides import STANDARD_CODE, check_genetic_code
from signpair.inputs.text.file import InputFile


def stream_queries(
    path: StrPath | InputFile,
    log: InputLog,
    *,
    translate: bool = False,
    genetic_code: int = STANDARD_CODE,
) -> Iterator[Record]:
    """Yield every query of a file, or of standard input ("-"), which must be FASTA."""
    file = InputFile.of(path)
    if format_name := _flat_file_format(file):
        check_genetic_code(genetic_code)
        check_file_size(file)
        code = None if genetic_code == STANDARD_CODE else genetic_code
        proteins = flat_file_proteins(GenomeRequest(file, log, genetic_code=code), format_name)
        yield from (protein.record for protein in proteins)
    else:
        yield from stream_fasta(file, log, translate=translate, genetic_code=genetic_code)


def count_queries(path: StrPath | InputFile) -> int | None:
    """Count the queries of a file, or return None if that would take a second reading in full."""
    file = InputFile.of(path)
    return None if _flat_file_format(file) else count_records(file)


def _flat_file_format(file: InputFile) -> str | None:
    format_name = genome_format(file) if file.can_be_read_twice else None
    return format_name if format_name in ("GenBank", "EMBL") else None
