"""One aspect's labels, arranged for scoring all its terms at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from signpair.all_terms.hierarchy import Links, with_ancestors
from signpair.arrays import Bools, Floats, Ints
from signpair.data.kinds import OTHER, kinds_of
from signpair.data.labels import Group, Labels, Term

PSEUDOCOUNT = 0.1
EC_PRIOR = 1e-4
SPECIFIC = 0.05  # a term is specific if it has a smaller share of the labelled proteins


@dataclass(frozen=True, eq=False)
class Aspect:
    """The terms of an aspect are numbered by their position in its group."""

    labels: Labels
    group: Group
    pseudocount: float = PSEUDOCOUNT
    ec_prior: float | None = EC_PRIOR  # without one, EC numbers start from their frequencies too

    @property
    def name(self) -> str:
        return self.terms[0].aspect or ("all" if len(self.labels.groups) == 1 else OTHER)

    @cached_property
    def terms(self) -> list[Term]:
        return self.labels.terms_of(self.group)

    @cached_property
    def is_ec(self) -> bool:
        return set(kinds_of(self.terms)) == {"ec"}

    @cached_property
    def position_of(self) -> Ints:
        """Each term of `labels` has its position in the aspect here, or -1."""
        positions = np.full(len(self.labels.terms), -1, np.int32)
        positions[self.group.terms] = np.arange(len(self.group.terms))
        return positions

    @cached_property
    def term_keys(self) -> Ints:
        """Each term of `labels` has a random number here, or 0 if it is of another aspect."""
        keys = np.random.default_rng(0).integers(1, 2**63, len(self.labels.terms), np.uint64)
        return np.where(self.position_of >= 0, keys, np.uint64(0))

    @property
    def specific(self) -> Bools:
        """True for each term that says much of a protein, as "cellular process" does not."""
        return self.frequencies < SPECIFIC

    def positive(self, proteins: Ints) -> csr_array:
        """Return the labels of some proteins, (n_proteins, n_terms)."""
        return self.labels.positive[proteins][:, self.group.terms]

    @cached_property
    def labelled(self) -> Bools:
        """True for each protein of the reference that is labelled in the aspect."""
        labelled = np.zeros(self.labels.positive.shape[0], bool)
        labelled[self.group.labelled] = True
        return labelled

    @cached_property
    def in_second_tier(self) -> Bools:
        """True for each protein of the reference that has only weaker evidence in the aspect."""
        return self.group.votes(np.arange(len(self.labelled))) & ~self.labelled

    @cached_property
    def frequencies(self) -> Floats:
        """A term's frequency is its share of the proteins that are labelled in the aspect."""
        return self.frequencies_without(self.group.labelled[:0])

    def frequencies_without(self, proteins: Ints) -> Floats:
        """Return the frequencies as if these labelled proteins were not in the reference."""
        left_out = np.bincount(self.labels.positive[proteins].indices, None, len(self.labels.terms))
        counts = (self.labels.counts - left_out)[self.group.terms]
        n_labelled = len(self.group.labelled) - len(proteins)
        return np.asarray((counts + self.pseudocount) / (n_labelled + 1))

    @property
    def has_equal_priors(self) -> bool:
        """An EC number's frequency shows how many strains were curated, more than how common it is.

        Starting from it, a remote hit with a frequent number would beat a closer hit.
        """
        return self.is_ec and self.ec_prior is not None

    @cached_property
    def priors(self) -> Floats:
        """A term's prior is its probability before anything is known of the query."""
        return self.priors_from(self.frequencies)

    def priors_from(self, frequencies: Floats) -> Floats:
        return np.full(len(frequencies), self.ec_prior) if self.has_equal_priors else frequencies

    @cached_property
    def links(self) -> Links:
        position = {term.id: n for n, term in enumerate(self.terms)}
        parents = self.labels.ontology.parents
        pairs = [(n, position[p]) for t, n in position.items() for p in parents[t] if p in position]
        return Links(*np.array(pairs[::-1], np.int32).reshape(-1, 2).T.copy())

    def with_ancestors(self, chosen: Bools) -> tuple[Ints, Links]:
        """Return the chosen terms and their ancestors, and the links among them by their places."""
        return with_ancestors(chosen, self.links, self._first_links)

    @cached_property
    def _first_links(self) -> Ints:
        return np.searchsorted(-self.links.children, -np.arange(len(self.terms)))
