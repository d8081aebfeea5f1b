"""How a run was made: all that the methods section of a paper would need."""

import platform
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import numpy as np
import yaml

from signpair.data.kinds import KINDS, OTHER
from signpair.data.taxonomy import UNKNOWN
from signpair.inputs.downloads.locator import shareable_url
from signpair.inputs.labels.evidence import accepted_codes
from signpair.report.citations import citations
from signpair.report.run import Run
from signpair.version import __version__

PACKAGES = (
    *("snakemake", "parasail", "pyopal", "biopython", "numpy"),
    *("scipy", "numba", "scikit-learn", "pandas", "matplotlib", "torch"),
)


@dataclass(frozen=True, eq=False)
class Provenance:
    run: Run
    settings: Mapping[str, Any]  # only those that were in force
    subjects: Sequence[str]  # what the job has to cite, as keys of citations.REFERENCES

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

    @cached_property
    def labelled_by_aspect(self) -> dict[str, int]:
        """Count the labelled proteins in each aspect. It is empty if the terms have no aspects."""
        labels = self.run.labels
        labelled: dict[str, set[int]] = defaultdict(set)
        for group in labels.groups:
            aspects = {term.aspect for term in labels.terms_of(group)}
            if len(aspects) > 1 or "" in aspects:
                return {}
            labelled[aspects.pop()].update(group.labelled.tolist())
        return {aspect: len(proteins) for aspect, proteins in labelled.items()}

    @property
    def mixes_kinds(self) -> bool:
        """True if there are labels such as EC numbers beside an ontology's terms."""
        return len({aspect in (*KINDS, OTHER) for aspect in self.labelled_by_aspect}) > 1

    @property
    def citations(self) -> dict[str, str]:
        return citations(self.run, self.subjects)

    @property
    def versions(self) -> dict[str, str]:
        versions = {"signpair": __version__, "Python": platform.python_version()}
        for package in PACKAGES:
            with suppress(PackageNotFoundError):  # Some packages are optional.
                versions[package] = version(package)
        return versions

    @property
    def settings_as_yaml(self) -> str:
        return yaml.safe_dump(_shareable(self.settings), allow_unicode=True)


def settings_in_force(run: Run, unused: Iterable[str]) -> dict[str, Any]:
    """Return the config without the keys that had no effect, so that it says what ran.

    `unused` has the keys that the job did not read, such as "solver" or "evaluation.folds".
    """
    settings = run.config.model_dump(exclude_none=True)
    settings["limits"] = run.config.limits.model_dump(exclude_defaults=True)
    for key in [*unused, *_unused_by_any_job(run)]:
        section, _, name = key.rpartition(".")
        (settings[section] if section else settings).pop(name, None)
    return {section: values for section, values in settings.items() if values}


def _unused_by_any_job(run: Run) -> Iterator[str]:
    aligns_all_pairs = bool(run.source_kinds & {"smith_waterman", "needleman_wunsch"})
    if "search" not in run.source_kinds:
        yield "search"
    if not aligns_all_pairs:
        yield "alignment.engine" if "search" in run.source_kinds else "alignment"
    if run.config.evaluation.split != "homology":
        yield "evaluation.homology_threshold"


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
