"""Streams of predictions: for a dataset's unlabelled proteins, and for new ones."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from signpair.evaluation.source import Source
from signpair.files import atomic_write
from signpair.inputs.fasta import Record, stream_fasta
from signpair.inputs.log import InputLog
from signpair.inputs.text import InputFile
from signpair.inputs.types import Proteins
from signpair.prediction.evidence import Prediction, predict, unscored
from signpair.prediction.formats import tsv_lines
from signpair.prediction.model import Model
from signpair.prediction.queries import comparer

Task = Callable[[], list[Prediction]]  # the work on one protein

TASKS_AHEAD = 16  # for each thread: enough that one long protein leaves no thread idle


def write_predictions(
    model: Model,
    sources: Mapping[str, Source],
    proteins: Proteins,
    queries: Sequence[InputFile],
    path: Path,
    *,
    engine: str,
    threads: int,
    translate: bool = False,
) -> None:
    """The dataset's proteins wherever they are not labelled, then every record of `queries`."""
    tasks: Iterable[Task] = _unlabelled_tasks(model, sources, proteins)
    if queries:
        log = InputLog()  # dropped: planning has accounted for the queries
        files = (stream_fasta(query, log, translate=translate) for query in queries)
        tasks = chain(tasks, query_tasks(model, chain.from_iterable(files), engine))
    with atomic_write(path) as stream:
        stream.writelines(map(str.encode, tsv_lines(run_tasks(tasks, threads))))


def query_tasks(model: Model, records: Iterable[Record], engine: str) -> Iterator[Task]:
    """A model that cannot score new proteins is refused at once, not at the first task."""
    compare = comparer(model, engine)

    def annotate(record: Record) -> list[Prediction]:
        if record.problem:
            return unscored(model, record.id, record.problem)
        pairs = zip(model.panels, compare(record.sequence), strict=True)
        return [found for pair in pairs for found in predict(model, record.id, *pair)]

    return (partial(annotate, record) for record in records)


def run_tasks(tasks: Iterable[Task], threads: int) -> Iterator[Prediction]:
    """The predictions in the tasks' order, with progress on standard error."""
    with threadpool_limits(1), tqdm(desc="Annotated", unit=" proteins", mininterval=2) as progress:
        for predictions in _in_order(tasks, threads):
            progress.update()
            yield from predictions


def _in_order(tasks: Iterable[Task], threads: int) -> Iterator[list[Prediction]]:
    """Executor.map would read all of `tasks` first, and so hold every query in memory."""
    pending: deque[Future[list[Prediction]]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for task in tasks:
            pending.append(pool.submit(task))
            if len(pending) > TASKS_AHEAD * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _unlabelled_tasks(
    model: Model, sources: Mapping[str, Source], proteins: Proteins
) -> Iterator[Task]:
    position = {protein: row for row, protein in enumerate(proteins.ids)}
    columns = np.array([position[protein] for protein in model.ids])
    panels = [
        (panel, set(train.tolist()), {name: sources[name].against(train) for name in model.sources})
        for panel in model.panels
        for train in [columns[panel.training]]
    ]

    def annotate(row: int, protein: str) -> list[Prediction]:
        found: list[Prediction] = []
        for panel, labelled, comparers in panels:
            if row not in labelled:
                blocks = {name: compare(np.array([row])) for name, compare in comparers.items()}
                found += predict(model, protein, panel, blocks)
        return found

    for row, protein in enumerate(proteins.ids):
        if any(row not in labelled for _, labelled, _ in panels):
            yield partial(annotate, row, protein)
