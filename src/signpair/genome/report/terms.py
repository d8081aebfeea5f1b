"""The terms that a genome's page knows: those that were called, and all above them."""

from collections.abc import Iterable, Iterator

from signpair.data.annotation import Annotation, Call
from signpair.data.ontology import Ontology

EC_ASPECT = "ec"
EC_CLASSES = {
    "1.-.-.-": "oxidoreductases",
    "2.-.-.-": "transferases",
    "3.-.-.-": "hydrolases",
    "4.-.-.-": "lyases",
    "5.-.-.-": "isomerases",
    "6.-.-.-": "ligases",
    "7.-.-.-": "translocases",
}


def calls_of(annotation: Annotation) -> list[Call]:
    return [*annotation.ec, *annotation.go, *annotation.other]


def called_terms(annotations: Iterable[Annotation], ontology: Ontology) -> Ontology:
    """Return the called terms and their ancestors. An EC number's digits give its ancestors."""
    calls = {call.id: call for annotation in annotations for call in calls_of(annotation)}
    enzymes = [call for call in calls.values() if call.aspect == EC_ASPECT]
    others = [call for call in calls.values() if call.aspect != EC_ASPECT]
    known = ontology.above(call.id for call in others)
    names, aspects, parents = dict(known.names), dict(known.aspects), dict(known.parents)
    for call in others:
        names[call.id] = call.name
        for term in {call.id} | known.ancestors(call.id):
            aspects[term] = call.aspect
        parents.setdefault(call.id, [])
    for call in enzymes:
        for number, above in _ec_lineage(call.id):
            names[number] = _ec_name(number, calls[number].name if number in calls else "")
            aspects[number], parents[number] = EC_ASPECT, above
    return Ontology(names, aspects, parents)


def _ec_lineage(number: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each class down to the number itself, with its parents.

    >>> list(_ec_lineage("2.7.-.-"))
    [('2.-.-.-', []), ('2.7.-.-', ['2.-.-.-'])]
    """
    digits = number.rstrip(".-").split(".")
    parents: list[str] = []
    for depth in range(1, len(digits)):
        above = ".".join(digits[:depth] + ["-"] * (4 - depth))
        yield above, parents
        parents = [above]
    yield number, parents


def _ec_name(number: str, name: str) -> str:
    """A model that has no name for an EC number may give the number in its place.

    >>> _ec_name("2.7.1.1", "hexokinase"), _ec_name("2.7.-.-", "2.7"), _ec_name("4.-.-.-", "")
    ('EC 2.7.1.1 hexokinase', 'EC 2.7.-.-', 'EC 4.-.-.- lyases')
    """
    is_only_the_number = name.removeprefix("EC").lstrip(" :") in (number, number.rstrip(".-"))
    return f"EC {number} {EC_CLASSES.get(number, '' if is_only_the_number else name)}".strip()
