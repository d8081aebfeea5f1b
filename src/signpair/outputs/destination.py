"""Where a command's output goes, without ever replacing one of its inputs, or a log."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, BinaryIO

from xopen import xopen

from signpair.errors import InputError
from signpair.files import atomic_write

STANDARD_STREAM = Path("-")
DESCRIPTORS = Path("/dev/fd")
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
NOT_TEXT = (".zip", ".tar", ".tgz", ".xlsx")


def protect_inputs(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is also an input, even through a redirected standard stream."""
    target = _regular_file(output, sys.stdout)
    if target and any(target == _regular_file(path, sys.stdin) for path in inputs):
        name = "standard output" if output == STANDARD_STREAM else output
        raise InputError(f"{name} is an input and would be overwritten. Give -o another name.")


def require_writable(file: Path) -> None:
    """Check the place before long work, whose result would otherwise be lost."""
    if file == STANDARD_STREAM or (file.exists() and not file.is_file()):
        raise InputError(f"{file} is not a file. Give -o a name such as model.signpair.")
    folder = next(parent for parent in file.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{file} cannot be written, in {folder}. Give -o another place.")


@contextmanager
def opened(output: Path) -> Iterator[BinaryIO]:
    """Open the output, and compress it if its name asks for that."""
    suffix = output.suffix.lower()
    if suffix in NOT_TEXT:
        fault = f"the output is text, and cannot be a {suffix} file"
        raise InputError(f"{output}: {fault}. Give -o a name such as calls.tsv or calls.tsv.gz.")
    with _stored(output) as stream:
        if suffix in COMPRESSIONS:
            with xopen(stream, "wb", format=suffix[1:], threads=0) as compressed:
                yield compressed
        else:
            yield stream


def _stored(output: Path) -> AbstractContextManager[BinaryIO]:
    """A file is replaced once it is complete, and an open stream is added to."""
    target = _regular_file(output, sys.stdout)
    for stream in (sys.stdout, sys.stderr):
        if output == STANDARD_STREAM or (
            target and target == _regular_file(STANDARD_STREAM, stream)
        ):
            return nullcontext(stream.buffer)
    if output.exists() and (not target or output.parent.resolve() == DESCRIPTORS.resolve()):
        return output.open("ab")
    return atomic_write(output.resolve())


def _regular_file(path: Path, stream: IO[Any]) -> tuple[int, int] | None:
    """Return the device and inode of a regular file. The path "-" stands for the stream."""
    try:
        status = os.fstat(stream.fileno()) if path == STANDARD_STREAM else path.stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
