"""Ending in good order on a signal: no child is left running, and no temporary file stays."""

import atexit
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import active_children
from types import FrameType

# `kill` and schedulers send the first, and a terminal that closes sends the second.
SIGNALS = (signal.SIGTERM, signal.SIGHUP)


class Stopped(BaseException):
    """A signal has asked the process to end. Like KeyboardInterrupt, this unwinds every block."""

    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def tidy_on_signals() -> Iterator[None]:
    """Let a signal unwind the block, and only then end the process as it would have.

    A signal that is ignored, as under `nohup`, or that has a handler already, is left alone.
    """
    is_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in SIGNALS if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, _stop)
    try:
        yield
    except Stopped as stop:
        run_exit_handlers()
        release_signals()
        signal.raise_signal(stop.number)
        raise SystemExit(128 + stop.number) from None  # A container's first process is still here.
    finally:
        if taken:
            release_signals()


def release_signals() -> None:
    """Let the signals end the process at once again."""
    for number in SIGNALS:
        if signal.getsignal(number) is _stop:
            signal.signal(number, signal.SIG_DFL)


def run_exit_handlers() -> None:
    """Clean up as Python does at its exit, but without waiting for threads in compiled loops."""
    for worker in active_children():  # One of the handlers would wait for its work to end.
        worker.kill()
    atexit._run_exitfuncs()


def _stop(number: int, _frame: FrameType | None) -> None:
    if not isinstance(sys.exception(), Stopped):  # `timeout` and shells send their signal twice.
        raise Stopped(number)
