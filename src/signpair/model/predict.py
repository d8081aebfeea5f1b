"""From records to results: search a batch, and then annotate it a block at a time."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from multiprocessing import current_process

import numpy as np

from signpair.arrays import Bools
from signpair.data.notes import BROKEN_KINDS, Note
from signpair.data.proteins import Proteins
from signpair.data.record import Record
from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.records import batches
from signpair.model.annotate import Annotator
from signpair.model.classifier import BySource, Query, in_blocks
from signpair.model.request import Request
from signpair.model.results import Prediction, Result
from signpair.model.trained import TrainedModel
from signpair.progress import Progress, progress
from signpair.threads import map_in_forks, map_in_order

LARGE_BATCH = 1e6  # residues; from here one batch at a time gets all the threads
WORTH_FORKING = 200  # queries
SECONDS_PER_RESIDUE = 6e-5  # to annotate: as cautious a figure as the sources' costs

QUERIES = "the queries"
FEW_HITS = 0.2  # a share of a proteome, below which the reference is too far away to say much
ENOUGH_TO_JUDGE = 20


def predict(
    model: TrainedModel,
    records: Iterable[Record],
    threads: int,
    request: Request,
    *,
    own: bool = False,
    total: int | None = None,
) -> Iterator[Result]:
    """Annotate the records in their order, in constant memory. No result depends on another query.

    The dataset's `own` proteins are annotated only where they are not labelled. The `total` number
    of records, if it is known, lets a long run say how long the rest will take.
    """
    for source in model.sources.values():
        source.prepare()
    model.absent_terms(request.taxon)  # refuses an unknown taxon before anything is written
    if request.require_hit and not any("evalues" in s.properties for s in model.sources.values()):
        raise InputError(
            "Calls cannot be made to need a hit, since none of this model's sources has E-values. "
            "Use a model that aligns or searches sequences."
        )
    size = max(source.batch for source in model.sources.values())
    if size > LARGE_BATCH:
        return _batch_by_batch(model, batches(records, size), threads, request, own, total)

    def annotate(batch: Sequence[Record]) -> list[Result]:
        similarities = _search(model, scorable(batch), threads=1, report=lambda _: None)
        return list(annotate_searched(model, batch, similarities, request, own=own))

    results = chain.from_iterable(map_in_order(annotate, batches(records, size), threads))
    return progress(results, "Annotating", "proteins", total)


def scorable(records: Sequence[Record]) -> Proteins:
    """Return the proteins of the records that can be scored."""
    kept = [record for record in records if not record.problem]
    return Proteins.of(
        [record.sequence for record in kept],
        [record.id for record in kept],
        [record.description for record in kept],
    )


def annotate_searched(
    model: TrainedModel,
    records: Sequence[Record],
    similarities: BySource,
    request: Request,
    *,
    own: bool = False,
    threads: int = 1,
) -> Iterator[Result]:
    """Give a result for each record. `similarities` has a row for each that is `scorable`."""
    groups_of = _unlabelled_groups(model) if own else lambda _: range(len(model.labels.groups))
    absent_terms = cache(partial(_absent_terms, model, request))
    kept = [record for record in records if not record.problem]
    queries = [
        Query(
            row,
            groups_of(record.id),
            absent_terms(record.taxon),
            _broken(record),
            record.is_partial,
        )
        for row, record in enumerate(kept)
    ]
    scored: Iterator[Result] = iter([])
    if queries:
        are_partial = np.array([record.is_partial for record in kept])
        similarities = model.classifier.divide(similarities, are_partial, threads)
        annotator = Annotator(model, request, similarities, np.arange(len(model.reference)), own)
        scored = _annotate(annotator, queries, threads)
    for record in records:
        yield _unscored(model, record, request) if record.problem else next(scored)


def predict_unlabelled(model: TrainedModel, similarities: BySource) -> Iterator[Result]:
    """Annotate a dataset's proteins where they are not labelled, from its search of itself."""
    ids, groups_of = next(iter(similarities.values())).queries.ids, _unlabelled_groups(model)
    position = {name: row for row, name in enumerate(ids)}
    columns = np.array([position[name] for name in model.reference.ids])
    annotator = Annotator(model, Request(), similarities, columns, are_own=True)
    absent = model.absent_terms(None)
    queries = [
        Query(row, groups, absent) for row, groups in enumerate(map(groups_of, ids)) if groups
    ]
    return progress(_annotate(annotator, queries, 1), "Annotating", "proteins", len(queries))


