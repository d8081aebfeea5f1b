"""The plan: what the rules need to know about a dataset once it has been read."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from signpair.files import StrPath, write_text
from signpair.pipeline.limits import Size
from signpair.variants import Variant


@dataclass(frozen=True)
class Plan:
    size: Size
    variants: list[Variant]
    members: list[Variant]
    repeats: int
    family_source: str | None  # the source that defines homology, if the split needs one
    evalues: bool
    key: str | None  # of the alignment, if there is one
    blocks: list[tuple[int, int]]

    @property
    def trials(self) -> list[tuple[Variant, int]]:
        return [(v, repeat) for v in self.variants for repeat in range(1, self.repeats + 1)]


def save_plan(plan: Plan, path: StrPath) -> None:
    write_text(path, json.dumps(asdict(plan)))


def read_plan(path: StrPath) -> Plan:
    fields = json.loads(Path(path).read_text())
    variants = {key: [Variant(*v) for v in fields[key]] for key in ("variants", "members")}
    return Plan(**fields | variants | {"size": Size(*fields["size"])})
