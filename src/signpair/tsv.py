"""Tidy TSV, in which users' text stays text."""

import math
import re
from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from signpair.files import StrPath, atomic_write

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"\s*[=+@-]")


def cell(value: object, digits: int = 6) -> str:
    """
    >>> [cell(value) for value in (True, 1 / 3, math.nan, -2, "=A1")]
    ['true', '0.333333', '', '-2', "'=A1"]
    """
    if isinstance(value, str):
        return _text(value) if _FORMULA.match(value) or not _is_plain(value) else value
    if isinstance(value, (float, np.floating)):
        return "" if math.isnan(value) else f"{value:.{digits}g}"
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    return "" if value is None else str(value)


def line(values: Iterable[object], digits: int = 6) -> str:
    return "\t".join([cell(value, digits) for value in values]) + "\n"


def write_rows(header: Iterable[object], rows: Iterable[Iterable[object]], path: StrPath) -> None:
    """Write a table, with digits enough to repeat a t-test from the file."""
    with atomic_write(path) as stream:
        stream.writelines(line(values, digits=12).encode() for values in chain([header], rows))


def write_table(table: "pd.DataFrame", path: StrPath) -> None:
    write_rows(table.columns, table.itertuples(index=False), path)


def unguarded(text: str) -> str:
    """Return the text that `cell` was given."""
    return text[1:] if text[:1] == "'" and _FORMULA.match(text, 1) else text


def _is_plain(text: str) -> bool:
    return not ("\t" in text or "\n" in text or "\r" in text or '"' in text)


def _text(value: str) -> str:
    text = re.sub(r"[\t\r\n]+", " ", value)
    if _FORMULA.match(text):
        text = f"'{text}"  # or a spreadsheet would run it
    return '"{}"'.format(text.replace('"', '""')) if '"' in text else text
