"""From a path or `{url, sha256}` in the config to a file on disk."""

import ftplib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

import pooch

from signpair.errors import InputError, suggest
from signpair.files import StrPath
from signpair.inputs.text import InputFile

Location = StrPath | Mapping[str, str]
RETRIES = 2


def local_path(source: Location, cache: Path) -> Path:
    """The file itself, or its download, which is kept in `cache` under its checksum."""
    if isinstance(source, Mapping):
        return _download(source["url"], source["sha256"].lower(), cache)
    if re.match(r"(https?|ftp)://", os.fspath(source)):
        raise InputError(f"{source} is an address. Write it as {{url: ..., sha256: ...}}.")
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path's own raises on "~typo")
    if not os.path.exists(path):  # noqa: PTH110 (Path's own raises on a locked folder)
        raise InputError(f"{source}: no such file. {_where_to_look(path)}")
    return path


def locate(source: Location, cache: Path, max_unpacked_bytes: int) -> InputFile:
    name = shareable_url(source["url"]) if isinstance(source, Mapping) else os.fspath(source)
    return InputFile(local_path(source, cache), name, max_unpacked_bytes)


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


def _download(url: str, sha256: str, cache: Path) -> Path:
    if not re.fullmatch("[0-9a-f]{64}", sha256):
        raise InputError(f"{url}: sha256 {sha256!r} is not the 64 digits that `sha256sum` prints.")
    store = pooch.create(
        cache, base_url="", registry={sha256: sha256}, urls={sha256: url}, retry_if_failed=RETRIES
    )
    try:
        return Path(store.fetch(sha256))
    except (OSError, EOFError, ftplib.Error, ValueError) as error:
        if found := re.search(r"but got ([0-9a-f]{64})", str(error)):
            raise InputError(
                f"{url}: the download has the checksum {found[1]}, not {sha256}. "
                "If the file has changed at its source and you trust it, update sha256."
            ) from error
        raise InputError(
            f"{url}: the download failed ({error}). "
            "Check the address, or download the file yourself and give its path."
        ) from error
