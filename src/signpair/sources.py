"""The kinds of similarity source that a config can name."""

from collections.abc import Mapping
from typing import Any, NamedTuple

SMITH_WATERMAN = "smith_waterman"
ALIGNERS = {SMITH_WATERMAN: True, "needleman_wunsch": False}  # -> whether the alignment is local

# The key that marks each other kind -> the further keys that go with it.
KEYS_OF_KIND = {"matrix": ("ids",), "hits": ("score_column",), "embeddings": ("layers", "pooling")}
IMPORTED = ("matrix", "hits")  # read from a file, and so unknown for any new protein


class Traits(NamedTuple):
    """What a source's scores allow."""

    kind: str
    non_negative: bool
    self_scores: bool
    evalues: bool


def kind_of(source: Mapping[str, Any]) -> str:
    """
    >>> kind_of({"name": "blast", "hits": "all.tsv"}), kind_of({"name": "smith_waterman"})
    ('hits', 'smith_waterman')
    """
    return next((key for key in KEYS_OF_KIND if key in source), str(source["name"]))


def sources_of(dataset: Mapping[str, Any], *kinds: str) -> list[Mapping[str, Any]]:
    return [source for source in dataset["sources"] if kind_of(source) in kinds]
