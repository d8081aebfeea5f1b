"""The plan: what the rules need to know about a dataset once it has been read."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from signpair.files import StrPath, write_text
from signpair.pipeline.limits import Size
from signpair.sources import Traits
from signpair.variants import Variant


@dataclass(frozen=True)
class Plan:
    size: Size
    sources: dict[str, Traits]
    variants: list[Variant]
    members: list[Variant]
    repeats: int
    family_source: str | None  # the source that defines homology, if the split needs one
    keys: dict[str, str]  # of each source that is aligned here
    blocks: list[tuple[int, int]]  # of each alignment
    model_bytes: int  # of the largest language model

    @property
    def trials(self) -> list[tuple[Variant, int]]:
        return [(v, repeat) for v in self.variants for repeat in range(1, self.repeats + 1)]

    def having(self, trait: str) -> list[str]:
        return [name for name, traits in self.sources.items() if getattr(traits, trait)]


def save_plan(plan: Plan, path: StrPath) -> None:
    write_text(path, json.dumps(asdict(plan)))


def read_plan(path: StrPath) -> Plan:
    fields = json.loads(Path(path).read_text())
    variants = {key: [Variant(*v) for v in fields[key]] for key in ("variants", "members")}
    sources = {name: Traits(*traits) for name, traits in fields["sources"].items()}
    return Plan(**fields | variants | {"size": Size(*fields["size"]), "sources": sources})
