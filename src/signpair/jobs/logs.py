"""A job writes to its log, and says plainly why it stopped."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path

from signpair.errors import InputError, explained, is_out_of_memory
from signpair.files import naming
from signpair.garbage import collect_less_often
from signpair.stopping import tidy_on_signals


@contextmanager
def logging_to(path: str) -> Iterator[None]:
    """Send a job's output to its log. A failure also reaches the terminal, and ends the job."""
    collect_less_often()
    try:
        with (
            tidy_on_signals(),
            naming(path),
            Path(path).open("w", buffering=1) as log,
            redirect_stdout(log),
            redirect_stderr(log),
        ):
            yield
    except Exception as error:
        message = f"\n{_message(error)}\n"
        print(message, file=sys.__stderr__, flush=True)
        with suppress(OSError), Path(path).open("a") as log:  # The disk may be full.
            print(message, file=log)
        raise SystemExit(1) from None


def tell(*lines: str) -> None:
    """Print to the terminal, and then to the log, which may be on a full disk."""
    for line in lines:
        print(line, file=sys.__stderr__, flush=True)
        print(line)


def _message(error: Exception) -> str:
    if isinstance(error, InputError):
        return f"Error: {explained(error)}"
    if isinstance(error, OSError) or is_out_of_memory(error):
        return f"Error: {explained(error).rstrip('.')}. The jobs that have finished are kept."
    return traceback.format_exc()
