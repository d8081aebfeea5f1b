"""The evaluation's tidy tables, and the methods and categories that are in them."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from signpair.methods import ALL_SOURCES, ENSEMBLE, MethodKey
from signpair.report.run import Row, Run, rows
from signpair.report.wording import method_detail, method_name

BASELINE, CONSTRAINED = PAPERS_METHODS = "conventional", "sign_constrained"


@dataclass(frozen=True)
class Results:
    """Each field is the table of that name."""

    roc: pd.DataFrame
    repeats: pd.DataFrame
    roc_by_lambda: pd.DataFrame
    roc_curves: pd.DataFrame
    ttest: pd.DataFrame
    summary: pd.DataFrame
    calibration: pd.DataFrame
    reliability: pd.DataFrame
    model: pd.DataFrame

    @classmethod
    def read(cls, run: Run) -> Self:
        return cls(*(run.table(table.name) for table in fields(cls)))

    @cached_property
    def names(self) -> dict[str, str]:
        """Map the categories' keys to their names, in the order of the config."""
        return {row["category"]: row["name"] or row["category"] for row in rows(self.roc)}

    @cached_property
    def methods(self) -> list[MethodKey]:
        return list(dict.fromkeys(map(method_of, rows(self.roc))))

    @cached_property
    def members(self) -> list[MethodKey]:
        """List the methods that the saved model combines."""
        return [key for key in dict.fromkeys(map(method_of, rows(self.model))) if key != ENSEMBLE]

    @cached_property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(key.source for key in self.methods if key.source != ALL_SOURCES))

    @cached_property
    def svms(self) -> dict[tuple[str, str], list[MethodKey]]:
        """Group the SVMs by source and feature map. The conventional one is first."""
        return {
            (key.source, key.features): [
                svm for name in PAPERS_METHODS if (svm := key._replace(method=name)) in self.methods
            ]
            for key in self.methods
            if key.method in PAPERS_METHODS
        }

    @cached_property
    def splits(self) -> int:
        return self.repeats["repeat"].nunique()

    @cached_property
    def ranking(self) -> list[Row]:
        """List the rows of the summary, with the highest mean AUC first."""
        return rows(self.summary.sort_values("auc_mean", ascending=False, kind="stable"))

    def sign_tests(self, source: str, features: str) -> pd.DataFrame:
        """Return the t-tests of the paper's comparison, with a row for each category."""
        tests = select(self.ttest, MethodKey(source, features, CONSTRAINED))
        return tests[tests["baseline"] == BASELINE]

    def detail(self, key: MethodKey) -> str:
        """Name the features and the source, which tell the fits of one method apart."""
        return method_detail(key, with_source=len(self.sources) > 1)

    def label(self, key: MethodKey) -> str:
        name, detail = method_name(key.method), self.detail(key)
        return f"{name} ({detail})" if detail else name


def method_of(row: Row) -> MethodKey:
    return MethodKey(*(row[key] for key in MethodKey._fields))


def select(table: pd.DataFrame, key: MethodKey) -> pd.DataFrame:
    """Return one method's rows. numpy compares the keys faster than pandas does."""
    keys = zip(MethodKey._fields, key, strict=True)
    return table[np.all([table[column].to_numpy() == value for column, value in keys], axis=0)]
