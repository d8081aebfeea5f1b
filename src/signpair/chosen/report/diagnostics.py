"""Reasons for caution: fits that stopped early, and narrow grids."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from signpair.chosen.report.results import PAPERS_METHODS, Results, method_of, select
from signpair.methods import MethodKey
from signpair.report.run import rows

PLATEAU = 0.001  # AUC has levelled off if a step of the grid gains less than this.


class MissedFit(NamedTuple):
    category: str
    key: MethodKey
    stage: str
    lambda_n: float
    gap: float


class Optimum(NamedTuple):
    """This is where a method does best on its grid, on average and in each category."""

    key: MethodKey
    lambda_n: float
    edge: str  # "smallest", "largest" or ""
    levelled_off: bool
    best_at_smallest: int
    best_at_largest: int


def missed_fits(results: Results, tol: float) -> list[MissedFit]:
    """List the fits that stopped before their duality gap was within the tolerance."""
    repeats = results.repeats
    inner = repeats[repeats["inner_gap"] > tol]
    stages = {
        "saved model": _unconverged(results.model),
        "split {repeat}": _unconverged(repeats),
        "split {repeat}, worst inner fold": inner.assign(
            gap=inner["inner_gap"], lambda_n=float("nan")
        ),
        "Table 2, worst split": _unconverged(results.roc_by_lambda),
    }
    return [
        MissedFit(
            row["category"], method_of(row), stage.format_map(row), row["lambda_n"], row["gap"]
        )
        for stage, table in stages.items()
        for row in rows(table)
    ]


def lacks_gaps(results: Results) -> bool:
    """True if the SVMs' solver is one that cannot tell how far it is from the optimum."""
    fits = pd.concat(table[["method", "gap"]] for table in (results.repeats, results.model))
    return bool((fits["method"].isin(PAPERS_METHODS) & fits["gap"].isna()).any())


def optima(results: Results) -> Iterator[Optimum]:
    for key in results.methods:
        path = select(results.roc_by_lambda, key)
        aucs = path.pivot_table(index="lambda_n", columns="category", values="auc_mean")
        if len(aucs) > 1:
            yield _optimum(key, aucs)


def _unconverged(table: pd.DataFrame) -> pd.DataFrame:
    return table[~table["converged"].fillna(True)]


def _optimum(key: MethodKey, aucs: pd.DataFrame) -> Optimum:
    """`aucs` has a row for each lambda n, ascending, and a column for each category."""
    means = aucs.mean(axis=1).to_numpy()
    best, last = int(means.argmax()), len(means) - 1
    edge = {0: "smallest", last: "largest"}.get(best, "")
    neighbour = means[1 if best == 0 else best - 1]
    at_best = aucs.eq(aucs.max()).sum(axis=1)
    return Optimum(
        key,
        aucs.index[best],
        edge,
        means[best] - neighbour < PLATEAU,
        at_best.iloc[0],
        at_best.iloc[last],
    )
