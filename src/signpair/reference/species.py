"""Which proteins are of one species, and so must be held out together."""

import numpy as np

from signpair.arrays import Ints
from signpair.data.proteins import Proteins
from signpair.data.taxonomy import UNKNOWN, Taxonomy
from signpair.errors import InputError


def species_of(proteins: Proteins, taxonomy: Taxonomy | None) -> Ints:
    """(n_proteins,) Without a taxonomy, each strain passes for a species."""
    if proteins.taxa is None:
        return np.full(len(proteins), UNKNOWN)
    return taxonomy.species(proteins.taxa) if taxonomy else proteins.taxa


def several_species(species: Ints) -> Ints:
    """As the families of a split. The proteins without a taxon stay together."""
    if len(found := np.setdiff1d(species, UNKNOWN)) < 2:
        fault = f"all are of taxon {found[0]}" if len(found) else "none has a taxon"
        raise InputError(
            f"Config, evaluation > split: `species` needs labelled proteins of several species, "
            f"but {fault}. Add species, or `taxa`, to the dataset, or use `random`."
        )
    return species
