"""Categories with the same labelled proteins share their splits, and so their feature matrices."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from signpair.arrays import Bools, Ints
from signpair.errors import InputError
from signpair.evaluation import FINAL
from signpair.evaluation.splits import Split, draw_split
from signpair.inputs.log import InputLog
from signpair.inputs.types import Category

REMEDY = "Choose broader `categories`, or lower `evaluation.folds`."
FAMILY_REMEDY = "Raise `evaluation.homology_threshold`, or choose broader `categories`."


@dataclass(frozen=True)
class Cohort:
    categories: list[Category]
    splits: dict[int, Split]  # by repeat, FINAL among them

    def labels(self, proteins: Ints) -> Bools:
        return np.array([category.positive[proteins] for category in self.categories])


def least_of_each_class(folds: int) -> int:
    """One for each inner fold, and as many again to test on."""
    return 2 * folds


def large_enough(categories: Sequence[Category], folds: int, log: InputLog) -> list[Category]:
    least = least_of_each_class(folds)
    return _keep(categories, lambda category: _too_few(category, least), log, REMEDY)


def form_cohorts(
    categories: Sequence[Category],
    evaluation: Mapping[str, Any],
    families: Callable[[Ints], Ints],
    log: InputLog,
) -> list[Cohort]:
    """Draw the splits, and skip a category that one of them leaves without a class."""
    splits: dict[bytes, dict[int, Split]] = {}
    for category in categories:
        if _roles(category) not in splits:
            splits[_roles(category)] = _draw_splits(category, evaluation, families)
    cohorts = defaultdict(list)
    remedy = FAMILY_REMEDY if evaluation.get("split") == "homology" else REMEDY
    for category in _keep(categories, lambda c: _one_sided(c, splits[_roles(c)]), log, remedy):
        cohorts[_roles(category)].append(category)
    return [Cohort(members, splits[roles]) for roles, members in cohorts.items()]


def _roles(category: Category) -> bytes:
    return category.labelled.tobytes() + (b"" if category.test is None else category.test.tobytes())


def _draw_splits(
    category: Category, evaluation: Mapping[str, Any], families: Callable[[Ints], Ints]
) -> dict[int, Split]:
    proteins = np.flatnonzero(category.labelled)
    tests: dict[int, float | Bools] = {FINAL: 0.0}
    if category.test is None:
        tests |= dict.fromkeys(range(1, evaluation["repeats"] + 1), evaluation["test_fraction"])
    else:
        tests[1] = category.test[proteins]
    groups, folds, seed = families(proteins), evaluation["folds"], evaluation["seed"]
    return {r: draw_split(proteins, groups, test, folds, seed, r) for r, test in tests.items()}


def _too_few(category: Category, least: int) -> str | None:
    positives = int(category.positive.sum())
    negatives = int(category.labelled.sum()) - positives
    if min(positives, negatives) >= least:
        return None
    return f"too few examples: {positives} positives and {negatives} negatives, of {least} needed"


def _one_sided(category: Category, splits: Mapping[int, Split]) -> str | None:
    for repeat, split in splits.items():
        training = category.positive[split.train]
        for name, sign in {"positives": True, "negatives": False}.items():
            if repeat != FINAL and sign not in category.positive[split.test]:
                return f"a split leaves no {name} to test on"
            if len(np.unique(split.fold[training == sign])) < 2:
                return f"a split leaves too few {name} for the inner folds"
    return None


def _keep(
    categories: Sequence[Category],
    objection: Callable[[Category], str | None],
    log: InputLog,
    remedy: str,
) -> list[Category]:
    reasons = {category.key: reason for category in categories if (reason := objection(category))}
    for key, reason in reasons.items():
        log.add("categories", "skipped", f"{key}: {reason}", examples=[key])
    if len(reasons) == len(categories):
        listed = "".join(f"\n  {key}: {reason}" for key, reason in list(reasons.items())[:10])
        raise InputError(f"No category can be evaluated.{listed}\n{remedy}")
    return [category for category in categories if category.key not in reasons]
