"""From a path or `{url, sha256}` in the config to a file on disk."""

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
    downloads: Path  # where they are kept, each under its checksum
    max_unpacked_bytes: int = DEFAULT_MAX_UNPACKED_BYTES
    names: Mapping[str, str] = field(default_factory=dict)  # for paths that the user never saw
    log: InputLog | None = None

    def __call__(self, file: File) -> InputFile:
        if isinstance(file, Download):
            name = shareable_url(file.url)
            return InputFile(self._download(file, name), name, self.max_unpacked_bytes)
        return InputFile(_existing(file), self.names.get(file, file), self.max_unpacked_bytes)

    def logging_to(self, log: InputLog) -> "Locator":
        """One that records each download's checksum, so that the user can pin it."""
        return replace(self, log=log)

    def _download(self, file: Download, name: str) -> Path:
        from signpair.inputs.downloads.download import download  # slow to import, and seldom needed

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
    if not os.path.exists(path):  # noqa: PTH110 (Path's own raises on a locked folder)
        raise InputError(f"{name}: no such file. {_where_to_look(path)}")
    return path


def shareable_url(url: str) -> str:
    """Without the parts that may hold a password or a token, since results get passed on.

    >>> shareable_url("https://me:secret@example.org/a.fasta?token=1")
    'https://example.org/a.fasta'
    """
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()


def _where_to_look(missing: Path) -> str:
    if os.access(missing.parent, os.R_OK) and (names := [p.name for p in missing.parent.glob("*")]):
        return suggest(missing.name, sorted(names))
    return f"Check the path; relative ones start from {Path.cwd()}."
