"""Writing files so that a reader sees the whole of one or nothing."""

import fcntl
import glob
import io
import os
import shutil
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NoReturn

from signpair.errors import NO_ROOM

StrPath = str | os.PathLike[str]

ABANDONED_AFTER_SECONDS = 24 * 3600  # where the file system has no locks


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Open a scratch file that replaces `path` once the block ends without an error.

    Several writers of one path all succeed, and the last to end wins.
    """
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    for other in target.parent.glob(f".{glob.escape(target.name)}.{'?' * 8}.partial"):
        _remove_if_abandoned(other)
    with naming(target), _locked_scratch(target) as (scratch, stream):
        yield stream
        stream.flush()
        os.fsync(stream.descriptor)  # a network file system may report a full disk only now
        scratch.replace(target)


@contextmanager
def atomic_folder(path: StrPath) -> Iterator[Path]:
    """Make a scratch folder that becomes `path` once the block ends without an error.

    Several writers of one path all succeed, and the first to end wins.
    """
    target = Path(path)
    scratch = scratch_path(target)
    try:
        scratch.mkdir(parents=True)
        (seal := scratch / ".seal").touch()
        yield scratch
        seal.unlink()  # This fails if a clean-up has removed the folder, with part of the work.
        try:
            scratch.rename(target)
        except OSError:
            if not target.is_dir():
                raise
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def scratch_path(target: Path) -> Path:
    """Return a new name beside `target`, under which nothing counts as finished."""
    return target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.partial")


def write_text(path: StrPath, text: str) -> None:
    with atomic_write(path) as stream:
        stream.write(text.encode())


def join_files(parts: Iterable[StrPath], path: StrPath, header: str = "") -> None:
    """Write a header, and then the content of each of the parts."""
    with atomic_write(path) as whole:
        whole.write(header.encode())
        for part in parts:
            with Path(part).open("rb") as stream:
                shutil.copyfileobj(stream, whole)


@contextmanager
def naming(place: StrPath) -> Iterator[None]:
    """A write that finds no room does not say where. Add that, unless an inner block has."""
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM and not error.filename:
            error.filename = os.fspath(place)
        raise


class _Writer(io.BufferedWriter):
    """Given a descriptor, NumPy writes to it in C, and garbles or loses the news of a full disk."""

    @property
    def descriptor(self) -> int:
        return super().fileno()

    def fileno(self) -> NoReturn:
        raise io.UnsupportedOperation("fileno")


@contextmanager
def _locked_scratch(target: Path) -> Iterator[tuple[Path, _Writer]]:
    """A new file beside `target`, whose lock shows that its writer is alive."""
    while True:
        scratch = scratch_path(target)
        try:
            with _Writer(io.FileIO(str(scratch), "w")) as stream:
                with suppress(OSError):  # the file system has no locks
                    fcntl.flock(stream.descriptor, fcntl.LOCK_EX)
                if scratch.exists():  # another writer may have cleared it before it was locked
                    yield scratch, stream
                    return
        finally:
            scratch.unlink(missing_ok=True)


def _remove_if_abandoned(scratch: Path) -> None:
    """A killed job leaves its scratch file, which may be as large as a matrix."""
    with suppress(OSError), scratch.open("rb") as stream:  # it may be gone, or another user's
        try:
            fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        except OSError:
            if time.time() - scratch.stat().st_mtime < ABANDONED_AFTER_SECONDS:
                return
        scratch.unlink()
