"""An input file is a path, together with the name by which messages refer to it."""

import sys
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from signpair.errors import NO_ROOM, InputError, reason
from signpair.files import StrPath

STANDARD_INPUT = "-"
DEFAULT_MAX_UNPACKED_BYTES = 100 * 10**9
_OPEN_DESCRIPTORS = ("/dev/stdin", "/dev/fd/")  # On macOS their readers share one position.


@dataclass(frozen=True)
class InputFile:
    """The name is what the user wrote, which for a download is its address."""

    path: Path
    name: str
    max_unpacked_bytes: int = DEFAULT_MAX_UNPACKED_BYTES

    @classmethod
    def of(cls, path: "StrPath | InputFile") -> "InputFile":
        if isinstance(path, InputFile):
            return path
        return cls(Path(path), "standard input" if str(path) == STANDARD_INPUT else str(path))

    def __str__(self) -> str:
        return self.name

    @property
    def can_be_read_twice(self) -> bool:
        path = str(self.path)
        is_stream = path == STANDARD_INPUT or path.startswith(_OPEN_DESCRIPTORS)
        return not is_stream and self.path.is_file()

    def error(self, message: str, line: int | None = None) -> InputError:
        """Return an error whose message starts with the file's name and the line."""
        place = f"{self}, line {line}" if line else self.name
        return InputError(f"{place}: {message}")

    def damage_error(self, cause: Exception) -> InputError:
        return self.error(
            f"the packed file is cut off or damaged ({reason(cause)}). Download or copy it again."
        )

    def check_unpacked(self, size: int) -> None:
        """Raise an error if so many unpacked bytes exceed the limit."""
        if size > self.max_unpacked_bytes:
            raise self.error(
                f"unpacks to more than {self.max_unpacked_bytes / 1e9:g} GB. "
                "If that is expected, raise limits.unpacked_gb in the config."
            )

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        """Open the bytes as they are stored. A failure to read them becomes an InputError."""
        try:
            if str(self.path) == STANDARD_INPUT:
                yield sys.stdin.buffer
            else:
                with self.path.open("rb") as stream:
                    yield stream
        except (zipfile.BadZipFile, tarfile.TarError) as error:
            raise self.damage_error(error) from error
        except OSError as error:
            if error.errno in NO_ROOM:
                raise
            message = f"cannot be read ({reason(error)}). Check the path and the file."
            raise self.error(message) from error
