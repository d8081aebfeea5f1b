"""This module tells DNA and RNA from protein, and translates coding sequences."""

import re

from Bio.Data.CodonTable import unambiguous_dna_by_id
from Bio.Seq import translate

from signpair.errors import InputError

MIN_SHARE_OF_BASES = 0.9  # This leaves room for ambiguity codes.
STANDARD_CODE = 1

_FOREIGN = re.compile(r"[^ACGTURYSWKMBDHVNacgturyswkmbdhvn\s\d.~-]")
_U_AS_T = bytes.maketrans(b"U", b"T")
# Layout says nothing about the molecule, and nor does N, which both alphabets have.
_UNINFORMATIVE = re.sub(rb"[A-MO-Z]", b"", bytes(range(128)))
_QUALIFIER = re.compile(r"\[\s*(frame|transl_table)\s*=\s*([^\]]*?)\s*\]")
# NCBI marks a missing start with "<", or with ">" on the reverse strand.
_NO_START = re.compile(r"\[partial=5|\[location=(complement\([^\]]*>|(?!complement)[^\]]*<)")


class QualifierError(InputError):
    """A header names a reading frame or a genetic code that does not exist."""


def looks_like_nucleotides(text: str, min_bases: int) -> bool:
    """Return True if `text` is nearly all bases, of three kinds or more: poly-alanine is not.

    >>> looks_like_nucleotides("atggcnttacga", 9), looks_like_nucleotides("GAGAGAGAGAGA", 9)
    (True, False)
    """
    letters = text.encode("ascii", "ignore").upper().translate(_U_AS_T, _UNINFORMATIVE)
    counts = [letters.count(base) for base in b"ACGT"]
    return counts.count(0) <= 1 and sum(counts) >= max(min_bases, MIN_SHARE_OF_BASES * len(letters))


def check_genetic_code(code: object) -> None:
    if code not in unambiguous_dna_by_id:
        raise InputError(
            f"there is no genetic code {code!r}. Give the number of one of NCBI's tables: "
            f"{', '.join(map(str, sorted(unambiguous_dna_by_id)))}."
        )


def foreign_base(text: str) -> str | None:
    """Return the first character that is neither a base nor layout."""
    return match[0] if (match := _FOREIGN.search(text)) else None


def translate_coding(text: str, header: str = "", code: int = STANDARD_CODE) -> tuple[str, int]:
    """Return the protein, and the number of bases left over after its last codon.

    NCBI's [frame=] and [transl_table=] in `header` override frame 1 and `code`. A whole gene starts
    with M at any start codon of its code. The standard code is the exception: its other start
    codons are so rare that a leading CTG or TTG more likely begins a fragment.

    >>> translate_coding("AUG aaa TAA g")
    ('MK*', 1)
    >>> translate_coding("GTGTGA", "[transl_table=4]"), translate_coding("cGTGAAA", "[frame=2]")
    (('MW', 0), ('VK', 0))
    """
    frame, code = _frame_and_code(header, code)
    if foreign := foreign_base(text):
        raise InputError(
            f"{foreign.upper()!r} is not a nucleotide. Remove it, or turn `translate` off if "
            "these are proteins."
        )
    bases = re.sub(r"[\s\d.~-]+", "", text).upper().replace("U", "T")[frame - 1 :]
    spare = len(bases) % 3
    protein = str(translate(bases[: len(bases) - spare], code))
    may_start = code != STANDARD_CODE and frame == 1 and not _NO_START.search(header)
    if may_start and bases[:3] in unambiguous_dna_by_id[code].start_codons:
        protein = f"M{protein[1:]}"
    return protein, spare


def _frame_and_code(header: str, default_code: int) -> tuple[int, int]:
    qualifiers = {
        name: int(text) if text.isdecimal() else text for name, text in _QUALIFIER.findall(header)
    }
    frame, code = qualifiers.get("frame", 1), qualifiers.get("transl_table", default_code)
    if frame not in (1, 2, 3):
        advice = "Write [frame=1], [frame=2] or [frame=3]."
        raise QualifierError(f"there is no frame {frame!r}. {advice}")
    if code not in unambiguous_dna_by_id:
        raise QualifierError(f"there is no genetic code {code!r}. Mend or remove [transl_table=].")
    return int(frame), int(code)
