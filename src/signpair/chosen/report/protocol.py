"""What ran with chosen categories, for the methods section."""

from collections.abc import Iterator
from typing import NamedTuple

from signpair.chosen.members import options_for
from signpair.chosen.report.results import CONSTRAINED, Results
from signpair.config import Config
from signpair.methods import METHODS, MethodKey
from signpair.report.provenance import Provenance, settings_in_force
from signpair.report.run import Run


class Fit(NamedTuple):
    key: MethodKey
    grid: tuple[float, ...]  # the values of lambda n that were tried
    is_member: bool  # of the saved model
    is_evaluated: bool


def fits(results: Results, config: Config) -> list[Fit]:
    """List the members of the saved model, and then the methods that were only compared."""
    members, evaluated = results.members, results.methods
    return [
        Fit(key, options_for(key, config).grid, key in members, key in evaluated)
        for key in dict.fromkeys([*members, *evaluated])
        if key.method in METHODS
    ]


def provenance(run: Run, results: Results) -> Provenance:
    """Give the settings and the citations of the methods that ran, and of no others."""
    names = {key.method for key in [*results.members, *results.methods]} & METHODS.keys()
    settings = settings_in_force(run, _unused_settings(run, names))
    is_cited = {
        "Sign constraints": CONSTRAINED in names,
        "Similarities as features": any(METHODS[name].has_features for name in names),
        "The solver": "solver" in settings and run.config.solver.name in ("sdca", "pegasos"),
        "Kernel learning": "kernel_learning" in settings,
        "Fmax (CAFA)": True,
        "The corrected t-test": results.ttest["p_resampled"].notna().any(),
    }
    return Provenance(run, settings, [subject for subject, cited in is_cited.items() if cited])


def _unused_settings(run: Run, method_names: set[str]) -> Iterator[str]:
    methods = [METHODS[name] for name in method_names]
    if not any(method.uses_solver or method.learns_kernel for method in methods):
        yield "solver"
    if not any(method.learns_kernel for method in methods):
        yield "kernel_learning"
    if all(group.test is not None for group in run.labels.groups):
        yield from ("evaluation.repeats", "evaluation.test_fraction")
