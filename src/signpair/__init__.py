"""Protein function prediction with Smith-Waterman scores and sign-constrained SVMs.

The names in `__all__` are the public interface; every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from signpair.models.hard_margin import HardMarginSVC
    from signpair.models.kernel_estimators import (
        KernelLearningSVC,
        KernelRidgeClassifier,
        RepairedKernelSVC,
    )
    from signpair.models.linear import SignConstrainedClassifier, SignConstrainedRegressor
    from signpair.models.pairwise import PairwiseClassifier
    from signpair.similarity.scores import smith_waterman
    from signpair.solvers.multiplicative import solve_nonnegative_qp

__version__ = "0.1.0"
__all__ = [
    "HardMarginSVC",
    "KernelLearningSVC",
    "KernelRidgeClassifier",
    "PairwiseClassifier",
    "RepairedKernelSVC",
    "SignConstrainedClassifier",
    "SignConstrainedRegressor",
    "smith_waterman",
    "solve_nonnegative_qp",
]

# Loaded on first use, because Snakemake imports this package each time it parses the workflow.
_HOMES = {
    "HardMarginSVC": "models.hard_margin",
    "KernelLearningSVC": "models.kernel_estimators",
    "KernelRidgeClassifier": "models.kernel_estimators",
    "PairwiseClassifier": "models.pairwise",
    "RepairedKernelSVC": "models.kernel_estimators",
    "SignConstrainedClassifier": "models.linear",
    "SignConstrainedRegressor": "models.linear",
    "smith_waterman": "similarity.scores",
    "solve_nonnegative_qp": "solvers.multiplicative",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
