"""What the networks add, and whether probabilities hold with and without partners."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np
import pandas as pd

from signpair.chosen.evaluate.protocol import Tested
from signpair.chosen.splits import Splits
from signpair.evaluation.auc import auc
from signpair.evaluation.measures import calibration_error
from signpair.evaluation.tables import ANNOTATIONS, WITHOUT_NETWORKS

KEYS = ["annotations", "subset", "method"]


def network_table(trials: Sequence[tuple[Splits, Sequence[Mapping[int, Tested]]]]) -> pd.DataFrame:
    """Average over the splits, and over the categories that all trials have."""
    records = [
        {"annotations": annotations} | record
        for annotations, (splits, repeats) in zip(ANNOTATIONS, trials, strict=False)
        for repeat, by_group in enumerate(repeats)
        for number, tested in by_group.items()
        for record in _records(splits, number, repeat, tested)
    ]
    table = pd.DataFrame(records)
    shared = (
        table.groupby("category").annotations.transform("nunique") == table.annotations.nunique()
    )
    means = {measure: (measure, "mean") for measure in ("share", "auc", "ece")}
    groups = table[shared].groupby(KEYS, sort=False)
    return groups.agg(categories=("category", "nunique"), **means).reset_index()


def _records(
    splits: Splits, number: int, repeat: int, tested: Tested
) -> Iterator[dict[str, object]]:
    assert tested.linked is not None
    assert tested.alone is not None
    group, linked = splits.labels.groups[number], tested.linked
    truth = splits.labels.dense(group, splits.repeats[number][repeat].test)
    subsets = {"all": np.ones_like(linked), "with partners": linked, "without partners": ~linked}
    methods = {"ensemble": tested.chosen_scores, WITHOUT_NETWORKS: tested.alone}
    for (subset, inside), (method, scores) in product(subsets.items(), methods.items()):
        rows = zip(splits.labels.terms_of(group), truth[:, inside], scores[:, inside], strict=True)
        for term, positive, probabilities in rows:
            yield {
                "subset": subset,
                "method": method,
                "category": term.key,
                "share": inside.mean(),
                "auc": auc(positive, probabilities),
                "ece": calibration_error(positive, probabilities) if inside.any() else np.nan,
            }
