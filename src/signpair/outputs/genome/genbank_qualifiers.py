"""This module lays out GenBank's qualifiers so that each reads back exactly.

Biopython's own writer breaks long ids and doubled quotes, which then read back with a space inside.
"""

import re

from signpair.data.feature_names import FLAGS
from signpair.data.genome import Qualifiers

_INDENT = " " * 21
_WIDTH = 58
_UNQUOTED = {
    *("anticodon", "citation", "codon_start", "compare", "direction", "estimated_length"),
    *("mod_base", "number", "rpt_type", "rpt_unit_range", "tag_peptide", "transl_except"),
    "transl_table",
}
_PLAIN_WORD = re.compile(r"[\w().,:<>^+\[\]-]+")
_NOT_IN_KEY = re.compile(r"[^A-Za-z0-9_'*-]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# A line may end at a lone space, unless a reader could take a quote or slash there for syntax.
_BREAK = re.compile(r'(?<=[^\s"]) (?=[^\s"/])')


def format_qualifiers(qualifiers: Qualifiers) -> str:
    return "".join(
        f"{_INDENT}{line}\n"
        for key, values in qualifiers.items()
        for value in values
        for line in _lines(_NOT_IN_KEY.sub("_", key), value)
    )


def on_one_line(text: str) -> str:
    return _CONTROL.sub(" ", text)


def _lines(key: str, value: str) -> list[str]:
    if not value and key in FLAGS:
        return [f"/{key}"]
    if key in _UNQUOTED and _PLAIN_WORD.fullmatch(value):
        return [f"/{key}={value}"]
    escaped = on_one_line(value).replace('"', '""')
    text = f'/{key}="{escaped}"'
    if len(text) <= _WIDTH:
        return [text]
    if key == "translation":
        lines = [text[start : start + _WIDTH] for start in range(0, len(text), _WIDTH)]
        return [*lines[:-2], f'{lines[-2]}"'] if lines[-1] == '"' else lines
    start, *words = _BREAK.split(text)
    lines = [start]
    for word in words:
        if len(lines[-1]) + len(word) < _WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
