"""The genomes that a user asks for, each with the name that its results get."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from signpair.errors import InputError
from signpair.inputs.genomes.file_names import genome_name, looks_like_genome

SUMMARY = "summary"  # No genome may have this name, since summary.tsv describes them all.


@dataclass(frozen=True)
class GivenGenome:
    path: Path
    gff: Path | None = None
    taxon: str | int | None = None
    genetic_code: int | None = None

    @property
    def paths(self) -> list[Path]:
        return [self.path, self.gff] if self.gff else [self.path]


def by_name(given: Sequence[GivenGenome]) -> dict[str, GivenGenome]:
    """List the files in any folders, and name each genome. A repeated genome counts once."""
    genomes = list(dict.fromkeys(genome for entry in given for genome in _files(entry)))
    stems = [genome_name(genome.path) for genome in genomes]
    uses = Counter(stem.casefold() for stem in [*stems, SUMMARY])  # Some disks ignore the case.
    named: dict[str, GivenGenome] = {}
    taken: dict[str, Path] = {}
    for genome, stem in zip(genomes, stems, strict=True):
        folder = genome.path.absolute().parent.resolve().name
        name = stem if uses[stem.casefold()] == 1 else f"{folder}_{stem}"
        if name.casefold() in taken:
            raise InputError(
                f"{taken[name.casefold()]} and {genome.path} would both be written as {name}.tsv. "
                "Give one file for each genome, such as its GenBank file, or rename one."
            )
        named[name], taken[name.casefold()] = genome, genome.path
    return named


def _files(genome: GivenGenome) -> Iterator[GivenGenome]:
    for path in genome.paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder. Check the path.")
    if not genome.path.is_dir():
        yield genome
        return
    if genome.gff:
        raise InputError(f"{genome.gff} goes with one FASTA file, but {genome.path} is a folder.")
    files = sorted(p for p in genome.path.iterdir() if p.is_file() and looks_like_genome(p))
    if not files:
        raise InputError(
            f"{genome.path} holds no file with a name such as .gbff, .embl, .gff3, .faa or .fna. "
            "Folders inside it are not searched, so give the files themselves."
        )
    yield from (replace(genome, path=path) for path in files)
