"""Keeps each output in results/DATASET/ in step with the work file that it is a copy of.

An output has a fixed name, so Snakemake cannot tell from the name that it is out of date. Each
output therefore has a small stamp as an input. The stamp is rewritten when the output differs from
its work file, and is then newer than the output under any `--rerun-triggers`.
"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from signpair.files import write_text
from signpair.jobs.checksums import checksum
from signpair.jobs.folders import RESULTS, WORK
from signpair.jobs.paths import DatasetPaths
from signpair.methods import ENSEMBLE


@dataclass(frozen=True)
class Output:
    """A file or folder that users get."""

    dataset: str
    name: str  # its path in the dataset's folder
    job_output: Path  # the file or folder that a rule makes
    file_name: str = ""  # the name of the work file in that folder

    @property
    def work_file(self) -> Path:
        return self.job_output / self.file_name

    @property
    def path(self) -> Path:
        return RESULTS / self.dataset / self.name

    @property
    def stamp(self) -> Path:
        return WORK / self.dataset / "stamps" / self.name

    @property
    def done_flag(self) -> Path:
        return self.job_output.with_name("done")

    def update_stamp(self) -> None:
        """Rewrite the stamp if the output differs from its work file.

        The text follows from the state of the files, so only one process of a run writes it.
        """
        text = ""
        if self.path.exists() and not _is_copy(self.path, self.work_file):
            changed = max(path.stat().st_ctime_ns for path in [self.path, *self.path.glob("*")])
            text = f"{self.work_file} {changed}\n"
        if not self.stamp.exists() or (text and text != self.stamp.read_text()):
            write_text(self.stamp, text)


def outputs_of(paths: DatasetPaths) -> dict[str, Output]:
    """Return all of a dataset's outputs by name. This names every work folder on the way."""
    origins = {
        "report.html": (paths.report / "page", "report.html"),
        "figures": (paths.report / "page", "figures"),
        "predictions.tsv": (paths.gathering / "predictions.tsv", ""),
        "model.signpair": (paths.saved_model / "model.signpair", ""),
    }
    origins |= {f"tables/{name}.tsv": (file, "") for name, file in paths.tables.items()}
    if paths.genomes:
        origins["genomes"] = paths.genome_gathering / "genomes", ""
    if not paths.dataset.all_terms:
        origins["similarity/ids.txt"] = paths.reading / "ids.txt", ""
        for name, source in paths.sources.items():
            if source not in paths.dataset.networks:
                origins[f"similarity/{name}.npy"] = paths.scores(name), "scores.npy"
    return {name: Output(paths.name, name, *origin) for name, origin in origins.items()}


def evaluation_outputs(paths: DatasetPaths) -> list[Path]:
    """Return the outputs of the target `tables`, which need no final model."""
    left_out = {"tables/model.tsv"}
    if not paths.dataset.all_terms and ENSEMBLE not in paths.evaluated:
        left_out.add("tables/held_out.tsv")
    outputs = outputs_of(paths)
    return [output.path for name, output in outputs.items() if "/" in name and name not in left_out]


class Dates:
    """Gives an output its old date back, if a job has written the same content again."""

    def __init__(self, outputs: Iterable[Output]) -> None:
        self._outputs = list(outputs)
        self._before: dict[Path, tuple[str | None, os.stat_result]] = {}

    def record(self) -> None:
        self._before = {path: (checksum(path), path.stat()) for path in self._files()}

    def restore(self) -> None:
        for path, (sha256, status) in self._before.items():
            if checksum(path) == sha256 and path.stat().st_mtime_ns != status.st_mtime_ns:
                os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    def _files(self) -> Iterator[Path]:
        """A matrix is too large to read, and is written again only for new sequences or scores."""
        for output in self._outputs:
            for path in [output.path, *output.path.glob("[!.]*")]:
                if path.is_file() and path.suffix != ".npy":
                    yield path


def _is_copy(output: Path, work_file: Path) -> bool:
    """Compare by content. A hard link, as of a large matrix, is known without reading it."""
    if output.is_dir() and work_file.is_dir():
        names = {path.name for path in (*output.glob("[!.]*"), *work_file.glob("[!.]*"))}
        return all(_is_copy(output / name, work_file / name) for name in names)
    if not (output.is_file() and work_file.is_file()):
        return False
    return output.samefile(work_file) or checksum(output) == checksum(work_file)
