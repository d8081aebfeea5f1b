"""This module splits a cell that holds several labels."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from signpair.inputs.labels.codes import (
    canonical,
    embedded_labels,
    is_code_list,
    lineage,
    often_embed_codes,
    words_of,
)
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import InputFile
from signpair.inputs.text.table import MISSING

EACH_LETTER = ""  # This separator makes each letter a label.

_SEPARATORS = re.compile(r"[;|\n]")
_COMMA = re.compile(r"(?<![\d'])\s*,\s*|,\s*(?!\d)")  # It skips the comma in 1,3-beta-glucan.
_BETWEEN_LETTERS = re.compile(r"\W+|\B")
_RESIDUES = re.compile(r"(?<=\w)\(\d+-\d+\)")  # This is a domain's range, as in GH13(20-310).
_CAPITALS = re.compile("[A-Z]{1,6}")
_JOINERS, _WEAK_JOINERS = "+,/&", " :"


def split_cells(
    file: InputFile,
    cells: Collection[str],
    log: InputLog,
    separator: str | None = None,
    *,
    with_names: bool = True,
) -> dict[str, list[str]]:
    """Return the labels in each distinct cell of a column. The whole column decides the separator.

    Where codes are picked out of text, `with_names` keeps the labels that have no code.
    """
    filled = {cell: cell for cell in cells if cell.casefold() not in MISSING}
    if 2 * sum("(" in cell and bool(_RESIDUES.search(cell)) for cell in filled) > len(filled):
        filled = {cell: _RESIDUES.sub("", cell) for cell in filled}
    texts = list(filled.values())
    in_prose = has_codes_in_prose(texts)
    if separator is not None:
        between = re.compile(f"{re.escape(separator)}|\n") if separator else _BETWEEN_LETTERS
    else:
        between = _SEPARATORS if in_prose else _usual_separator(file, texts, log)

    def labels(part: str) -> list[str]:
        if in_prose and ((codes := embedded_labels(part)) or not with_names):
            return codes
        pieces = words_of(part) if is_code_list(part) else [part]
        return [label for label in map(canonical, pieces) if label.casefold() not in MISSING]

    return {
        cell: [label for part in between.split(filled.get(cell, "")) for label in labels(part)]
        for cell in cells
    }


def has_codes_in_prose(cells: Collection[str]) -> bool:
    """Return True if the cells hold codes among other words, as in "cell cycle [GO:0007049]"."""
    parts = (part for cell in cells for part in _SEPARATORS.split(cell))
    return often_embed_codes(cells) and any(
        embedded_labels(part) and not is_code_list(canonical(part)) for part in parts
    )


def warn_of_joined_labels(
    file: InputFile,
    cells: Iterable[str],
    labels: Collection[str],
    categories: Collection[str],
    log: InputLog,
) -> None:
    """Warn of a label such as GH13+CBM50, whose protein would train as a negative of GH13."""
    known, has_separator = {*labels, *categories}, any(map(_SEPARATORS.search, cells))

    def is_label(piece: str) -> bool:
        return not known.isdisjoint(lineage(piece)) and not piece.isdecimal()

    for joiner in _JOINERS + _WEAK_JOINERS:
        enough = all if has_separator or joiner in _WEAK_JOINERS else any
        split = {label: pieces_of(label, joiner) for label in labels if joiner in label}
        joined = [
            label
            for label, pieces in split.items()
            if len(pieces) > 1 and (enough(map(is_label, pieces)) or _are_codes(pieces, joiner))
        ]
        _warn(file, joined, joiner, log)
    if all(map(_CAPITALS.fullmatch, labels)):
        joined = [label for label in labels if len(label) > 1 and not known.isdisjoint(label)]
        _warn(file, joined, EACH_LETTER, log)


def separator_within(label: str, category: str) -> str | None:
    """Return the separator that would split `category` out of `label`, if there is one."""
    if len(category) == 1 and _CAPITALS.fullmatch(label) and category in label:
        return EACH_LETTER
    return next((joiner for joiner in _JOINERS if category in pieces_of(label, joiner)), None)


def pieces_of(label: str, joiner: str) -> list[str]:
    return [canonical(piece) for piece in label.split(joiner) if piece.strip()]


def _are_codes(pieces: list[str], joiner: str) -> bool:
    return joiner in _JOINERS and all(is_code_list(p) and not p.isdecimal() for p in pieces)


def _warn(file: InputFile, joined: list[str], separator: str, log: InputLog) -> None:
    reason = (
        "labels that contain another, but count as one label. To split them, set "
        f'`columns.separator` to "{separator}"; to keep them whole, to ";"'
    )
    log.add(file, "warning", reason, len(joined), joined)


def _usual_separator(file: InputFile, cells: list[str], log: InputLog) -> re.Pattern[str]:
    with_commas = [cell for cell in cells if _COMMA.search(cell) and not is_code_list(cell)]
    if not with_commas or any(_SEPARATORS.search(cell) for cell in cells):
        return _SEPARATORS
    if _commas_separate(cells, with_commas):
        log.add(file, "read", "cells split into labels at commas", len(with_commas), with_commas)
        return _COMMA
    reason = 'labels with a comma kept whole. Set `columns.separator` to "," or to ";"'
    log.add(file, "warning", reason, len(with_commas), with_commas)
    return _SEPARATORS


def _commas_separate(cells: list[str], with_commas: list[str]) -> bool:
    """Return True if the commas separate labels, and are not part of them.

    A label recurs in other cells, but the halves of "transcription, DNA-templated" seldom do.
    """
    cells_with = Counter(piece for cell in cells for piece in set(_COMMA.split(cell)))
    recurs = [cells_with[piece] > 1 for cell in with_commas for piece in _COMMA.split(cell)]
    return 2 * sum(recurs) > len(recurs) or not any(", " in cell for cell in with_commas)
