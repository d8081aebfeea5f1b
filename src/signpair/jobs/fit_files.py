"""Reads the files of the rules `fit` and `combine`.

A fit that did not suit its source's scores has written None, and is left out.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from signpair import archive
from signpair.chosen.evaluate.protocol import TestedSplit
from signpair.chosen.fit import Fit
from signpair.chosen.per_term import member_from
from signpair.chosen.steps import FittedMember
from signpair.files import StrPath


def load_tested(paths: Iterable[StrPath]) -> Iterator[TestedSplit]:
    """Read one file at a time, so that memory stays flat."""
    for path in paths:
        yield from archive.load_optional(list[TestedSplit], path) or []


def load_members(paths: Iterable[StrPath]) -> list[FittedMember]:
    saved = (archive.load_optional(tuple[dict[str, Any], list[Fit]], path) for path in paths)
    return [FittedMember(member_from(member), fits) for member, fits in filter(None, saved)]
