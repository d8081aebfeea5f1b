"""This module reads a genome in any format, which it knows by content and not by name."""

import re
from collections.abc import Callable
from functools import partial
from itertools import islice

from signpair.data.genome import Genome
from signpair.files import StrPath
from signpair.inputs.genomes.fasta import read_fasta_genome
from signpair.inputs.genomes.flat_file import read_flat_file
from signpair.inputs.genomes.gff import read_gff_with_dna
from signpair.inputs.genomes.limits import check_file_size
from signpair.inputs.genomes.request import GenomeRequest
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.nucleotides import check_genetic_code
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.lines import read_lines

# Each format has a pattern for one of its first lines, and a reader.
READERS: dict[str, tuple[str, Callable[[GenomeRequest], Genome]]] = {
    "FASTA": (r"\s*>", read_fasta_genome),
    "GenBank": (r"LOCUS\s", partial(read_flat_file, format_name="GenBank")),
    "EMBL": (r"ID   .*BP\.\s*$", partial(read_flat_file, format_name="EMBL")),
    "GFF3": (r"##gff-version|([^\t]*\t){3}\d+\t\d+\t", read_gff_with_dna),
}
LINES_TO_JUDGE = 100  # GenBank's releases have a preamble, and other formats have comments.


def read_genome(
    file: StrPath | InputFile,
    log: InputLog,
    *,
    gff: StrPath | InputFile | None = None,
    genetic_code: int | None = None,
    is_eukaryote: bool | None = None,
    threads: int = 1,
) -> Genome:
    """Read a genome, and find its genes if it is bare DNA.

    `gff` holds the genes of a FASTA file. `genetic_code` serves where the file names none.
    `is_eukaryote` says what the user's taxon is; without it, bare DNA is judged by its genes.
    """
    if genetic_code is not None:
        check_genetic_code(genetic_code)
    file = _checked(file)
    format_name = genome_format(file)
    if format_name is None:
        raise file.error(f"{_describe(file)}. Give a genome as GenBank, EMBL, GFF3 or FASTA.")
    if gff and format_name != "FASTA":
        raise file.error(f"is {format_name}, but --gff goes with a FASTA file. Leave --gff out.")
    genes = _checked(gff) if gff else None
    _, reader = READERS[format_name]
    genome = reader(GenomeRequest(file, log, genes, genetic_code, is_eukaryote, threads))
    log.add(file, "read", "proteins", len(genome.proteins))
    return genome


def genome_format(file: InputFile) -> str | None:
    """Return the file's key in `READERS`, if it has one."""
    for _, line in islice(read_lines(file), LINES_TO_JUDGE):
        for name, (pattern, _) in READERS.items():
            if re.match(pattern, line):
                return name
    return None


def _checked(path: StrPath | InputFile) -> InputFile:
    file = InputFile.of(path)
    if file.path.is_dir():
        raise file.error("is a folder. Name one file in it.")
    if (str(file.path) == "-" or file.path.exists()) and not file.can_be_read_twice:
        raise file.error("is a stream, but a genome is read more than once. Save it as a file.")
    check_file_size(file)
    return file


def _describe(file: InputFile) -> str:
    line = next((text for _, text in read_lines(file) if text.strip()), None)
    if line is None:
        return "is empty"
    if line.startswith("@"):
        return "looks like FASTQ. Sequencing reads must be assembled first"
    if line.startswith("ID   "):
        return "looks like a UniProt flat file. Download its proteins as FASTA"
    return f"starts with {line[:40]!r}, which is no format of genomes"
