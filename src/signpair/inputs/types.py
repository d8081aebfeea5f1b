"""What the readers return."""

from dataclasses import dataclass, field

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
    term: str = ""  # its one label, by id if it has one; empty where several are merged


@dataclass
class Annotations:
    """What an annotation file says, whatever its format. Proteins are positions in `Proteins`."""

    members: dict[str, set[int]]  # the proteins that carry each label
    names: dict[str, str] = field(default_factory=dict)
    negatives: set[int] = field(default_factory=set)  # labelled, even if they carry no label
    undecided: dict[str, set[int]] = field(default_factory=dict)  # neither in nor out of a label
    test: dict[str, set[int]] = field(default_factory=dict)  # a benchmark's own split
