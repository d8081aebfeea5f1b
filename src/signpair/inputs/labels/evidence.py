"""This module knows GO's evidence codes, and decides which annotations a dataset accepts."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from signpair.errors import InputError, suggest
from signpair.inputs.labels.codes import words_of
from signpair.inputs.log import InputLog

EXPERIMENTAL = frozenset(
    {"EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP", "TAS", "IC"}
)
OTHER_EVIDENCE = frozenset(
    {"IBA", "IBD", "IKR", "IRD", "ISS", "ISO", "ISA", "ISM", "IGC", "RCA", "NAS", "IEA", "NR", "ND"}
)
# These codes rest on interactions or on patterns of expression.
FROM_NETWORKS = ("IPI", "IGI", "HGI", "IEP", "HEP")
# Each code has one ECO term, and some have more for particular methods. They come from
# http://purl.obolibrary.org/obo/eco/gaf-eco-mapping.txt and its derived mapping.
_ECO_NUMBERS = {
    **{"EXP": [269], "IDA": [314], "IPI": [353], "IMP": [315], "IGI": [316], "IEP": [270]},
    **{"HTP": [6056], "HDA": [7005], "HMP": [7001], "HGI": [7003], "HEP": [7007]},
    **{"TAS": [304], "IC": [305], "NAS": [303], "ND": [307], "RCA": [245], "IGC": [317, 354]},
    **{"IBA": [318], "IBD": [319], "IKR": [320], "IRD": [321]},
    **{"ISS": [250, 31], "ISO": [266], "ISA": [247], "ISM": [255]},
    "IEA": [501, 7669, 249, 256, 259, 265, 313, 322, 323, 363, 364, 366, 7322],
}
CODE_OF_ECO = {f"ECO:{n:07}": code for code, numbers in _ECO_NUMBERS.items() for n in numbers}
ECO_ID = re.compile(r"ECO[:_]\d{7}", re.IGNORECASE)

# The log uses these words for the annotations that it counts.
IN_GAF = "GAF annotations"
IN_FLAT_FILE = "GO annotations of a UniProt flat file"
IN_OTHER_FILE = "annotations with an evidence code"
UNKNOWN_ECO = "annotations left out for an ECO id of no known GO code. `evidence` may list such ids"
SECOND_TIER = "annotations of other evidence, which are no labels but may vote as a second tier"
NEGATED = "annotations with the qualifier NOT"
NO_DATA = "annotations that say nothing is known (ND)"

_NOT = re.compile(r"(?<![a-z])not(?![a-z])", re.IGNORECASE)


class EvidenceFilter:
    """A filter judges the annotations of one file, and counts them for the log.

    `with_tiers` is for a model of all terms, which also uses what is known of the other evidence.
    """

    def __init__(
        self, evidence: str | Sequence[str], without: tuple[str, ...] = (), with_tiers: bool = False
    ) -> None:
        self._codes, self._without = accepted_codes(evidence), without
        self._has_second_tier = with_tiers and evidence == "experimental"
        self._marks_experiments = with_tiers and evidence != "experimental"
        self._counts: Counter[str | None] = Counter()
        self._in_second_tier = 0
        self._unknown: set[str] = set()

    def accepts(self, code: str, qualifier: str = "", count: int = 1) -> bool:
        """Judge `count` equal annotations. `code` holds GO codes or ECO ids; one must pass."""
        if (rejection := _why_rejected(qualifier, code, self._codes, self._without)) is UNKNOWN_ECO:
            self._unknown.add(code)
        if self.is_second_tier(code, qualifier):
            self._in_second_tier += count
        self._counts[rejection] += count
        return rejection is None

    def is_second_tier(self, code: str, qualifier: str = "") -> bool:
        """Return True if an annotation is rejected only because it rests on no experiment."""
        return (
            self._has_second_tier
            and not self._passes(code, qualifier, self._codes)
            and self._passes(code, qualifier, None)
        )

    def is_experimental(self, code: str, qualifier: str = "") -> bool:
        """Return True if an annotation rests on an experiment, where not all accepted ones do."""
        return self._marks_experiments and self._passes(code, qualifier, EXPERIMENTAL)

    def _passes(self, code: str, qualifier: str, accepted: frozenset[str] | None) -> bool:
        return _why_rejected(qualifier, code, accepted, self._without) is None

    def report(self, file: object, description: str, log: InputLog) -> None:
        """Log how many annotations were read, and how many were rejected for each reason."""
        log.add(file, "read", description, self._counts.total(), kind="evidence_codes")
        for reason in sorted(filter(None, self._counts)):
            if reason is UNKNOWN_ECO:
                log.add(file, "warning", reason, self._counts[reason], sorted(self._unknown))
            else:
                log.add(file, "skipped", reason, self._counts[reason])
        log.add(file, "read", SECOND_TIER, self._in_second_tier)


def codes_in(cell: str) -> list[str]:
    """Return the evidence codes in a cell, in their usual spelling.

    >>> codes_in("ida|ECO_0000501")
    ['IDA', 'ECO:0000501']
    """
    return words_of(cell.upper().replace("_", ":"))


def is_evidence(cell: str) -> bool:
    codes = codes_in(cell)
    known = (c in EXPERIMENTAL or c in OTHER_EVIDENCE or ECO_ID.fullmatch(c) for c in codes)
    return bool(codes) and all(known)


def accepted_codes(evidence: str | Sequence[str]) -> frozenset[str] | None:
    """Return the codes that the setting `evidence` accepts, or None if it accepts all."""
    if evidence == "all":
        return None
    if evidence == "experimental":
        return EXPERIMENTAL
    codes = frozenset(map(str.upper, evidence))
    if "EXPERIMENTAL" in codes:
        codes = codes - {"EXPERIMENTAL"} | EXPERIMENTAL
    known = EXPERIMENTAL | OTHER_EVIDENCE
    if unknown := sorted(code for code in codes - known if not ECO_ID.fullmatch(code)):
        advice = suggest(unknown[0], sorted(known))
        raise InputError(f"evidence: {unknown[0]!r} is not a GO evidence code. {advice}")
    return codes


@cache  # A million annotations have few distinct codes.
def _why_rejected(
    qualifier: str, cell: str, accepted: frozenset[str] | None, without: tuple[str, ...]
) -> str | None:
    """Return the reason to reject an annotation, or None if it is accepted."""
    if _NOT.search(qualifier):
        return NEGATED
    written = codes_in(cell)
    codes = [CODE_OF_ECO.get(code, code) for code in written]
    if set(codes) == {"ND"}:
        return NO_DATA
    usable = set()
    for spelling, code in zip(written, codes, strict=True):
        if code not in without:
            usable |= {spelling, code}
    if accepted is None and (usable or not codes):
        return None
    if accepted is not None and accepted & usable:
        return None
    if any(map(ECO_ID.fullmatch, codes)):
        return UNKNOWN_ECO
    return f"annotations with evidence that is not accepted ({', '.join(codes) or 'none'})"
