"""This module adds an annotation to what a CDS already says, and loses none of that."""

from collections.abc import Iterable
from dataclasses import dataclass

from signpair.data.annotation import Annotation
from signpair.data.genome import GenomeProtein, Qualifiers, first


@dataclass(frozen=True)
class Keys:
    """These are the keys that the two formats spell differently."""

    note: str
    ec: str
    go: str


GENBANK_KEYS = Keys(note="note", ec="EC_number", go="db_xref")
GFF_KEYS = Keys(note="Note", ec="ec_number", go="Ontology_term")


def annotated(
    given: Qualifiers, protein: GenomeProtein, annotation: Annotation, keys: Keys
) -> Qualifiers:
    """Return new qualifiers. Annotating those again changes nothing.

    A given product makes way for ours, and moves to a note. A given gene symbol stays, since other
    features refer to it, and then ours goes in a note. A pseudogene stays as it is.
    """
    qualifiers = dict(given)
    if protein.record.is_pseudo:
        return qualifiers
    products = given.get("product") or [protein.given_product]
    notes = [f"given product: {name}" for name in products if name not in ("", annotation.product)]
    qualifiers["product"] = [annotation.product]
    if annotation.gene and not first(given, "gene"):
        qualifiers["gene"] = [annotation.gene]
    elif annotation.gene and annotation.gene not in given["gene"]:
        notes.append(f"predicted gene: {annotation.gene}")
    _extend(qualifiers, keys.ec, (call.id for call in annotation.ec))
    _extend(qualifiers, keys.go, (call.id for call in annotation.go))
    _extend(qualifiers, keys.note, notes)
    return qualifiers


def _extend(qualifiers: Qualifiers, key: str, values: Iterable[str]) -> None:
    known = qualifiers.get(key, [])
    if new := [value for value in values if value not in known]:
        qualifiers[key] = known + new
