"""The genomes that a user asks for, each with the name that its results get."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from signpair.errors import InputError
from signpair.inputs.genomes.file_names import (
    FileKind,
    assembly_name,
    file_kind,
    genome_name,
    looks_like_genome,
)

SUMMARY = "summary"  # No genome may have this name, since summary.tsv describes them all.


@dataclass(frozen=True)
class GivenGenome:
    path: Path
    gff: Path | None = None
    taxon: str | int | None = None
    genetic_code: int | None = None
    passed_over: tuple[Path, ...] = ()  # These files of its folder hold the same genome.
    shown_as: str = ""  # Messages use this in place of a temporary file's path.

    @property
    def paths(self) -> list[Path]:
        return [self.path, self.gff] if self.gff else [self.path]


def by_name(given: Sequence[GivenGenome]) -> dict[str, GivenGenome]:
    """List the files in any folders, and name each genome. A repeated genome counts once."""
    genomes = list(dict.fromkeys(genome for entry in given for genome in _genomes_in(entry)))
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


def _genomes_in(given: GivenGenome) -> Iterator[GivenGenome]:
    for path in given.paths:
        if not path.exists():
            raise InputError(f"{path}: no such file or folder. Check the path.")
    if not given.path.is_dir():
        yield given
        return
    if given.gff:
        raise InputError(f"{given.gff} goes with one FASTA file, but {given.path} is a folder.")
    for files in _files_by_assembly(given.path):
        yield from _from_fullest_file(given, files)


def _files_by_assembly(folder: Path) -> list[list[Path]]:
    """Group a folder's files by genome. Prokka, Bakta and NCBI write each in several formats."""
    groups = defaultdict(list)
    for path in sorted(folder.iterdir()):
        if path.is_file() and looks_like_genome(path):
            groups[assembly_name(path)].append(path)
    if not groups:
        raise InputError(
            f"{folder} holds no file with a name such as .gbff, .embl, .gff3, .faa or .fna. "
            f"Folders inside it are not searched. To give them all, write {folder}/*/"
        )
    return list(groups.values())


def _from_fullest_file(given: GivenGenome, files: Sequence[Path]) -> Iterator[GivenGenome]:
    """Choose among one genome's files. Two of the best kind may differ, so both are yielded."""
    best_kind = min(map(file_kind, files))
    chosen = [path for path in files if file_kind(path) == best_kind]
    gffs = [path for path in files if file_kind(path) == FileKind.GFF3]
    is_fasta = best_kind in (FileKind.PROTEINS, FileKind.OTHER_FASTA)
    gff = gffs[0] if is_fasta and len(gffs) == 1 else None
    passed_over = tuple(path for path in files if path not in (*chosen, gff))
    for path in chosen:
        yield replace(given, path=path, gff=gff, passed_over=passed_over)
