"""What labels look like, and how several of them share a cell."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection

from signpair.inputs.log import InputLog
from signpair.inputs.text import InputFile

GO_ID = re.compile(r"\bGO[:_](\d{7})\b", re.IGNORECASE)
MISSING = {"", "-", ".", "?", "na", "n/a", "#n/a", "nan", "null"}

_NAMED_GO_ID = re.compile(r"\s*([^;]+?) \[(GO:\d{7})\]")
_EC_NUMBER = re.compile(r"EC[ :=]?([1-7](?:\.(?:n?\d+|-)){0,3})")
_FULL_EC_NUMBER = re.compile(r"\bEC[ :=]?(\d+(?:\.(?:n?\d+|-)){3})(?!\w)")
_DOTTED = re.compile(r"(?:\d+|[a-z])(?:\.(?:n?\d+|[A-Z]|-))+")  # FunCat, EC, SCOP, CATH, TCDB
_ACCESSION = re.compile(r"[A-Za-z]+[:-]?\d{4,}(?:\.\d+)?")  # Pfam, InterPro, KEGG and the like
_DECIMAL_OR_DATE = re.compile(r"(?:0|[1-9]\d*)\.\d+|\d\d?\.\d\d?\.(?:19|20)\d\d")
_SEPARATORS = re.compile(r"[;|\n]")
_COMMA = re.compile(r"(?<![\d'])\s*,\s*|,\s*(?!\d)")  # not the one in 1,3-beta-glucan


def canonical(label: str) -> str:
    """One spelling for each GO id, EC number and accented letter.

    >>> canonical("go_0007049"), canonical("EC 1.1.-.-"), canonical("01")
    ('GO:0007049', '1.1', '01')
    """
    label = unicodedata.normalize("NFC", " ".join(label.split()))
    if go_id := GO_ID.fullmatch(label):
        return f"GO:{go_id[1]}"
    if ec_number := _EC_NUMBER.fullmatch(label):
        return ec_number[1].rstrip(".-")
    return label.rstrip(".-") if _DOTTED.fullmatch(label) else label


def lineage(label: str) -> list[str]:
    """The label and, if it is a dotted code, the codes that take it in.

    >>> lineage("1.10.3")
    ['1', '1.10', '1.10.3']
    """
    if not _DOTTED.fullmatch(label):
        return [label]
    levels = label.split(".")
    return [".".join(levels[:depth]) for depth in range(1, len(levels) + 1)]


def is_code_list(text: str) -> bool:
    words = _words(text)
    return bool(words) and all(
        word.isdecimal() or _DOTTED.fullmatch(word) or _ACCESSION.fullmatch(word) for word in words
    )


def holds_function_codes(cells: Collection[str]) -> bool:
    """Whether a column's distinct cells carry GO ids, EC numbers or dotted codes."""
    filled = [cell for cell in cells if cell.casefold() not in MISSING]
    if _often_embed_codes(filled):
        return True
    coded = [cell for cell in filled if is_code_list(cell)]
    words = (word for cell in coded for word in _words(cell))
    has_dotted = any(_DOTTED.fullmatch(w) and not _DECIMAL_OR_DATE.fullmatch(w) for w in words)
    return has_dotted and 2 * len(coded) > len(filled)


def names_in_cells(cells: Collection[str]) -> dict[str, str]:
    """The names of terms that are written as "name [GO:...]"."""
    return {
        term: name for cell in cells if "[" in cell for name, term in _NAMED_GO_ID.findall(cell)
    }


def embedded_labels(cell: str) -> list[str]:
    """The GO ids and EC numbers within a text."""
    found = [match[0] for match in GO_ID.finditer(cell)] + _FULL_EC_NUMBER.findall(cell)
    return list(map(canonical, found))


def split_cells(file: InputFile, cells: Collection[str], log: InputLog) -> dict[str, list[str]]:
    """The labels in each distinct cell of a column. The whole column decides how to split."""
    filled = [cell for cell in cells if cell.casefold() not in MISSING]
    split = _splitter(file, filled, log)
    return {cell: [] for cell in cells} | {cell: split(cell) for cell in filled}


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;|]+", text)


def _splitter(file: InputFile, cells: list[str], log: InputLog) -> Callable[[str], list[str]]:
    if _often_embed_codes(cells) and any(map(_is_prose_around_code, cells)):
        return embedded_labels
    with_commas = [cell for cell in cells if _COMMA.search(cell) and not is_code_list(cell)]
    if not with_commas or any(_SEPARATORS.search(cell) for cell in cells):
        return lambda cell: _split(cell, _SEPARATORS)
    if _commas_separate(cells, with_commas):
        log.add(file, "read", "cells split into labels at commas", len(with_commas), with_commas)
        return lambda cell: _split(cell, _COMMA)
    reason = "labels with a comma kept whole; separate several labels with ';'"
    log.add(file, "warning", reason, len(with_commas), with_commas)
    return lambda cell: _split(cell, _SEPARATORS)


def _often_embed_codes(cells: list[str]) -> bool:
    """A tenth is enough, since only enzymes have an EC number in their name."""
    return 10 * sum(bool(embedded_labels(cell)) for cell in cells) > len(cells)


def _is_prose_around_code(cell: str) -> bool:
    parts = _SEPARATORS.split(cell)
    return any(embedded_labels(part) and not is_code_list(canonical(part)) for part in parts)


def _commas_separate(cells: list[str], with_commas: list[str]) -> bool:
    """Labels recur in other company; the halves of "transcription, DNA-templated" seldom do."""
    cells_with = Counter(piece for cell in cells for piece in set(_COMMA.split(cell)))
    recurs = [cells_with[piece] > 1 for cell in with_commas for piece in _COMMA.split(cell)]
    return 2 * sum(recurs) > len(recurs) or not any(", " in cell for cell in with_commas)


def _split(cell: str, separator: re.Pattern[str]) -> list[str]:
    pieces = [
        piece
        for part in separator.split(cell)
        for piece in (_words(part) if is_code_list(part) else [part])
    ]
    return [label for label in map(canonical, pieces) if label.casefold() not in MISSING]
