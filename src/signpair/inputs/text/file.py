"""The one way to open text: packing and encoding are known by content, never by file name."""

import io
import math
import re
import shutil
import sys
import tarfile
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

from charset_normalizer import from_bytes
from xopen import xopen

from signpair.errors import NO_ROOM, InputError, reason
from signpair.files import naming

STANDARD_INPUT = "-"
DEFAULT_MAX_UNPACKED_BYTES = 100 * 10**9
MAX_LINE = 20_000_000  # characters; a row of the largest ready matrix has about 2,500,000
MAX_LAYERS = 3  # browsers and mail programs pack files that are packed already
HEAD_BYTES = 1024
BYTEWISE = "latin_1"
ZIP_MAGIC = b"PK\x03\x04"

Lines = Iterator[tuple[int, str]]

_WIDE_WITH_MARK = ["utf_16", "utf_32"]
_WIDE_WITHOUT_MARK = ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
_NOT_ASCII = re.compile("[\x80-\xff]+")
_WEB_PAGE = rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|!--)"
_TAR = rb"(?s).{257}ustar[\x00 ]"
_OTHER_FORMATS = {
    _WEB_PAGE: "a web page. Download the raw file, not the page that shows it",
    rb"(\xef\xbb\xbf)?\s*<\?xml": "XML. Download the data as plain text",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with `git lfs pull`",
    rb"%PDF": "a PDF document. Use the data as plain text",
    rb"\{\\rtf": "a rich-text document. Save it as plain text",
    rb"\xd0\xcf\x11\xe0": "an old Office file (.xls or .doc). Save it as .xlsx or plain text",
    rb"\x93NUMPY": "a NumPy array, which is read only as a ready matrix, and only unpacked",
    _TAR: "a tar archive. Unpack it and name the file inside",
}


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

    def check_cells(self, workbook: zipfile.ZipFile) -> None:
        """Before an XML parser holds one whole. A run of bytes without a tag is a cell's text."""
        for name in (name for name in workbook.namelist() if name.endswith(".xml")):
            run = 0
            with _unzipped(self, workbook, name) as member:
                for chunk in iter(partial(_checked(self, member).read, 2**16), b""):
                    run = len(chunk.rpartition(b"<")[2]) + (0 if b"<" in chunk else run)
                    if run > MAX_LINE:
                        raise self.error(f"has a cell of over {MAX_LINE:,} characters. Remove it.")

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        """The bytes as stored. Faults met while the block reads them become InputErrors."""
        try:
            if str(self.path) == STANDARD_INPUT:
                yield sys.stdin.buffer
            else:
                with self.path.open("rb") as stream:
                    yield stream
        except (zipfile.BadZipFile, tarfile.TarError) as error:
            raise _damaged(self, error) from error
        except OSError as error:
            if error.errno in NO_ROOM:
                raise
            message = f"cannot be read ({reason(error)}). Check the path and the file."
            raise self.error(message) from error

    def lines(self) -> Lines:
        """Numbered lines without their endings, in constant memory."""
        with self.open_bytes() as stored, ExitStack() as stack:
            yield from _numbered(self, _unpack(self, stored, stack))

    def members(self, *names: str) -> Iterator[tuple[str, "InputFile", Lines]]:
        """The files of these names in a tar or zip archive, in one pass. Read each before the next.

        A file that is no archive of several stands for the first name.
        """
        with self.open_bytes() as stored, ExitStack() as stack:
            for name, stream in _members(self, stored, names, stack):
                member = replace(self, name=f"{self} ({name})") if name else self
                yield name or names[0], member, _numbered(member, _unpack(member, stream, stack))


def is_web_page(head: bytes) -> bool:
    return bool(re.match(_WEB_PAGE, head))


class _Layer(io.RawIOBase):
    """A stream without a name, which xopen would trust over the content.

    Its reads are full, so even a pipe can be peeked at.
    """

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _numbered(file: InputFile, stream: io.BufferedReader) -> Lines:
    text = _decode(file, stream)
    for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), 1):
        if "\0" in line:
            raise file.error("holds binary data, not text. Check the file.", number)
        if len(line) > MAX_LINE and not line.endswith("\n"):
            fault = f"is longer than {MAX_LINE:,} characters, which no protein or row is"
            raise file.error(
                f"{fault}. Check that it is the right file, with its line ends.", number
            )
        if not line.isascii() and text.encoding == BYTEWISE:
            line = _NOT_ASCII.sub(lambda run: _decode_run(run[0]), line)
        # Files joined with `cat` keep their byte-order marks and DOS end marks.
        yield number, line.strip("\n\ufeff\x1a")


