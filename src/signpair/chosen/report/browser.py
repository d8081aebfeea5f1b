"""Fills the protein browser with the chosen categories and the labelled proteins."""

from collections import defaultdict

from signpair.chosen.report.held_out import HeldOut
from signpair.report.browser import Browser, BrowserTerm, Label
from signpair.report.run import Run


def empty_browser(run: Run) -> Browser:
    """Make a browser without a hierarchy, since every category has a prediction of its own."""
    return Browser([BrowserTerm(term.key, term.name) for term in run.labels.terms], run.precision)


def add_labelled(browser: Browser, run: Run, held_out: HeldOut) -> None:
    """Add each labelled protein with its categories, and those that it got while held out."""
    proteins, positive = run.proteins, run.labels.positive
    probabilities: dict[int, dict[int, float]] = defaultdict(dict)
    for protein, term, probability in held_out.notable.itertuples(index=False):
        probabilities[protein][term] = probability
    for protein in run.labels.labelled().tolist():
        known = positive.indices[positive.indptr[protein] : positive.indptr[protein + 1]].tolist()
        tested = probabilities[protein]
        terms = sorted({*known, *tested})
        labels = [Label(term, term in known, tested.get(term)) for term in terms]
        note = _note(has_category=bool(known), was_tested=held_out.most_probable[protein] >= 0)
        browser.add_labelled(proteins.ids[protein], proteins.descriptions[protein], labels, note)


def _note(*, has_category: bool, was_tested: bool) -> str:
    sentences = [] if has_category else ["It is in none of these categories."]
    if was_tested:
        sentences.append("Any probability below is from when it was held out.")
    else:
        sentences.append("It was never held out.")
    return " ".join(sentences)
