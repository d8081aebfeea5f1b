"""Progress on standard error: a bar on a terminal, and a line now and then in a log."""

import sys
from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from types import TracebackType
from typing import Self, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")

BAR_DELAY = 2.0  # seconds; shorter work shows nothing
LOG_INTERVAL = 30.0  # seconds before the first line; later lines come ever more seldom


class Progress:
    """Shows how much of one task is done, and how long the rest will take.

    The work is counted in units such as proteins, and a part of a unit counts too.
    """

    def __init__(self, task: str, unit: str, total: int | None = None) -> None:
        self._task, self._unit, self._total = task, unit, total
        self._done, self._start = 0.0, monotonic()
        self._next_line = LOG_INTERVAL
        on_terminal = "{desc}: {n:,.0f}{unit} in {elapsed}"
        if total:
            on_terminal = "{desc} {total:,}{unit}: {percentage:3.0f}%|{bar}| about {remaining} left"
        self._bar = tqdm(
            desc=task,
            total=total,
            unit=f" {unit}",
            bar_format=on_terminal,
            delay=BAR_DELAY,
            miniters=0,
            smoothing=0,
            leave=False,
            disable=not sys.stderr.isatty(),
        )

    def advance(self, amount: float = 1) -> None:
        if self._total:  # sums of shares are rounded
            amount = min(amount, self._total - self._done)
        self._done += amount
        if not self._bar.disable:
            self._bar.update(amount)
        elif (seconds := monotonic() - self._start) >= self._next_line:
            self._next_line = seconds + max(LOG_INTERVAL, seconds / 10)
            say(self._line(seconds))

    def part(self, amount: float) -> Callable[[float], None]:
        """Return a function that is told what share of the next `amount` of work is done."""
        start = self._done
        return lambda share: self.advance(max(start + share * amount - self._done, 0))

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._bar.close()

    def _line(self, seconds: float) -> str:
        elapsed = tqdm.format_interval(seconds)
        if not (self._total and self._done):
            return f"{self._task}: {self._done:,.0f} {self._unit} in {elapsed}"
        share = self._done / self._total
        left = tqdm.format_interval(seconds / share - seconds)
        done = f"{share:.0%} of {self._total:,} {self._unit}"
        return f"{self._task}: {done} in {elapsed}, about {left} left"


def progress(
    items: Iterable[Item], task: str, unit: str, total: int | None = None
) -> Iterator[Item]:
    """Pass the items on, and count each as a unit of work."""
    with Progress(task, unit, total) as shown:
        for item in items:
            shown.advance()
            yield item


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
