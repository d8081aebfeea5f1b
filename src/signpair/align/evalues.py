"""E-values corrected for length and composition. docs/method.md gives the method."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from signpair.align.rescoring import SIGNIFICANT as SIGNIFICANT
from signpair.align.rescoring import Scheme, log_evalue, scheme_of
from signpair.align.scoring import Scoring
from signpair.align.statistics import KarlinAltschul
from signpair.align.traceback import CODES
from signpair.arrays import Bools, Bytes, Floats, Ints
from signpair.data.proteins import Proteins
from signpair.data.statistics import Pairs, Statistics
from signpair.jit import compiled

Packed = tuple[Bytes, Ints]  # the residues and offsets of `Proteins`


def log_evalues(
    queries: Proteins,
    reference: Proteins,
    rows: Ints,
    columns: Ints,
    scores: Floats,
    scoring: Scoring,
    statistics: KarlinAltschul,
) -> Floats:
    """Return ln E of each query rows[i] with protein columns[i], in a search of the reference.

    `scores` are the pairs' Smith-Waterman scores. No pair's value depends on the others.
    """
    scheme = scheme_of(scoring, statistics)
    return _correct(queries, reference, (rows, columns, scores), scheme, first_only=False)


def for_query(
    query: Proteins, reference: Proteins, scoring: Scoring, statistics: KarlinAltschul
) -> Callable[[Ints, Floats], Floats]:
    """Return `log_evalues` for one query, as a quick function of columns and scores.

    The columns are not checked, so they must come from a search of this reference.
    """
    (least,) = Statistics(statistics.lam, statistics.k).least_scores(query, reference)
    encoded, scheme = CODES[query.residues], scheme_of(scoring, statistics)
    return partial(_one_query, encoded, _packed(reference), float(least), scheme)


def significant_hits(
    queries: Proteins,
    reference: Proteins,
    scores: Any,
    scoring: Scoring,
    statistics: KarlinAltschul,
) -> tuple[Ints, Ints, Floats]:
    """Return the rows, columns and ln E of all significant pairs, by row and then by E.

    `scores` is a dense or CSR block of shape (n_queries, n_reference).
    """
    rows, columns, values = _candidates(queries, reference, scores, statistics)
    logs = log_evalues(queries, reference, rows, columns, values, scoring, statistics)
    order = np.lexsort((columns, logs, rows))
    kept = order[logs[order] <= math.log(SIGNIFICANT)]
    return rows[kept], columns[kept], logs[kept]


def has_significant_hit(
    queries: Proteins,
    reference: Proteins,
    scores: Any,
    scoring: Scoring,
    statistics: KarlinAltschul,
) -> Bools:
    """Say whether each query has a significant hit. It stops at a query's first."""
    pairs = _candidates(queries, reference, scores, statistics)
    logs = _correct(queries, reference, pairs, scheme_of(scoring, statistics), first_only=True)
    return np.isin(np.arange(len(queries)), pairs[0][logs <= math.log(SIGNIFICANT)])


def _candidates(
    queries: Proteins, reference: Proteins, scores: Any, statistics: KarlinAltschul
) -> Pairs:
    if scores.shape != (shape := (len(queries), len(reference))):
        raise ValueError(f"The scores have shape {scores.shape}, and the proteins need {shape}.")
    return Statistics(statistics.lam, statistics.k).candidates(queries, reference, scores)


def _correct(
    queries: Proteins,
    reference: Proteins,
    pairs: tuple[Ints, Ints, Floats],
    scheme: Scheme,
    *,
    first_only: bool,
) -> Floats:
    rows, columns = (np.array(side, np.intp) for side in pairs[:2])  # fixed types compile once
    scores = np.array(pairs[2], float)
    if not len(rows) == len(columns) == len(scores):
        raise ValueError("Each pair needs a row, a column and a score.")
    for side, proteins in (rows, queries), (columns, reference):  # compiled code checks no bounds
        if len(side) and not 0 <= side.min() <= side.max() < len(proteins):
            raise IndexError("A pair names a protein that is not there.")
    least = Statistics(scheme.chance.lam, scheme.chance.k).least_scores(queries, reference)
    listed = rows, columns, scores, scores >= least[rows]
    return _each_pair(_packed(queries), _packed(reference), listed, scheme, first_only)


def _packed(proteins: Proteins) -> Packed:
    residues = np.frombuffer(proteins.residues.data.toreadonly(), np.uint8)
    return residues, proteins.offsets.astype(np.int64, copy=False)


@compiled
def _each_pair(
    queries: Packed,
    reference: Packed,
    pairs: tuple[Ints, Ints, Floats, Bools],
    scheme: Scheme,
    first_only: bool,
) -> Floats:
    """With `first_only`, rows must be sorted, and pairs after a query's first hit are infinite."""
    rows, columns, scores, candidate = pairs
    logs, last_with_hit, searched = np.full(len(rows), np.inf), -1, len(reference[0])
    for i in range(len(rows)):
        if first_only and rows[i] == last_with_hit:
            continue
        query, target = _encoded(queries, rows[i]), _encoded(reference, columns[i])
        logs[i] = log_evalue(query, target, scores[i], candidate[i], searched, scheme)
        if logs[i] <= math.log(SIGNIFICANT):
            last_with_hit = rows[i]
    return logs


@compiled
def _one_query(
    query: Bytes, reference: Packed, least: float, scheme: Scheme, columns: Ints, scores: Floats
) -> Floats:
    logs, searched = np.empty(len(columns)), len(reference[0])
    for i in range(len(columns)):
        target = _encoded(reference, columns[i])
        logs[i] = log_evalue(query, target, scores[i], scores[i] >= least, searched, scheme)
    return logs


@compiled
def _encoded(proteins: Packed, position: int) -> Bytes:
    residues, offsets = proteins
    letters = residues[offsets[position] : offsets[position + 1]]
    codes = np.empty(len(letters), np.uint8)
    for i in range(len(letters)):
        codes[i] = CODES[letters[i]]
    return codes
