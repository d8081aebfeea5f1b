"""Who trains, who tests, and the inner folds. No split looks at a label."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from signpair.arrays import Bools, Ints
from signpair.data.labels import Group, Labels
from signpair.evaluation.split import Split, draw_split
from signpair.inputs.log import InputLog
from signpair.reference.examples import REMEDY, without_terms
from signpair.settings import SplitSettings

FAMILY_REMEDY = "Raise `evaluation.homology_threshold`, or choose broader `categories`."

Families = Callable[[Ints], Ints]  # from proteins to a number each, shared within a family


@dataclass(frozen=True, eq=False)
class Splits:
    """The lists have an entry for each of `labels.groups`."""

    labels: Labels  # without the terms that a split leaves one-sided
    final: list[Split]  # the saved model's, which trains on every labelled protein
    repeats: list[list[Split]]  # the evaluation's; a user's own split is a single repeat

    def in_repeat(self, repeat: int) -> Iterator[tuple[int, Split, Bools]]:
        """Yield each group's number, split and training labels in one repeat, counted from 1."""
        for number, (group, splits) in enumerate(
            zip(self.labels.groups, self.repeats, strict=True)
        ):
            for split in splits[repeat - 1 : repeat]:
                yield number, split, self.labels.dense(group, split.train)

    def without_unlabelled(self) -> "Splits":
        """Keep only the final splits, renumbered as in `Labels.without_unlabelled`."""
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
    kept = without_terms(
        labels, reasons, FAMILY_REMEDY if settings.split == "homology" else REMEDY, log
    )
    by_group = [drawn[kept.terms_of(group)[0].key] for group in kept.groups]
    return Splits(kept, [splits[0] for splits in by_group], [splits[1:] for splits in by_group])


def _draw_all(group: Group, settings: SplitSettings, families: Ints) -> list[Split]:
    """Draw the saved model's split, which tests no one, and then those of the repeats."""
    coarse = settings.split == "species"
    tests: list[float | Bools] = [0.0]
    tests += [settings.test_fraction] * settings.repeats if group.test is None else [group.test]
    return [
        draw_split(
            group.labelled, families, test, settings.folds, settings.seed, number, coarse=coarse
        )
        for number, test in enumerate(tests)
    ]


def _one_sided(positive: Bools, splits: Iterable[Split]) -> str | None:
    for number, split in enumerate(splits):
        for name, sign in {"positives": True, "negatives": False}.items():
            if number and sign not in positive[split.test]:
                return f"a split leaves no {name} to test on"
            if len(np.unique(split.fold[positive[split.train] == sign])) < 2:
                return f"a split leaves too few {name} for the inner folds"
    return None
