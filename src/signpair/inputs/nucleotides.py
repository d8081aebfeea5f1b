"""Telling DNA and RNA from protein, and translating coding sequences."""

import re

from Bio.Seq import translate

from signpair.errors import InputError

MIN_SHARE_OF_BASES = 0.9  # leaves room for ambiguity codes


def looks_like_nucleotides(text: str, min_bases: int) -> bool:
    """Whether `text` is almost wholly bases, of three kinds or more: poly-alanine is a protein.

    >>> looks_like_nucleotides("atggcnttacga", 9), looks_like_nucleotides("GAGAGAGAGAGA", 9)
    (True, False)
    """
    letters = re.sub("[^A-MO-Z]+", "", text.upper()).replace("U", "T")  # N says nothing either way
    counts = [letters.count(base) for base in "ACGT"]
    return counts.count(0) <= 1 and sum(counts) >= max(min_bases, MIN_SHARE_OF_BASES * len(letters))


def translate_coding(text: str) -> tuple[str, int]:
    """The first frame in the standard code, and the number of bases left over.

    >>> translate_coding("AUG aaa TAA g")
    ('MK*', 1)
    """
    bases = re.sub(r"[\s\d.~-]+", "", text).upper().replace("U", "T")
    if foreign := re.search("[^ACGTRYSWKMBDHVN]", bases):
        raise InputError(
            f"{foreign.group()!r} is not a nucleotide. Remove it, or turn `translate` off if "
            "these are proteins."
        )
    spare = len(bases) % 3
    return str(translate(bases[: len(bases) - spare])), spare
