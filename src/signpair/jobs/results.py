"""The jobs that write the tables."""

from dataclasses import dataclass
from pathlib import Path

from signpair.inputs.log import TABLE_COLUMNS, InputLog, LogEntry
from signpair.jobs.comparing import Compared
from signpair.jobs.fitting import (
    DrawSplits,
    EvaluateEnsemble,
    EvaluateMethod,
    load_tested,
)
from signpair.jobs.job import Done, Job
from signpair.jobs.reading import LOG, load_proteins
from signpair.jobs.resources import Needs
from signpair.methods import MethodKey

SUMMARIES = (
    *("repeats", "roc", "roc_by_lambda", "ttest"),
    *("summary", "roc_curves", "calibration", "reliability"),
)


@dataclass(frozen=True, kw_only=True)
class Summarise(Job):
    """Measure every fit on its test proteins, and write the ROC and t-test tables."""

    rule = "summarise"
    code = ("align", "evaluation", "chosen", "sources")

    splits: DrawSplits
    runs: list[tuple[MethodKey, EvaluateMethod | EvaluateEnsemble]]
    searched: Compared | None  # tells which test proteins have a hit
    proteins: Done
    precision: float
    tol: float

    def needs(self) -> Needs:
        return self.splits.size.pass_over_predictions()

    def run(self, output: Path, threads: int) -> None:
        from signpair.chosen.evaluate.summary import Evaluator, evaluation_tables
        from signpair.tsv import write_table

        runs = ((key, job.repeat, load_tested(job)) for key, job in self.runs)
        searched = self.searched.similarities() if self.searched else None
        proteins = load_proteins(self.proteins)
        evaluator = Evaluator(proteins, self.splits.load(), searched, self.precision)
        for name, table in evaluation_tables(evaluator, runs, self.tol).items():
            write_table(table, output / f"{name}.tsv")


@dataclass(frozen=True, kw_only=True)
class HeldOut(Job):
    """List the ensemble's probabilities for the test proteins, beside their labels."""

    rule = "held_out"
    code = ("chosen",)

    splits: DrawSplits
    runs: list[EvaluateEnsemble]
    proteins: Done

    def needs(self) -> Needs:
        return self.splits.size.pass_over_predictions()

    def run(self, output: Path, threads: int) -> None:
        from signpair.chosen.evaluate.held_out import HEADER, held_out_rows
        from signpair.tsv import write_rows

        ids, repeats = load_proteins(self.proteins).ids, list(map(load_tested, self.runs))
        write_rows(HEADER, held_out_rows(ids, self.splits.load(), repeats), output / "held_out.tsv")


@dataclass(frozen=True, kw_only=True)
class WeighNetworks(Job):
    """The ensemble with and without its networks, on all labels and on the independent ones."""

    rule = "summarise"
    code = ("evaluation", "chosen")

    trials: list[tuple[DrawSplits, list[EvaluateEnsemble]]]

    @property
    def name(self) -> str:
        return "networks"

    def needs(self) -> Needs:
        return self.trials[0][0].size.pass_over_predictions()

    def run(self, output: Path, threads: int) -> None:
        from signpair.chosen.evaluate.networks import network_table
        from signpair.tsv import write_table

        trials = [(splits.load(), list(map(load_tested, runs))) for splits, runs in self.trials]
        write_table(network_table(trials), output / "networks.tsv")


@dataclass(frozen=True, kw_only=True)
class Account(Job):
    """List everything that was read, skipped or changed."""

    rule = "account"
    code = ()

    logs: list[Done]
    splits: Job
    query_log: Done

    def needs(self) -> Needs:
        return Needs()

    def run(self, output: Path, threads: int) -> None:
        from signpair.tsv import write_rows

        rows = (entry.as_row() for entry in self.entries())
        write_rows(TABLE_COLUMNS, rows, output / "inputs.tsv")

    def entries(self) -> list[LogEntry]:
        paths = [*(log.path for log in self.logs), self.splits.path / LOG, self.query_log.path]
        return [entry for path in paths for entry in InputLog.load(path).entries]
