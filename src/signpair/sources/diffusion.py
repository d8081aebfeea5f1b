"""Each protein's closest partners in a network: those that short walks from it reach most often."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from signpair.arrays import Floats, Ints
from signpair.jit import compiled

# Chosen in yeast's training halves, where direct partners alone give 0.01 less AUC.
STEPS, DAMPING = 8, 0.8
KEPT = 250  # partners of each protein, after every step; this bounds both time and memory
FAINT = 0.01  # of a protein's closest partner; anything further is no reason to give


def closest_partners(weights: csr_array) -> csr_array:
    """Approximate A + DAMPING A^2 + DAMPING^2 A^3 ..., without the diagonal.

    A is the weights over the roots of both ends' degrees, so a hub says little of any one partner,
    and the weights' unit does not matter.
    """
    degrees = weights.sum(axis=1, dtype=np.float64)
    scale = diags_array((1 / np.sqrt(np.where(degrees > 0, degrees, 1))).astype(np.float32))
    step = _walked((scale @ weights @ scale).tocsr(), 1)
    partners = _walked(step, STEPS).sorted_indices()
    floors = FAINT * partners.max(axis=1).toarray()
    partners.data[partners.data < floors.repeat(np.diff(partners.indptr))] = 0
    partners.eliminate_zeros()
    return partners


def _walked(step: csr_array, steps: int) -> csr_array:
    return csr_array(_walk(step.data, step.indices, step.indptr, steps), shape=step.shape)


@compiled
def _walk(weights: Floats, ends: Ints, starts: Ints, steps: int) -> tuple[Floats, Ints, Ints]:
    """Sum the series by Horner's rule, a row at a time: reach = row of A + DAMPING reach A."""
    size = len(starts) - 1
    bounds = np.zeros(size + 1, np.int32)
    room = KEPT * np.count_nonzero(np.diff(starts))
    closeness, columns = np.empty(room, np.float32), np.empty(room, np.int32)
    sums, touched = np.zeros(size), np.empty(size, np.int32)
    for row in range(size):
        nodes, reach = _take_largest(sums, touched[:0])
        for number in range(steps if starts[row] < starts[row + 1] else 0):
            count = _spread(weights, ends, starts, row, 1.0, sums, touched, 0)
            for n in range(len(nodes)):
                share = DAMPING * reach[n]
                count = _spread(weights, ends, starts, nodes[n], share, sums, touched, count)
            if number == steps - 1:
                sums[row] = 0
            nodes, reach = _take_largest(sums, touched[:count])
        bounds[row + 1] = bounds[row] + len(nodes)
        closeness[bounds[row] : bounds[row + 1]], columns[bounds[row] : bounds[row + 1]] = (
            reach,
            nodes,
        )
    return closeness[: bounds[-1]], columns[: bounds[-1]], bounds


@compiled
def _spread(
    weights: Floats,
    ends: Ints,
    starts: Ints,
    node: int,
    share: float,
    sums: Floats,
    touched: Ints,
    count: int,
) -> int:
    """Add a share of a node's edges to `sums`. Returns how many of those are now `touched`."""
    for edge in range(starts[node], starts[node + 1]):
        gain = share * weights[edge]
        if gain > 0:
            if sums[ends[edge]] == 0:
                touched[count] = ends[edge]
                count += 1
            sums[ends[edge]] += gain
    return count


@compiled
def _take_largest(sums: Floats, touched: Ints) -> tuple[Ints, Floats]:
    """Return at most KEPT nodes with their sums, and reset all sums to 0."""
    values = sums[touched]
    sums[touched] = 0
    best = np.argpartition(-values, KEPT)[:KEPT] if len(values) > KEPT else np.arange(len(values))
    best = best[values[best] > 0]
    return touched[best], values[best]
