"""Reads the proteins to annotate, and writes them in batches that are each worth a job."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from signpair import archive
from signpair.config import Dataset
from signpair.data.record import Record
from signpair.inputs.downloads.locator import Locator
from signpair.inputs.genomes.queries import stream_queries
from signpair.inputs.log import InputLog
from signpair.inputs.sequences.records import batches
from signpair.jobs.sizes import QueryTotals
from signpair.reference.data import Reference
from signpair.settings import File, Limits

TOO_MANY = "Raise `limits.queries`, or use `signpair predict`, which has no limit."


def read_queries(
    file: File, dataset: Dataset, limits: Limits, locate: Locator, log: InputLog
) -> Iterator[Record]:
    """Read and check one of a dataset's files of queries."""
    located, count = locate.logging_to(log)(file), 0
    records = stream_queries(
        located, log, translate=dataset.translate, genetic_code=dataset.genetic_code
    )
    for count, record in enumerate(records, 1):
        if count > limits.queries:
            raise located.error(
                f"takes the queries past the limit of {limits.queries:,}. {TOO_MANY}"
            )
        yield record
    log.add(located, "read", "queries", count)


def list_unlabelled(name: str, reference: Reference, most: int, log: InputLog) -> Iterator[Record]:
    """List a dataset's own proteins that lack the labels of an aspect."""
    proteins, everyone = reference.proteins, np.arange(len(reference.proteins))
    is_labelled = np.all([group.has(everyone) for group in reference.labels.groups], axis=0)
    lacking = everyone[~is_labelled].tolist()
    if len(lacking) > most:
        reason = "proteins that lack an aspect get no predictions, being over limits.unlabelled"
        log.add(name, "warning", reason, len(lacking))
        return
    for n in lacking:
        taxon = 0 if proteins.taxa is None else int(proteins.taxa[n])
        yield Record(
            proteins.ids[n], proteins.descriptions[n], proteins.sequence(n), 0, taxon=taxon
        )


def write_batches(records: Iterable[Record], residues: float, folder: Path) -> QueryTotals:
    """Write files whose names sort in the order of the records."""
    proteins = total = 0
    for number, batch in enumerate(batches(records, residues)):
        archive.save(batch, folder / f"{number:08}.zip")
        proteins += len(batch)
        total += sum(len(record.sequence) for record in batch)
    return QueryTotals(proteins, total)
