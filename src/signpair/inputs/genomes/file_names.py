"""This module judges genome files by their names. It is quick to import, as the workflow needs."""

import re
from enum import IntEnum
from pathlib import Path


class FileKind(IntEnum):
    """Of several files that hold one genome, the kind that comes first here is read."""

    GENBANK = 0
    EMBL = 1
    PROTEINS = 2
    OTHER_FASTA = 3
    GFF3 = 4
    EXTRACT = 5  # It holds some of a genome's sequences, such as its RNAs.


KINDS = {
    **dict.fromkeys((".gb", ".gbk", ".gbf", ".gbff", ".genbank"), FileKind.GENBANK),
    ".embl": FileKind.EMBL,
    **dict.fromkeys((".faa", ".aa", ".pep"), FileKind.PROTEINS),
    **dict.fromkeys((".fa", ".fas", ".fasta", ".fna", ".fsa"), FileKind.OTHER_FASTA),
    **dict.fromkeys((".gff", ".gff3"), FileKind.GFF3),
}
PACKING_EXTENSIONS = (".gz", ".bgz", ".bz2", ".xz", ".zst", ".zip")

_ACCESSION = re.compile(r"GC[AF]_\d{9}\.\d+")
_NCBI_EXTRACT = r"(cds|rna)_from_genomic|translated_cds|rna"
_NCBI_ENDING = re.compile(rf"(^|_)({_NCBI_EXTRACT}|genomic|protein)$")
_BAKTA_ENDING = ".hypotheticals"


def looks_like_genome(path: Path) -> bool:
    """Judge a file in a folder by its name.

    >>> looks_like_genome(Path("bin.1.FNA.gz")), looks_like_genome(Path("._bin.1.fna"))
    (True, False)
    """
    return not path.name.startswith(".") and _unpacked_name(path).suffix.lower() in KINDS


def file_kind(path: Path) -> FileKind:
    """Say what a file that looks like a genome holds."""
    name = genome_name(path)
    is_ncbi_extract = _ncbi_assembly(path) and re.search(rf"(^|_)({_NCBI_EXTRACT})$", name)
    if is_ncbi_extract or name.endswith(_BAKTA_ENDING):
        return FileKind.EXTRACT
    return KINDS[_unpacked_name(path).suffix.lower()]


def assembly_name(path: Path) -> str:
    """Return a name that all the files of one genome in a folder share.

    >>> assembly_name(Path("GCF_000005845.2/protein.faa")), assembly_name(Path("a/protein.faa"))
    ('GCF_000005845.2', 'protein')
    """
    return _ncbi_assembly(path) or genome_name(path).removesuffix(_BAKTA_ENDING)


def genome_name(path: Path) -> str:
    """Return the file's name without its extensions. Other dots belong to the name.

    >>> genome_name(Path("genomes/GCF_000005845.2.gbff.gz"))
    'GCF_000005845.2'
    """
    name = _unpacked_name(path)
    return name.stem if re.fullmatch(r"\.[A-Za-z]+3?", name.suffix) else name.name


def _ncbi_assembly(path: Path) -> str | None:
    """Return the accession of a file that NCBI has named. It may be only in the folder's name."""
    name = genome_name(path)
    accession = _ACCESSION.match(name) or _ACCESSION.match(path.absolute().parent.name)
    return accession[0] if accession and _NCBI_ENDING.search(name) else None


def _unpacked_name(path: Path) -> Path:
    while path.suffix.lower() in PACKING_EXTENSIONS:
        path = path.with_suffix("")
    return path
