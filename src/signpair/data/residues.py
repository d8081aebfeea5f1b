"""The one rule that turns sequence text into the residues that are aligned."""

import re
from collections import Counter

from signpair.errors import InputError

ALPHABET = "ARNDCQEGHILKMFPSTWYVBZX"

# Selenocysteine and pyrrolysine score as the residues they derive from.
SUBSTITUTES = {"U": "C", "O": "K", "J": "X", "*": "X", "+": "X"}

_LAYOUT = re.compile(r"[\s\d]+")
_FOREIGN = re.compile(f"[^{ALPHABET}{ALPHABET.lower()}UOJuoj*+.~-]")
_CHANGES = {**SUBSTITUTES, **dict.fromkeys("-.~")}


def clean_sequence(text: str) -> tuple[str, Counter[str]]:
    """Return the residues of `text`, and how often each kind of change was made.

    >>> clean_sequence("1 mk-u v*")[0]
    'MKCV'
    """
    residues = _LAYOUT.sub("", text)
    if foreign := _FOREIGN.search(residues):
        raise InputError(f"{foreign.group()!r} is not an amino acid. Remove it or write X.")
    changes: Counter[str] = Counter()
    residues = residues.upper()
    if residues.rstrip("-~").endswith(("*", ".")):
        residues = residues.rstrip("*.-~")
        changes["final stop removed"] = 1
    for old, new in _CHANGES.items():
        if count := residues.count(old):
            changes[f"{old} read as {new}" if new else "gap characters removed"] += count
            residues = residues.replace(old, new or "")
    return residues, changes
