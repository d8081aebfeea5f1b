"""Which proteins have which terms, and of which proteins that is known."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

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
    second_tier: Ints | None = None  # ascending; proteins with only weaker evidence in the group

    def votes(self, proteins: Ints) -> Bools:
        """Say whether each of these proteins is labelled, or is in the second tier."""
        return self._tiers.take(proteins, mode="clip") > 0

    def has(self, proteins: Ints) -> Bools:
        """Say whether each of these proteins is labelled."""
        return np.equal(self._tiers.take(proteins, mode="clip"), 1)

    @property
    def voters(self) -> Ints:
        """These are the proteins of both tiers, in no order."""
        tiers = [self.labelled] if self.second_tier is None else [self.labelled, self.second_tier]
        return np.concatenate(tiers)

    @cached_property
    def _tiers(self) -> Ints:
        """Each protein has 1, 2, or 0 for neither. The last entry stands for all later proteins."""
        tiers = np.zeros(self.voters.max(initial=-1) + 2, np.int8)
        tiers[self.voters] = 2
        tiers[self.labelled] = 1
        return tiers

    def with_proteins(self, change: Callable[[Ints], Ints]) -> Self:
        """Apply one change to the positions of both tiers. The user's split is dropped."""
        second_tier = None if self.second_tier is None else change(self.second_tier)
        return type(self)(self.terms, change(self.labelled), None, second_tier)


@dataclass(frozen=True, eq=False)
class Labels:
    terms: list[Term]
    positive: csr_array  # bool (n_proteins, n_terms); a term includes all its descendants
    groups: list[Group]
    ontology: Ontology  # the terms and their ancestors
    updated: str = ""  # the date of the newest entry, such as 2025-06-18, if a flat file gave it
    # These are like `positive`. Where a protein is not labelled in a group, `both_tiers` adds its
    # terms of weaker evidence. They vote, but nothing is fitted or tested on them.
    both_tiers: csr_array | None = None
    experimental: csr_array | None = None  # the labels by experiment, if others were accepted too

    @property
    def voting(self) -> csr_array:
        """These are the labels that the proteins have when they vote, or are named as evidence."""
        return self.positive if self.both_tiers is None else self.both_tiers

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
        selected = self._with_matrices(lambda matrix: matrix[:, terms].sorted_indices())
        return replace(selected, terms=kept, groups=groups, ontology=ontology)

    def beside(self, other: "Labels") -> Self:
        """Add the terms of another kind, which label the same proteins."""
        groups = [replace(group, terms=group.terms + len(self.terms)) for group in other.groups]
        ontology = self.ontology.beside(other.ontology)
        joined = self._with_matrices(lambda matrix: hstack([matrix, other.positive], "csr"))
        if self.experimental is not None:  # The evidence for the other kinds is not known.
            unknown = csr_array(other.positive.shape, dtype=bool)
            joined = replace(joined, experimental=hstack([self.experimental, unknown], "csr"))
        return replace(
            joined, terms=self.terms + other.terms, groups=self.groups + groups, ontology=ontology
        )

    def with_second_tier(self, weaker: csr_array) -> Self:
        """Add labels of weaker evidence, in each group for the proteins that it lacks."""
        groups, both_tiers = [], self.positive
        for group in self.groups:
            in_group = np.isin(np.arange(len(self.terms)), group.terms)
            in_tier = (weaker @ in_group) & ~group.has(np.arange(weaker.shape[0]))
            both_tiers = both_tiers + _only(in_tier) @ weaker @ _only(in_group)
            groups.append(replace(group, second_tier=np.flatnonzero(in_tier)))
        if both_tiers.nnz == self.positive.nnz:
            return self
        return replace(self, groups=groups, both_tiers=both_tiers.tocsr().sorted_indices())

    def labelled(self, *, second_tier: bool = True) -> Ints:
        """Return the proteins that are labelled in any group, by default in either tier."""
        by_group = [group.voters if second_tier else group.labelled for group in self.groups]
        return distinct(np.concatenate(by_group))

    def without_unlabelled(self, kept: Ints | None = None) -> Self:
        """Renumber the labels for the labelled proteins, which are all that a model keeps.

        `kept` may name more proteins to keep.
        """
        rows = self.labelled() if kept is None else kept
        groups = [group.with_proteins(rows.searchsorted) for group in self.groups]
        everyone = len(rows) == self.positive.shape[0]
        shortened = self if everyone else self._with_matrices(lambda matrix: matrix[rows])
        return replace(shortened, groups=groups)

    def among(self, proteins: Bools) -> Self:
        """Return the labels without any trace of the other proteins. The numbers stay."""
        groups = [group.with_proteins(lambda tier: tier[proteins[tier]]) for group in self.groups]
        masked = self._with_matrices(lambda matrix: (_only(proteins) @ matrix).sorted_indices())
        return replace(masked, groups=groups)

    def _with_matrices(self, change: Callable[[csr_array], csr_array]) -> Self:
        return replace(
            self,
            positive=change(self.positive),
            both_tiers=None if self.both_tiers is None else change(self.both_tiers),
            experimental=None if self.experimental is None else change(self.experimental),
        )

    def check(self, n_proteins: int) -> None:
        shape = (n_proteins, len(self.terms))
        for matrix in (self.positive, self.both_tiers, self.experimental):
            if matrix is not None:
                require(matrix.shape == shape, "the labels do not match the proteins and terms")
                require(matrix.dtype == bool, "the labels are not true or false")
                require(matrix.data.all(), "a label is stored as false")
        require(len({term.key for term in self.terms}) == len(self.terms), "a category is repeated")
        for group in self.groups:
            for positions in (group.terms, group.labelled):
                check_array(positions, "i", max(len(positions), 1))
                require((np.diff(positions) > 0).all(), "positions are out of order")
            check_array(group.voters, "i", len(group.voters))
        grouped = sorted(term for group in self.groups for term in group.terms.tolist())
        require(grouped == [*range(len(self.terms))], "the groups do not match the categories")
        everyone = np.array_equal(self.labelled(), np.arange(n_proteins))
        require(everyone, "the labelled proteins do not match the ids")
        self.ontology.check()


def _only(kept: Bools) -> csr_array:
    """Return the diagonal matrix that clears all other rows or columns of a boolean matrix."""
    return diags_array(kept, dtype=bool, format="csr")
