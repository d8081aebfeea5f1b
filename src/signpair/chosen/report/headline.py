"""Says how good the model is and what it found, and goes no further than the numbers."""

from signpair.chosen.report.calls import ENOUGH_CALLS, HeldOutCalls
from signpair.chosen.report.predictions import Predictions, Tally
from signpair.chosen.report.results import Results
from signpair.data.labels import Labels
from signpair.errors import listed
from signpair.report.reliability import reliability_sentence
from signpair.report.run import rows
from signpair.report.wording import counted, percent

NAMED = 3  # A sentence names at most this many categories.


def quality(tested: HeldOutCalls, results: Results, precision: float) -> list[str]:
    if not tested.calls:
        return [
            f"No held-out protein reached the probability of {precision:g} that a call needs, so"
            " the precision of calls is unknown. The probabilities may still rank proteins well:"
            " see the AUC below."
        ]
    sentences = [
        _overall(tested, precision),
        _shortfalls(results, precision),
        _seldom_called(results),
        reliability_sentence(results.reliability),
    ]
    return list(filter(None, sentences))


def discoveries(predictions: Predictions, labels: Labels) -> list[str]:
    sentences = [
        _called(predictions.unlabelled, "unlabelled protein", "unlabelled proteins"),
        _called(predictions.queries, "query", "queries"),
        _commonest(predictions, labels),
        _homology(predictions),
    ]
    return [*filter(None, sentences)] or [
        "There were no unlabelled proteins or queries to annotate."
    ]


def _overall(tested: HeldOutCalls, precision: float) -> str:
    verdict = "which meets" if tested.precision >= precision else "short of"
    against = f", {verdict} the {100 * precision:g}% asked for"
    if tested.calls < ENOUGH_CALLS:
        against = f", but {counted(tested.calls, 'call is', 'calls are')} too few to judge by"
    caution = ", so the lack of a call says little" if tested.recall < 0.5 else ""
    return (
        f"On labelled proteins held out from training, {percent(tested.precision, precision)} of"
        f" its calls were right{against}. They found {percent(tested.recall)} of the known labels"
        f"{caution}."
    )


def _shortfalls(results: Results, precision: float) -> str:
    table = results.calibration.sort_values("precision", kind="stable")
    short = table[(table["calls"] >= ENOUGH_CALLS) & (table["precision"] < precision)]
    named = [
        f"{results.names[row['category']]} ({percent(row['precision'], precision)})"
        for row in rows(short)
    ]
    return f"Precision fell short in {listed(named, NAMED)}." if named else ""


def _seldom_called(results: Results) -> str:
    """Name the categories with few calls, since a good figure overall may hide them."""
    calls = results.calibration.set_index("category")["calls"].rename(results.names)
    kinds = {"no call": calls == 0, "too few calls to judge": calls.between(1, ENOUGH_CALLS - 1)}
    clauses = [
        f"{kind} in {_some([*calls.index[mask]])}" for kind, mask in kinds.items() if any(mask)
    ]
    return f"It made {', and '.join(clauses)}." if clauses else ""


def _some(names: list[str]) -> str:
    return listed(names) if len(names) <= NAMED else f"{len(names):,} categories"


def _called(tally: Tally, one: str, many: str) -> str:
    if not tally.proteins:
        return ""
    clauses = [f"{tally.called:,} got at least one call" if tally.called else "none got a call"]
    if tally.barred:
        clauses.append(f"{tally.barred:,} had a sequence too poor for a call")
    if tally.unscored:
        clauses.append(f"{tally.unscored:,} could not be scored")
    return f"Of {counted(tally.proteins, one, many)}, {listed(clauses)}."


def _commonest(predictions: Predictions, labels: Labels) -> str:
    names = {term.key: term.name or term.key for term in labels.terms}
    calls = predictions.calls
    named = [f"{names[key]} ({count:,})" for key, count in calls.most_common(NAMED)]
    lead = "The calls are in" if len(calls) <= NAMED else "The categories called most are"
    return f"{lead} {listed(named)}." if named else ""


def _homology(predictions: Predictions) -> str:
    if not predictions.calls or not predictions.has_evalues:
        return ""
    return (
        "A significant hit that has the category supports"
        f" {predictions.calls_with_hit.total():,} of {counted(predictions.calls.total(), 'call')}."
    )