def _members(
    file: InputFile, stored: IO[bytes], names: Collection[str], stack: ExitStack
) -> Iterator[tuple[str | None, IO[bytes]]]:
    if len(paths := _zipped(stored)) > 1:
        archive = stack.enter_context(zipfile.ZipFile(stored))
        for path in paths:
            if (name := PurePosixPath(path).name) in names:
                yield name, _checked(file, stack.enter_context(_unzipped(file, archive, path)))
    elif re.match(_TAR, (stream := _unpack(file, stored, stack)).peek(HEAD_BYTES)):
        with tarfile.open(fileobj=stream, mode="r|") as tar:
            for entry in tar:
                name = PurePosixPath(entry.name).name
                if name in names and entry.isfile() and (content := tar.extractfile(entry)):
                    yield name, _checked(file, content)
    else:
        yield None, stream


def _zipped(stored: IO[bytes]) -> list[str]:
    """The files in a zip. Anything else has none."""
    if not stored.seekable():
        return []
    is_zip = stored.read(len(ZIP_MAGIC)) == ZIP_MAGIC
    paths = zipfile.ZipFile(stored).namelist() if is_zip else []
    stored.seek(0)
    return [path for path in paths if not _is_clutter(path)]


def _unpack(file: InputFile, stored: IO[bytes], stack: ExitStack) -> io.BufferedReader:
    stream: io.BufferedReader = io.BufferedReader(_Layer(stored.read))
    for depth in range(MAX_LAYERS):
        if stream.peek(HEAD_BYTES).startswith(ZIP_MAGIC):
            can_seek = depth == 0 and stored.seekable()
            unpacked = _only_member(file, stored if can_seek else _on_disk(stream, stack))
        elif (unpacked := xopen(stream, "rb", threads=0)) is stream:
            break
        stream = _checked(file, stack.enter_context(unpacked))
    return stream


def _on_disk(stream: IO[bytes], stack: ExitStack) -> IO[bytes]:
    """A zip is read from its end, and may be too large to hold."""
    with naming(gettempdir()), ExitStack() as closing:
        copy = closing.enter_context(TemporaryFile())
        shutil.copyfileobj(stream, copy)
        copy.flush()
        stack.push(closing.pop_all())
    return copy


def _checked(file: InputFile, unpacked: IO[bytes]) -> io.BufferedReader:
    """The same bytes, from a stream that stops at damage and at the limit on size."""
    total = 0

    def read(size: int) -> bytes:
        nonlocal total
        try:
            data = unpacked.read(size)
        except Exception as error:  # each of xopen's back ends has error classes of its own
            if isinstance(error, InputError | MemoryError) or getattr(error, "errno", None):
                raise  # from an outer layer, or from the machine
            raise _damaged(file, error) from error
        total += len(data)
        file.check_unpacked(total)
        return data

    return io.BufferedReader(_Layer(read))


def _damaged(file: InputFile, error: Exception) -> InputError:
    return file.error(
        f"the packed file is cut off or damaged ({reason(error)}). Download or copy it again."
    )


def _only_member(file: InputFile, stream: IO[bytes]) -> IO[bytes]:
    archive = zipfile.ZipFile(stream)
    names = [name for name in archive.namelist() if not _is_clutter(name)]
    if {"[Content_Types].xml", "mimetype"} & set(names):
        raise file.error("is an office document. Save it as plain text.")
    if len(names) != 1:
        listing = ", ".join(names[:5])
        raise file.error(f"is a zip of {len(names)} files ({listing}). Unpack it and name one.")
    return _unzipped(file, archive, names[0])


def _unzipped(file: InputFile, archive: zipfile.ZipFile, path: str) -> IO[bytes]:
    try:
        return archive.open(path)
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
    # Latin-1 gives a character for each byte, which leaves the choice to `_decode_run`.
    return io.TextIOWrapper(stream, _wide_encoding(head) or BYTEWISE, errors="replace")


def _wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, from a sample in which only zero bytes and byte-order marks are kept.

    The library looks for a language. It would take a run of one residue, a cut character or a
    binary file for Chinese.
    """
    sample = re.sub(rb"[\x01-\xfd]", b"\n", head[: len(head) // 4 * 4])
    many_zeros = head.count(0) > max(2, len(head) / 4)
    candidates = _WIDE_WITH_MARK + (_WIDE_WITHOUT_MARK if many_zeros else [])
    return _encoding(sample, candidates, HEAD_BYTES) if sample else None


@lru_cache(maxsize=4096)
def _decode_run(run: str) -> str:
    """Each run of non-ASCII bytes is judged alone, since joined files may differ in encoding."""
    data = run.encode(BYTEWISE)
    # Given more to judge, the library takes rare symbols in valid UTF-8 for Windows-1252.
    return data.decode(_encoding(data, ["utf_8", "cp1252"], 1) or "cp1252", "replace")


def _encoding(data: bytes, candidates: list[str], bytes_to_judge: int) -> str | None:
    # Sequences and tables of numbers are unlike any language, so no text is too odd to accept.
    match = from_bytes(
        data, steps=1, chunk_size=bytes_to_judge, threshold=math.inf, cp_isolation=candidates
    ).best()
    return match.encoding if match else None
