"""One random split into training and test proteins. No split looks at a label."""

from dataclasses import dataclass

import numpy as np

from signpair.arrays import Bools, Ints

MOST_HELD_OUT = 0.2  # of a reference for all terms, so that the rest is still like the whole


@dataclass(frozen=True, eq=False)
class Split:
    """Proteins are numbered as in the dataset."""

    train: Ints
    test: Ints
    fold: Ints  # (n_train,) the inner fold of each


def draw_split(
    proteins: Ints,
    families: Ints,
    test: float | Bools,
    folds: int,
    seed: int,
    repeat: int,
    *,
    coarse: bool = False,
) -> Split:
    """Split at random, keeping each family whole. `test` is a fraction, or the user's own mask.

    `coarse` families, such as species, are parted in the inner folds if they are too few for them.
    """
    random = np.random.default_rng([seed, repeat])
    if not isinstance(test, np.ndarray):
        test = _deal(families, [1 - test, test], random) == 1
    inner = families[~test]
    if coarse and len(np.unique(inner)) < 2 * folds:
        inner = proteins[~test]
    fold = _deal(inner, [1 / folds] * folds, random)
    return Split(proteins[~test], proteins[test], fold)


def _deal(families: Ints, shares: list[float], random: np.random.Generator) -> Ints:
    """Line the families up in random order, cut the line by the shares, and number the parts."""
    _, family_of, sizes = np.unique(families, return_inverse=True, return_counts=True)
    order = random.permutation(len(sizes))
    midpoints = np.empty(len(sizes))
    midpoints[order] = np.cumsum(sizes[order]) - sizes[order] / 2
    cuts = np.cumsum(shares[:-1]) * len(families)
    return np.searchsorted(cuts, midpoints[family_of], side="right")
