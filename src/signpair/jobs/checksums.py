"""Checksums of the user's files, which are taken each time the workflow starts."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from signpair.digests import digest, file_sha256
from signpair.errors import InputError
from signpair.files import write_text
from signpair.jobs.folders import CHECKSUMS

LARGE = 50e6  # bytes; a smaller file is quicker to read again than to keep track of


def checksum(path: Path) -> str | None:
    """Return None for a file that cannot be read. The job that needs the file will say why."""
    try:
        if not path.is_file():
            return None
        return _remembered(path) if path.stat().st_size > LARGE else file_sha256(path)
    except OSError:
        return None


def checksums(paths: Iterable[Path]) -> dict[str, str]:
    """Return the checksum of each file that can be read, by its path."""
    return {str(path): sha256 for path in paths if (sha256 := checksum(path))}


def require_unchanged(expected: Mapping[str, str]) -> None:
    """A job calls this before it writes, since its outputs are named after these checksums."""
    for name, sha256 in expected.items():
        if checksum(Path(name)) != sha256:
            raise InputError(f"{name} changed during the run. Run again.")


def _remembered(path: Path) -> str:
    """Return a large file's checksum from a cache.

    The key holds the file's ctime, which unlike its mtime cannot be set back.
    """
    status = path.stat()
    note = CHECKSUMS / digest([str(path), status.st_size, status.st_ctime_ns, status.st_ino])
    with suppress(OSError):
        return note.read_text()
    sha256 = file_sha256(path)
    with suppress(OSError):  # A read-only folder can still be asked what it would do.
        write_text(note, sha256)
    return sha256
