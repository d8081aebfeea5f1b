"""This module writes Python's data as files, so that the same rules read both."""

import csv
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from signpair.errors import InputError


def paths_in(data: Any) -> list[str]:
    """Return `data` as a list of paths, or an empty list if it is something else."""
    items = data if isinstance(data, list | tuple) else [data]
    are_paths = all(isinstance(item, str | os.PathLike) for item in items)
    return [os.fspath(item) for item in items] if are_paths else []


def write_fasta(proteins: Any, path: Path) -> str:
    """Write a mapping of id to sequence, or Biopython's records, and return the path."""
    with path.open("w", encoding="utf-8") as stream:
        for header, sequence in _records(proteins):
            # The position number keeps any text from passing for a header or a comment.
            stream.write(f">{_one_line(header)}\n1 {_one_line(sequence)}\n")
    return str(path)


def write_labels(annotations: Any, path: Path) -> str:
    """Write a DataFrame, a mapping of id to labels, or pairs of id and label; return the path."""
    if hasattr(annotations, "columns"):
        has_ids = annotations.index.dtype.kind not in "iu"
        annotations.to_csv(path, sep="\t", index=has_ids)
        return str(path)
    pairs = annotations.items() if hasattr(annotations, "items") else annotations
    with path.open("w", encoding="utf-8", newline="") as stream:
        table = csv.writer(stream, delimiter="\t")
        table.writerow(["protein", "label"])
        table.writerows((protein, label) for protein, labels in pairs for label in _labels(labels))
    return str(path)


def _records(proteins: Any) -> Iterator[tuple[object, str]]:
    if hasattr(proteins, "seq"):
        proteins = [proteins]
    named = isinstance(proteins, Mapping) or hasattr(proteins, "items")
    for name, item in proteins.items() if named else ((None, item) for item in proteins):
        sequence = getattr(item, "seq", item)
        if not (hasattr(sequence, "upper") and (named or hasattr(item, "id"))):
            raise InputError(
                f"{item!r:.60} is not a protein with an id. Give a path, a mapping of id to "
                "sequence, or Biopython records."
            )
        text = sequence.decode() if isinstance(sequence, bytes) else str(sequence)
        yield f"{name if named else item.id} {_description(item)}", text


def _description(record: object) -> str:
    """Return a record's description, without the id or placeholder that Biopython puts there."""
    text = str(getattr(record, "description", "")).removeprefix(getattr(record, "id", ""))
    return "" if text == "<unknown description>" else text


def _labels(labels: object) -> Iterable[object]:
    if isinstance(labels, set | frozenset):
        return sorted(labels)
    return labels if isinstance(labels, Iterable) and not isinstance(labels, str) else [labels]


def _one_line(text: object) -> str:
    return " ".join(str(text).split())
