"""The jobs that search a dataset against itself: one for each part of a source, then a merge."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from signpair.config import slug
from signpair.files import atomic_write
from signpair.inputs.log import InputLog
from signpair.jobs.folders import PARTS
from signpair.jobs.job import Done, Job
from signpair.jobs.plan import SourcePlan
from signpair.jobs.resources import Needs, Size
from signpair.sources import SOURCES

if TYPE_CHECKING:
    from signpair.arrays import Ints
    from signpair.data.similarities import Similarities
    from signpair.sources.source import Source


@dataclass(frozen=True, kw_only=True)
class ComputePart(Job):
    """Its output is one array, in a folder that the source's own key names.

    So it survives a moved file, a new category or a renamed dataset.
    """

    rule = "search"
    code = ()

    source_key: str
    part: tuple[int, int]
    plan: SourcePlan = field(compare=False)
    engine: str = field(compare=False)
    size: Size = field(compare=False)

    def __str__(self) -> str:
        return f"{self.dataset}: {slug(self.plan.offer.name)}, proteins {self.name}"

    @property
    def name(self) -> str:
        return "{}-{}".format(*self.part)

    @property
    def path(self) -> Path:
        return self._cache / self.source_key / f"{self.name}.npy"

    def needs(self) -> Needs:
        (start, stop), plan, size = self.part, self.plan, self.size
        block = 6 * (stop - start) * size.proteins * (SOURCES[plan.offer.kind].rule == "align")
        extra_bytes = plan.extra_bytes + block + 4 * size.residues + 1500 * size.proteins
        return Needs(extra_bytes, plan.seconds_per_residue * size.residues / len(plan.parts))

    def execute(self, threads: int) -> None:
        self.run(self.path, threads)

    def run(self, output: Path, threads: int) -> None:
        import numpy as np

        array = load_source(self.plan.source).compute(self.part, self.engine, self._cache)
        with atomic_write(output) as stream:
            np.save(stream, array)

    @property
    def _cache(self) -> Path:
        return PARTS[SOURCES[self.plan.offer.kind].rule]


@dataclass(frozen=True, kw_only=True)
class Merge(Job):
    rule = "merge"
    code = ("sources", "align/matrix.py")

    parts: list[ComputePart]
    plan: SourcePlan = field(compare=False)
    size: Size = field(compare=False)

    @property
    def name(self) -> str:
        return slug(self.plan.offer.name)

    def needs(self) -> Needs:
        return self.size.pass_over_matrix()

    def run(self, output: Path, threads: int) -> None:
        parts = {job.part: job.path for job in self.parts}
        load_source(self.plan.source).merge(parts, output / "scores.npy")


@dataclass(frozen=True)
class Compared:
    """A source and its search of the dataset: what every later job starts from."""

    name: str
    source: Done
    matrix: Merge | Done

    @property
    def path(self) -> Path:
        return (
            self.matrix.path / "scores.npy" if isinstance(self.matrix, Merge) else self.matrix.path
        )

    def similarities(self) -> "Similarities":
        return load_source(self.source).recall(self.path)

    def families(self, proteins: "Ints", threshold: float, log: InputLog) -> "Ints":
        from signpair.evaluation.families import find_families, log_families

        found = find_families(self.similarities(), proteins, threshold)
        log_families(found, self.name, log)
        return found


def load_source(file: Done) -> "Source":
    from signpair import archive
    from signpair.sources.source import source_from

    return source_from(archive.load(dict, file.path))
