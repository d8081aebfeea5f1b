"""The steps of workflow/rules/predict.smk: search, annotate, and join the shards.

`signpair predict` searches and annotates a batch in one go. The workflow saves the search in
between, so that a new `prediction.precision` searches no whole query again. Only a stretch that may
be a region of its own is searched while annotating.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from pydantic import TypeAdapter

from signpair.data.record import Record
from signpair.files import StrPath, atomic_write
from signpair.inputs.log import InputLog
from signpair.jobs.folders import CACHES
from signpair.model.predict import annotate_searched, log_warnings, scorable
from signpair.model.request import Request
from signpair.model.results import Result, read_results
from signpair.model.trained import TrainedModel
from signpair.outputs.tsv import result_lines


@dataclass(frozen=True, eq=False)
class SearchedBatch:
    records: list[Record]
    searches: dict[str, np.ndarray | None]  # what each source saves, by its name


def search_batch(model: TrainedModel, records: list[Record], threads: int) -> SearchedBatch:
    queries, searches = scorable(records), {}
    if len(queries):
        for name, source in model.sources.items():
            cached = source.cached_in(CACHES["embed"])
            cached.prepare()
            searches[name] = cached.search_to_save(queries, threads)
    return SearchedBatch(records, searches)


def annotate_batches(
    model: TrainedModel, batches: Iterable[SearchedBatch], taxon: int | None, *, own: bool
) -> Iterator[Result]:
    """The dataset's `own` proteins are annotated only where they are not labelled."""
    for batch in batches:
        queries = scorable(batch.records)
        similarities = {
            name: model.sources[name].from_saved_search(queries, saved)
            for name, saved in batch.searches.items()
        }
        yield from annotate_searched(
            model, batch.records, similarities, Request(taxon=taxon), own=own
        )


def write_predictions(
    results: Iterable[Result], model: TrainedModel, rows_path: StrPath, json_path: StrPath
) -> None:
    """Write rows of the table, and the results as JSON, so that the report parses no row."""
    adapter = TypeAdapter(Result)
    with atomic_write(rows_path) as table, atomic_write(json_path) as copy:
        for result in results:
            table.write(result_lines(result).encode())
            copy.write(adapter.dump_json(_for_report(result, model)) + b"\n")


def query_warnings(json_path: StrPath) -> list[str]:
    """Return the warnings that only all the queries' results together can give."""
    log = InputLog()
    for _ in log_warnings(read_results(json_path), log):
        pass
    return log.concerns()


def _for_report(result: Result, model: TrainedModel) -> Result:
    """With all terms, a page has room only for the most specific calls.

    The page counts a protein as having a hit if one of its rows in the table says so. A hit that
    is labelled only in aspects that were not predicted does not count.
    """
    if not model.classifier.has_all_terms:
        return result
    calls = [prediction for prediction in result.predictions if prediction.call]
    implied = model.labels.ontology.ancestors(*(call.term.id for call in calls))
    most_specific = [call for call in calls if call.term.id not in implied]
    has_hit = result.homologue
    if has_hit and result.predictions:
        has_hit = any(prediction.homologue for prediction in result.predictions)
    return replace(result, predictions=most_specific, homologue=has_hit)
