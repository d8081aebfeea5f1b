"""What every job does around its work: keep a log, and say plainly why it stopped."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from signpair.errors import InputError
from signpair.files import StrPath
from signpair.inputs.log import InputLog


@contextmanager
def logged(log_path: StrPath) -> Iterator[None]:
    """Send output to the log. A failure also reaches the terminal, where the user is looking."""
    with Path(log_path).open("w", buffering=1) as log, redirect_stdout(log), redirect_stderr(log):
        try:
            yield
        except Exception as error:
            tell(f"\n{_message(error)}\n")
            raise SystemExit(1) from None


def tell(message: str) -> None:
    """To the terminal first, since the log may be on a full disk."""
    print(message, file=sys.__stderr__, flush=True)
    print(message)


def tell_concerns(log: InputLog) -> None:
    """Say now, and not after hours of alignment, what a user may want to stop the run for."""
    for entry in log.entries:
        if entry.file == "categories":
            tell(f"  Skipped category {entry.reason}")
        elif entry.action == "warning":
            examples = f", such as {', '.join(entry.examples)}" if entry.examples else ""
            tell(f"  Warning, {entry.file}: {entry.reason} ({entry.count}{examples})")


def _message(error: Exception) -> str:
    if isinstance(error, InputError):
        return f"Error: {error}"
    if isinstance(error, OSError | MemoryError):
        return f"Error: {error!s:.500}. Mend this and run again: finished jobs are kept."
    return traceback.format_exc()
