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

THEMES, BROAD_TERMS = 12, 6  # in each aspect


class Count(NamedTuple):
    term: Term
    proteins: int


class AspectCoverage(NamedTuple):
    name: str
    asked: int  # the proteins that were annotated in it
    specific: int  # those with a specific call
    broad: int  # those with only broad calls
    themes: list[Count]
    broad_terms: list[Count]  # the commonest of those below which nothing was called


@dataclass(frozen=True, eq=False)
class Coverage:
    id: str
    title: str
    calls: Calls
    aspects: list[AspectCoverage]
    specific: int  # proteins with a specific call in any aspect
    specific_without_hit: int

    @classmethod
    def of(cls, calls: Calls, aspects: Sequence[Aspect], *, own: bool) -> Self:
        """The dataset's `own` proteins are annotated only in the aspects that they lack."""
        each = []
        for aspect in aspects:
            unlabelled = aspect.labels.positive.shape[0] - len(aspect.group.labelled)
            each.append(_in_aspect(calls, aspect, unlabelled if own else calls.proteins))
        specific = calls.reach(np.concatenate([specific_terms(aspect) for aspect in aspects]))
        names = ("unlabelled", "Unlabelled proteins") if own else ("queries", "Queries")
        return cls(*names, calls, each, int(specific.sum()), int((specific & ~calls.has_hit).sum()))


def specific_terms(aspect: Aspect) -> Ints:
    """Positions in `Labels.terms`. Where no term is rare, as with a few flat labels, all count."""
    return aspect.group.terms[aspect.specific] if aspect.specific.any() else aspect.group.terms


def _in_aspect(calls: Calls, aspect: Aspect, asked: int) -> AspectCoverage:
    """No term is rarer than its descendants, so the most specific calls tell who has a rare one."""
    labels, specific = aspect.labels, specific_terms(aspect)
    called, specifically = (int(calls.reach(t).sum()) for t in (aspect.group.terms, specific))
    themes = sorted(_themes(calls, labels, specific), key=lambda theme: -theme.proteins)
    broad = np.setdiff1d(aspect.group.terms, specific)
    counts = calls.most_specific.sum(axis=0)[broad]
    commonest = np.argsort(-counts, kind="stable")[:BROAD_TERMS]
    broad_terms = [Count(labels.terms[broad[n]], int(counts[n])) for n in commonest if counts[n]]
    return AspectCoverage(
        aspect.name, asked, specifically, called - specifically, themes, broad_terms
    )


def _themes(calls: Calls, labels: Labels, terms: Ints) -> Iterator[Count]:
    """In turn, the term with the most proteins that none before it has. The deepest wins a tie.

    Simply the commonest terms would be one lineage, saying the same thing a dozen times.
    """
    implied = _implied(labels, np.intersect1d(calls.most_specific.indices, terms), terms)
    having = (calls.most_specific @ implied).tocsc()  # (n_proteins, len(terms))
    left = np.ones(calls.proteins, int)
    for _ in range(THEMES):
        if not (gains := left @ having).any():
            return
        tied = np.flatnonzero(gains == gains.max()).tolist()
        best = max(tied, key=lambda n: len(labels.above(terms[n : n + 1])))
        members = having[:, [best]].indices
        left[members] = 0
        yield Count(labels.terms[terms[best]], len(members))


def _implied(labels: Labels, called: Ints, terms: Ints) -> csr_array:
    """bool (n_terms, len(terms)): each called term, and its ancestors among `terms`."""
    column = {labels.terms[term].id: n for n, term in enumerate(terms.tolist())}
    cells = [*zip(called.tolist(), terms.searchsorted(called).tolist(), strict=True)]
    for term in called:
        cells += [(term, column[id]) for id in labels.above(term[None]) if id in column]
    rows, columns = np.array(cells, int).reshape(-1, 2).T
    return csr_array((np.ones(len(rows), bool), (rows, columns)), (len(labels.terms), len(terms)))
