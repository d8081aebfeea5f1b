"""For people to read: the terms in order, each with the sum that gives its log-odds."""

from collections.abc import Iterable, Iterator

from signpair.model.results import Evidence, Hit, Prediction, Result
from signpair.naming.namer import Naming


def lines(results: Iterable[Result], precision: float) -> Iterator[str]:
    for number, result in enumerate(results):
        if number:
            yield "\n\n"
        yield from (f"{line}\n" for line in _protein(result, precision))


def _protein(result: Result, precision: float) -> Iterator[str]:
    yield f"{result.protein} {result.description}".strip()
    yield from (f"Note: {note}." for note in result.notes)
    if result.name:
        yield from _name(result.name)
    if hit := result.best_hit:
        yield f"Best hit: {_named(hit.id, hit.name)}; {_alignment(hit)}"
    elif result.homologue is not None:
        yield "No significant hit: nothing below rests on homology."
    scored = [p for p in result.predictions if p.probability is not None]
    if scored:
        calls = sum(prediction.call for prediction in scored)
        yield f"Called: {calls} of the {len(scored)} terms below. A call needs {precision:g}."
    for prediction in sorted(scored, key=lambda row: -(row.probability or 0)):
        yield ""
        yield from _term(prediction)


def _name(name: Naming) -> Iterator[str]:
    if name.product_probability is None:
        yield f"Name: {name.product}, since no name is probable enough"
        return
    source = f", from {', '.join(name.supporters)}" if name.supporters else ""
    yield f"Name: {name.product}; probability {name.product_probability:.3f}{source}"
    if name.gene:
        yield f"Gene: {name.gene}; probability {name.gene_probability:.3f}"


def _term(prediction: Prediction) -> Iterator[str]:
    term, reasons = prediction.term, prediction.reasons
    title = " ".join(dict.fromkeys(filter(None, [term.id, term.name])))
    verdict = ", called" if prediction.call else ""
    yield f"{title}: probability {prediction.probability:.3f}{verdict}"
    yield from (f"  This call {note}." for note in prediction.notes)
    if prediction.by_experiment is not None:
        yield f"  {'A' if prediction.by_experiment else 'No'} hit has this term by experiment."
    if prediction.region:
        yield "  Residues {}-{} voted by themselves.".format(*prediction.region)
    if prediction.via:
        yield f"  The hierarchy took this from {prediction.via}, whose sum is:"
    width = max((len(entry.protein.id) for entry in reasons.evidence), default=0)
    yield from (_evidence(entry, width) for entry in reasons.evidence)
    unlisted = "all other training proteins" if reasons.evidence else "all training proteins"
    yield f"  {reasons.unlisted:+7.2f}  {unlisted}"
    if reasons.head is not None:
        yield f"  {reasons.head:+7.2f}  the protein's own make-up"
    yield f"  {reasons.baseline:+7.2f}  baseline, before any evidence"
    yield f"= {prediction.log_odds:+7.2f}  log-odds"


def _evidence(entry: Evidence, width: int) -> str:
    protein, label = entry.protein, "has it  " if entry.positive else "lacks it"
    grounds = [_alignment(protein.hit)] if protein.hit else []
    if protein.link:
        grounds.append(f"close by {protein.link}")
    detail = "; ".join(grounds) or f"score {protein.score:.4g}"
    # The name comes last, since it may be long, and related proteins' names differ at the end.
    columns = f"{entry.contribution:+7.2f}", f"{protein.id:<{width}}", label, detail, protein.name
    return f"  {'  '.join(columns)}".rstrip()


def _named(protein: str, name: str) -> str:
    return f"{protein} {name}".strip()


def _alignment(hit: Hit) -> str:
    ranges = "query {}-{}, hit {}-{} of {}".format(*hit.query_range, *hit.hit_range, hit.length)
    return f"E={hit.evalue:.2g}, {hit.identity:.0%} identical, {ranges}"
