"""This module reads a file as numbered lines, whatever its packing, encoding and line ends."""

import codecs
import io
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from typing import IO, cast

from charset_normalizer import from_bytes

from signpair.inputs.text.file import InputFile
from signpair.inputs.text.unpacking import HEAD_BYTES, TAR_PATTERN, archive_members, unpack

MAX_LINE = 20_000_000  # A row of the largest ready matrix has about 2,500,000 characters.
BLOCK_CHARACTERS = 2**15

Lines = Iterator[tuple[int, str]]  # The numbers start at 1, and the lines have no endings.

_MARKS = "\ufeff\x1a"  # Files joined with `cat` keep their byte-order marks and DOS end marks.
_WEB_PAGE = rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|!--)"
_OTHER_FORMATS = {
    _WEB_PAGE: "a web page. Download the raw file, not the page that shows it",
    rb"(\xef\xbb\xbf)?\s*<\?xml": "XML. Download the data as plain text",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with `git lfs pull`",
    rb"%PDF": "a PDF document. Use the data as plain text",
    rb"\{\\rtf": "a rich-text document. Save it as plain text",
    rb"\xd0\xcf\x11\xe0": "an old Office file (.xls or .doc). Save it as .xlsx or plain text",
    rb"\x93NUMPY": "a NumPy array, which is read only as a ready matrix, and only unpacked",
    TAR_PATTERN: "a tar archive. Unpack it and name the file inside",
}


def read_lines(file: InputFile) -> Lines:
    """Yield the numbered lines of a file, in constant memory."""
    with file.open_bytes() as stored, ExitStack() as stack:
        yield from _lines(file, stored, stack)


def read_members(file: InputFile, *names: str) -> Iterator[tuple[str, InputFile, Lines]]:
    """Yield the named members of a tar or zip archive. Read each before asking for the next.

    A file that is no archive of several members is taken for the first name.
    """
    with file.open_bytes() as stored, ExitStack() as stack:
        for name, stream in archive_members(file, stored, names, stack):
            member = replace(file, name=f"{file} ({name})") if name else file
            yield name or names[0], member, _lines(member, stream, stack)


def is_web_page(head: bytes) -> bool:
    return bool(re.match(_WEB_PAGE, head))


def _lines(file: InputFile, stored: IO[bytes], stack: ExitStack) -> Lines:
    stream = unpack(file, stored, stack)
    head = stream.peek(HEAD_BYTES)[:HEAD_BYTES]
    for pattern, other_format in _OTHER_FORMATS.items():
        if re.match(pattern, head):
            raise file.error(f"is {other_format}.")
    encoding = _unicode_encoding(head)
    errors = "signpair.windows_1252" if encoding == "utf_8" else "replace"
    return chain.from_iterable(_blocks(file, io.TextIOWrapper(stream, encoding, errors)))


def _blocks(file: InputFile, text: io.TextIOWrapper) -> Iterator[Lines]:
    """Yield the lines in blocks, since a block is checked far faster than each of its lines."""
    first_number = 1
    while block := text.read(BLOCK_CHARACTERS) + text.readline(MAX_LINE + 1):
        lines = block.removesuffix("\n").split("\n")
        is_plain = len(block) <= MAX_LINE and not any(mark in block for mark in f"\0{_MARKS}")
        numbered = enumerate(lines, first_number)
        yield numbered if is_plain else _checked(file, numbered)
        first_number += len(lines)


def _checked(file: InputFile, lines: Iterable[tuple[int, str]]) -> Lines:
    for number, line in lines:
        if "\0" in line:
            raise file.error("holds binary data, not text. Check the file.", number)
        if len(line) > MAX_LINE:
            raise file.error(
                f"is longer than {MAX_LINE:,} characters, which no protein or row is. "
                "Check that it is the right file, with its line ends.",
                number,
            )
        yield number, line.strip(_MARKS)


def _unicode_encoding(head: bytes) -> str:
    """Tell UTF-16 and UTF-32 from UTF-8 by the zero bytes and the byte-order mark alone.

    The library looks for a language. If it saw the other bytes, it would take a run of one
    residue, a cut character or a binary file for Chinese.
    """
    sample = re.sub(rb"[\x01-\xfd]", b"\n", head[: len(head) // 4 * 4])
    candidates = ["utf_16", "utf_32"]
    if head.count(0) > max(2, len(head) / 4):
        candidates += ["utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]
    match = from_bytes(
        sample, steps=1, chunk_size=HEAD_BYTES, threshold=math.inf, cp_isolation=candidates
    ).best()
    return match.encoding if match else "utf_8"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Read the bytes that are not UTF-8 as Windows-1252. Joined files may hold both."""
    error = cast(UnicodeDecodeError, error)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("signpair.windows_1252", _as_windows_1252)
