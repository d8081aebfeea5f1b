"""The account of everything read, skipped or changed, which becomes tables/inputs.tsv."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

Action = Literal["read", "changed", "skipped", "warning"]
MAX_EXAMPLES = 5


@dataclass
class Entry:
    file: str
    action: Action
    reason: str
    count: int = 0
    examples: list[str] = field(default_factory=list)


class InputLog:
    def __init__(self) -> None:
        self._entries: dict[tuple[str, Action, str], Entry] = {}

    def add(
        self,
        file: object,
        action: Action,
        reason: str,
        count: int = 1,
        examples: Iterable[str] = (),
    ) -> None:
        """Count an event. Events with the same file, action and reason share one entry."""
        if count == 0:
            return
        key = (str(file), action, reason)
        entry = self._entries.setdefault(key, Entry(*key))
        entry.count += count
        entry.examples = list(dict.fromkeys([*entry.examples, *examples]))[:MAX_EXAMPLES]

    @property
    def entries(self) -> list[Entry]:
        return list(self._entries.values())
