"""The methods that a run fitted, for the methods section."""

from typing import NamedTuple

from signpair.chosen.members import options_for
from signpair.chosen.report.results import Results
from signpair.config import Config
from signpair.methods import METHODS, MethodKey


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
