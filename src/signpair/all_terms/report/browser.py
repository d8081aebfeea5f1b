"""Fills the protein browser with a whole ontology, its calls, and the labelled proteins."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from signpair.all_terms.aspect import Aspect
from signpair.all_terms.report.coverage import specific_terms
from signpair.data.labels import Labels
from signpair.model.results import Result, read_results
from signpair.report.browser import Browser, BrowserTerm, Label
from signpair.report.run import Run

# A reference with more proteins has many species, and a reader looks up none of its proteins.
MOST_LABELLED = 30_000


def empty_browser(run: Run, aspects: Sequence[Aspect]) -> Browser:
    """Make a browser that knows every term, so that it can say when one was never called."""
    parents, terms = _parents(run.labels), {}
    for number, aspect in enumerate(aspects):
        specific = set(specific_terms(aspect).tolist())
        for position, term in zip(aspect.group.terms.tolist(), aspect.terms, strict=True):
            is_broad = position not in specific
            terms[position] = BrowserTerm(term.key, term.name, number, is_broad, parents[position])
    in_order = [terms[position] for position in range(len(terms))]
    names = [aspect.name for aspect in aspects]
    return Browser(in_order, run.precision, aspects=names, brief_reasons=True)


def add_queries(browser: Browser, run: Run) -> Iterator[Result]:
    """Add each query's result and pass it on, so that the file is read only once."""
    for result in read_results(run.queries):
        browser.add_result(result, "queries")
        yield result


def add_unlabelled(browser: Browser, run: Run) -> Iterator[Result]:
    """Add and pass on the results of the dataset's proteins, with the aspects that each has."""
    ids = run.proteins.ids
    labelled = [{ids[n] for n in group.labelled.tolist()} for group in run.labels.groups]
    for result in read_results(run.unlabelled):
        labelled_in = [n for n, members in enumerate(labelled) if result.protein in members]
        browser.add_result(result, "unlabelled", labelled_in)
        yield result


def add_labelled(browser: Browser, run: Run) -> None:
    """Add the labelled proteins with their most specific labels, unless they are too many."""
    labelled = run.labels.labelled(second_tier=False)
    if len(labelled) > MOST_LABELLED:
        return
    most_specific = _most_specific(run.labels.positive[labelled], _parents(run.labels))
    terms_by_protein = np.split(most_specific.indices, most_specific.indptr[1:-1])
    for protein, terms in zip(labelled.tolist(), terms_by_protein, strict=True):
        labels = [Label(term) for term in terms.tolist()]
        browser.add_labelled(run.proteins.ids[protein], run.proteins.descriptions[protein], labels)


def _parents(labels: Labels) -> list[list[int]]:
    """Return the parents of each term, as positions in `labels.terms`."""
    positions = {term.id: position for position, term in enumerate(labels.terms)}
    parent_ids = (labels.ontology.parents.get(term.id, ()) for term in labels.terms)
    return [[positions[parent] for parent in ids if parent in positions] for ids in parent_ids]


def _most_specific(positive: csr_array, parents: list[list[int]]) -> csr_array:
    """Drop each label that is the parent of another label of the same protein."""
    links = [(child, parent) for child, above in enumerate(parents) for parent in above]
    children, above = np.array(links, int).reshape(-1, 2).T
    is_parent = csr_array((np.ones(len(links), bool), (children, above)), (len(parents),) * 2)
    return (positive > positive @ is_parent).sorted_indices()
