"""From the records of every run to the tidy tables. docs/outputs.md describes each column."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from signpair.chosen.evaluate.records import CURVE_POINTS
from signpair.chosen.evaluate.significance import compare, holm
from signpair.data.labels import Labels
from signpair.evaluation.measures import BINS
from signpair.methods import ENSEMBLE, MethodKey

METHOD = list(MethodKey._fields)
KEYS = ["category", *METHOD]
MEASURES = ["average_precision", "roc50", "auc_with_hit", "auc_without_hit"]
BASELINE = ["baseline", "baseline_source", "baseline_features"]
TESTS = ["difference", "t", "p", "p_resampled"]


def repeats_table(chosen: pd.DataFrame, tol: float) -> pd.DataFrame:
    table = chosen[[*KEYS, "repeat", "lambda_n", "auc", *MEASURES, "gap"]]
    return table.assign(converged=_converged(table["gap"], tol), inner_gap=chosen["inner_gap"])


def roc_table(chosen: pd.DataFrame, labels: Labels, tol: float) -> pd.DataFrame:
    table = _averages(chosen, KEYS, ["category"], tol)
    positives = labels.positive.sum(axis=0)
    facts = {
        labels.terms[n].key: (labels.terms[n].name, int(positives[n]), len(group.labelled))
        for group in labels.groups
        for n in group.terms
    }
    for offset, column in enumerate(["name", "positives", "labelled"]):
        table.insert(len(KEYS) + offset, column, [facts[key][offset] for key in table["category"]])
    return table.join(chosen.groupby(KEYS)[MEASURES].mean(), on=KEYS)


def roc_by_lambda_table(path: pd.DataFrame, tol: float) -> pd.DataFrame:
    """As in the paper's Table 2, the best is sought over both methods and every lambda."""
    keys = [*KEYS, "lambda_n"]
    if path.empty:
        return pd.DataFrame(columns=[*keys, "auc_mean", "auc_sd", "p_vs_best", "gap", "converged"])
    return _averages(path, keys, ["category", "source", "features"], tol)


def ttest_table(chosen: pd.DataFrame, keys: Sequence[MethodKey]) -> pd.DataFrame:
    """Holm's adjustment runs over the categories of each comparison."""
    rows = []
    for category, runs in chosen.groupby("category", sort=False):
        aucs = {key: group["auc"].to_numpy() for key, group in runs.groupby(METHOD)}
        for ours, base in _comparisons(keys):
            tests = compare(aucs[ours] - aucs[base], runs["test_to_train"].mean())
            rows.append((category, *ours, base.method, base.source, base.features, *tests))
    table = pd.DataFrame(rows, columns=[*KEYS, *BASELINE, *TESTS])
    for column in ("p", "p_resampled"):
        families = table.groupby([*METHOD, *BASELINE])[column]
        table[f"{column}_holm"] = families.transform(lambda p: holm(p.to_numpy()))
    return table


def summary_table(chosen: pd.DataFrame, across: pd.DataFrame) -> pd.DataFrame:
    """Average over the categories. The standard deviation is between the repeats' mean AUCs."""
    by_category = chosen.groupby(KEYS, sort=False)[["auc", *MEASURES]].mean()
    table = by_category.groupby(METHOD, sort=False).mean().rename(columns={"auc": "auc_mean"})
    by_repeat = chosen.groupby([*METHOD, "repeat"])["auc"].mean()
    table.insert(1, "auc_sd", by_repeat.groupby(METHOD).std())
    return table.join(across.groupby(METHOD)[["fmax", "share_with_hit"]].mean()).reset_index()


def curves_table(chosen: pd.DataFrame) -> pd.DataFrame:
    rows = [
        (*key, false, true)
        for key, curves in chosen.groupby(KEYS, sort=False)["curve"]
        for false, true in zip(CURVE_POINTS, np.mean(list(curves), axis=0), strict=True)
    ]
    return pd.DataFrame(rows, columns=[*KEYS, "fpr", "tpr"])


def calibration_table(calibration: pd.DataFrame) -> pd.DataFrame:
    """Errors are means over the repeats. Calls are pooled, since one repeat may have few."""
    errors, calls = ["ece", "brier", "brier_prior"], ["calls", "true_calls"]
    groups = calibration.reindex(columns=["category", *errors, *calls, "positives"]).groupby(
        "category", sort=False
    )
    counts = groups[[*calls, "positives"]].sum()
    table = groups[errors].mean().join(counts[calls])
    table["precision"] = counts["true_calls"] / counts["calls"]
    table["recall"] = counts["true_calls"] / counts["positives"]
    return table.reset_index()


def reliability_table(calibration: pd.DataFrame) -> pd.DataFrame:
    counts, expected, observed = sum(calibration.get("bins", []), np.zeros((3, BINS)))
    table = pd.DataFrame({"bin_start": np.arange(len(counts)) / len(counts)})
    table["predictions"] = counts.astype(int)
    table["probability"] = expected / table["predictions"]
    table["observed"] = observed / table["predictions"]
    return table[counts > 0]


def _converged(gaps: "pd.Series[float]", tol: float) -> "pd.Series[Any]":
    return (gaps <= tol).astype(object).where(gaps.notna())


def _averages(runs: pd.DataFrame, keys: list[str], rivals: list[str], tol: float) -> pd.DataFrame:
    """Average the AUC over the repeats, test it against the best rival, and give the worst gap."""
    groups = runs.groupby(keys, sort=False)
    table = groups["auc"].agg(auc_mean="mean", auc_sd="std").reset_index()
    aucs = [values.to_numpy() for _, values in groups["auc"]]
    best = table.groupby(rivals)["auc_mean"].transform("idxmax")
    table["p_vs_best"] = [compare(row - aucs[i], 0).p for row, i in zip(aucs, best, strict=True)]
    table["gap"] = groups["gap"].max().to_numpy()
    return table.assign(converged=_converged(table["gap"], tol))


def _comparisons(keys: Sequence[MethodKey]) -> Iterator[tuple[MethodKey, MethodKey]]:
    """Pair the paper's two SVMs, the vote with the paper's method, and the ensemble with all."""
    for ours in keys:
        for base in keys:
            methods, same_source = (ours.method, base.method), ours.source == base.source
            if (
                (methods == ("sign_constrained", "conventional") and ours[:2] == base[:2])
                or (methods == ("vote", "sign_constrained") and same_source)
                or ours == ENSEMBLE != base
            ):
                yield ours, base
