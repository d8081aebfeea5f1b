"""This module writes Python's data as files, so that the same rules read both."""

import csv
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from signpair.errors import InputError
from signpair.files import StrPath, write_text
from signpair.inputs.text.file import InputFile

MIN_PLAIN_SEQUENCE = 30  # So many letters are a sequence in any case, and not a file's name.
_PASTED = re.compile(r"\s*>.*\n(?s:.*)|(?:[A-Za-z*\s]|\b\d+\b)+")  # It may have a header.


def paths_in(data: Any) -> list[str]:
    """Return `data` as a list of paths, or an empty list if it is something else."""
    items = data if isinstance(data, list | tuple) else [data]
    are_paths = all(isinstance(item, str | os.PathLike) for item in items)
    paths = [os.fspath(item) for item in items] if are_paths else []
    for path in paths:
        if len(path) >= MIN_PLAIN_SEQUENCE and is_pasted(path):
            raise InputError(
                f"{path[:20]!r}... is a sequence, not a path. Give a file, or in Python a mapping "
                "of id to sequence."
            )
    return paths


def is_pasted(text: str) -> bool:
    """Return True if the text is FASTA or a bare sequence, and not the path of a file."""
    return bool(_PASTED.fullmatch(text)) and not os.path.exists(text)  # noqa: PTH110 (any length)


def write_pasted(text: str, path: Path) -> InputFile:
    """Write pasted text as a FASTA file. A bare sequence gets the id "query"."""
    write_text(path, text if ">" in text else f">query\n{text}")
    return InputFile(path, "the sequence")


def queries_file(queries: Any, path: Path) -> StrPath | InputFile:
    """Return the file that `Model.predict` reads, after writing it to `path` if it is data."""
    if isinstance(queries, bytes):
        queries = queries.decode(errors="replace")
    elif hasattr(queries, "reverse_complement") and not hasattr(queries, "seq"):
        return write_pasted(str(queries), path)  # It is Biopython's Seq.
    if isinstance(queries, str) and is_pasted(queries):
        # A short word such as "proteins" is more likely the name of a missing file.
        is_sequence = queries.isupper() or ">" in queries or len(queries) >= MIN_PLAIN_SEQUENCE
        return write_pasted(queries, path) if is_sequence else queries
    if isinstance(queries, str | os.PathLike):
        return queries
    return InputFile(Path(write_fasta(queries, path)), "queries")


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
    pairs = annotations.items() if hasattr(annotations, "items") else _pairs(annotations)
    with path.open("w", encoding="utf-8", newline="") as stream:
        table = csv.writer(stream, delimiter="\t")
        table.writerow(["protein", "label"])
        table.writerows((protein, label) for protein, labels in pairs for label in _labels(labels))
    return str(path)


def _records(proteins: Any) -> Iterator[tuple[object, str]]:
    if hasattr(proteins, "seq") or not isinstance(proteins, Iterable):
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


def _pairs(annotations: Any) -> Iterator[tuple[object, object]]:
    for pair in annotations if isinstance(annotations, Iterable) else [annotations]:
        try:
            protein, labels = pair
        except (TypeError, ValueError):
            raise InputError(
                f"annotations: {pair!r:.60} is not a pair of an id and its labels. Give a path, a "
                "DataFrame, a mapping of id to labels, or such pairs."
            ) from None
        yield protein, labels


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
