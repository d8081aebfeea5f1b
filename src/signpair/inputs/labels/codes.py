"""This module recognises the codes that serve as labels, such as GO ids and EC numbers."""

import re
import unicodedata
from collections.abc import Collection

from signpair.inputs.text.table import MISSING

GO_ID = re.compile(r"\bGO[:_](\d{7})\b", re.IGNORECASE)

_NAMED_GO_ID = re.compile(r"\s*([^;]+?) \[(GO:\d{7})\]")
_EC_NUMBER = re.compile(r"EC[ :=]?([1-7](?:\.(?:n?\d+|-)){0,3})")
_FULL_EC_NUMBER = re.compile(r"\bEC[ :=]?(\d+(?:\.(?:n?\d+|-)){3})(?!\w)")
_DOTTED = re.compile(r"(?:\d+|[a-z])(?:\.(?:n?\d+|[A-Z]|-))+")  # FunCat, EC, SCOP, CATH, TCDB
_ACCESSION = re.compile(r"[A-Za-z]+[:-]?\d{4,}(?:\.\d+)?")  # Pfam, InterPro, KEGG and the like
_DECIMAL_OR_DATE = re.compile(r"(?:0|[1-9]\d*)\.\d+|\d\d?\.\d\d?\.(?:19|20)\d\d")


def canonical(label: str) -> str:
    """Return the one spelling of a GO id, an EC number or a label with accented letters.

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
    """Return the label and, if it is a dotted code, the shorter codes above it.

    >>> lineage("1.10.3")
    ['1', '1.10', '1.10.3']
    """
    if not _DOTTED.fullmatch(label):
        return [label]
    levels = label.split(".")
    return [".".join(levels[:depth]) for depth in range(1, len(levels) + 1)]


def is_code_list(text: str) -> bool:
    words = words_of(text)
    return bool(words) and all(
        word.isdecimal() or _DOTTED.fullmatch(word) or _ACCESSION.fullmatch(word) for word in words
    )


def holds_function_codes(cells: Collection[str]) -> bool:
    """Return True if a column's distinct cells hold GO ids, EC numbers or dotted codes."""
    filled = [cell for cell in cells if cell.casefold() not in MISSING]
    if often_embed_codes(filled):
        return True
    coded = [cell for cell in filled if is_code_list(cell)]
    words = (word for cell in coded for word in words_of(cell))
    has_dotted = any(_DOTTED.fullmatch(w) and not _DECIMAL_OR_DATE.fullmatch(w) for w in words)
    return has_dotted and 2 * len(coded) > len(filled)


def names_in_cells(cells: Collection[str]) -> dict[str, str]:
    """Return the names of the terms that are written as "name [GO:...]"."""
    return {
        term: name for cell in cells if "[" in cell for name, term in _NAMED_GO_ID.findall(cell)
    }


def embedded_labels(cell: str) -> list[str]:
    """Return the GO ids and EC numbers within a text."""
    codes = [match[0] for match in GO_ID.finditer(cell)] + _FULL_EC_NUMBER.findall(cell)
    return list(map(canonical, codes))


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\s,;|]+", text)


def often_embed_codes(cells: Collection[str]) -> bool:
    """Return True if a tenth of the cells hold a code. Only enzymes' names have EC numbers."""
    return 10 * sum(bool(embedded_labels(cell)) for cell in cells) > len(cells)
