"""Which solver takes which loss. Importing this file loads no solver."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from signpair.errors import InputError, suggest

if TYPE_CHECKING:
    from signpair.solvers.problem import Problem, Settings, Solution

REGRESSION_LOSSES = ("squared_error", "absolute_error")
BINARY_LOSSES = ("hinge", "smoothed_hinge", "squared_hinge", "log_loss", *REGRESSION_LOSSES)
MULTICLASS_LOSSES = ("softmax", "crammer_singer", "top_k_hinge")
LOSSES = BINARY_LOSSES + MULTICLASS_LOSSES

# solver -> loss -> the module whose `solve` does the work
SOLVERS = {
    "frank_wolfe": dict.fromkeys(("hinge", "absolute_error"), "frank_wolfe"),
    "frank_wolfe_plain": dict.fromkeys(("hinge", "absolute_error"), "frank_wolfe_plain"),
    "sdca": dict.fromkeys(BINARY_LOSSES, "sdca")
    | dict.fromkeys(MULTICLASS_LOSSES, "multiclass_sdca"),
    "projected_gradient": dict.fromkeys(BINARY_LOSSES, "projected_gradient"),
    "pegasos": dict.fromkeys(LOSSES, "pegasos"),
}


class Solver(Protocol):
    def __call__(
        self, problem: Problem, settings: Settings, start: Solution | None = None
    ) -> Solution: ...


def choose_solver(name: str, loss: str) -> Solver:
    """Return the named solver, or raise an error that says what would work."""
    if name not in SOLVERS:
        raise InputError(f"Unknown solver {name!r}. {suggest(name, SOLVERS)}")
    if loss not in LOSSES:
        raise InputError(f"Unknown loss {loss!r}. {suggest(loss, LOSSES)}")
    if loss not in SOLVERS[name]:
        pairs = "".join(f"\n  {solver}: {', '.join(losses)}" for solver, losses in SOLVERS.items())
        raise InputError(f"Solver {name!r} does not take loss {loss!r}. These go together:{pairs}")
    return cast(Solver, import_module(f"signpair.solvers.{SOLVERS[name][loss]}").solve)
