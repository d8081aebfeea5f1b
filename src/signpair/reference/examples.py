"""Skipping the chosen categories that have too few examples."""

from collections.abc import Mapping

from signpair.data.labels import Labels
from signpair.errors import InputError
from signpair.inputs.log import InputLog

REMEDY = "Choose broader `categories`, or lower `evaluation.folds`."


def least_of_each_class(folds: int) -> int:
    """A class needs a protein for each inner fold, and as many again to test on."""
    return 2 * folds


def large_enough(labels: Labels, folds: int, log: InputLog) -> Labels:
    positives, least = labels.positive.sum(axis=0), least_of_each_class(folds)
    reasons = {
        term: _too_few(positives[term], len(group.labelled) - positives[term], least)
        for group in labels.groups
        for term in group.terms.tolist()
    }
    return without_terms(labels, reasons, REMEDY, log)


def without_terms(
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


def _too_few(positives: int, negatives: int, least: int) -> str | None:
    if min(positives, negatives) >= least:
        return None
    return f"too few examples: {positives} positives and {negatives} negatives, of {least} needed"
