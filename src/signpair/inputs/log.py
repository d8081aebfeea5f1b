"""The log records everything that was read, skipped or changed. It becomes tables/inputs.tsv."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from signpair.files import StrPath, write_text

Action = Literal["read", "changed", "skipped", "warning"]

# Code finds an entry by its kind, so that the wording of a reason is free to change.
Kind = Literal[
    "download",  # The file was downloaded, and the entry has its checksum.
    "evidence_codes",  # The file's annotations were filtered by their evidence codes.
    "few_ids_in_common",  # The file names only a small share of the proteins.
    "lost_annotations",  # Annotations were skipped, since the ontology lacks their terms.
    "skipped_category",  # A category cannot be learned. The reason starts with its name.
]

MAX_EXAMPLES = 5
TABLE_COLUMNS = ("file", "action", "reason", "count", "examples")


@dataclass
class LogEntry:
    """An entry counts how often one thing happened to one file, and keeps a few examples."""

    file: str
    action: Action
    reason: str
    count: int = 0
    examples: list[str] = field(default_factory=list)
    kind: Kind | None = None
    sha256: str | None = None
    out_of: int | None = None  # Lost annotations are counted against all that were read.

    def __str__(self) -> str:
        examples = f", such as {', '.join(self.examples)}" if self.examples else ""
        count = f"{self.count} of {self.out_of}" if self.out_of else self.count
        return f"{self.file}: {self.reason} ({count}{examples})"

    def as_row(self) -> tuple[str, str, str, int, str]:
        """Return the entry's cells in tables/inputs.tsv, in the order of `TABLE_COLUMNS`."""
        return self.file, self.action, self.reason, self.count, ", ".join(self.examples)


class InputLog:
    """The log keeps its entries in the order in which they first occurred."""

    def __init__(self, entries: Iterable[LogEntry] = ()) -> None:
        self._entries = {(entry.file, entry.action, entry.reason): entry for entry in entries}

    @property
    def entries(self) -> list[LogEntry]:
        return list(self._entries.values())

    def add(
        self,
        file: object,
        action: Action,
        reason: str,
        count: int = 1,
        examples: Iterable[str] = (),
        kind: Kind | None = None,
    ) -> None:
        """Count an event. Events with the same file, action and reason share one entry."""
        if count == 0:
            return
        key = (str(file), action, reason)
        if key not in self._entries:
            self._entries[key] = LogEntry(*key, kind=kind)
        entry = self._entries[key]
        entry.count += count
        if len(entry.examples) < MAX_EXAMPLES:
            entry.examples = list(dict.fromkeys([*entry.examples, *examples]))[:MAX_EXAMPLES]

    def add_download(self, url: str, sha256: str) -> None:
        """Record a download once, however many keys of the config name it."""
        reason = f"download with sha256 {sha256}"
        entry = LogEntry(url, "read", reason, count=1, kind="download", sha256=sha256)
        self._entries.pop((url, "read", reason), None)
        self._entries[url, "read", reason] = entry

    def set_total(self, file: object, kind: Kind, total: int) -> None:
        """Record out of how many events a file's entries of one kind were counted."""
        for entry in self.entries:
            if (entry.file, entry.kind) == (str(file), kind):
                entry.out_of = total

    def withdraw(self, file: object, kind: Kind) -> None:
        """Remove a file's entries of one kind."""
        self._entries = {
            key: entry
            for key, entry in self._entries.items()
            if (entry.file, entry.kind) != (str(file), kind)
        }

    def concerns(self) -> list[str]:
        """Return the messages that a user should see at once, and not after hours of alignment."""
        messages = []
        for entry in self.entries:
            if entry.kind == "skipped_category":
                messages.append(f"Skipped category {entry.reason}")
            elif entry.kind == "lost_annotations":
                messages.append(f"Skipped, {entry}")
            elif entry.action == "warning":
                messages.append(f"Warning, {entry}")
        return messages

    def save(self, path: StrPath) -> None:
        """Write the entries as JSON."""
        write_text(path, json.dumps([asdict(entry) for entry in self.entries]))


def load_entries(paths: Iterable[StrPath]) -> list[LogEntry]:
    """Read the entries of several saved logs, in order."""
    return [LogEntry(**fields) for path in paths for fields in json.loads(Path(path).read_bytes())]
