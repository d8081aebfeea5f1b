"""NCBI's tree of taxa, in arrays that are small enough to go whole into a model."""

from dataclasses import dataclass

import numpy as np

from signpair.arrays import Bools, Ints, check_array
from signpair.data.taxon_names import TaxonNames
from signpair.errors import require

UNKNOWN = 0  # in place of a taxon id
MAX_TAXON = 2**31 - 1
ABSENT = -1  # in place of a position

ROOT, CELLULAR, VIRUSES = 1, 131567, 10239
BACTERIA, ARCHAEA, EUKARYOTES = 2, 2157, 2759
OPISTHOKONTS, ANIMALS, FUNGI, GREEN_PLANTS = 33154, 33208, 4751, 33090
DOMAINS = (BACTERIA, ARCHAEA, EUKARYOTES, VIRUSES)


@dataclass(frozen=True, eq=False)
class Taxonomy:
    """A node takes 9 bytes. An id that was merged into another stands for that one.

    >>> taxa, parents, is_species = [1, 562, 83333], [0, 0, 1], [False, True, False]
    >>> tree = Taxonomy(*map(np.array, (taxa, parents, is_species, [662101], [1])))
    >>> tree.lineage(83333), tree.species(np.array([83333, 662101, 7])).tolist()
    ([1, 562, 83333], [562, 562, 7])
    """

    taxa: Ints  # (n_nodes,) ascending ids
    parents: Ints  # (n_nodes,) positions in `taxa`; a root is its own parent
    is_species: Bools  # (n_nodes,)
    merged: Ints  # (n_merged,) ascending ids that are no longer in use
    merged_into: Ints  # (n_merged,) positions in `taxa`
    names: TaxonNames | None = None

    def lineage(self, taxon: int) -> list[int]:
        """List the taxa from the root down to this one. An unknown taxon has none."""
        if not 0 < taxon <= MAX_TAXON or (node := self._nodes(np.array([taxon]))[0]) == ABSENT:
            return []
        path = [node]
        while (parent := self.parents[path[-1]]) != path[-1]:
            path.append(parent)
        return [int(self.taxa[node]) for node in reversed(path)]

    def species(self, taxa: Ints) -> Ints:
        """Replace each strain by its species. A taxon that is unknown, or has no species, stays."""
        nodes = above = self._nodes(taxa)
        while (climbing := ~self.is_species[above] & (self.parents[above] != above)).any():
            above = np.where(climbing, self.parents[above], above)
        species = self.taxa[np.where(self.is_species[above], above, nodes)]
        return np.where(nodes == ABSENT, taxa, species)

    def knows(self, taxa: Ints) -> Bools:
        return np.asarray(self._nodes(taxa) != ABSENT)

    def is_within(self, taxa: Ints, clade: int) -> Bools:
        """Say for each taxon whether the clade is in its lineage."""
        nodes = self._nodes(taxa)
        known, (top,) = nodes != ABSENT, self._nodes(np.array([clade]))
        while (climbing := (nodes != top) & (self.parents[nodes] != nodes)).any():
            nodes = np.where(climbing, self.parents[nodes], nodes)
        return np.asarray(known & (nodes == top))

    def check(self) -> None:
        size = max(len(self.taxa), 1)
        check_array(self.is_species, "b", size)
        tables = (self.taxa, self.parents, size), (self.merged, self.merged_into, len(self.merged))
        for ids, nodes, length in tables:
            check_array(ids, "i", length)
            check_array(nodes, "i", length)
            require((np.diff(ids, prepend=UNKNOWN) > 0).all(), "the taxa are out of order")
            require(((nodes >= 0) & (nodes < size)).all(), "the taxonomy lacks one of its taxa")
        require(not len(rootless(self.parents)), "a taxon is its own ancestor")
        if self.names:
            self.names.check()

    def _nodes(self, taxa: Ints) -> Ints:
        nodes, old = positions_in(self.taxa, taxa), positions_in(self.merged, taxa)
        moved = (nodes == ABSENT) & (old != ABSENT)
        nodes[moved] = self.merged_into[old[moved]]
        return nodes


def positions_in(ascending: Ints, wanted: Ints) -> Ints:
    """Return the position of each wanted number, or ABSENT."""
    if not len(ascending):
        return np.full(len(wanted), ABSENT)
    # With keys of a wider type, numpy would copy all the ids at each call.
    positions = np.searchsorted(ascending[:-1], np.asarray(wanted).astype(ascending.dtype))
    return np.where(ascending[positions] == wanted, positions, ABSENT)


def rootless(parents: Ints) -> Ints:
    """Find the nodes whose line of parents runs in a circle. Each round doubles the steps taken."""
    tops = parents
    for _ in range(len(parents).bit_length()):
        if np.array_equal(higher := tops[tops], tops):
            break
        tops = higher
    return np.flatnonzero(parents[tops] != tops)
