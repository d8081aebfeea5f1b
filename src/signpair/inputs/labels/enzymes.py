"""This module spells and names the terms of the aspect `ec`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from signpair.data.kinds import with_dashes
from signpair.data.labels import Labels, Term
from signpair.data.ontology import Ontology
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.ontology import Obo

CLASSES = {
    "1": "Oxidoreductases",
    "2": "Transferases",
    "3": "Hydrolases",
    "4": "Lyases",
    "5": "Isomerases",
    "6": "Ligases",
    "7": "Translocases",
}
_UNIPROT_PRODUCT = re.compile(r"(?:Probable |Putative )?(.*?)(?: \(Fragments?\))? OS=")
_UNINFORMATIVE = re.compile(r"(?i)uncharacteri[sz]ed|hypothetical|polyprotein")
# These endings describe one protein, and not the activity.
_PARTICULARS = re.compile(
    r",? (?:(?:alpha|beta|gamma|delta|large|small|catalytic) )?(?:subunit|chain)(?: \w+)?(?:, .*)?$"
    r"|, [a-z][a-z/ ]+$| \d{1,2}$"
)


def as_enzymes(
    labels: Labels, annotations: Annotations, descriptions: Sequence[str], go: Obo | None
) -> Labels:
    """Write the EC numbers of `labels` with dashes, and name those that the user did not.

    GO's name is best, since a product can be far narrower than its number.
    """
    names = _commonest_products(annotations, descriptions)
    names |= (_activities(go) if go else {}) | CLASSES | annotations.names
    terms = []
    for term in labels.terms:
        number = with_dashes(term.id)
        terms.append(Term(number, names.get(term.id) or _class_name(term.id), number, term.aspect))
    parents = {
        with_dashes(number): list(map(with_dashes, above))
        for number, above in labels.ontology.parents.items()
    }
    ontology = Ontology(
        {term.id: term.name for term in terms}, {term.id: term.aspect for term in terms}, parents
    )
    return replace(labels, terms=terms, ontology=ontology)


def _class_name(number: str) -> str:
    return f"{CLASSES[number[0]]} of class {number}"


def _activities(go: Obo) -> dict[str, str]:
    """Name each number after its GO term. Of several, one must lie above all the others."""
    names = {}
    for number, terms in go.terms_of_enzyme.items():
        highest = {term for term in terms if go.ancestors(term).isdisjoint(terms)}
        if len(highest) == 1:
            names[number] = go.names[highest.pop()].replace(" activity", "")
    return names


def _commonest_products(annotations: Annotations, descriptions: Sequence[str]) -> dict[str, str]:
    """Name each full number after the proteins that have no other."""
    numbers_of = defaultdict(list)
    for number, proteins in annotations.members.items():
        for protein in proteins:
            numbers_of[protein].append(number)
    names = {}
    for number, proteins in annotations.members.items():
        if with_dashes(number) == number:
            alone = (descriptions[p] for p in proteins if len(numbers_of[p]) == 1)
            names[number] = _commonest_product(alone)
    return names


def _commonest_product(descriptions: Iterable[str]) -> str:
    """Return the commonest product in UniProt's headers. The shortest wins a tie."""
    written = Counter(match[1] for match in map(_UNIPROT_PRODUCT.match, descriptions) if match)
    products: Counter[str] = Counter()
    for product, count in written.items():
        if not _UNINFORMATIVE.search(product):
            products[_PARTICULARS.sub("", product)] += count
    return min(products, key=lambda name: (-products[name], len(name), name), default="")
