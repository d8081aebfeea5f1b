"""Every reader of an annotation file returns `Annotations`, whatever the format."""

from dataclasses import dataclass, field

EVIDENCE, COLUMNS = "evidence", "columns"  # Only some formats use these keys of the config.


@dataclass
class Annotations:
    """This is what an annotation file says. Proteins are given as positions in `Proteins`."""

    members: dict[str, set[int]]  # These proteins carry each label.
    names: dict[str, str] = field(default_factory=dict)
    negatives: set[int] = field(default_factory=set)  # These count as labelled, even with no label.
    undecided: dict[str, set[int]] = field(default_factory=dict)  # These are neither yes nor no.
    test: dict[str, set[int]] = field(default_factory=dict)  # A benchmark names test proteins.
    listed: set[int] = field(default_factory=set)  # These occur in the file, perhaps with no label.
    keys_used: set[str] = field(default_factory=set)  # The reader used EVIDENCE, COLUMNS or both.
    # With `evidence: experimental`, these proteins carry each label by other evidence.
    second_tier: dict[str, set[int]] = field(default_factory=dict)
    # Where other evidence is accepted too, these members carry each label by experiment.
    experimental: dict[str, set[int]] = field(default_factory=dict)
    other_kinds: dict[str, "Annotations"] = field(default_factory=dict)  # These go by aspect.
    updated: str = ""  # This is the date of the file's newest entry, such as 2025-06-18.

    def proteins(self) -> set[int]:
        """Return every protein that the file mentions."""
        return self.listed.union(self.negatives, *self.members.values())

    def add(self, other: "Annotations") -> None:
        """Merge in the annotations of another file."""
        self.names |= other.names
        self.negatives |= other.negatives
        self.updated = max(self.updated, other.updated)
        for aspect, annotations in other.other_kinds.items():
            self.other_kinds.setdefault(aspect, Annotations({})).add(annotations)
        pairs = (
            (self.members, other.members),
            (self.undecided, other.undecided),
            (self.test, other.test),
            (self.second_tier, other.second_tier),
            (self.experimental, other.experimental),
        )
        for ours, theirs in pairs:
            for label, proteins in theirs.items():
                ours.setdefault(label, set()).update(proteins)
