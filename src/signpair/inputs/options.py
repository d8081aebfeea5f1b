"""This module checks the types of the options that Python callers give."""

import os
from collections.abc import Iterable
from numbers import Real
from types import UnionType

from signpair.errors import InputError

_PATH = (str | os.PathLike | None, "a path")
_EXPECTED: dict[str, tuple[type | UnionType, str]] = {
    "threads": (Real, "a number of cores, such as 4"),
    "precision": (Real | None, "a number, such as 0.7"),
    "min_probability": (Real | None, "a number, such as 0.1"),
    "taxon": (Real | str | None, "NCBI's number or a name, such as 9606"),
    "genetic_code": (Real | None, "NCBI's number, such as 11"),
    "ids": (str, 'text, such as "accession"'),
    "engine": (str | None, 'text, such as "diamond"'),
    "language_model": (os.PathLike | Iterable | None, "a path, or a list of paths"),
    "categories": (Iterable | None, '"all", or a list of categories'),
    "evidence": (Iterable | None, '"experimental", "all", or a list of evidence codes'),
    "ontology": _PATH,
    "taxonomy": _PATH,
    "taxa": _PATH,
    "config": (str | os.PathLike | None, '"swissprot", or the path of a config file'),
    "dataset": (str | None, "the name of one of the config's datasets"),
    "downloads": _PATH,
    "gff": _PATH,
}


def check_options(**options: object) -> None:
    """Raise an error that names the first option of a wrong type, and says what to give."""
    for name, value in options.items():
        types, advice = _EXPECTED[name]
        if not isinstance(value, types):
            raise InputError(f"{name}: {value!r:.60} is of the wrong type. Give {advice}.")
    if isinstance(threads := options.get("threads"), Real) and threads <= 0:
        raise InputError(f"threads: {threads} must be at least 1.")
