"""The jobs that annotate: each a shard of the proteins, and one that joins their rows."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from signpair.files import atomic_write
from signpair.inputs.log import InputLog
from signpair.jobs.comparing import Compared
from signpair.jobs.folders import PARTS
from signpair.jobs.job import Job
from signpair.jobs.plan import Shard
from signpair.jobs.resources import Needs
from signpair.jobs.runner import tell

if TYPE_CHECKING:
    from signpair.model.model import Model
    from signpair.model.results import Result

TABLE, RESULTS = "predictions.tsv", "results.jsonl"


@dataclass(frozen=True, kw_only=True)
class Predict(Job):
    """It writes rows of the table, and its results as JSON, so that the report parses no row."""

    rule = "predict"
    code = ("align", "methods", "model", "solvers", "sources", "jit.py", "inputs/ids")

    model: Job

    def results(self, model: "Model", threads: int) -> Iterable["Result"]:
        raise NotImplementedError

    def run(self, output: Path, threads: int) -> None:
        from pydantic import TypeAdapter

        from signpair.loading.load import load_model
        from signpair.model.results import Result
        from signpair.tsv import line

        model, adapter = load_model(self.model.path / "model.signpair"), TypeAdapter(Result)
        with atomic_write(output / TABLE) as table, atomic_write(output / RESULTS) as copy:
            for result in self.results(model, threads):
                table.writelines(line(row).encode() for row in result.rows())
                copy.write(adapter.dump_json(_for_report(result, model)) + b"\n")


@dataclass(frozen=True, kw_only=True)
class PredictUnlabelled(Predict):
    """The dataset's own proteins wherever they are not labelled, from its search of itself."""

    sources: list[Compared]

    @property
    def name(self) -> str:
        return "unlabelled"

    def needs(self) -> Needs:
        return self.model.needs()

    def results(self, model: "Model", threads: int) -> Iterable["Result"]:
        from signpair.model.predict import predict_unlabelled

        return predict_unlabelled(model, {each.name: each.similarities() for each in self.sources})


@dataclass(frozen=True, kw_only=True)
class PredictShard(Predict):
    shard: Shard
    taxon: int | None
    search_needs: Needs = field(compare=False)

    @property
    def name(self) -> str:
        return self.shard.records.path.stem

    def needs(self) -> Needs:
        return self.search_needs

    def results(self, model: "Model", threads: int) -> Iterable["Result"]:
        from signpair.jobs.shards import read_shard
        from signpair.model.predict import predict
        from signpair.model.request import Request

        cached = {n: each.cached_in(PARTS["embed"]) for n, each in model.sources.items()}
        records, request = read_shard(self.shard), Request(taxon=self.taxon)
        return predict(
            replace(model, sources=cached), records, threads, request, own=self.shard.own
        )


@dataclass(frozen=True, kw_only=True)
class Gather(Job):
    """Join the shards. The report gets the dataset's own proteins apart from the queries."""

    rule = "gather"
    code = ("model/predict.py", "model/results.py")

    unlabelled: list[Predict]
    queries: list[PredictShard]

    def needs(self) -> Needs:
        return Needs(seconds=10 * len(self.before))

    def run(self, output: Path, threads: int) -> None:
        from signpair.model.predict import log_warnings
        from signpair.model.results import COLUMNS
        from signpair.tsv import line

        _join(output / TABLE, [*self.unlabelled, *self.queries], TABLE, line(COLUMNS))
        _join(output / "unlabelled.jsonl", self.unlabelled, RESULTS)
        _join(output / "queries.jsonl", self.queries, RESULTS)
        for _ in log_warnings(_read(output / "queries.jsonl"), log := InputLog()):
            pass
        tell(*log.concerns())


def _for_report(result: "Result", model: "Model") -> "Result":
    """Of all terms, a page has room only for the most specific calls."""
    if not model.classifier.has_all_terms:
        return result
    calls = [prediction for prediction in result.predictions if prediction.call]
    implied = model.labels.ontology.ancestors(*(call.term.id for call in calls))
    return replace(result, predictions=[call for call in calls if call.term.id not in implied])


def _join(path: Path, jobs: Iterable[Job], name: str, header: str = "") -> None:
    with atomic_write(path) as whole:
        whole.write(header.encode())
        for job in jobs:
            with (job.path / name).open("rb") as part:
                shutil.copyfileobj(part, whole)


def _read(path: Path) -> Iterator["Result"]:
    from pydantic import TypeAdapter

    from signpair.model.results import Result

    with path.open("rb") as lines:
        yield from map(TypeAdapter(Result).validate_json, lines)
