"""Timing and Markdown tables, shared by the benchmarks."""

import math
import time
from collections.abc import Callable, Iterable, Sequence

import pandas as pd
from threadpoolctl import threadpool_limits


def best_time(run: Callable[[], object], repeats: int = 5) -> float:
    """Return the seconds of the shortest run on one thread. Call `run` first to compile it."""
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
    """Return the first tolerance, from 10 down to 1e-6, whose fit reaches the target."""
    return next((tol for tol in tolerances if objective_at(tol) <= target), None)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Floats get three significant digits; format a cell yourself for anything else."""
    lines = [header, ["---"] * len(header), *([_cell(value) for value in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def print_frame(frame: pd.DataFrame) -> None:
    """Print a frame and its index as a Markdown table, with three decimals."""
    frame = frame.reset_index()
    header = [" ".join(name) if isinstance(name, tuple) else name for name in frame.columns]
    rows = frame.itertuples(index=False)
    cells = ([f"{v:.3f}" if isinstance(v, float) else v for v in row] for row in rows)
    print(markdown_table(header, cells), end="\n\n")


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
