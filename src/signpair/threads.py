"""Work on several cores. The compiled loops release the GIL, so threads are mostly enough."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from signpair.stopping import release_signals

Item = TypeVar("Item")
Value = TypeVar("Value")

AHEAD = 4  # items for each worker: enough that a slow one leaves no worker idle

_inherited: dict[str, Any] = {}  # In a forked worker, this holds the function and its items.


def map_in_order(
    function: Callable[[Item], Value], items: Iterable[Item], threads: int
) -> Iterator[Value]:
    """Unlike Executor.map, this reads `items` only a little ahead, so they may be endless."""
    yield from _in_order(ThreadPoolExecutor(threads), function, items, threads)


def map_in_forks(
    function: Callable[[Item], Value], items: Sequence[Item], workers: int
) -> Iterator[Value]:
    """Do the same in forked processes, for work that holds the GIL. Only Linux can fork safely.

    The workers share this process's memory, so only the results are pickled.
    """
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(workers, context, _start_worker, (function, items))
    yield from _in_order(pool, _work_on, range(len(items)), workers)


def _in_order(
    pool: Executor, function: Callable[[Item], Value], items: Iterable[Item], workers: int
) -> Iterator[Value]:
    pending: deque[Future[Value]] = deque()
    try:
        with threadpool_limits(1):  # a BLAS's sums depend on its number of threads
            for item in items:
                pending.append(pool.submit(function, item))
                if len(pending) > AHEAD * workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _start_worker(function: Callable[[Item], Value], items: Sequence[Item]) -> None:
    """The parent alone answers Ctrl-C, and a worker never outlives it."""
    _inherited.update(function=function, items=items)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    release_signals()  # The temporary files are the parent's to remove.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _work_on(position: int) -> Any:
    return _inherited["function"](_inherited["items"][position])


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
