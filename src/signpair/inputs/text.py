"""The one way to open text: packing and encoding are known by content, never by file name."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from signpair.errors import InputError

STANDARD_INPUT = "-"
DEFAULT_MAX_UNPACKED_BYTES = 100 * 10**9
MAX_LAYERS = 3  # browsers and mail programs pack files that are packed already
HEAD_BYTES = 1024
ZIP_MAGIC = b"PK\x03\x04"

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_OTHER_FORMATS = {
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|!--)": (
        "a web page. Download the raw file, not the page that shows it"
    ),
    rb"(\xef\xbb\xbf)?\s*<\?xml": "XML. Download the data as plain text",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with `git lfs pull`",
    rb"%PDF": "a PDF document. Use the data as plain text",
    rb"\{\\rtf": "a rich-text document. Save it as plain text",
    rb"\xd0\xcf\x11\xe0": "an old Office file (.xls or .doc). Save it as .xlsx or plain text",
    rb"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it, or pack it with gzip",
    rb"\x93NUMPY": "a NumPy array, which is read only as a ready matrix, and only unpacked",
    rb"(?s).{257}ustar[\x00 ]": "a tar archive. Unpack it and name the file inside",
}
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, gzip.BadGzipFile)


def _read_as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# Latin-1 may first show on the last line of a stream, so it is handled where it occurs.
codecs.register_error("signpair.windows-1252", _read_as_windows_1252)


@dataclass(frozen=True)
class InputFile:
    """A file to read, and the name by which the user knows it."""

    path: Path
    name: str
    max_unpacked_bytes: int = DEFAULT_MAX_UNPACKED_BYTES

    def __str__(self) -> str:
        return self.name

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"{self}{f', line {line}' if line else ''}: {message}")

    def check_unpacked(self, size: int) -> None:
        if size > self.max_unpacked_bytes:
            raise self.error(
                f"unpacks to more than {self.max_unpacked_bytes / 1e9:g} GB. "
                "If that is expected, raise limits.unpacked_gb in the config."
            )

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        """The bytes as stored. Faults met while the block reads them become InputErrors."""
        try:
            if str(self.path) == STANDARD_INPUT:
                yield sys.stdin.buffer
            else:
                with self.path.open("rb") as stream:
                    yield stream
        except _DAMAGE as error:
            message = f"the packed file is cut off or damaged ({error}). Download or copy it again."
            raise self.error(message) from error
        except OSError as error:
            message = f"cannot be read ({error.strerror or error}). Check the path and the file."
            raise self.error(message) from error

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines without their endings, in constant memory."""
        with self.open_bytes() as stored, ExitStack() as stack:
            text = stack.enter_context(_decode(self, _unpack(self, stored, stack)))
            for number, line in enumerate(text, 1):
                if "\0" in line:
                    raise self.error("holds binary data, not text. Check the file.", number)
                # Files joined with `cat` keep their byte-order marks and DOS end marks.
                yield number, line.strip("\n\ufeff\x1a")


class _Metered(io.RawIOBase):
    """Reports the bytes read so far. Its reads are full, so even a pipe can be peeked at."""

    def __init__(self, stream: IO[bytes], report: Callable[[int], None]) -> None:
        self._stream = stream
        self._report = report
        self._total = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self._total += len(data)
        self._report(self._total)
        buffer[: len(data)] = data
        return len(data)


def _unpack(file: InputFile, stored: IO[bytes], stack: ExitStack) -> io.BufferedReader:
    source = stored
    stream: io.BufferedReader = io.BufferedReader(_Metered(source, lambda _: None))
    for _ in range(MAX_LAYERS):
        head = stream.peek(HEAD_BYTES)
        if head.startswith(ZIP_MAGIC):
            can_seek = source is stored and stored.seekable()
            source = _only_member(file, stored if can_seek else io.BytesIO(stream.read()))
        elif opener := next((o for m, o in _DECOMPRESSORS.items() if re.match(m, head)), None):
            source = opener(stream)
        else:
            break
        stream = io.BufferedReader(_Metered(stack.enter_context(source), file.check_unpacked))
    return stream


def _only_member(file: InputFile, stream: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(stream)
    names = [name for name in archive.namelist() if not _is_clutter(name)]
    if {"[Content_Types].xml", "mimetype"} & set(names):
        raise file.error("is an office document. Save it as plain text.")
    if len(names) != 1:
        listing = ", ".join(names[:5])
        raise file.error(f"is a zip of {len(names)} files ({listing}). Unpack it and name one.")
    try:
        return archive.open(names[0])
    except RuntimeError as error:  # a password, or a compression method that Python lacks
        raise file.error(f"cannot be unzipped ({error}). Unpack it first.") from error


def _is_clutter(member: str) -> bool:
    name = PurePosixPath(member).name.lower()
    return (
        member.endswith("/")
        or member.startswith("__MACOSX")
        or name.startswith(".")
        or name in {"thumbs.db", "desktop.ini"}
    )


def _decode(file: InputFile, stream: io.BufferedReader) -> io.TextIOWrapper:
    head = stream.peek(HEAD_BYTES)[:HEAD_BYTES]
    for pattern, what in _OTHER_FORMATS.items():
        if re.match(pattern, head):
            raise file.error(f"is {what}.")
    if encoding := _wide_encoding(head):
        return io.TextIOWrapper(stream, encoding, errors="replace")
    return io.TextIOWrapper(stream, "utf-8", errors="signpair.windows-1252")


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding
    if re.match(rb"([\t-~]\x00){4}", head):
        return "utf-16-le"
    return "utf-16-be" if re.match(rb"(\x00[\t-~]){4}", head) else None
