"""The software and settings behind a report."""

import platform
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import yaml

from signpair import __version__
from signpair.inputs.fetch import shareable_url

PACKAGES = (
    *("snakemake", "parasail", "pyopal", "biopython", "numpy"),
    *("scipy", "numba", "scikit-learn", "pandas", "matplotlib", "torch", "transformers"),
)


def versions() -> dict[str, str]:
    found = {"signpair": __version__, "Python": platform.python_version()}
    for package in PACKAGES:
        with suppress(PackageNotFoundError):  # an optional one
            found[package] = version(package)
    return found


def settings_as_yaml(settings: Mapping[str, Any]) -> str:
    return yaml.safe_dump(_shareable(settings), allow_unicode=True)


def _shareable(value: object, key: str = "") -> object:
    """Plain containers, and addresses that are safe to show."""
    if isinstance(value, Mapping):
        return {name: _shareable(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_shareable(item) for item in value]
    return shareable_url(str(value)) if key == "url" else value
