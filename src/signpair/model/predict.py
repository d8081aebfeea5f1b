"""From records to results, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from signpair.arrays import Bools
from signpair.data.notes import Note
from signpair.data.proteins import Proteins
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.records import Record, batches
from signpair.model.annotate import Annotator
from signpair.model.classifier import BySource
from signpair.model.request import Request
from signpair.model.results import Prediction, Result
from signpair.model.trained import TrainedModel
from signpair.threads import map_in_order

LARGE_BATCH = 1e6  # residues; from here one batch at a time gets all the threads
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
) -> Iterator[Result]:
    """In the records' order, and in constant memory. No result depends on another query.

    The dataset's `own` proteins are annotated only where they are not labelled.
    """
    for source in model.sources.values():
        source.prepare()
    run = _Run(model, request, model.absent_terms(request.taxon), own)
    size = max(source.batch for source in model.sources.values())
    each = batches(records, size)
    if size > LARGE_BATCH:
        return chain.from_iterable(run.batch(batch, threads) for batch in each)
    return chain.from_iterable(map_in_order(lambda b: list(run.batch(b, 1)), each, threads))


def predict_unlabelled(model: TrainedModel, found: BySource) -> Iterator[Result]:
    """The same as for a dataset's `own` proteins, where `found` is its search of itself."""
    ids, groups_of = next(iter(found.values())).queries.ids, _unlabelled_groups(model)
    position = {name: row for row, name in enumerate(ids)}
    columns = np.array([position[name] for name in model.reference.ids])
    annotator = Annotator(model, Request(), found, columns, own=True)
    absent = model.absent_terms(None)
    for row, name in enumerate(ids):
        if groups := groups_of(name):
            yield annotator.result(row, groups, absent)


@dataclass(frozen=True, eq=False)
class _Run:
    model: TrainedModel
    request: Request
    absent: Bools  # for the taxon of the request
    own: bool

    def batch(self, records: Sequence[Record], threads: int) -> Iterator[Result]:
        scored = self._scored([record for record in records if not record.problem], threads)
        return (self._unscored(record) if record.problem else next(scored) for record in records)

    def _scored(self, records: Sequence[Record], threads: int) -> Iterator[Result]:
        model, ids = self.model, [record.id for record in records]
        queries = Proteins.of([r.sequence for r in records], ids, (r.description for r in records))
        found = {name: each.search_batch(queries, threads) for name, each in model.sources.items()}
        everyone = np.arange(len(model.reference))
        annotator = Annotator(model, self.request, found, everyone, self.own)

        def annotate(row: int) -> Result:
            return annotator.result(row, self._groups_of(ids[row]), self._absent(records[row]))

        rows = range(len(queries))
        yield from map_in_order(annotate, rows, threads) if threads > 1 else map(annotate, rows)

    @cached_property
    def _groups_of(self) -> Callable[[str], Sequence[int]]:
        every = range(len(self.model.labels.groups))
        return _unlabelled_groups(self.model) if self.own else lambda _: every

    def _absent(self, record: Record) -> Bools:
        clades = self.model.clades
        return clades.absent(record.taxon) if clades and record.taxon else self.absent

    def _unscored(self, record: Record) -> Result:
        """Where other records have a row for every term, so has this."""
        labels, request = self.model.labels, self.request
        every = not (request.calls_only or request.min_probability)
        groups = labels.groups if every and not self.model.classifier.has_all_terms else []
        terms = (term for group in groups for term in group.terms if not self.absent[term])
        blank = [Prediction(labels.terms[term]) for term in terms]
        note = Note("unscored", record.problem or "")
        return Result(request.spell(record.id), record.description, blank, (note,))


def _unlabelled_groups(model: TrainedModel) -> Callable[[str], Sequence[int]]:
    ids = model.reference.ids
    labelled = [{ids[protein] for protein in group.labelled} for group in model.labels.groups]
    return lambda name: [number for number, known in enumerate(labelled) if name not in known]


def log_warnings(results: Iterable[Result], log: InputLog) -> Iterator[Result]:
    """Log what only the results can show, since not every format has room for it."""
    searched = with_hit = 0
    for result in results:
        searched += result.homologue is not None
        with_hit += bool(result.homologue)
        if any(note.bars_calls for note in result.notes):
            log.add(QUERIES, "skipped", "fragments and repeats get no call", 1, [result.protein])
        yield result
    if searched >= ENOUGH_TO_JUDGE and with_hit < FEW_HITS * searched:
        reason = (
            f"only {with_hit:,} of {searched:,} have a significant hit, so the reference says "
            "little about them. Use one with closer species. Without a hit"
        )
        log.add(QUERIES, "warning", reason, searched - with_hit)
