"""One aspect's labels, arranged for scoring all its terms at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from signpair.arrays import Bools, Floats, Ints
from signpair.data.labels import Group, Labels, Term

PSEUDOCOUNT = 0.1
SPECIFIC = 0.05  # a term is specific if it has a smaller share of the labelled proteins


@dataclass(frozen=True, eq=False)
class Aspect:
    labels: Labels
    group: Group
    pseudocount: float = PSEUDOCOUNT

    @property
    def name(self) -> str:
        return self.terms[0].aspect or "all"

    @cached_property
    def terms(self) -> list[Term]:
        return self.labels.terms_of(self.group)

    @property
    def specific(self) -> Bools:
        """(n_terms,) those that say much of a protein, as "cellular process" does not."""
        return self.frequencies < SPECIFIC

    def positive(self, proteins: Ints) -> csr_array:
        """(n_proteins, n_terms)"""
        return self.labels.positive[proteins][:, self.group.terms]

    @cached_property
    def labelled(self) -> Bools:
        """Whether each protein of the reference is labelled in the aspect."""
        labelled = np.zeros(self.labels.positive.shape[0], bool)
        labelled[self.group.labelled] = True
        return labelled

    @cached_property
    def frequencies(self) -> Floats:
        """(n_terms,) among the proteins that are labelled in the aspect."""
        return self.frequencies_without(self.group.labelled[:0])

    def frequencies_without(self, proteins: Ints) -> Floats:
        """As if these labelled proteins were not in the reference."""
        _, theirs = self.labels.cells(proteins, terms := self.group.terms)
        counts = self.labels.counts[terms] - np.bincount(theirs, minlength=len(terms))
        n_labelled = len(self.group.labelled) - len(proteins)
        return np.asarray((counts + self.pseudocount) / (n_labelled + 1))

    @cached_property
    def links(self) -> tuple[Ints, Ints]:
        """The children and the parents, (n_links,) each, as positions among the aspect's terms."""
        position = {term.id: n for n, term in enumerate(self.terms)}
        parents = self.labels.ontology.parents
        pairs = [(n, position[p]) for t, n in position.items() for p in parents[t] if p in position]
        children, above = np.array(pairs[::-1], np.int32).reshape(-1, 2).T.copy()
        return children, above
