"""Reference proteins that stand in for a new genome, by being searched against the rest."""

from dataclasses import dataclass

import numpy as np

from signpair.align.hits import Allowed
from signpair.arrays import Bools, Ints
from signpair.data.labels import Labels
from signpair.data.proteins import Proteins
from signpair.data.taxonomy import UNKNOWN
from signpair.errors import InputError
from signpair.evaluation.split import MOST_HELD_OUT
from signpair.settings import SplitSettings

FITTING, TESTING = 1500, 1000  # proteins of each aspect; more changes little, and each is a search
DOMINANT = 0.8  # a species with more of an aspect leaves too little behind if it is left out


@dataclass(frozen=True, eq=False)
class Sample:
    """Proteins are numbered as in the model's reference."""

    queries: Ints  # ascending
    training: Bools  # (n_proteins,) who may be hit, and whose labels may be learnt
    group_ids: Ints  # (n_proteins,) a query never meets a protein of its own group

    def allowed(self, rows: slice) -> Allowed:
        return Allowed(self.training, (self.group_ids[self.queries[rows]], self.group_ids))

    def visible(self, labels: Labels) -> Labels:
        """Return the labels without any trace of the proteins that are held out."""
        return labels if self.training.all() else labels.among(self.training)


def fitting_sample(
    proteins: Proteins, species: Ints, labels: Labels, training: Bools, seed: int
) -> Sample:
    """Draw the combiner's queries. None meets its own species, or at least a copy of itself."""
    alone = species == UNKNOWN
    for labelled in (group.labelled[training[group.labelled]] for group in labels.groups):
        taxa, counts = np.unique(species[labelled], return_counts=True)
        alone |= np.isin(species, taxa[counts > DOMINANT * counts.sum()])
    first: dict[str, int] = {}
    group_ids = np.unique(species, return_inverse=True)[1] + len(species)
    group_ids[alone] = [
        first.setdefault(proteins.sequence(p), p) for p in np.flatnonzero(alone).tolist()
    ]
    return Sample(some_of_each(labels, training, FITTING, seed), training, group_ids)


def held_out_sample(families: Ints, labels: Labels, settings: SplitSettings) -> Sample:
    """Hold out whole families, which are species, clusters or single proteins."""
    _, family_of, sizes = np.unique(families, return_inverse=True, return_counts=True)
    wanted = min(settings.test_fraction, MOST_HELD_OUT) * len(families)
    order = np.random.default_rng([settings.seed, 1]).permutation(len(sizes))
    held, room = np.zeros(len(sizes), bool), wanted
    for family in order.tolist():
        if sizes[family] <= room:
            held[family], room = True, room - sizes[family]
    if room > wanted / 2 and np.count_nonzero(~held) > 1:  # only large ones are left
        held[np.where(held, np.inf, sizes).argmin()] = True
    if not (test := held[family_of]).any():
        raise InputError(
            f"Config, evaluation > split: `{settings.split}` leaves nothing to test on, since all "
            "the labelled proteins belong together. Use `random`."
        )
    return Sample(some_of_each(labels, test, TESTING, settings.seed), ~test, np.arange(len(test)))


def some_of_each(labels: Labels, among: Bools, count: int, seed: int) -> Ints:
    """Take the first of each aspect in one random order, so that aspects share their searches."""
    rank = np.random.default_rng([seed, 0]).permutation(len(among))
    able = (group.labelled[among[group.labelled]] for group in labels.groups)
    return np.unique(
        np.concatenate([proteins[np.argsort(rank[proteins])[:count]] for proteins in able])
    )
