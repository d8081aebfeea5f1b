"""This module downloads files.

They can resume, appear only when whole, and are kept by checksum.
"""

import fcntl
import gzip
import os
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Never
from urllib.parse import urlsplit

from tqdm import tqdm

from signpair.digests import digest, file_sha256
from signpair.errors import NO_ROOM, InputError, reason
from signpair.files import atomic_write, naming, write_text
from signpair.inputs.downloads.transfers import (
    CHUNK_BYTES,
    NETWORK_ERRORS,
    Transfer,
    describe,
    is_final,
    open_transfer,
)
from signpair.inputs.text.file import DEFAULT_MAX_UNPACKED_BYTES, InputFile
from signpair.inputs.text.lines import is_web_page
from signpair.inputs.text.unpacking import HEAD_BYTES

# These are the seconds before each retry. A try that gets further starts them afresh.
PAUSES = (1, 5)
GZIP_MAGIC = b"\x1f\x8b"
_ADVICE = "Check the address, or download the file yourself and give its path."


def download(
    url: str, sha256: str | None, folder: Path, name: str, limit: int = DEFAULT_MAX_UNPACKED_BYTES
) -> Path:
    """Return the file, whose name is its checksum. Without `sha256`, the first download is kept.

    If the server has compressed the file, it may unpack to at most `limit` bytes.
    """
    checksum_file = folder / f"{digest(url)}.sha256"
    while not (path := _kept(folder, sha256 or _text_of(checksum_file))):
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(checksum_file.with_suffix(".partial"), name) as partial:
            if partial is None or _kept(folder, sha256 or _text_of(checksum_file)):
                continue  # Another job has downloaded it.
            gzipped = _fetch(url, partial, name)
            _version_file(partial).unlink(missing_ok=True)  # After this, a failure cannot resume.
            with _as_stored(InputFile(partial, name, limit), gzipped, url, sha256) as whole:
                checksum = _checked(whole, sha256, name)
                if not sha256:
                    write_text(checksum_file, checksum)
                return whole.replace(folder / checksum)
    with suppress(OSError):  # Version 0.1 kept downloads that only their owner could read.
        if (mode := path.stat().st_mode) & 0o777 == 0o600:
            path.chmod(mode | folder.stat().st_mode & 0o044)
    return path


def _text_of(file: Path) -> str:
    try:
        return file.read_text().strip()
    except FileNotFoundError:
        return ""


def _kept(folder: Path, sha256: str) -> Path | None:
    """Return the kept file with this checksum, if it is there and undamaged."""
    path = folder / sha256
    return path if path.is_file() and file_sha256(path) == sha256 else None


def _version_file(partial: Path) -> Path:
    """Return the file that records the server's version of a download, which resuming needs."""
    return partial.with_suffix(".version")


@contextmanager
def _locked(partial: Path, name: str) -> Iterator[Path | None]:
    """Lock the partial file and yield it, or yield None if another job has moved it meanwhile."""
    with partial.open("ab") as stream:
        if not _lock(stream, name):  # Use a private file, which a later run cannot resume.
            partial.unlink(missing_ok=True)
            with TemporaryDirectory(dir=partial.parent) as folder:
                (private := Path(folder) / partial.name).touch()
                yield private
        elif not _is_at(stream, partial):
            yield None
        else:
            try:
                yield partial
            finally:
                if _is_at(stream, partial) and not _text_of(_version_file(partial)):
                    _version_file(partial).unlink(missing_ok=True)
                    partial.unlink()


def _lock(stream: BinaryIO, name: str) -> bool:
    """Wait for the lock on a file. Return False if the file system has no locks."""
    try:
        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        _tell(f"Waiting for another job's download of {name}")
        fcntl.flock(stream, fcntl.LOCK_EX)
    except OSError:
        return False
    return True


def _is_at(stream: BinaryIO, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(stream.fileno()), path.stat())
    except FileNotFoundError:
        return False


