"""With networks, what a protein's scores mean depends on whether it has partners.

A new protein gets what the other sources would have given alone. One of the dataset's proteins
without a labelled partner gets that too, but shifted, since its absence is evidence. For those with
partners the sources are weighed anew.
"""

from collections.abc import Sequence

import numpy as np

from signpair.arrays import Bools, Floats, Ints
from signpair.methods import METHODS, MethodKey
from signpair.model.classifier import LINKED, NEW, UNLINKED


def of_networks(members: Sequence[MethodKey]) -> Bools:
    return np.array([METHODS[key.method].needs == "partners" for key in members])


def status_of(scores: Floats, networks: Bools) -> Ints:
    """Tell the status of the dataset's proteins from scores (n_terms, n_members, n_proteins)."""
    if not networks.any():
        return np.full(scores.shape[2], NEW)
    return np.where(scores[:, networks].any(axis=(0, 1)), LINKED, UNLINKED)
