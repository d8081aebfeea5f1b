"""How much of a set of proteins got specific calls, and which terms sum those calls up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.report.calls import Calls
from signpair.arrays import Ints
from signpair.data.labels import Labels, Term
from signpair.report.browser import ProteinSet

THEMES, BROAD_TERMS = 12, 6  # The page lists this many in each aspect.
TITLES = {"queries": "Queries", "unlabelled": "Unlabelled proteins"}


class Count(NamedTuple):
    term: Term
    proteins: int


class AspectCoverage(NamedTuple):
    name: str
    predicted: int  # proteins that were predicted in the aspect
    specific: int  # proteins with a specific call
    broad: int  # proteins with only broad calls
    themes: list[Count]
    broad_terms: list[Count]  # the commonest broad calls that have no call below them


@dataclass(frozen=True, eq=False)
class Coverage:
    id: ProteinSet
    title: str
    calls: Calls
    aspects: list[AspectCoverage]
    specific: int  # proteins with a specific call in any aspect
    specific_without_hit: int

    @classmethod
    def of(cls, protein_set: ProteinSet, calls: Calls, aspects: Sequence[Aspect]) -> Self:
        by_aspect = []
        for aspect in aspects:
            # The dataset's proteins are predicted only where they are not labelled.
            unlabelled = aspect.labels.positive.shape[0] - len(aspect.group.labelled)
            predicted = calls.proteins if protein_set == "queries" else unlabelled
            by_aspect.append(_in_aspect(calls, aspect, predicted))
        specific = calls.has_any_of(np.concatenate([specific_terms(aspect) for aspect in aspects]))
        without_hit = int((specific & ~calls.has_hit).sum())
        return cls(
            protein_set, TITLES[protein_set], calls, by_aspect, int(specific.sum()), without_hit
        )


def specific_terms(aspect: Aspect) -> Ints:
    """Return positions in `Labels.terms`. If no term is rare, every term counts as specific."""
    return aspect.group.terms[aspect.specific] if aspect.specific.any() else aspect.group.terms


def _in_aspect(calls: Calls, aspect: Aspect, predicted: int) -> AspectCoverage:
    """No term is rarer than its descendants, so the most specific calls tell who has a rare one."""
    labels, specific = aspect.labels, specific_terms(aspect)
    with_call = int(calls.has_any_of(aspect.group.terms).sum())
    with_specific = int(calls.has_any_of(specific).sum())
    themes = sorted(_themes(calls, labels, specific), key=lambda theme: -theme.proteins)
    broad = np.setdiff1d(aspect.group.terms, specific)
    counts = calls.most_specific.sum(axis=0)[broad]
    commonest = np.argsort(-counts, kind="stable")[:BROAD_TERMS]
    broad_terms = [Count(labels.terms[broad[n]], int(counts[n])) for n in commonest if counts[n]]
    return AspectCoverage(
        aspect.name, predicted, with_specific, with_call - with_specific, themes, broad_terms
    )


def _themes(calls: Calls, labels: Labels, terms: Ints) -> Iterator[Count]:
    """Yield the term that adds the most proteins, again and again. The deepest wins a tie.

    The commonest terms alone would be one lineage, which says the same thing a dozen times.
    """
    implied = _implied(labels, np.intersect1d(calls.most_specific.indices, terms), terms)
    having = (calls.most_specific @ implied).tocsc()  # (n_proteins, len(terms))
    uncovered = np.ones(calls.proteins, int)
    for _ in range(THEMES):
        if not (gains := uncovered @ having).any():
            return
        tied = np.flatnonzero(gains == gains.max()).tolist()
        best = max(tied, key=lambda n: len(labels.above(terms[n : n + 1])))
        members = having[:, [best]].indices
        uncovered[members] = 0
        yield Count(labels.terms[terms[best]], len(members))


def _implied(labels: Labels, called: Ints, terms: Ints) -> csr_array:
    """Mark each called term and its ancestors among `terms`, as (n_terms, len(terms))."""
    column = {labels.terms[term].id: n for n, term in enumerate(terms.tolist())}
    cells = [*zip(called.tolist(), terms.searchsorted(called).tolist(), strict=True)]
    for term in called:
        cells += [(term, column[id]) for id in labels.above(term[None]) if id in column]
    rows, columns = np.array(cells, int).reshape(-1, 2).T
    return csr_array((np.ones(len(rows), bool), (rows, columns)), (len(labels.terms), len(terms)))
