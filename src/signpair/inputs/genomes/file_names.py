"""This module judges genome files by their names. It is quick to import, as the workflow needs."""

import re
from pathlib import Path

EXTENSIONS = (
    *(".gb", ".gbk", ".gbf", ".gbff", ".genbank", ".embl", ".gff", ".gff3"),
    *(".fa", ".fas", ".fasta", ".fna", ".fsa", ".faa", ".aa", ".pep"),
)
PACKING_EXTENSIONS = (".gz", ".bgz", ".bz2", ".xz", ".zst", ".zip")


def looks_like_genome(path: Path) -> bool:
    """Judge a file in a folder by its name.

    >>> looks_like_genome(Path("bin.1.FNA.gz")), looks_like_genome(Path("._bin.1.fna"))
    (True, False)
    """
    return not path.name.startswith(".") and _unpacked_name(path).suffix.lower() in EXTENSIONS


def genome_name(path: Path) -> str:
    """Return the file's name without its extensions. Other dots belong to the name.

    >>> genome_name(Path("genomes/GCF_000005845.2.gbff.gz"))
    'GCF_000005845.2'
    """
    name = _unpacked_name(path)
    return name.stem if re.fullmatch(r"\.[A-Za-z]+3?", name.suffix) else name.name


def _unpacked_name(path: Path) -> Path:
    while path.suffix.lower() in PACKING_EXTENSIONS:
        path = path.with_suffix("")
    return path