def _batch_by_batch(
    model: TrainedModel,
    large_batches: Iterable[Sequence[Record]],
    threads: int,
    request: Request,
    own: bool,
    total: int | None,
) -> Iterator[Result]:
    """Search and annotate one large batch at a time, with all threads. Both count as progress."""
    searching = sum(source.cost().seconds_per_residue for source in model.sources.values())
    search_share = searching / (searching + SECONDS_PER_RESIDUE)
    with Progress("Annotating", "proteins", total) as shown:
        for batch in large_batches:
            report = shown.part(search_share * len(batch))
            similarities = _search(model, scorable(batch), threads, report)
            report(1)
            for result in annotate_searched(
                model, batch, similarities, request, own=own, threads=threads
            ):
                shown.advance(1 - search_share)
                yield result


def _search(
    model: TrainedModel, queries: Proteins, threads: int, report: Callable[[float], None]
) -> BySource:
    """Search with each source in turn. `report` is told the share of the work that is done."""
    if not len(queries):
        return {}
    costs = {name: source.cost().seconds_per_residue for name, source in model.sources.items()}
    similarities, done = {}, 0.0
    for name, source in model.sources.items():
        share = costs[name] / sum(costs.values())
        report_source = partial(_report_part, report, done, share)
        similarities[name] = source.search_batch(queries, threads, report_source)
        done += share
    return similarities


def _report_part(report: Callable[[float], None], start: float, size: float, done: float) -> None:
    report(start + size * done)


def _annotate(annotator: Annotator, queries: Sequence[Query], threads: int) -> Iterator[Result]:
    """Annotating is mostly Python, so a large batch is shared among processes and not threads."""
    blocks = list(in_blocks(queries))
    if threads == 1:  # a worker would only fight the writer for the GIL
        by_block: Iterable[list[Result]] = map(annotator.results, blocks)
    elif len(queries) >= WORTH_FORKING and _can_fork():
        first = annotator.results(blocks[0])  # This loads the kernels once, for all the workers.
        by_block = chain([first], map_in_forks(annotator.results, blocks[1:], threads))
    else:
        by_block = map_in_order(annotator.results, blocks, threads)
    return chain.from_iterable(by_block)


def _can_fork() -> bool:
    """A worker of the user's own multiprocessing.Pool is a daemon, and may have no children."""
    return sys.platform == "linux" and not current_process().daemon


def _broken(record: Record) -> Note | None:
    """The readers do not count a stop codon that stands for selenocysteine or pyrrolysine."""
    if record.is_pseudo:
        return Note("pseudogene")
    if stops := record.inner_stops:
        return Note("inner_stops", "a stop codon" if stops == 1 else f"{stops} stop codons")
    return None


def _absent_terms(model: TrainedModel, request: Request, taxon: int) -> Bools:
    """Only the dataset's own proteins bring a taxon, which then overrides the request's."""
    if taxon:
        return model.clades.absent(taxon)
    return model.absent_terms(request.taxon)


def _unscored(model: TrainedModel, record: Record, request: Request) -> Result:
    """Where other records have a row for every term, this one has too."""
    labels, blanks = model.labels, []
    if not (model.classifier.has_all_terms or request.calls_only or request.min_probability):
        absent = model.absent_terms(request.taxon)
        terms = (term for group in labels.groups for term in group.terms if not absent[term])
        blanks = [Prediction(labels.terms[term]) for term in terms]
    note = Note("unscored", record.problem or "")
    return Result(request.spell(record.id), record.description, blanks, (note,))


def _unlabelled_groups(model: TrainedModel) -> Callable[[str], Sequence[int]]:
    """Return a function from a protein's id to the groups in which it is not labelled."""
    ids = model.reference.ids
    labelled = [{ids[protein] for protein in group.labelled} for group in model.labels.groups]
    return lambda name: [number for number, known in enumerate(labelled) if name not in known]


def log_warnings(results: Iterable[Result], log: InputLog) -> Iterator[Result]:
    """Log what only the results can show, since not every format has room for it."""
    searched = with_hit = 0
    for result in results:
        searched += result.homologue is not None
        with_hit += bool(result.homologue)
        if any(note.kind in BROKEN_KINDS for note in result.notes):
            log.add(QUERIES, "skipped", "broken genes get no call", 1, [result.protein])
        elif any(note.bars_calls for note in result.notes):
            log.add(QUERIES, "skipped", "short or simple proteins get no call", 1, [result.protein])
        yield result
    if searched >= ENOUGH_TO_JUDGE and with_hit < FEW_HITS * searched:
        reason = (
            f"only {with_hit:,} of {searched:,} have a significant hit, so the reference says "
            "little about them. Use one with closer species. Without a hit"
        )
        log.add(QUERIES, "warning", reason, searched - with_hit)
