"""Digests of values, of files and of our own code. They name the work files."""

import hashlib
import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pydantic_core import to_jsonable_python

from signpair.bundle import ROOT

_PACKAGE = Path(__file__).parent
_SOURCE_SUFFIXES = (".py", ".j2", ".css", ".js")


def digest(value: object) -> str:
    """Return 16 hexadecimal digits for plain data, paths, dataclasses or settings."""
    text = json.dumps(value, sort_keys=True, default=to_jsonable_python)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def file_sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@cache
def code_digest(*packages: str) -> str:
    """Return a digest of some of signpair's packages, and of the modules at its top."""
    files = list(_PACKAGE.glob("*.py"))
    for package in packages:
        files += (_PACKAGE / package).rglob("*.py")
    return _files_digest(files)


@cache
def workflow_digest(*, reports: bool) -> str:
    """Return a digest of all our code and of the workflow's scripts, or of all but the reports."""
    files = [file for file in _PACKAGE.rglob("*") if file.suffix in _SOURCE_SUFFIXES]
    if not reports:
        files = [file for file in files if "report" not in file.relative_to(_PACKAGE).parts]
    return _files_digest([*files, *ROOT.glob("workflow/scripts/*.py")])


def _files_digest(files: Iterable[Path]) -> str:
    return digest(sorted(map(_source_sha256, files)))


_source_sha256 = cache(file_sha256)
