"""The tables of a dataset with `categories: all`. docs/outputs.md describes each column."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from signpair.all_terms.evaluate.cafa import THRESHOLDS, curves, information
from signpair.all_terms.evaluate.held_out_sample import Scored
from signpair.arrays import Bools
from signpair.evaluation.measures import BINS, reliability
from signpair.evaluation.tables import ANNOTATIONS, HELD_OUT_HEADER, WITHOUT_NETWORKS

Rows = Iterator[tuple[object, ...]]

CALLS = ("precision", "recall", "specific_precision", "specific_recall")
CURVES = ("precision", "recall", "precision_weighted", "recall_weighted")


def aspect_rows(scored: Scored, precision: float) -> Rows:
    bits, everything = information(scored.aspect), np.ones(scored.truth.shape[1], bool)
    for method, scores in scored.probabilities.items():
        plain, weighted = (curves(scored.truth, scores, w) for w in (np.ones(len(bits)), bits))
        calls = (scores >= precision).multiply(scored.may_be_called[:, None]).tocsr()
        yield (
            *(
                scored.aspect.name,
                method,
                len(scored.ids),
                plain.fmax,
                weighted.fmax,
                weighted.smin,
            ),
            *_precision_and_recall(scored.truth, calls, everything),
            *_precision_and_recall(scored.truth, calls, scored.aspect.specific),
        )


def curve_rows(scored: Scored, precision: float) -> Rows:
    weights = np.ones(scored.truth.shape[1]), information(scored.aspect)
    for method, scores in scored.probabilities.items():
        plain, weighted = (curves(scored.truth, scores, term_weights) for term_weights in weights)
        points = zip(THRESHOLDS, *plain[:2], *weighted[:2], strict=True)
        yield from ((scored.aspect.name, method, *point) for point in points if point[2])


def reliability_rows(scored: Scored, precision: float) -> Rows:
    cells = scored.probabilities["ensemble"].tocoo()
    positive = scored.truth[cells.row, cells.col] if cells.nnz else np.zeros(0, bool)
    for tenth, (count, expected, observed) in enumerate(reliability(positive, cells.data).T):
        if count:
            yield scored.aspect.name, tenth / BINS, int(count), expected / count, observed / count


def held_out_rows(scored: Scored, precision: float) -> Rows:
    """Give a row for each true term, and for each other that reaches the lowest threshold."""
    scores, terms = scored.probabilities["ensemble"], scored.aspect.terms
    cells = (scores + scored.truth).sorted_indices().tocoo()
    columns = (matrix[cells.row, cells.col].tolist() for matrix in (scored.truth, scores))
    for row, column, *values in zip(cells.row.tolist(), cells.col.tolist(), *columns, strict=True):
        yield scored.ids[row], terms[column].key, *values


def network_rows(trials: Sequence[Sequence[Scored]], precision: float) -> Rows:
    """Give the model's rows of `aspects` with and without its networks, if it has any."""
    for annotations, aspects in zip(ANNOTATIONS, trials, strict=False):
        for scored in (aspect for aspect in aspects if WITHOUT_NETWORKS in aspect.probabilities):
            compared = {
                method: scored.probabilities[method] for method in ("ensemble", WITHOUT_NETWORKS)
            }
            rows = aspect_rows(replace(scored, probabilities=compared), precision)
            yield from ((annotations, *row) for row in rows)


def _precision_and_recall(truth: csr_array, calls: csr_array, terms: Bools) -> tuple[float, float]:
    """Return the precision and recall for these terms, pooled over the proteins."""
    right, *wholes = (
        (matrix @ terms.astype(int)).sum() for matrix in (truth * calls, calls, truth)
    )
    precision, recall = (right / whole if whole else np.nan for whole in wholes)
    return precision, recall


TABLES: dict[str, tuple[tuple[str, ...], Callable[[Scored, float], Rows]]] = {
    "aspects": (
        ("aspect", "method", "proteins", "fmax", "fmax_weighted", "smin", *CALLS),
        aspect_rows,
    ),
    "precision_recall": (("aspect", "method", "threshold", *CURVES), curve_rows),
    "reliability": (
        ("aspect", "bin_start", "predictions", "probability", "observed"),
        reliability_rows,
    ),
    "held_out": (HELD_OUT_HEADER, held_out_rows),
}
NETWORK_HEADER = ("annotations", *TABLES["aspects"][0])
