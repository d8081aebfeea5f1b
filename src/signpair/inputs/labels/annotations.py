"""What every reader of annotations returns."""

from dataclasses import dataclass, field

EVIDENCE, COLUMNS = "evidence", "columns"  # the keys that only some formats heed


@dataclass
class Annotations:
    """What an annotation file says, whatever its format. Proteins are positions in `Proteins`."""

    members: dict[str, set[int]]  # the proteins that carry each label
    names: dict[str, str] = field(default_factory=dict)
    negatives: set[int] = field(default_factory=set)  # labelled, even if they carry no label
    undecided: dict[str, set[int]] = field(default_factory=dict)  # neither in nor out of a label
    test: dict[str, set[int]] = field(default_factory=dict)  # a benchmark's own split
    listed: set[int] = field(default_factory=set)  # in the file, perhaps without an accepted label
    heeded: set[str] = field(default_factory=set)  # which of EVIDENCE and COLUMNS the reader used

    def proteins(self) -> set[int]:
        """All that the file speaks of."""
        return self.listed.union(self.negatives, *self.members.values())

    def add(self, other: "Annotations") -> None:
        """Take in what another file says."""
        self.names |= other.names
        self.negatives |= other.negatives
        pairs = (
            (self.members, other.members),
            (self.undecided, other.undecided),
            (self.test, other.test),
        )
        for ours, theirs in pairs:
            for label, proteins in theirs.items():
                ours.setdefault(label, set()).update(proteins)
