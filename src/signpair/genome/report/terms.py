"""The terms that a genome's page knows: those that were called, and all above them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from signpair.data.annotation import Annotation, Call
from signpair.data.kinds import EC, OTHER, with_dashes
from signpair.data.ontology import Ontology
from signpair.inputs.labels.codes import canonical, lineage
from signpair.inputs.labels.enzymes import CLASSES

GO = "go"  # This is the aspect of a GO term that the model learnt without an ontology.


def calls_of(annotation: Annotation) -> list[Call]:
    return [*annotation.ec, *annotation.go, *annotation.other]


def called_terms(annotations: Sequence[Annotation], ontology: Ontology) -> Ontology:
    """Return the called terms and their ancestors. Each has an aspect, even in an older model."""
    terms = Ontology({}, {}, {})
    _add_terms(terms, (call for each in annotations for call in each.other), ontology, OTHER)
    _add_terms(terms, (call for each in annotations for call in each.go), ontology, GO)
    _add_enzymes(terms, (call for each in annotations for call in each.ec), ontology)
    return terms


def _add_terms(
    terms: Ontology, calls: Iterable[Call], ontology: Ontology, default_aspect: str
) -> None:
    for call in {call.id: call for call in calls}.values():
        for term in [call.id, *sorted(ontology.ancestors(call.id))]:
            terms.names[term] = ontology.names.get(term, call.name)
            terms.aspects[term] = call.aspect or default_aspect
            terms.parents[term] = ontology.parents.get(term, [])


def _add_enzymes(terms: Ontology, calls: Iterable[Call], ontology: Ontology) -> None:
    """A number's digits give its ancestors, since an older model has no ontology of them."""
    called = {call.id: call.name for call in calls}
    for number in called:
        classes = map(with_dashes, lineage(canonical(number))[:-1])
        for parent, term in pairwise(["", *classes, number]):
            terms.names[term] = _ec_name(term, called.get(term) or ontology.names.get(term, ""))
            terms.aspects[term] = EC
            terms.parents[term] = [parent] if parent else []


def _ec_name(number: str, name: str) -> str:
    """Put the number first. A model that has no name for it may give the number as its name.

    >>> _ec_name("2.7.1.1", "Hexokinase"), _ec_name("2.7.-.-", "2.7"), _ec_name("4.-.-.-", "")
    ('EC 2.7.1.1 Hexokinase', 'EC 2.7.-.-', 'EC 4.-.-.- Lyases')
    """
    digits = canonical(number)
    if not name or canonical(name) == digits:
        name = CLASSES.get(digits, "")
    return f"EC {number} {name.removesuffix(f' of class {digits}')}".strip()
