"""Who trains, who tests, and the inner folds. No split looks at a label."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from signpair.arrays import Bools, Ints
from signpair.data.labels import Group, Labels
from signpair.errors import InputError
from signpair.inputs.log import InputLog
from signpair.settings import SplitSettings

REMEDY = "Choose broader `categories`, or lower `evaluation.folds`."
FAMILY_REMEDY = "Raise `evaluation.homology_threshold`, or choose broader `categories`."

Families = Callable[[Ints], Ints]  # from proteins to a number each, shared within a family


@dataclass(frozen=True, eq=False)
class Split:
    """Proteins are numbered as in the dataset."""

    train: Ints
    test: Ints
    fold: Ints  # (n_train,) the inner fold of each


@dataclass(frozen=True, eq=False)
class Splits:
    """The lists have an entry for each of `labels.groups`."""

    labels: Labels  # without the terms that a split leaves one-sided
    final: list[Split]  # the saved model's, which trains on every labelled protein
    repeats: list[list[Split]]  # the evaluation's; a user's own split is a single repeat

    def in_repeat(self, repeat: int) -> Iterator[tuple[int, Split, Bools]]:
        """The number, split and training labels of each group that has this repeat, from 1."""
        for number, (group, own) in enumerate(zip(self.labels.groups, self.repeats, strict=True)):
            for split in own[repeat - 1 : repeat]:
                yield number, split, self.labels.dense(group, split.train)

    def without_unlabelled(self) -> "Splits":
        """Only the final splits, renumbered as in `Labels.without_unlabelled`."""
        labels = self.labels.without_unlabelled()
        pairs = zip(labels.groups, self.final, strict=True)
        return Splits(labels, [replace(split, train=g.labelled) for g, split in pairs], [])


def draw_splits(
    labels: Labels, settings: SplitSettings, log: InputLog, families: Families = np.asarray
) -> Splits:
    drawn, reasons = {}, {}
    for group in labels.groups:
        splits = _draw_all(group, settings, families(group.labelled))
        everyone = labels.dense(group, np.arange(labels.positive.shape[0]))
        for term, positive in zip(group.terms.tolist(), everyone, strict=True):
            drawn[labels.terms[term].key], reasons[term] = splits, _one_sided(positive, splits)
    kept = _without(labels, reasons, FAMILY_REMEDY if settings.split == "homology" else REMEDY, log)
    by_group = [drawn[kept.terms_of(group)[0].key] for group in kept.groups]
    return Splits(kept, [splits[0] for splits in by_group], [splits[1:] for splits in by_group])


def least_of_each_class(folds: int) -> int:
    """One for each inner fold, and as many again to test on."""
    return 2 * folds


def large_enough(labels: Labels, folds: int, log: InputLog) -> Labels:
    positives, least = labels.positive.sum(axis=0), least_of_each_class(folds)
    reasons = {
        term: _too_few(positives[term], len(group.labelled) - positives[term], least)
        for group in labels.groups
        for term in group.terms.tolist()
    }
    return _without(labels, reasons, REMEDY, log)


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


def _draw_all(group: Group, settings: SplitSettings, families: Ints) -> list[Split]:
    """The saved model's split, which tests no one, and then those of the repeats."""
    coarse = settings.split == "species"
    tests: list[float | Bools] = [0.0]
    tests += [settings.test_fraction] * settings.repeats if group.test is None else [group.test]
    return [
        draw_split(
            group.labelled, families, test, settings.folds, settings.seed, number, coarse=coarse
        )
        for number, test in enumerate(tests)
    ]


def _deal(families: Ints, shares: list[float], random: np.random.Generator) -> Ints:
    """Line the families up in random order, cut the line by the shares, and number the parts."""
    _, family_of, sizes = np.unique(families, return_inverse=True, return_counts=True)
    order = random.permutation(len(sizes))
    midpoints = np.empty(len(sizes))
    midpoints[order] = np.cumsum(sizes[order]) - sizes[order] / 2
    cuts = np.cumsum(shares[:-1]) * len(families)
    return np.searchsorted(cuts, midpoints[family_of], side="right")


def _too_few(positives: int, negatives: int, least: int) -> str | None:
    if min(positives, negatives) >= least:
        return None
    return f"too few examples: {positives} positives and {negatives} negatives, of {least} needed"


def _one_sided(positive: Bools, splits: Iterable[Split]) -> str | None:
    for number, split in enumerate(splits):
        for name, sign in {"positives": True, "negatives": False}.items():
            if number and sign not in positive[split.test]:
                return f"a split leaves no {name} to test on"
            if len(np.unique(split.fold[positive[split.train] == sign])) < 2:
                return f"a split leaves too few {name} for the inner folds"
    return None


def _without(
    labels: Labels, reasons: Mapping[int, str | None], remedy: str, log: InputLog
) -> Labels:
    """Skip each term that has a reason, by its position."""
    skipped = {term.key: reasons[n] for n, term in enumerate(labels.terms) if reasons[n]}
    for key, reason in skipped.items():
        log.add(
            "categories", "skipped", f"{key}: {reason}", examples=[key], kind="skipped_category"
        )
    if len(skipped) == len(labels.terms):
        listed = "".join(f"\n  {key}: {reason}" for key, reason in list(skipped.items())[:10])
        raise InputError(f"No category has enough examples.{listed}\n{remedy}")
    return labels.select([n for n in range(len(labels.terms)) if not reasons[n]])
