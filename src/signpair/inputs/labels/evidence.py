"""GO's evidence codes, and which annotations a dataset accepts."""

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
FROM_NETWORKS = ("IPI", "IGI", "HGI", "IEP", "HEP")  # interactions, and patterns of expression
# The ECO term that stands for each code, and those that GO uses for particular methods, from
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

# The log's words for the annotations that `evidence` has judged.
IN_GAF = "GAF annotations"
IN_FLAT_FILE = "GO annotations of a UniProt flat file"
IN_OTHER_FILE = "annotations with an evidence code"
UNKNOWN_ECO = "annotations left out for an ECO id of no known GO code. `evidence` may list such ids"
NEGATED = "annotations with the qualifier NOT"
NO_DATA = "annotations that say nothing is known (ND)"

_NOT = re.compile(r"(?<![a-z])not(?![a-z])", re.IGNORECASE)


class EvidenceFilter:
    """Judges one file's annotations, and keeps count for the log."""

    def __init__(self, evidence: str | Sequence[str], without: tuple[str, ...] = ()) -> None:
        self._codes, self._without = accepted_codes(evidence), without
        self._verdicts: Counter[str | None] = Counter()
        self._unknown: set[str] = set()

    def accepts(self, code: str, qualifier: str = "", count: int = 1) -> bool:
        """`code` is a GO code, an ECO id, or several, of which one must pass."""
        if (verdict := _objection(qualifier, code, self._codes, self._without)) is UNKNOWN_ECO:
            self._unknown.add(code)
        self._verdicts[verdict] += count
        return verdict is None

    def report(self, file: object, description: str, log: InputLog) -> None:
        log.add(file, "read", description, self._verdicts.total(), kind="evidence_codes")
        for reason in sorted(filter(None, self._verdicts)):
            if reason is UNKNOWN_ECO:
                log.add(file, "warning", reason, self._verdicts[reason], sorted(self._unknown))
            else:
                log.add(file, "skipped", reason, self._verdicts[reason])


def codes_in(cell: str) -> list[str]:
    """
    >>> codes_in("ida|ECO_0000501")
    ['IDA', 'ECO:0000501']
    """
    return words_of(cell.upper().replace("_", ":"))


def is_evidence(cell: str) -> bool:
    codes = codes_in(cell)
    known = (c in EXPERIMENTAL or c in OTHER_EVIDENCE or ECO_ID.fullmatch(c) for c in codes)
    return bool(codes) and all(known)


def accepted_codes(evidence: str | Sequence[str]) -> frozenset[str] | None:
    """None stands for every code."""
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


@cache  # a million annotations have few values
def _objection(
    qualifier: str, cell: str, accepted: frozenset[str] | None, without: tuple[str, ...]
) -> str | None:
    if _NOT.search(qualifier):
        return NEGATED
    written = codes_in(cell)
    codes = [CODE_OF_ECO.get(code, code) for code in written]
    if set(codes) == {"ND"}:
        return NO_DATA
    left = {
        name for pair in zip(written, codes, strict=True) if pair[1] not in without for name in pair
    }
    if bool(left or not codes) if accepted is None else accepted & left:
        return None
    if any(map(ECO_ID.fullmatch, codes)):
        return UNKNOWN_ECO
    return f"annotations with evidence that is not accepted ({', '.join(codes) or 'none'})"
