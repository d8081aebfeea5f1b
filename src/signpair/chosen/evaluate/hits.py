"""Finds which test proteins of each split have a significant hit among its training proteins.

Most of the time goes to realigning chance hits, which recur from split to split. A pair's E-value
grows with the number of residues searched. So the splits are taken from the smallest training set
to the largest, and a pair that was not significant in one is not tested again.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from signpair.arrays import Bools, Ints, stripes
from signpair.data.similarities import Similarities
from signpair.evaluation.split import Split


class Misses(NamedTuple):
    """None of these queries has a hit among these targets. Both masks cover all the proteins."""

    queries: Bools
    targets: Bools


def have_hits_by_split(searched: Similarities, splits: Sequence[Split]) -> list[Bools]:
    """Return (n_test,) for each split. `searched` is the dataset's search of itself."""
    everyone = np.arange(len(searched.reference))
    residues = [searched.reference.lengths[split.train].sum() for split in splits]
    has_hit: dict[int, Bools] = {}
    misses: list[Misses] = []
    for position in np.argsort(residues).tolist():
        test, training = splits[position].test, splits[position].train
        has_hit[position] = _have_hits(searched, test, training, misses)
        without_hit = test[~has_hit[position]]
        misses.append(Misses(np.isin(everyone, without_hit), np.isin(everyone, training)))
    return [has_hit[position] for position in range(len(splits))]


def _have_hits(
    searched: Similarities, test: Ints, training: Ints, misses: Sequence[Misses]
) -> Bools:
    statistics, take, has_hit = searched.statistics, searched.against(training), []
    assert statistics
    for stripe in stripes(len(test), len(training)):
        block = take(test[stripe])
        pairs = statistics.candidates(block.queries, block.reference, block.scores)
        for miss in misses:
            known = miss.queries[test[stripe][pairs.rows]] & miss.targets[training[pairs.columns]]
            pairs = pairs.take(np.flatnonzero(~known))
        scores = csr_array((pairs.scores, (pairs.rows, pairs.columns)), shape=block.scores.shape)
        has_hit.append(statistics.have_hits(block.queries, block.reference, scores))
    return np.concatenate(has_hit)
