"""The ensemble's probabilities for labelled proteins that it was not trained on."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from signpair.chosen.evaluate.protocol import Tested
from signpair.chosen.splits import Splits
from signpair.evaluation.tables import HELD_OUT_HEADER

HEADER = HELD_OUT_HEADER


def held_out_rows(
    ids: Sequence[str], splits: Splits, repeats: Sequence[Mapping[int, Tested]]
) -> Iterator[tuple[object, ...]]:
    """List each protein once, from the first repeat that tested it. `repeats` are by group."""
    labels = splits.labels
    for number, group in enumerate(labels.groups):
        tested = [by_group[number].chosen_scores for by_group in repeats if number in by_group]
        everyone = np.concatenate([split.test for split in splits.repeats[number][: len(tested)]])
        proteins, first = np.unique(everyone, return_index=True)
        columns = labels.dense(group, proteins).T, np.hstack(tested)[:, first].T
        keys = [term.key for term in labels.terms_of(group)]
        for protein, positive, probabilities in zip(proteins, *columns, strict=True):
            yield from (
                (ids[protein], *row) for row in zip(keys, positive, probabilities, strict=True)
            )
