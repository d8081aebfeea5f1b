"""This module unpacks compressed files and archives, which it knows by content and not by name."""

import io
import re
import shutil
import tarfile
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack
from pathlib import PurePosixPath
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

from xopen import xopen

from signpair.errors import InputError
from signpair.files import naming
from signpair.inputs.text.file import InputFile

MAX_LAYERS = 3  # Browsers and mail programs pack files that are packed already.
HEAD_BYTES = 1024  # The start of a file shows its format.
ZIP_MAGIC = b"PK\x03\x04"
TAR_PATTERN = rb"(?s).{257}ustar[\x00 ]"


def unpack(file: InputFile, stored: IO[bytes], stack: ExitStack) -> io.BufferedReader:
    """Take off every layer of compression. `stack` closes the streams that this opens."""
    stream: io.BufferedReader = io.BufferedReader(_NamelessStream(stored.read))
    for depth in range(MAX_LAYERS):
        if stream.peek(HEAD_BYTES).startswith(ZIP_MAGIC):
            can_seek = depth == 0 and stored.seekable()
            unpacked = _only_member(file, stored if can_seek else _copy_to_disk(stream, stack))
        elif (unpacked := xopen(stream, "rb", threads=0)) is stream:
            break
        stream = guarded(file, stack.enter_context(unpacked))
    return stream


def archive_members(
    file: InputFile, stored: IO[bytes], names: Collection[str], stack: ExitStack
) -> Iterator[tuple[str | None, IO[bytes]]]:
    """Yield the name and the bytes of each member of a tar or zip archive that is in `names`.

    A file that is no archive of several members is yielded whole, with None for its name.
    """
    if len(paths := _paths_in_zip(stored)) > 1:
        archive = stack.enter_context(zipfile.ZipFile(stored))
        for path in paths:
            if (name := PurePosixPath(path).name) in names:
                yield name, guarded(file, stack.enter_context(open_zipped(file, archive, path)))
        return
    stream = unpack(file, stored, stack)
    if not re.match(TAR_PATTERN, stream.peek(HEAD_BYTES)):
        yield None, stream
        return
    with tarfile.open(fileobj=stream, mode="r|") as tar:
        for member in tar:
            name = PurePosixPath(member.name).name
            if name in names and member.isfile() and (content := tar.extractfile(member)):
                yield name, guarded(file, content)


def open_zipped(file: InputFile, archive: zipfile.ZipFile, path: str) -> IO[bytes]:
    try:
        return archive.open(path)
    except RuntimeError as error:  # It has a password, or a compression method that Python lacks.
        raise file.error(f"cannot be unzipped ({error}). Unpack it first.") from error


def guarded(file: InputFile, unpacked: IO[bytes]) -> io.BufferedReader:
    """Wrap a stream so that damage, or passing the limit on size, raises an InputError."""
    total = 0

    def read(size: int) -> bytes:
        nonlocal total
        try:
            data = unpacked.read(size)
        except Exception as error:  # Each of xopen's back ends has its own error classes.
            if isinstance(error, InputError | MemoryError) or getattr(error, "errno", None):
                raise  # The error comes from an outer layer, or from the machine.
            raise file.damage_error(error) from error
        total += len(data)
        file.check_unpacked(total)
        return data

    return io.BufferedReader(_NamelessStream(read))


class _NamelessStream(io.RawIOBase):
    """This stream hides the file's name, which xopen would trust more than the content.

    Every read fills its buffer, so even the start of a pipe can be peeked at.
    """

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _paths_in_zip(stored: IO[bytes]) -> list[str]:
    """Return the paths of the files in a zip archive, or an empty list if it is not one."""
    if not stored.seekable():
        return []
    is_zip = stored.read(len(ZIP_MAGIC)) == ZIP_MAGIC
    paths = zipfile.ZipFile(stored).namelist() if is_zip else []
    stored.seek(0)
    return [path for path in paths if not _is_clutter(path)]


def _copy_to_disk(stream: IO[bytes], stack: ExitStack) -> IO[bytes]:
    """Copy a zip archive to a temporary file. It is read from its end, and may not fit memory."""
    with naming(gettempdir()), ExitStack() as closing:
        copy = closing.enter_context(TemporaryFile())
        shutil.copyfileobj(stream, copy)
        copy.flush()
        stack.push(closing.pop_all())
    return copy


def _only_member(file: InputFile, stream: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(stream)
    names = [name for name in archive.namelist() if not _is_clutter(name)]
    if {"[Content_Types].xml", "mimetype"} & set(names):
        raise file.error("is an office document. Save it as plain text.")
    if len(names) != 1:
        listing = ", ".join(names[:5])
        raise file.error(f"is a zip of {len(names)} files ({listing}). Unpack it and name one.")
    return open_zipped(file, archive, names[0])


def _is_clutter(path: str) -> bool:
    """Return True for a folder, or for a hidden file that macOS or Windows has added."""
    name = PurePosixPath(path).name.lower()
    return (
        path.endswith("/")
        or path.startswith("__MACOSX")
        or name.startswith(".")
        or name in {"thumbs.db", "desktop.ini"}
    )
