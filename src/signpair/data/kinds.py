"""The table of the kinds of label that a model can learn beside an ontology's terms.

Each kind is an aspect of its own, so a protein can be labelled in one and unknown in another.
"""

import re
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from signpair.data.labels import Term

EC, OTHER = "ec", "other"  # These are aspects. `OTHER` takes the labels of no known kind.
EC_LEVELS = 4


class LabelKind(NamedTuple):
    title: str  # what a sentence calls the aspect
    pattern: re.Pattern[str]  # matches a label, as the readers spell it


# The subclasses of EC run up to the twenties, and from 97 to 99. Those of CATH go in tens.
_EC_SUBCLASS = r"(?:[1-9]|[12]\d|9[789])"
_EC_NUMBER = rf"[1-7](?:\.{_EC_SUBCLASS}(?:\.\d\d?(?:\.[nB]?\d+)?)?)?"

KINDS = {
    EC: LabelKind("EC numbers", re.compile(_EC_NUMBER)),
    "ko": LabelKind("KEGG orthologues", re.compile(r"(?:ko:)?K\d{5}")),
    "cog": LabelKind("COGs", re.compile(r"(?:ar)?[CK]OG\d{4,5}")),
    "pfam": LabelKind("Pfam families", re.compile(r"PF\d{5}(?:\.\d+)?")),
    "interpro": LabelKind("InterPro entries", re.compile(r"IPR\d{6}")),
}


def aspects_of(labels: Collection[str]) -> dict[str, str]:
    """Return the aspect of each label that is of a kind in the table.

    Other schemes have dotted codes too, so they are EC numbers only if nearly all of them could
    be, and one has four levels.

    >>> aspects_of(["2.7.1.1", "3", "K00844", "kinase"])
    {'2.7.1.1': 'ec', '3': 'ec', 'K00844': 'ko'}
    >>> aspects_of(["1.10.8.10", "3.40.50.300"])
    {}
    """
    aspects = {
        label: aspect
        for label in labels
        for aspect, kind in KINDS.items()
        if kind.pattern.fullmatch(label)
    }
    numbers = [label for label, aspect in aspects.items() if aspect == EC]
    dotted = [label for label in labels if re.fullmatch(r"\d+(?:\.\w+)+", label)]
    has_full_number = any(number.count(".") == EC_LEVELS - 1 for number in numbers)
    if has_full_number and len(numbers) >= 0.9 * len(dotted):
        return aspects
    return {label: aspect for label, aspect in aspects.items() if aspect != EC}


def kinds_of(terms: Sequence[Term]) -> list[Literal["go", "ec", "other"]]:
    """Say of each of a model's terms whether it is a GO term, an EC number or neither.

    Give all the model's terms. One that learnt only EC numbers has no aspects, and there a term
    such as "2.7" is known by the others.

    >>> kinds_of([Term(code, "", code) for code in ("GO:0016301", "2.7", "2.7.1.1", "pump")])
    ['go', 'ec', 'ec', 'other']
    """
    guessed = aspects_of([term.id for term in terms if not term.aspect])

    def kind(term: Term) -> Literal["go", "ec", "other"]:
        if term.id.startswith("GO:"):
            return "go"
        return "ec" if (term.aspect or guessed.get(term.id)) == EC else "other"

    return list(map(kind, terms))


def with_dashes(ec_number: str) -> str:
    """Write an EC number with all four levels.

    >>> with_dashes("2.7"), with_dashes("2.7.1.-")
    ('2.7.-.-', '2.7.1.-')
    """
    return ec_number + ".-" * (EC_LEVELS - 1 - ec_number.count("."))
