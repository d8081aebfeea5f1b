"""What the readers return."""

from dataclasses import dataclass

from signpair.arrays import Bools


@dataclass(frozen=True)
class Proteins:
    """In file order. Sequences are clean and non-empty, or None beside a ready matrix alone."""

    ids: list[str]
    descriptions: list[str]
    sequences: list[str] | None


@dataclass(frozen=True)
class Category:
    """One two-class task. Each mask has an entry for every protein."""

    key: str  # the id or name as the config gives it
    name: str
    labelled: Bools
    positive: Bools
    test: Bools | None = None  # the user's own split; the other labelled proteins train
