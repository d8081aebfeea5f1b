"""How the methods compare, in sentences that go no further than the numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from signpair.chosen.report.auc_tables import SIGNIFICANCE
from signpair.chosen.report.results import Results, method_of, select
from signpair.methods import ENSEMBLE
from signpair.report.networks import NetworkGains, arrange_gains
from signpair.report.run import Run
from signpair.report.wording import counted, signed

MOST_SPELT_OUT = 2  # More comparisons of the two SVMs would bury the other findings.


class Significant(NamedTuple):
    """One test finds the sign-constrained SVM better and worse in this many categories."""

    better: int
    worse: int


class SignEffect(NamedTuple):
    """This compares the two SVMs on one source and feature map, over all the categories."""

    title: str
    conventional: float  # the mean AUC
    constrained: float
    ahead: int  # categories in which the sign-constrained SVM has the higher AUC
    categories: int
    is_tested: bool  # A single split allows no test.
    paired: Significant
    corrected: Significant
    adjusted: Significant  # by the corrected test, after Holm's adjustment

    @property
    def difference(self) -> float:
        return self.constrained - self.conventional


def sign_effects(results: Results) -> list[SignEffect]:
    """Compare the two SVMs wherever the run has both."""
    effects = []
    for (source, features), svms in results.svms.items():
        tests = results.sign_tests(source, features)
        if tests.empty:
            continue
        conventional, constrained = (select(results.roc, svm)["auc_mean"].mean() for svm in svms)
        effect = SignEffect(
            title=results.detail(svms[0]),
            conventional=conventional,
            constrained=constrained,
            ahead=int((tests["difference"] > 0).sum()),
            categories=len(tests),
            is_tested=bool(tests["p"].notna().any()),
            paired=_significant(tests, "p"),
            corrected=_significant(tests, "p_resampled"),
            adjusted=_significant(tests, "p_resampled_holm"),
        )
        effects.append(effect)
    return effects


def verdict(effects: Sequence[SignEffect]) -> list[str]:
    """Say whether sign constraints help, in a short answer and then in sentences."""
    if not effects:
        return []
    if len(effects) <= MOST_SPELT_OUT:
        return [_short_answer(effects), *map(_change_in_auc, effects)]
    differences = [effect.difference for effect in effects]
    return [
        _short_answer(effects),
        f"Over {len(effects)} pairs of source and feature map, they changed mean AUC"
        f" by {signed(min(differences))} to {signed(max(differences))}.",
    ]


def best_method(results: Results) -> str:
    """Name the leading methods, and give the ensemble's AUC if it is not among them."""
    ensemble = select(results.summary, ENSEMBLE)["auc_mean"]
    if ensemble.empty or (results.summary["auc_mean"] >= ensemble.item()).sum() <= 2:
        return _leaders(results)
    aside = f"The ensemble, which makes the predictions, had {ensemble.item():.3f}."
    return f"{_leaders(results)} {aside}"


def network_gains(run: Run) -> NetworkGains:
    """Compare the ensemble with and without its networks, on proteins with and without partners."""
    table = run.table("networks")
    measures = {"auc": "AUC", "ece": "Calibration error"}
    remark = f"Means over {counted(table['categories'].max(), 'category', 'categories')}."
    return arrange_gains(table, "subset", "Held-out proteins", measures, remark)


def _significant(tests: pd.DataFrame, p_column: str) -> Significant:
    differences = tests.loc[tests[p_column] < SIGNIFICANCE, "difference"]
    return Significant(int((differences > 0).sum()), int((differences < 0).sum()))


def _short_answer(effects: Sequence[SignEffect]) -> str:
    """Go by the strictest test, since the others find differences by chance too often."""
    if not any(effect.is_tested for effect in effects):
        return "A single split allows no test of significance."
    helps = any(effect.adjusted.better for effect in effects)
    harms = any(effect.adjusted.worse for effect in effects)
    if helps and harms:
        return "They help in some cases, and do harm in others."
    if harms:
        return "No: where the difference is clear, they do harm."
    if all(effect.adjusted.better == effect.categories for effect in effects):
        return "Yes, in every category."
    if helps:
        return "Yes, but clearly only in some cases."
    if any(effect.paired.better > effect.paired.worse for effect in effects):
        return "In some categories by the paper's t-test, but in none by the strictest test."
    return "Not clearly: no category passes the strictest test."


def _change_in_auc(effect: SignEffect) -> str:
    difference = effect.difference
    change = f"{'raised' if difference > 0 else 'lowered'} mean AUC by {abs(difference):.3f}"
    if not round(difference, 3):
        change = "changed mean AUC by less than 0.001"
    return f"With {effect.title}, they {change}."


def _leaders(results: Results) -> str:
    names = [results.label(method_of(row)) for row in results.ranking]
    aucs = [f"{row['auc_mean']:.3f}" for row in results.ranking]
    if len(names) == 1:
        return f"The {names[0]}, the only method evaluated, had a mean AUC of {aucs[0]}."
    if aucs[0] == aucs[1]:
        leaders = " and the ".join(names[: aucs.count(aucs[0])])
        return f"The {leaders} shared the highest mean AUC, {aucs[0]}."
    return (
        f"The {names[0]} had the highest mean AUC, {aucs[0]}; next was the {names[1]}, {aucs[1]}."
    )
