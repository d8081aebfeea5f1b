"""Reads and writes the work files that the jobs of both kinds of dataset hand to one another."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from signpair import archive
from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.data.similarities import Similarities
from signpair.data.taxonomy import Taxonomy
from signpair.digests import digest
from signpair.errors import InputError
from signpair.files import StrPath, write_text
from signpair.inputs.downloads.locator import Locator
from signpair.jobs.folders import CACHES, DOWNLOADS, WORK
from signpair.jobs.sizes import Size, SourceCost
from signpair.reference.data import Reference
from signpair.settings import Limits
from signpair.sources import SOURCES
from signpair.sources.source import Source, source_from

# A source's folder of scores holds these two files.
SCORES, ORIGIN = "scores.npy", "origin.txt"


def locator(limits: Limits) -> Locator:
    return Locator(DOWNLOADS, int(limits.unpacked_gb * 1e9))


def load_reference(proteins: StrPath, labels: StrPath, taxonomy: StrPath) -> Reference:
    return Reference(
        archive.load(Proteins, proteins), archive.load(Labels, labels), load_taxonomy(taxonomy)
    )


def load_taxonomy(path: StrPath) -> Taxonomy | None:
    return archive.load_optional(Taxonomy, path)


def cache_of(source: Source) -> Path:
    return CACHES[SOURCES[source.kind].rule]


def save_source(name: str, source: Source, path: StrPath) -> None:
    archive.save({"name": name, "fields": source}, path)


def load_sources(paths: Iterable[StrPath]) -> dict[str, Source]:
    """Return the sources by their names in the config."""
    saved = [archive.load(dict[str, Any], path) for path in paths]
    return {source["name"]: source_from(source["fields"]) for source in saved}


def load_source(path: StrPath) -> Source:
    (source,) = load_sources([path]).values()
    return source


def record_origin(source: Source, folder: Path) -> None:
    """Record in a folder of scores which sequences and settings they came from."""
    write_text(folder / ORIGIN, _origin(source))


def load_similarities(
    sources: Mapping[str, Source], folders: Iterable[StrPath]
) -> dict[str, Similarities]:
    """Open each source's comparison of the dataset with itself. The folders are in their order."""
    similarities = {}
    for (name, source), folder in zip(sources.items(), map(Path, folders), strict=True):
        if (folder / ORIGIN).read_text() != _origin(source):
            raise InputError(
                f"The scores of {name!r} are from another version of a download or of a language "
                f"model. Delete {WORK}, and run again."
            )
        similarities[name] = source.recall(folder / SCORES)
    return similarities


def _origin(source: Source) -> str:
    """Return a digest of the sequences and of a language model's weights.

    The paths' digests cannot hold these, since the content at an address may change.
    """
    return digest([source.reference.checksum(), getattr(source, "sha256", None)])


def save_size(reference: Reference, path: StrPath) -> None:
    proteins, labels, groups = reference.proteins, reference.labels, reference.labels.groups
    Size(
        proteins=len(proteins),
        residues=len(proteins.residues),
        categories=len(labels.terms),
        labels=labels.positive.nnz,
        labelled=max(len(group.labelled) for group in groups),
        to_split=max((len(g.labelled) for g in groups if g.test is None), default=0),
        own_training=max((int((~g.test).sum()) for g in groups if g.test is not None), default=0),
    ).save(path)


def save_cost(source: Source, path: StrPath) -> None:
    cost, proteins = source.cost(), source.reference
    SourceCost(
        proteins=len(proteins),
        residues=len(proteins.residues),
        seconds_per_residue=cost.seconds_per_residue,
        extra_bytes=cost.extra_bytes,
        largest_part=max((stop - start for start, stop in source.parts()), default=0),
    ).save(path)
