"""The predictions, counted in full and packed small for the page's script."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from signpair.report.results import read_chunks, rows

MAX_ROWS = 30_000  # some 5 MB, and twice what yeast needs

_WITNESS = re.compile(
    r"(?:^|; )(.+?) \((positive|negative), score=([^,]+),"
    r"(?: evalue=([^,]+),)? contribution=([^)]+)\)"
)


class Predictions(NamedTuple):
    shown: pd.DataFrame  # most probable first
    total: int
    proteins: int
    called_proteins: int
    unscored_proteins: int
    calls: Counter[str]  # by category


def read_predictions(path: Path) -> Predictions:
    """In chunks, so that a long file never sits in memory."""
    shown, total = None, 0
    proteins: set[str] = set()
    called: set[str] = set()
    scored: set[str] = set()
    calls: Counter[str] = Counter()
    for chunk in read_chunks(path):
        total += len(chunk)
        proteins.update(chunk["protein"])
        called.update(chunk.loc[chunk["call"], "protein"])
        scored.update(chunk.loc[chunk["probability"].notna(), "protein"])
        calls.update(chunk.loc[chunk["call"], "category"])
        # Thresholds differ by category, so a call may be less probable than a row that is none.
        shown = _descending(pd.concat([shown, chunk]), "call", "probability").head(MAX_ROWS)
    assert shown is not None
    counts = len(proteins), len(called), len(proteins - scored)
    return Predictions(_descending(shown, "probability"), total, *counts, calls)


def packed(
    shown: pd.DataFrame, names: Mapping[str, str], descriptions: Mapping[str, str]
) -> dict[str, Any]:
    """Rows refer to proteins and categories by position. predictions.js unpacks them."""
    categories = {key: position for position, key in enumerate(names)}
    proteins: dict[str, int] = {}
    table = [
        [
            proteins.setdefault(row["protein"], len(proteins)),
            categories[row["category"]],
            None if math.isnan(row["probability"]) else round(row["probability"], 4),
            int(row["call"]),
            None if row["homologue"] is None else int(row["homologue"]),
            row["note"],
            _witnesses(row["evidence"], proteins),
        ]
        for row in rows(shown)
    ]
    return {
        "proteins": [[protein, descriptions.get(protein, "")] for protein in proteins],
        "categories": list(names.items()),
        "rows": table,
    }


def _descending(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    return table.sort_values(list(columns), ascending=False, kind="stable")


def _witnesses(evidence: str, proteins: dict[str, int]) -> list[list[object]]:
    return [
        [
            proteins.setdefault(protein, len(proteins)),
            int(label == "positive"),
            score,
            evalue,
            round(float(contribution), 3),
        ]
        for protein, label, score, evalue, contribution in _WITNESS.findall(evidence)
    ]
