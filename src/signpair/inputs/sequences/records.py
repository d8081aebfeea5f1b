"""This module gathers records into batches and datasets."""

from collections.abc import Iterable, Iterator

from signpair.data.proteins import Proteins
from signpair.data.record import Record
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile

MIN_RESIDUES_IN_BATCH = 100  # Each record counts for so many, so empty ones fill a batch too.
_REPEAT = "repeat of an earlier record"


def batches(records: Iterable[Record], residues: float) -> Iterator[list[Record]]:
    """Yield consecutive records in lists that each hold about so many residues."""
    batch, size = [], 0
    for record in records:
        batch.append(record)
        size += max(len(record.sequence), MIN_RESIDUES_IN_BATCH)
        if size >= residues:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def usable_proteins(file: InputFile, records: Iterable[Record], log: InputLog) -> Proteins:
    """Keep each record that can be scored, once. An id with two sequences is an error."""
    by_id: dict[str, Record] = {}
    for record in records:
        first = by_id.setdefault(record.id, record)
        if first.sequence != record.sequence:
            raise file.error(
                f"{record.id} is also on line {first.line}, with another sequence. Remove or "
                "rename one; the id is the header up to its first space.",
                record.line,
            )
        if first is not record:
            log.add(file, "skipped", _REPEAT, examples=[record.id])
    kept = [record for record in by_id.values() if record.problem is None]
    if not kept:
        raise file.error("every sequence is empty or all X. Check the file.")
    log.add(file, "read", "proteins", len(kept))
    return Proteins.of(
        [record.sequence for record in kept],
        (record.id for record in kept),
        (record.description for record in kept),
    )


def merge_proteins(
    parts: Iterable[tuple[InputFile, Proteins]], log: InputLog
) -> tuple[Proteins, dict[str, str]]:
    """Return the proteins of several files, each once, and the file that each id came from."""
    sequences: dict[str, str] = {}
    descriptions, file_of = [], {}
    for file, part in parts:
        for name, sequence, text in zip(part.ids, part.sequences, part.descriptions, strict=True):
            if name not in sequences:
                sequences[name], file_of[name] = sequence, str(file)
                descriptions.append(text)
            elif sequences[name] == sequence:
                log.add(file, "skipped", _REPEAT, examples=[name])
            else:
                fault = f"{name} is also in {file_of[name]}, with another sequence"
                raise file.error(f"{fault}. Remove or rename one.")
    return Proteins.of(list(sequences.values()), sequences, descriptions), file_of
