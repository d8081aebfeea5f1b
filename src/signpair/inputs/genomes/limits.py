"""The limits on a genome's size. A genome is held in memory while it is annotated."""

from contextlib import ExitStack

from signpair.inputs.text.file import InputFile
from signpair.inputs.text.unpacking import unpack

MAX_FILE_BYTES = 10**9  # This counts unpacked bytes.
MAX_PROTEINS = 500_000  # Bread wheat has about 300,000, with its isoforms.
MAX_BASES_TO_CALL = 100 * 10**6  # The largest prokaryotes have about 16 million.

_BLOCK_BYTES = 2**22


def check_file_size(file: InputFile) -> None:
    """Refuse a file that is too large, before any time is spent on parsing it."""
    with file.open_bytes() as stored, ExitStack() as stack:
        size, unpacked_size = file.path.stat().st_size, 0
        stream = unpack(file, stored, stack)
        while max(size, unpacked_size) <= MAX_FILE_BYTES:
            if not (block := stream.read(_BLOCK_BYTES)):
                return
            unpacked_size += len(block)
    raise file.error(
        f"holds more than {MAX_FILE_BYTES / 1e9:g} GB, the limit for a genome's file. Give a FASTA "
        "file of its proteins, with --gff for their coordinates, or split it by chromosome."
    )


def check_protein_count(file: InputFile, count: int) -> None:
    if count > MAX_PROTEINS:
        raise file.error(
            f"has more than {MAX_PROTEINS:,} proteins, the limit for one genome. Split it, or "
            "give its proteins to signpair predict, which has no such limit."
        )


def check_bases_to_call(file: InputFile, count: int) -> None:
    if count > MAX_BASES_TO_CALL:
        raise file.error(
            f"has more than {MAX_BASES_TO_CALL // 10**6} million bases, the limit for finding "
            "genes. If it is a metagenome, give its bins. If it is a eukaryote's, find its genes "
            "with BRAKER or Helixer, and give them with --gff."
        )
