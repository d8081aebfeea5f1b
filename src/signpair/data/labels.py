"""Which proteins have which terms, and of which proteins that is known."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from signpair.arrays import Bools, Ints, check_array, distinct, stripes
from signpair.data.ontology import Ontology
from signpair.errors import require


@dataclass(frozen=True)
class Term:
    """A term is what is predicted. Users know it as a category."""

    key: str  # its id or name, as the config gives it
    name: str
    id: str = ""  # in the ontology; empty where several terms are merged
    aspect: str = ""


@dataclass(frozen=True, eq=False)
class Group:
    """Terms with the same labelled proteins, usually an aspect's, are fitted together."""

    terms: Ints  # positions in `Labels.terms`
    labelled: Ints  # ascending positions of proteins; those without a term are its negatives
    test: Bools | None = None  # (n_labelled,) the user's own split

    def has(self, proteins: Ints) -> Bools:
        """Say whether each of these proteins is labelled."""
        return self._is_labelled.take(proteins, mode="clip")

    @cached_property
    def _is_labelled(self) -> Bools:
        """The last entry is false, and stands for all later proteins."""
        is_labelled = np.zeros(self.labelled.max(initial=-1) + 2, bool)
        is_labelled[self.labelled] = True
        return is_labelled


@dataclass(frozen=True, eq=False)
class Labels:
    terms: list[Term]
    positive: csr_array  # bool (n_proteins, n_terms); a term includes all its descendants
    groups: list[Group]
    ontology: Ontology  # the terms and their ancestors
    updated: str = ""  # the date of the newest entry, such as 2025-06-18, if a flat file gave it

    def dense(self, group: Group, proteins: Ints) -> Bools:
        """Return a group's labels as methods take them, (n_terms, n_proteins)."""
        return np.ascontiguousarray(self.block(proteins, group.terms).T)

    def block(self, proteins: Ints, terms: Ints) -> Bools:
        """Say whether each protein has each term, (n_proteins, n_terms)."""
        return np.asarray(self.positive[proteins][:, terms].toarray())

    @cached_property
    def counts(self) -> Ints:
        """This is the number of proteins that have each term."""
        counts = np.zeros(len(self.terms), int)
        for stripe in stripes(self.positive.nnz, 16):
            counts += np.bincount(self.positive.indices[stripe], minlength=len(counts))
        return counts

    def counts_among(self, proteins: Bools) -> Ints:
        rows = np.flatnonzero(proteins)
        terms = (self.positive[rows[stripe]].indices for stripe in stripes(len(rows), 100))
        counts = (np.bincount(some, minlength=len(self.terms)) for some in terms)
        return sum(counts, np.zeros(len(self.terms), int))

    def above(self, terms: Ints) -> set[str]:
        """Return the ids of all ancestors of these terms."""
        return self.ontology.ancestors(*(self.terms[position].id for position in terms))

    def terms_of(self, group: Group) -> list[Term]:
        return [self.terms[position] for position in group.terms]

    def select(self, terms: Sequence[int]) -> Self:
        """Keep the terms at these ascending positions. Groups follow their first terms' order."""
        groups = [
            replace(group, terms=np.flatnonzero(inside))
            for group in self.groups
            if (inside := np.isin(terms, group.terms)).any()
        ]
        groups.sort(key=lambda group: group.terms[0])
        kept = [self.terms[position] for position in terms]
        ontology = self.ontology.above(term.id for term in kept)
        positive = self.positive[:, terms].sorted_indices()
        return replace(self, terms=kept, positive=positive, groups=groups, ontology=ontology)

    def beside(self, other: "Labels") -> Self:
        """Add the terms of another kind, which label the same proteins."""
        groups = [replace(group, terms=group.terms + len(self.terms)) for group in other.groups]
        return replace(
            self,
            terms=self.terms + other.terms,
            positive=hstack([self.positive, other.positive], format="csr"),
            groups=self.groups + groups,
            ontology=self.ontology.beside(other.ontology),
        )

    def labelled(self) -> Ints:
        """Return the proteins that are labelled in any group."""
        return distinct(np.concatenate([group.labelled for group in self.groups]))

    def without_unlabelled(self, kept: Ints | None = None) -> Self:
        """Renumber the labels for the labelled proteins, which are all that a model keeps.

        `kept` may name more proteins to keep.
        """
        kept = self.labelled() if kept is None else kept
        groups = [Group(g.terms, np.searchsorted(kept, g.labelled)) for g in self.groups]
        everyone = len(kept) == self.positive.shape[0]
        return replace(
            self, positive=self.positive if everyone else self.positive[kept], groups=groups
        )

    def check(self, n_proteins: int) -> None:
        shape = (n_proteins, len(self.terms))
        require(self.positive.shape == shape, "the labels do not match the proteins and terms")
        require(self.positive.dtype == bool, "the labels are not true or false")
        require(self.positive.data.all(), "a label is stored as false")
        require(len({term.key for term in self.terms}) == len(self.terms), "a category is repeated")
        for group in self.groups:
            for positions in (group.terms, group.labelled):
                check_array(positions, "i", max(len(positions), 1))
                require((np.diff(positions) > 0).all(), "positions are out of order")
        grouped = sorted(term for group in self.groups for term in group.terms.tolist())
        require(grouped == [*range(len(self.terms))], "the groups do not match the categories")
        everyone = np.array_equal(self.labelled(), np.arange(n_proteins))
        require(everyone, "the labelled proteins do not match the ids")
        self.ontology.check()