def _fetch(url: str, partial: Path, name: str) -> bool:
    """Download with retries, and return True if the server says that it has sent gzip."""
    pauses, furthest = iter(PAUSES), partial.stat().st_size
    while True:
        try:
            with naming(partial):
                return _continue(url, partial, name)
        except NETWORK_ERRORS as error:
            if getattr(error, "errno", None) in NO_ROOM:
                raise
            resumable = bool(_text_of(_version_file(partial)))
            if resumable and (size := partial.stat().st_size) > furthest:
                pauses, furthest = iter(PAUSES), size
            if is_final(error) or (pause := next(pauses, None)) is None:
                advice = f"Run again to resume it. {_ADVICE}" if resumable else _ADVICE
                fault = f"the download failed ({describe(error, url)})"
                raise InputError(f"{name}: {fault}. {advice}") from error
            time.sleep(pause)


def _continue(url: str, partial: Path, name: str) -> bool:
    """Make one try, from where the partial file ends. Return True if the server sent gzip."""
    version = _text_of(_version_file(partial))
    # The last byte is asked for again, since a server refuses a range that starts at the end.
    offset = max(partial.stat().st_size - 1, 0) if version else 0
    with open_transfer(url, offset, version) as transfer, partial.open("ab") as stream:
        stream.truncate(transfer.start)
        write_text(_version_file(partial), transfer.version)
        with _progress(transfer, name) as bar:
            for chunk in transfer.chunks:
                bar.update(stream.write(chunk))
        stream.flush()
        os.fsync(stream.fileno())
    if transfer.size is not None and (received := partial.stat().st_size) != transfer.size:
        raise EOFError(f"{received:,} of {transfer.size:,} bytes came")
    return transfer.gzipped


@contextmanager
def _as_stored(sent: InputFile, gzipped: bool, url: str, sha256: str | None) -> Iterator[Path]:
    """Yield the file without any compression that the server added. Checksums ignore that."""
    unpacked = sent.path.with_suffix(".unpacked")
    try:
        if added := gzipped and _was_packed_on_the_way(sent.path, url, sha256):
            with gzip.open(sent.path) as source, atomic_write(unpacked) as stream:
                while stream.write(source.read(CHUNK_BYTES)):
                    sent.check_unpacked(stream.tell())
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise sent.error(f"the download is damaged ({reason(error)}). Run again.") from error
    try:
        yield unpacked if added else sent.path
    finally:
        unpacked.unlink(missing_ok=True)


def _was_packed_on_the_way(file: Path, url: str, sha256: str | None) -> bool:
    """Some servers announce a stored .gz file as if they had packed it themselves."""
    with file.open("rb") as stream:
        if stream.read(len(GZIP_MAGIC)) != GZIP_MAGIC:
            return False
    if sha256:
        return file_sha256(file) != sha256
    with gzip.open(file) as inner:
        is_packed_twice = inner.read(len(GZIP_MAGIC)) == GZIP_MAGIC
    return is_packed_twice or not urlsplit(url).path.endswith("gz")


def _checked(partial: Path, sha256: str | None, name: str) -> str:
    """Return the checksum of a download, or raise an error if it is not fit to keep."""
    checksum = file_sha256(partial)
    with partial.open("rb") as stream:
        head = stream.read(HEAD_BYTES)
    if sha256 and checksum != sha256:
        fault = f"has the checksum {checksum}, not {sha256}"
        advice = "If the file has changed at its source and you trust it, update sha256."
    elif not sha256 and (not head or is_web_page(head)):  # An error page must not be kept.
        fault, advice = "is a web page, not the data" if head else "is empty", _ADVICE
    else:
        return checksum
    raise InputError(f"{name}: the download {fault}. {advice}")


def _progress(transfer: Transfer, name: str) -> "tqdm[Never]":
    """Announce the download, and return a progress bar that shows only on a terminal."""
    size = f" ({tqdm.format_sizeof(transfer.size, 'B')})" if transfer.size else ""
    _tell(f"{'Resuming' if transfer.start else 'Downloading'} {name}{size}")
    return tqdm(
        total=transfer.size,
        initial=transfer.start,
        file=sys.__stderr__,
        unit="B",
        unit_scale=True,
        leave=False,
        disable=None,
    )


def _tell(message: str) -> None:
    """Print to the terminal, since a job's `sys.stderr` goes to its log."""
    print(message, file=sys.__stderr__, flush=True)
