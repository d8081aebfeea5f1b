"""Which proteins are of one species, and so must be held out together."""

import numpy as np

from signpair.arrays import Ints
from signpair.data.proteins import Proteins
from signpair.data.taxonomy import UNKNOWN, Taxonomy
from signpair.errors import InputError


def species_of(proteins: Proteins, taxonomy: Taxonomy | None) -> Ints:
    """Return each protein's species. Without a taxonomy, each strain passes for a species."""
    if proteins.taxa is None:
        return np.full(len(proteins), UNKNOWN)
    return taxonomy.species(proteins.taxa) if taxonomy else proteins.taxa


def several_species(species: Ints) -> Ints:
    """Check that the species can be split. The proteins without a taxon stay together."""
    if len(taxa := np.setdiff1d(species, UNKNOWN)) < 2:
        fault = f"all are of taxon {taxa[0]}" if len(taxa) else "none has a taxon"
        raise InputError(
            f"Config, evaluation > split: `species` needs labelled proteins of several species, "
            f"but {fault}. Add species, or `taxa`, to the dataset, or use `random`."
        )
    return species
