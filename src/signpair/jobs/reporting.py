"""The jobs that write the report."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from signpair.config import Config
from signpair.jobs.checksums import checksum
from signpair.jobs.job import Done, Job
from signpair.jobs.predicting import Gather
from signpair.jobs.reading import load_labels, load_proteins
from signpair.jobs.resources import Needs, Size
from signpair.jobs.results import SUMMARIES, Account, HeldOut, Summarise
from signpair.methods import ENSEMBLE
from signpair.settings import local_paths

if TYPE_CHECKING:
    from signpair.data.labels import Labels
    from signpair.report.run import Run


@dataclass(frozen=True, kw_only=True)
class Report(Job):
    """One self-contained page, and its figures as files."""

    rule = "report_page"
    code = ("report", "inputs", "methods", "model", "sources")

    tables: list[Job]  # those that wrote any
    account: Account
    predictions: Gather
    proteins: Done
    config: Config  # with this dataset alone
    size: Size = field(compare=False)

    def files(self) -> list[Path]:
        dataset = self.config.datasets[0]
        of_sources = [path for source in dataset.sources for path in source.paths()]
        return [*dataset.paths(), *of_sources, *local_paths(dataset.queries)]

    def needs(self) -> Needs:
        return self.size.holding_model(self.config.datasets[0].all_terms)

    def finished_run(self, labels: "Labels", *more: Path) -> "Run":
        """Tables in the folders `more` take the place of those with their names."""
        from signpair.report.run import Run

        folders = [*(job.path for job in self.tables), *more]
        tables = {path.stem: path for folder in folders for path in folder.glob("*.tsv")}
        checksums = {str(path): found for path in self.files() if (found := checksum(path))}
        results = (self.predictions.path / f"{name}.jsonl" for name in ("unlabelled", "queries"))
        proteins, (unlabelled, queries) = load_proteins(self.proteins), results
        entries = self.account.entries()
        return Run(self.config, proteins, labels, tables, unlabelled, queries, checksums, entries)


@dataclass(frozen=True, kw_only=True)
class ReportChosen(Report):
    summaries: Summarise
    held_out: HeldOut

    def run(self, output: Path, threads: int) -> None:
        from signpair.chosen.report.page import write_report

        with TemporaryDirectory() as name:
            scratch = Path(name)
            if trial := self._ensemble_trial:
                trial.run(scratch, threads)
            for table in set(SUMMARIES) - {"calibration", "reliability"}:
                (scratch / f"{table}.tsv").unlink(missing_ok=True)
            write_report(self.finished_run(self.summaries.splits.load().labels, scratch), output)

    @property
    def before(self) -> list[Job]:
        trial = self._ensemble_trial
        return [*super().before, self.summaries.splits, *(trial.before if trial else [])]

    @property
    def _ensemble_trial(self) -> Summarise | None:
        """The page leads with the ensemble's calls, even where `methods` leaves it out."""
        if any(key == ENSEMBLE for key, _ in self.summaries.runs):
            return None
        return replace(self.summaries, runs=[(ENSEMBLE, job) for job in self.held_out.runs])


@dataclass(frozen=True, kw_only=True)
class ReportAllTerms(Report):
    labels: Done

    def run(self, output: Path, threads: int) -> None:
        from signpair.all_terms.report.page import write_report

        write_report(self.finished_run(load_labels(self.labels)), output)
