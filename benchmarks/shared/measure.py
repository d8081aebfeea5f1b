"""Timing and Markdown tables, shared by the benchmarks."""

import math
import time
from collections.abc import Callable, Iterable, Sequence

from threadpoolctl import threadpool_limits


def best_time(run: Callable[[], object], repeats: int = 5) -> float:
    """The shortest of several runs on one thread, in seconds. Call `run` first to compile it."""
    shortest = math.inf
    with threadpool_limits(1):
        for _ in range(repeats):
            start = time.perf_counter()
            run()
            shortest = min(shortest, time.perf_counter() - start)
    return shortest


def loosest_tolerance(
    objective_at: Callable[[float], float],
    target: float,
    tolerances: Iterable[float] = tuple(10 ** (1 - step / 4) for step in range(29)),
) -> float | None:
    """The first tolerance, from 10 down to 1e-6, whose fit has an objective of at most `target`."""
    return next((tol for tol in tolerances if objective_at(tol) <= target), None)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Floats get three significant digits; format a cell yourself for anything else."""
    lines = [header, ["---"] * len(header), *([_cell(value) for value in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
