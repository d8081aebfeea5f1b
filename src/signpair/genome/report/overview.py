"""How many of a genome's proteins fall under each term of a GO slim, and under each EC class."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from signpair.data.annotation import Annotation
from signpair.data.kinds import EC
from signpair.data.ontology import Ontology
from signpair.genome.report.terms import calls_of

FIRST_ASPECTS = ["molecular_function", "biological_process", "cellular_component", EC]


class Bar(NamedTuple):
    term: str
    name: str
    proteins: int


class Chart(NamedTuple):
    aspect: str
    is_go: bool
    proteins: int  # with any call in the aspect
    under_no_bar: int
    bars: list[Bar]  # the longest first


def charts(annotations: Sequence[Annotation], terms: Ontology) -> list[Chart]:
    """Return a chart for each aspect that has a call. Outside GO, the top terms get the bars."""
    go_aspects = {terms.aspects[call.id] for annotation in annotations for call in annotation.go}
    slim = _go_slim()
    charted = {
        term
        for term, aspect in terms.aspects.items()
        if (term in slim if aspect in go_aspects else not terms.parents[term])
    }

    @cache
    def bars_over(term: str) -> set[str]:
        return charted & {term, *terms.ancestors(term)}

    by_term: Counter[str] = Counter()
    with_call: Counter[str] = Counter()
    under_a_bar: Counter[str] = Counter()
    for annotation in annotations:
        calls = calls_of(annotation)
        by_term.update({term for call in calls for term in bars_over(call.id)})
        with_call.update({terms.aspects[call.id] for call in calls})
        under_a_bar.update({terms.aspects[call.id] for call in calls if bars_over(call.id)})

    bars = [Bar(term, terms.names[term] or term, count) for term, count in by_term.items()]
    bars.sort(key=lambda bar: (-bar.proteins, bar.term))
    return [
        Chart(
            aspect,
            aspect in go_aspects,
            with_call[aspect],
            with_call[aspect] - under_a_bar[aspect],
            [bar for bar in bars if terms.aspects[bar.term] == aspect],
        )
        for aspect in _in_order(with_call)
    ]


def _in_order(aspects: Collection[str]) -> list[str]:
    first = [aspect for aspect in FIRST_ASPECTS if aspect in aspects]
    return first + sorted(set(aspects) - set(first))


def _go_slim() -> set[str]:
    lines = files(__package__).joinpath("go_slim.txt").read_text(encoding="utf-8").splitlines()
    return {line.split()[0] for line in lines if not line.startswith("#")}
