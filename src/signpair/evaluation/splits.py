"""Who trains, who tests, and the inner folds. No split looks at a label."""

from dataclasses import dataclass

import numpy as np

from signpair.arrays import Bools, Ints


@dataclass(frozen=True)
class Split:
    """Proteins are numbered as in the matrix."""

    train: Ints
    test: Ints
    fold: Ints  # the inner fold of each training protein


def draw_split(
    proteins: Ints, groups: Ints, test: float | Bools, folds: int, seed: int, repeat: int
) -> Split:
    """Split at random, keeping each group whole. `test` is a fraction, or the user's own mask."""
    random = np.random.default_rng([seed, repeat])
    if not isinstance(test, np.ndarray):
        test = _deal(groups, [1 - test, test], random) == 1
    fold = _deal(groups[~test], [1 / folds] * folds, random)
    return Split(proteins[~test], proteins[test], fold)


def _deal(groups: Ints, shares: list[float], random: np.random.Generator) -> Ints:
    """Line the groups up in random order, cut the line by the shares, and number the parts."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = random.permutation(len(sizes))
    midpoints = np.empty(len(sizes))
    midpoints[order] = np.cumsum(sizes[order]) - sizes[order] / 2
    cuts = np.cumsum(shares[:-1]) * len(groups)
    return np.searchsorted(cuts, midpoints[group_of], side="right")
