"""This module sorts the labels of a dataset's files by kind, such as GO, EC and KO."""

from collections.abc import Sequence
from dataclasses import replace

from signpair.data.kinds import EC, OTHER, aspects_of
from signpair.inputs.labels.annotations import Annotations
from signpair.inputs.labels.codes import GO_ID
from signpair.inputs.labels.ontology import Obo


def sort_by_kind(files: Sequence[Annotations], ontology: Obo | None) -> list[Annotations]:
    """Move the labels that are not the ontology's to each file's `other_kinds`.

    The files stay as they are if their labels are best taken as one kind, or if none has a term of
    the ontology, which is then most likely the wrong one.
    """
    by_kind = [_sorted(annotations, ontology) for annotations in files]
    has_main_kind = any(annotations.members for annotations in by_kind)
    if any(annotations.other_kinds for annotations in files) or (ontology and has_main_kind):
        return by_kind
    other_kinds = {aspect for annotations in by_kind for aspect in annotations.other_kinds}
    is_one_kind = has_main_kind + len(other_kinds) < 2 or any(map(_has_text_among_codes, by_kind))
    return list(files) if ontology or is_one_kind else by_kind


def _has_text_among_codes(annotations: Annotations) -> bool:
    """Free text in a column of codes, such as "no enzyme", marks the codes' negatives."""
    members = annotations.members
    return bool(annotations.other_kinds and members and not any(map(GO_ID.fullmatch, members)))


def _sorted(annotations: Annotations, ontology: Obo | None) -> Annotations:
    aspects = _aspects(annotations, ontology)
    members = {label: p for label, p in annotations.members.items() if label not in aspects}
    other_kinds = dict(annotations.other_kinds)
    for label, aspect in aspects.items():
        if aspect not in other_kinds:
            # A file that has GO terms and EC numbers would give a number if there were one.
            negatives = (
                annotations.proteins() if aspect == EC and members else annotations.negatives
            )
            other_kinds[aspect] = Annotations({}, dict(annotations.names), set(negatives))
        other_kinds[aspect].members[label] = annotations.members[label]
    negatives = annotations.negatives if members or not aspects else set()
    return replace(annotations, members=members, negatives=negatives, other_kinds=other_kinds)


def _aspects(annotations: Annotations, ontology: Obo | None) -> dict[str, str]:
    """Return the aspect of each of a file's labels that does not belong to the main kind."""
    terms = _terms(annotations, ontology)
    others = [label for label in annotations.members if label not in terms]
    aspects = aspects_of(others)
    return dict.fromkeys(others, OTHER) | aspects if ontology and not terms else aspects


def _terms(annotations: Annotations, ontology: Obo | None) -> set[str]:
    """Return the labels that are meant as the ontology's terms, even if it lacks them."""
    labels = annotations.members
    terms = set(filter(GO_ID.fullmatch, labels))
    if not ontology:
        return terms
    if all(map(str.isdecimal, labels)) and any(len(label) > 3 for label in labels):
        return set(labels)  # A spreadsheet has made numbers of the ids.
    prefixes = tuple({term.partition(":")[0] + ":" for term in ontology.names})
    terms |= {label for label in labels if label in ontology.names or label.startswith(prefixes)}
    names = set(map(str.casefold, ontology.names.values()))
    named = {label for label in labels if label.casefold() in names}
    # Free labels, such as keywords, can match a few of the ontology's names by chance.
    return terms | named if 2 * len(named) > len(labels) else terms
