"""What every reader of genomes is given."""

from dataclasses import dataclass

from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile


@dataclass(frozen=True)
class GenomeRequest:
    file: InputFile
    log: InputLog
    gff: InputFile | None = None
    genetic_code: int | None = None  # It serves the genes for which the file names none.
    is_eukaryote: bool | None = None  # None means that the user gave no taxon.
    threads: int = 1
