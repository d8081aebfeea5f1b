"""How a run was made: all that the methods section of a paper would need."""

import platform
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import numpy as np
import yaml

from signpair.data.taxonomy import UNKNOWN
from signpair.inputs.downloads.locator import shareable_url
from signpair.inputs.labels.evidence import accepted_codes
from signpair.report.run import Run
from signpair.version import __version__

PACKAGES = (
    *("snakemake", "parasail", "pyopal", "biopython", "numpy"),
    *("scipy", "numba", "scikit-learn", "pandas", "matplotlib", "torch"),
)


@dataclass(frozen=True, eq=False)
class Provenance:
    run: Run

    @property
    def evidence_codes(self) -> list[str] | None:
        """List the accepted codes. None means every code, and [] that the files have no codes."""
        if not any(entry.kind == "evidence_codes" for entry in self.run.log_entries):
            return []
        codes = accepted_codes(self.run.dataset.evidence or "experimental")
        return None if codes is None else sorted(codes - {"ND"})

    @property
    def checksums(self) -> dict[str, str]:
        """Map files to checksums. Downloads are in the log, since the settings may lack theirs."""
        logged = {entry.file: entry.sha256 for entry in self.run.log_entries if entry.sha256}
        return {**self.run.checksums, **dict(_downloads(self.run.dataset.model_dump())), **logged}

    @property
    def taxa(self) -> int:
        """Count the taxa that the labelled proteins are known to come from."""
        taxa = self.run.proteins.taxa
        return 0 if taxa is None else len(np.setdiff1d(taxa[self.run.labels.labelled()], UNKNOWN))

    @property
    def versions(self) -> dict[str, str]:
        versions = {"signpair": __version__, "Python": platform.python_version()}
        for package in PACKAGES:
            with suppress(PackageNotFoundError):  # Some packages are optional.
                versions[package] = version(package)
        return versions

    @property
    def settings_as_yaml(self) -> str:
        settings = self.run.config.model_dump(exclude_none=True)
        return yaml.safe_dump(_shareable(settings), allow_unicode=True)


def _downloads(value: Any) -> Iterator[tuple[str, str]]:
    """Yield the address and checksum of each download in the settings."""
    if isinstance(value, Mapping) and value.keys() == {"url", "sha256"}:
        if value["sha256"]:
            yield shareable_url(value["url"]), value["sha256"].lower()
    elif isinstance(value, Mapping | list):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _downloads(item)


def _shareable(value: object, key: str = "") -> object:
    """Copy the settings into plain containers, without the secrets in their addresses."""
    if isinstance(value, Mapping):
        return {name: _shareable(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_shareable(item) for item in value]
    return shareable_url(str(value)) if key == "url" else value
