"""Notes on a protein or on a call. Code goes by a note's kind, so its wording is free to change."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "unscored",
    "unknown_residues",
    "repeat",
    "short",
    "low_complexity",
    "pseudogene",
    "inner_stops",
    "partial",
    "fragment",
    "regions",
    "no_hit",
    "unsupported",
    "rests_on_part",
]

WORDING: dict[Kind, str] = {
    "unscored": "{}",
    "unknown_residues": "no call: mostly unknown residues (X)",
    "repeat": "no call: a repeat of {}",
    "short": "no call: under {} residues, and no significant hit",
    "low_complexity": "no call: low complexity, and no significant hit",
    "pseudogene": "no call: marked as a pseudogene",
    "inner_stops": "no call: a broken gene, with {} inside",
    "partial": "a partial gene, which lacks an end",
    "fragment": "perhaps a fragment: aligns with only {} of its best full-length hit",
    "regions": "regions of different families: {}",
    # A note on a call continues the words "This call".
    "no_hit": "rests on {}, not on a hit",
    "unsupported": "has no significant hit behind it",
    "rests_on_part": "rests on a hit of which only {} aligns",
}
BROKEN_KINDS: set[Kind] = {"pseudogene", "inner_stops"}
NO_CALL_KINDS: set[Kind] = {"unknown_residues", "repeat", "short", "low_complexity", *BROKEN_KINDS}


@dataclass(frozen=True)
class Note:
    """
    >>> print(Note("repeat", "GS"))
    no call: a repeat of GS
    """

    kind: Kind
    detail: str = ""  # what fills the gap in the wording

    def __str__(self) -> str:
        return WORDING[self.kind].format(self.detail)

    @property
    def bars_calls(self) -> bool:
        """True if the protein was scored, but gets no call however probable a term is."""
        return self.kind in NO_CALL_KINDS


def as_text(notes: Iterable[Note]) -> str:
    return "; ".join(map(str, notes))
