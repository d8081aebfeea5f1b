"""Proteins to annotate, in files that are each worth a job."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import astuple
from pathlib import Path

from signpair.files import write_text
from signpair.inputs.sequences.records import Record, batches
from signpair.jobs.job import Job
from signpair.jobs.plan import Shard


def write_shards(
    records: Iterable[Record], residues: float, job: Job, output: Path, *, own: bool
) -> Iterator[Shard]:
    """Into the folder of a running job."""
    for number, batch in enumerate(batches(records, residues), 1):
        path = output / f"{'unlabelled' if own else 'queries'}.{number}.jsonl"
        write_text(path, "".join(json.dumps(astuple(record)) + "\n" for record in batch))
        yield Shard(job.once_finished(path), sum(len(record.sequence) for record in batch), own)


def read_shard(shard: Shard) -> Iterator[Record]:
    with shard.records.path.open() as lines:
        yield from (Record(*json.loads(line)) for line in lines)
