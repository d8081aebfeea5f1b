"""CAFA's protein-centred measures for one aspect, on sparse matrices (n_proteins, n_terms)."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from signpair.all_terms.aspect import Aspect
from signpair.arrays import Floats, stripes

THRESHOLDS = np.arange(1, 100) / 100


class Curves(NamedTuple):
    """Each curve is a mean over the proteins, at each of THRESHOLDS."""

    precision: Floats  # over those with a prediction
    recall: Floats
    missed: Floats  # the weight of the true terms that are not predicted
    wrong: Floats  # the weight of the predicted terms that are not true

    @property
    def fmax(self) -> float:
        sums = np.maximum(self.precision + self.recall, 1e-300)
        return float(np.max(2 * self.precision * self.recall / sums))

    @property
    def smin(self) -> float:
        return float(np.min(np.hypot(self.missed, self.wrong)))


def curves(truth: csr_array, scores: csr_array, weights: Floats) -> Curves:
    """Work out the curves. The terms' `weights` are ones, or their information."""
    predicted, right = (_passing(matrix, weights) for matrix in (scores, scores.multiply(truth)))
    total = (truth @ weights)[:, None]
    covered = np.maximum(np.count_nonzero(predicted, axis=0), 1)
    return Curves(
        _ratios(right, predicted).sum(axis=0) / covered,
        _ratios(right, total).mean(axis=0),
        (total - right).mean(axis=0),
        (predicted - right).mean(axis=0),
    )


def information(aspect: Aspect) -> Floats:
    """Return Clark and Radivojac's accretion: -log2 of each term's chance, given its parents.

    One protein that has every term is added, so that a term that nobody has is finite.
    """
    children, parents = aspect.links
    size, labelled = len(aspect.group.terms), aspect.group.labelled
    counts, needed = aspect.labels.counts[aspect.group.terms], np.bincount(children, minlength=size)
    eligible = np.where(needed == 0, len(labelled), 0)
    lone = needed[children] == 1
    eligible[children[lone]] = counts[parents[lone]]
    ones = np.ones(np.count_nonzero(~lone), np.int16)
    links = csr_array((ones, (parents[~lone], children[~lone])), shape=(size, size))
    for stripe in stripes(len(labelled), 1000):
        had = aspect.positive(labelled[stripe]) @ links  # how many of each term's parents
        eligible += np.bincount(had.indices[had.data == needed[had.indices]], minlength=size)
    return np.asarray(np.log2((eligible + 1) / (counts + 1)))


def _passing(scores: csr_array, weights: Floats) -> Floats:
    """Sum the weights of the terms that reach each threshold, (n_proteins, n_thresholds)."""
    cells, levels = scores.tocoo(), len(THRESHOLDS) + 1
    bins = cells.row.astype(np.int64) * levels + np.searchsorted(THRESHOLDS, cells.data, "right")
    sums = np.bincount(bins, weights[cells.col], scores.shape[0] * levels).reshape(-1, levels)
    return sums[:, :0:-1].cumsum(axis=1)[:, ::-1]


def _ratios(parts: Floats, wholes: Floats) -> Floats:
    return np.asarray(np.divide(parts, wholes, out=np.zeros(parts.shape), where=wholes > 0))
