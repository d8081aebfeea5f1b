"""The jobs that read and check every input, before anything costly starts."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING

from signpair.chosen import members
from signpair.config import slug
from signpair.files import write_text
from signpair.inputs.log import InputLog
from signpair.jobs import resources
from signpair.jobs.checksums import total_bytes
from signpair.jobs.folders import DOWNLOADS
from signpair.jobs.job import Done, Job
from signpair.jobs.plan import SourcePlan, write_json
from signpair.jobs.resources import Needs
from signpair.jobs.runner import tell
from signpair.settings import (
    AlignmentSettings,
    Download,
    Limits,
    ReferenceSettings,
    SearchSettings,
)
from signpair.sources import SOURCES, MatrixSettings, SourceSettings

if TYPE_CHECKING:
    from signpair.data.labels import Labels
    from signpair.data.proteins import Proteins
    from signpair.data.taxonomy import Taxonomy
    from signpair.inputs.downloads.locator import Locator

LOG = "log.json"
DOWNLOAD_BYTES = 10**8  # about those of STRING's links for human, packed


@dataclass(frozen=True, kw_only=True)
class ReadInputs(Job):
    """The proteins and their labels."""

    rule = "read_inputs"
    code = ("inputs", "reference", "chosen")

    settings: ReferenceSettings
    matrices: list[MatrixSettings]
    folds: int
    limits: Limits

    def files(self) -> list[Path]:
        return [*self.settings.paths(), *(p for matrix in self.matrices for p in matrix.paths())]

    def needs(self) -> Needs:
        return resources.reading(total_bytes(self.files()))

    def run(self, output: Path, threads: int) -> None:
        from signpair import archive
        from signpair.reference.read import read_reference, summary_of

        locate, log = locator(self.limits), InputLog()
        given = self.settings, self.matrices, self.folds, self.limits
        proteins, labels, taxonomy = read_reference(*given, locate, log)
        archive.save(proteins, output / "proteins.zip")
        archive.save(labels, output / "labels.zip")
        if taxonomy:
            archive.save(taxonomy, output / "taxonomy.zip")
        write_text(output / "ids.txt", "".join(f"{name}\n" for name in proteins.ids))
        write_log(log, output)
        tell(summary_of(self.settings.name, proteins, labels, log))

    def files_made(self) -> tuple[Done, Done, Done | None]:
        """The proteins, the labels and the taxonomy."""
        taxonomy = Done.of(self.path / "taxonomy.zip") if self.settings.taxonomy else None
        return Done.of(self.path / "proteins.zip"), Done.of(self.path / "labels.zip"), taxonomy


@dataclass(frozen=True, kw_only=True)
class OpenSource(Job):
    """Check one source's settings and files, and say how its search is to be divided."""

    rule = "open_source"
    code = ("inputs", "sources", "align")

    read: ReadInputs
    settings: SourceSettings
    alignment: AlignmentSettings
    search: SearchSettings
    fetch: "Fetch | None" = None

    @property
    def name(self) -> str:
        return slug(self.settings.name)

    def files(self) -> list[Path]:
        return self.settings.paths()

    def needs(self) -> Needs:
        return resources.reading(total_bytes(self.files()))

    def run(self, output: Path, threads: int) -> None:
        from signpair import archive
        from signpair.data.labels import Labels
        from signpair.data.proteins import Proteins
        from signpair.sources.source import Context

        everyone = proteins = archive.load(Proteins, self.read.path / "proteins.zip")
        if all_terms := self.read.settings.all_terms:  # only labelled proteins are ever hit
            proteins = proteins.take(archive.load(Labels, self.read.path / "labels.zip").labelled())
        matrix, kind = output / "scores.npy", SOURCES[self.settings.kind]
        locate, log = locator(self.read.limits), InputLog()
        context = Context(proteins, self.alignment, locate, log, matrix, self.search, all_terms)
        context = replace(context, everyone=everyone, id_map=self.read.settings.id_map)
        from signpair.sources.source import source_class

        source = source_class(self.settings.kind).open(self.settings, context)
        archive.save(source, output / "source.zip")
        scores = output / "source.zip" if kind.optional else matrix  # a network keeps its own
        plan = SourcePlan(
            members.Capabilities(self.settings.name, source.kind, source.properties),
            source.key(),
            source.parts(),
            *source.cost(),
            source.shard_residues,
            self.once_finished(output / "source.zip"),
            self.once_finished(scores) if kind.imported else None,
        )
        write_json(plan, output / "plan.json")
        write_log(log, output)
        tell(*log.concerns())


class ImportMatrix(OpenSource):
    """A rule of its own, since a whole matrix or network is too much for a cluster's login node."""

    rule = "import_matrix"

    def needs(self) -> Needs:
        """A download's size is not known yet. A network is joined to all the dataset's ids."""
        own = resources.reading(DOWNLOAD_BYTES) if self.fetch else super().needs()
        return own.plus(self.read.needs()) if SOURCES[self.settings.kind].optional else own


class Fetch(OpenSource):
    """Download a source's files on the login node, since the others may have no network."""

    rule = "download"

    @classmethod
    def ahead_of(cls, job: OpenSource) -> OpenSource:
        """With the job's own fields, so that it runs again whenever the job must."""
        fetch = cls(**{each.name: getattr(job, each.name) for each in fields(job)})
        return replace(job, fetch=fetch) if fetch.downloads() else job

    def downloads(self) -> list[Download]:
        return [value for _, value in self.settings if isinstance(value, Download)]

    def run(self, output: Path, threads: int) -> None:
        for file in self.downloads():
            locator(self.read.limits)(file)


class FindModel(OpenSource):
    """A rule of its own, since a language model needs another environment."""

    rule = "find_model"

    def needs(self) -> Needs:
        return super().needs().plus(Needs(seconds=3600))  # for the download


def locator(limits: Limits) -> "Locator":
    from signpair.inputs.downloads.locator import Locator

    return Locator(DOWNLOADS, int(limits.unpacked_gb * 1e9))


def load_proteins(file: Done) -> "Proteins":
    from signpair import archive
    from signpair.data.proteins import Proteins

    return archive.load(Proteins, file.path)


def load_labels(file: Done) -> "Labels":
    from signpair import archive
    from signpair.data.labels import Labels

    return archive.load(Labels, file.path)


def load_taxonomy(file: Done | None) -> "Taxonomy | None":
    from signpair import archive
    from signpair.data.taxonomy import Taxonomy

    return archive.load(Taxonomy, file.path) if file else None


def write_log(log: InputLog, folder: Path) -> None:
    log.save(folder / LOG)
