"""Test proteins that are nearly copies of training ones, such as isoforms, and flatter a model."""

from collections.abc import Iterator

import numpy as np

from signpair.arrays import Bools, Ints
from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.evaluation.split import MOST_HELD_OUT, draw_split
from signpair.inputs.log import InputLog
from signpair.settings import SplitSettings

WORD = 8  # residues, which fill one 64-bit number
MIN_SHARE_OF_WORDS = 0.6  # what one change in 16 residues leaves
MAX_SHARE_OF_PROTEINS = 0.1  # a genome's recent duplicates stay below this
MOST_TESTED = 500
BATCH = 2000  # training proteins at a time, so that memory stays flat
_HASH_BITS = 24

REMEDY = "Set `evaluation.split` to homology, or keep one isoform of each gene"
OWN_SPLIT_REMEDY = "Put them on one side of your own split"


def check_split(
    proteins: Proteins, labels: Labels, settings: SplitSettings, all_terms: bool, log: InputLog
) -> None:
    """Warn if a random split, or the user's own, parts near-copies.

    One split of the largest group stands for all. Those by homology or species need no check.
    """
    group = max(labels.groups, key=lambda group: (group.test is not None, len(group.labelled)))
    labelled = labels.labelled() if all_terms else group.labelled
    if group.test is not None:
        _warn(proteins, labelled[~group.test], labelled[group.test], OWN_SPLIT_REMEDY, log)
    elif settings.split == "random":
        share = min(settings.test_fraction, MOST_HELD_OUT if all_terms else 1)
        split = draw_split(labelled, labelled, share, settings.folds, settings.seed, 1)
        _warn(proteins, split.train, split.test, REMEDY, log)


def _warn(proteins: Proteins, train: Ints, test: Ints, remedy: str, log: InputLog) -> None:
    tested = test[:: max(1, len(test) // MOST_TESTED)]
    copies = tested[are_near_copies(proteins, tested, train)]
    if len(copies) > MAX_SHARE_OF_PROTEINS * len(tested):
        reason = (
            f"near-copies straddle the split: {len(copies) / len(tested):.0%} of the test proteins "
            f"have one among the training proteins, so the scores will be too high. {remedy}"
        )
        count = round(len(copies) * len(test) / len(tested))
        log.add("evaluation", "warning", reason, count, [proteins.ids[p] for p in copies[:5]])


def are_near_copies(proteins: Proteins, test: Ints, train: Ints) -> Bools:
    """Say for each test protein whether most of its words occur in the training proteins.

    It takes one pass over their residues and no alignment, so it can warn before the search.
    """
    words, owners = _words(proteins.take(test))
    distinct, word_of = np.unique(words, return_inverse=True)
    wanted, seen = np.zeros(2**_HASH_BITS, bool), np.zeros(len(distinct), bool)
    wanted[_hashed(distinct)] = True
    for theirs in _batches_of_words(proteins, train):
        candidates = theirs[wanted[_hashed(theirs)]]
        places = np.minimum(distinct.searchsorted(candidates), len(distinct) - 1)
        seen[places[distinct[places] == candidates]] = True
    shared, total = (np.bincount(owners, w, len(test)) for w in (seen[word_of], None))
    return np.asarray(shared > MIN_SHARE_OF_WORDS * total)


def _batches_of_words(proteins: Proteins, chosen: Ints) -> Iterator[Ints]:
    for start in range(0, len(chosen), BATCH):
        yield _words(proteins.take(chosen[start : start + BATCH]))[0]


def _words(proteins: Proteins) -> tuple[Ints, Ints]:
    """Return every word as a number, and the position of its protein."""
    count = max(len(proteins.residues) - WORD + 1, 0)
    words = np.ndarray(count, np.int64, proteins.residues.tobytes(), strides=(1,))
    owners = np.repeat(np.arange(len(proteins), dtype=np.int32), proteins.lengths)
    inside = owners[:count] == owners[WORD - 1 :]
    return words[inside], owners[:count][inside]


def _hashed(words: Ints) -> Ints:
    mixed = words.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed >> np.uint64(64 - _HASH_BITS)).view(np.int64)
