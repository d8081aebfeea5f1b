"""One query's EC calls, which its name both draws on and limits."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from signpair.arrays import Bools
from signpair.data.kinds import EC
from signpair.data.labels import Labels
from signpair.model.classifier import Scores
from signpair.naming.namer import Naming


def ec_calls_of(
    labels: Labels, by_group: Sequence[Scores], calls: Sequence[Bools], region: int
) -> dict[str, float]:
    """Return the probabilities of the EC calls that a region gave, and of those above them."""
    probabilities, own = {}, set()
    for scores, called in zip(by_group, calls, strict=True):
        for entry in _ec_entries(labels, scores, called):
            number = labels.terms[scores.terms[entry]].id
            probabilities[number] = float(expit(scores.log_odds[entry]))
            if scores.regions is None or scores.regions[entry] == region:
                own.add(number)
    own.update(labels.ontology.ancestors(*own))
    return {number: chance for number, chance in probabilities.items() if number in own}


def drop_other_ec_calls(
    labels: Labels, by_group: Sequence[Scores], calls: Sequence[Bools], name: Naming
) -> None:
    """Leave only the EC calls that agree with the name."""
    for scores, called in zip(by_group, calls, strict=True):
        for entry in _ec_entries(labels, scores, called):
            called[entry] = labels.terms[scores.terms[entry]].id in name.ec


def _ec_entries(labels: Labels, scores: Scores, calls: Bools) -> list[int]:
    entries: list[int] = np.flatnonzero(calls).tolist()
    return entries if entries and labels.terms[scores.terms[0]].aspect == EC else []
