"""The tables of AUC, marked as in Tajima et al. (2021)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from signpair.chosen.report.results import Results, method_of, select
from signpair.methods import MethodKey
from signpair.report.run import Row, rows
from signpair.report.wording import mean_and_sd

SIGNIFICANCE = 0.05


class Cell(NamedTuple):
    text: str
    best: bool
    tied: bool  # not significantly worse than the best
    unconverged: bool


class PaperTables(NamedTuple):
    """This holds Tables 1 and 2 for one source and feature map, keyed by category first."""

    title: str
    methods: list[MethodKey]
    chosen: dict[str, dict[MethodKey, Cell]]
    tests: dict[str, Row]
    grid: list[float]
    by_lambda: dict[str, dict[tuple[MethodKey, float], Cell]]


def side_by_side(results: Results) -> dict[str, dict[MethodKey, Cell]]:
    """Return the cells of the table that compares all the methods."""
    return _by_method(results.roc)


def paper_tables(results: Results) -> list[PaperTables]:
    return [_paper_tables(results, methods) for methods in results.svms.values()]


def _paper_tables(results: Results, methods: list[MethodKey]) -> PaperTables:
    source, features, _ = methods[0]
    tests = {row["category"]: row for row in rows(results.sign_tests(source, features))}
    chosen = _rows_of(results.roc, methods)
    # The table's own p_vs_best is against the best of all methods, not the better of these two.
    p = [tests[key]["p"] if key in tests else math.nan for key in chosen["category"]]
    grid_rows = _rows_of(results.roc_by_lambda, methods)
    by_lambda = {
        category: {(method_of(row), row["lambda_n"]): cell for row, cell in marked}
        for category, marked in _marked(grid_rows).items()
    }
    return PaperTables(
        results.detail(methods[0]),
        methods,
        _by_method(chosen.assign(p_vs_best=p)),
        tests,
        sorted(set(grid_rows["lambda_n"])),
        by_lambda,
    )


def _rows_of(table: pd.DataFrame, methods: Sequence[MethodKey]) -> pd.DataFrame:
    return pd.concat(select(table, method) for method in methods)


def _by_method(table: pd.DataFrame) -> dict[str, dict[MethodKey, Cell]]:
    return {
        category: {method_of(row): cell for row, cell in marked}
        for category, marked in _marked(table).items()
    }


def _marked(table: pd.DataFrame) -> dict[str, list[tuple[Row, Cell]]]:
    """Pair each row with its cell, which is marked against the other rows of its category."""
    groups = table.groupby("category", sort=False)
    return {str(key): [(row, _cell(row, rivals)) for row in rows(rivals)] for key, rivals in groups}


def _cell(row: Row, rivals: pd.DataFrame) -> Cell:
    best = len(rivals) > 1 and row["auc_mean"] == rivals["auc_mean"].max()
    tied = len(rivals) > 1 and not best and row["p_vs_best"] >= SIGNIFICANCE
    return Cell(mean_and_sd(row["auc_mean"], row["auc_sd"]), best, tied, row["converged"] is False)
