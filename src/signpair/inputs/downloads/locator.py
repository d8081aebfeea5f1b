"""This module turns a path or `{url, sha256}` in the config into a file on disk."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit

from signpair.errors import InputError, suggest
from signpair.inputs.log import InputLog
from signpair.inputs.text.file import DEFAULT_MAX_UNPACKED_BYTES, InputFile
from signpair.settings import Download, File, local_paths


@dataclass(frozen=True)
class Locator:
    """Calling a locator returns the `InputFile` for a file in the config, downloaded if need be."""

    downloads: Path  # This folder keeps each download under its checksum.
    max_unpacked_bytes: int = DEFAULT_MAX_UNPACKED_BYTES
    names: Mapping[str, str] = field(default_factory=dict)  # Temporary files get these names.
    log: InputLog | None = None

    def __call__(self, file: File) -> InputFile:
        if isinstance(file, Download):
            name = shareable_url(file.url)
            return InputFile(self._download(file, name), name, self.max_unpacked_bytes)
        return InputFile(_existing(file), self.names.get(file, file), self.max_unpacked_bytes)

    def logging_to(self, log: InputLog) -> "Locator":
        """Return a locator that logs each download's checksum, so that the user can pin it."""
        return replace(self, log=log)

    def _download(self, file: Download, name: str) -> Path:
        # The module is slow to import, and seldom needed.
        from signpair.inputs.downloads.download import download

        sha256 = file.sha256 and file.sha256.lower()
        if sha256 and not re.fullmatch("[0-9a-f]{64}", sha256):
            fault = f"sha256 {sha256!r} is not the 64 digits that `sha256sum` prints"
            raise InputError(f"{name}: {fault}.")
        path = download(file.url, sha256, self.downloads, name, self.max_unpacked_bytes)
        if self.log:
            self.log.add_download(name, sha256=path.name)
        return path


def _existing(name: str) -> Path:
    if re.match(r"(https?|ftp)://", name):
        raise InputError(f"{name} is an address. Write it as {{url: ...}}.")
    (path,) = local_paths(name)
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises in a locked folder.)
        raise InputError(f"{name}: no such file. {_where_to_look(path)}")
    return path


def shareable_url(url: str) -> str:
    """Remove the parts that may hold a password or a token, since results get passed on.

    >>> shareable_url("https://me:secret@example.org/a.fasta?token=1")
    'https://example.org/a.fasta'
    """
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()


def _where_to_look(missing: Path) -> str:
    if os.access(missing.parent, os.R_OK) and (names := [p.name for p in missing.parent.glob("*")]):
        return suggest(missing.name, sorted(names))
    return f"Check the path; relative ones start from {Path.cwd()}."
