"""How the methods compare, in sentences that go no further than the numbers."""

from itertools import starmap

import pandas as pd

from signpair.chosen.report.auc_tables import SIGNIFICANCE
from signpair.chosen.report.results import Results, method_of, select
from signpair.methods import ENSEMBLE
from signpair.report.networks import NetworkGains, arrange_gains
from signpair.report.run import Run, rows
from signpair.report.wording import counted, signed

MOST_SPELT_OUT = 2  # More comparisons of the two SVMs would bury the other findings.


def comparison(results: Results) -> list[str]:
    comparisons = {
        results.detail(svms[0]): tests
        for pair, svms in results.svms.items()
        if not (tests := results.sign_tests(*pair)).empty
    }
    best = _best_method(results) + _ensemble(results)
    if len(comparisons) > MOST_SPELT_OUT:
        return [best, _range_of_effects(list(comparisons.values()))]
    return [*starmap(_effect_of_signs, comparisons.items()), best]


def network_gains(run: Run) -> NetworkGains:
    """Compare the ensemble with and without its networks, on proteins with and without partners."""
    table = run.table("networks")
    measures = {"auc": "AUC", "ece": "Calibration error"}
    remark = f"Means over {counted(table['categories'].max(), 'category', 'categories')}."
    return arrange_gains(table, "subset", "Held-out proteins", measures, remark)


def _range_of_effects(comparisons: list[pd.DataFrame]) -> str:
    means = [tests["difference"].mean() for tests in comparisons]
    return (
        f"Over {len(means)} pairs of source and feature map, the sign constraints changed mean AUC"
        f" by {signed(min(means))} to {signed(max(means))}."
    )


def _effect_of_signs(detail: str, tests: pd.DataFrame) -> str:
    differences = tests["difference"]
    mean = differences.mean()
    change = f"{'raised' if mean > 0 else 'lowered'} mean AUC by {abs(mean):.3f}"
    if not round(mean, 3):
        change = "changed mean AUC by less than 0.001"
    return (
        f"With {detail}, the sign constraints {change}: ahead in {(differences > 0).sum()} of"
        f" {counted(len(tests), 'category', 'categories')}{_significance(tests)}."
    )


def _significance(tests: pd.DataFrame) -> str:
    if tests["p_resampled"].isna().all():
        return " (a single split allows no test of significance)"
    significant = tests.loc[tests["p_resampled"] < SIGNIFICANCE, "difference"]
    better, worse = (significant > 0).sum(), (significant < 0).sum()
    if not better and not worse:
        return ", with no difference significant by the corrected t-test"
    losses = f" and significantly worse in {worse}" if worse else ""
    adjusted = (tests["p_resampled_holm"] < SIGNIFICANCE).sum()
    return (
        f", significantly better in {better or 'none'}{losses} by the corrected t-test"
        f" ({adjusted or 'none'} significant after Holm's adjustment)"
    )


def _best_method(results: Results) -> str:
    ranked = rows(results.summary.sort_values("auc_mean", ascending=False, kind="stable"))
    names = [results.label(method_of(row)) for row in ranked]
    aucs = [f"{row['auc_mean']:.3f}" for row in ranked]
    if len(ranked) == 1:
        return f"The {names[0]}, the only method evaluated, had a mean AUC of {aucs[0]}."
    if aucs[0] == aucs[1]:
        leaders = " and the ".join(names[: aucs.count(aucs[0])])
        return f"The {leaders} shared the highest mean AUC, {aucs[0]}."
    return (
        f"The {names[0]} had the highest mean AUC, {aucs[0]}; next was the {names[1]}, {aucs[1]}."
    )


def _ensemble(results: Results) -> str:
    """Give the ensemble's AUC, unless `_best_method` has given it."""
    auc = select(results.summary, ENSEMBLE)["auc_mean"]
    if auc.empty or (results.summary["auc_mean"] >= auc.item()).sum() <= 2:
        return ""
    return f" The ensemble, which makes the predictions, had {auc.item():.3f}."
