"""Small runs with known AUCs, written by the pipeline's own table code."""

import html
import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from signpair.evaluation import measures, tables
from signpair.evaluation.records import CURVE_POINTS
from signpair.inputs.types import Category
from signpair.prediction.formats import tsv_lines
from signpair.report.page import write_report
from signpair.tsv import write_table
from signpair.variants import ENSEMBLE, PAIRWISE_METHODS, Variant

TOL = 0.001
GRID = (0.1, 1.0, 10.0)
WOBBLE = np.array([-0.01, 0.01, 0, 0])  # between the splits, of the sign-constrained SVM alone


@dataclass
class Run:
    """Change the fields, then call `report`."""

    folder: Path
    names: dict = field(default_factory=lambda: {"01": "energy", "NA": "transport"})
    # For each method, its mean AUC in each category.
    aucs: dict = field(
        default_factory=lambda: {
            "conventional": (0.7, 0.7),
            "sign_constrained": (0.8, 0.705),
            "ensemble": (0.9, 0.8),
        }
    )
    sources: tuple = ("smith_waterman",)
    splits: int = 4
    split: str = "random"
    path: tuple = (-0.2, 0, -0.1)  # added to the AUC along the grid
    gap: float = 1e-4
    auc_with_hit: float = 0.95
    threshold: float = 0.6
    dataset: str = "demo"
    predictions: list = field(default_factory=list)
    descriptions: dict = field(default_factory=dict)

    def report(self, **changes):
        """`changes` maps a table's name to values for its first row."""
        for name, table in self._tables().items():
            for column, value in changes.get(name, {}).items():
                table.loc[table.index[0], column] = value
            write_table(table, self.folder / "tables" / f"{name}.tsv")
        lines = "".join(tsv_lines(self.predictions))
        (self.folder / "predictions.tsv").write_text(lines, encoding="utf-8")
        settings = {
            "datasets": [{"name": self.dataset}],
            "solver": {"name": "frank_wolfe", "tol": TOL},
            "evaluation": {"folds": 5, "split": self.split},
            "prediction": {"precision": 0.7},
        }
        write_report(self.folder, settings, self.descriptions)
        return Page((self.folder / "report.html").read_text(encoding="utf-8"))

    def _tables(self):
        chosen = pd.DataFrame(self._trials())
        svms = chosen[chosen["method"].isin(PAIRWISE_METHODS)]
        path = pd.concat(
            svms.assign(lambda_n=lambda_n, auc=svms["auc"] + step)
            for lambda_n, step in zip(GRID, self.path, strict=True)
        )
        labels = np.arange(40) < 10, np.ones(40, dtype=bool)
        categories = [Category(key, name, *labels) for key, name in self.names.items()]
        across = chosen.assign(fmax=0.5, share_with_hit=self.auc_with_hit / 2)
        calibration = pd.DataFrame(self._calibration() if "ensemble" in self.aucs else [])
        model = pd.DataFrame({"category": list(self.names), **ENSEMBLE._asdict()}).assign(
            lambda_n=np.nan, gap=1e-7, weight=np.nan, threshold=self.threshold
        )
        skipped = {"action": "skipped", "reason": "empty sequences", "count": 3, "examples": "P9"}
        return {
            "repeats": tables.repeats_table(chosen, TOL),
            "roc": tables.roc_table(chosen, categories, TOL),
            "roc_by_lambda": tables.roc_by_lambda_table(path, TOL),
            "roc_curves": tables.curves_table(chosen),
            "ttest": tables.ttest_table(chosen, self._variants()),
            "summary": tables.summary_table(chosen, across),
            "calibration": tables.calibration_table(calibration),
            "reliability": tables.reliability_table(calibration),
            "model": tables.model_table(model, TOL),
            "inputs": pd.DataFrame([{"file": f"{self.dataset}.fasta", **skipped}]),
        }

    def _variants(self):
        return [
            Variant(source, "log" if method in PAIRWISE_METHODS else "none", method)
            for source in self.sources
            for method in self.aucs
            if method != "ensemble"
        ] + [ENSEMBLE] * ("ensemble" in self.aucs)

    def _trials(self):
        for number, category in enumerate(self.names):
            for variant in self._variants():
                is_svm = variant.method in PAIRWISE_METHODS
                wobble = WOBBLE * (variant.method == "sign_constrained")
                for repeat in range(self.splits):
                    yield {
                        "category": category,
                        **variant._asdict(),
                        "repeat": repeat + 1,
                        "lambda_n": 1.0 if is_svm else np.nan,
                        "auc": self.aucs[variant.method][number] + wobble[repeat],
                        **dict.fromkeys(tables.MEASURES, 0.4),
                        "auc_with_hit": self.auc_with_hit,
                        **dict.fromkeys(["gap", "inner_gap"], self.gap if is_svm else np.nan),
                        "test_to_train": 1.0,
                        "curve": np.sqrt(CURVE_POINTS),
                    }

    def _calibration(self):
        bins = np.array(measures.reliability(np.array([False, True]), np.array([0.1, 0.9])))
        errors = {"ece": 0.02, "brier": 0.05, "brier_prior": 0.08, "bins": bins}
        counts = {"calls": 4, "true_calls": 3, "positives": 10}
        return [{"category": key, **errors, **counts} for key in self.names]


@dataclass
class Page:
    source: str

    def markup(self, id):
        """The inside of an element, or None. It must not hold another of its own kind."""
        found = re.search(rf'<(\w+) [^>]*id="{id}"[^>]*>(.*?)</\1>', self.source, re.DOTALL)
        return found and found[2]

    def text(self, id):
        return " ".join(html.unescape(re.sub("<[^>]+>", " ", self.markup(id))).split())

    def cells(self, id):
        """The markup of a table's data cells, by row."""
        rows = (
            re.findall("<td[^>]*>(.*?)</td>", row, re.DOTALL)
            for row in self.markup(id).split("<tr")
        )
        return [row for row in rows if row]


@pytest.fixture
def run(tmp_path):
    return Run(tmp_path)
