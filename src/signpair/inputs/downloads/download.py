"""Downloads that resume, appear whole, and are kept under their checksums."""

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

PAUSES = (1, 5)  # seconds before each further try; one that gets further starts them afresh
GZIP_MAGIC = b"\x1f\x8b"
_ADVICE = "Check the address, or download the file yourself and give its path."


def download(
    url: str, sha256: str | None, folder: Path, name: str, limit: int = DEFAULT_MAX_UNPACKED_BYTES
) -> Path:
    """The file, whose name is its checksum. Without `sha256`, the first download is kept.

    `limit` is the most bytes that a file may have which was packed on the way.
    """
    note = folder / f"{digest(url)}.sha256"
    while not (path := _kept(folder, sha256 or _text_of(note))):
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(note.with_suffix(".partial"), name) as partial:
            if partial is None or _kept(folder, sha256 or _text_of(note)):
                continue  # another job had it
            gzipped = _fetch(url, partial, name)
            _version_file(partial).unlink(missing_ok=True)  # from here on, a fault starts afresh
            with _as_stored(InputFile(partial, name, limit), gzipped, url, sha256) as whole:
                found = _checked(whole, sha256, name)
                if not sha256:
                    write_text(note, found)
                return whole.replace(folder / found)
    with suppress(OSError):  # version 0.1 kept downloads that only their owner could read
        if (mode := path.stat().st_mode) & 0o777 == 0o600:
            path.chmod(mode | folder.stat().st_mode & 0o044)
    return path


def _text_of(file: Path) -> str:
    try:
        return file.read_text().strip()
    except FileNotFoundError:
        return ""


def _kept(folder: Path, sha256: str) -> Path | None:
    path = folder / sha256
    return path if path.is_file() and file_sha256(path) == sha256 else None


def _version_file(partial: Path) -> Path:
    """What the server called the file when the download began. Without it, none can resume."""
    return partial.with_suffix(".version")


@contextmanager
def _locked(partial: Path, name: str) -> Iterator[Path | None]:
    """The partial file to write alone, or None if its last holder has moved it meanwhile."""
    with partial.open("ab") as stream:
        if not _lock(stream, name):  # then share nothing, at the cost of resuming in a later run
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
    """False where the file system has no locks."""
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
    """Whether the server says that it has sent gzip."""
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
    """Without the packing that a server added on the way, which checksums do not cover."""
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
    """The checksum of a download that is fit to keep."""
    found = file_sha256(partial)
    with partial.open("rb") as stream:
        head = stream.read(HEAD_BYTES)
    if sha256 and found != sha256:
        fault = f"has the checksum {found}, not {sha256}"
        advice = "If the file has changed at its source and you trust it, update sha256."
    elif not sha256 and (not head or is_web_page(head)):  # an outage must not be kept for good
        fault, advice = "is a web page, not the data" if head else "is empty", _ADVICE
    else:
        return found
    raise InputError(f"{name}: the download {fault}. {advice}")


def _progress(transfer: Transfer, name: str) -> "tqdm[Never]":
    """A line, and on a terminal a bar."""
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
    """A job's own standard error goes to its log."""
    print(message, file=sys.__stderr__, flush=True)
