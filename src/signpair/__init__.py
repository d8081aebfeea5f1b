"""Protein function prediction with Smith-Waterman scores and sign-constrained SVMs.

The names in `__all__` are the public interface; every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from signpair.version import __version__ as __version__

if TYPE_CHECKING:
    from signpair.align.scores import smith_waterman
    from signpair.api.model import Model
    from signpair.estimators.hard_margin import HardMarginSVC
    from signpair.estimators.kernels import (
        KernelLearningSVC,
        KernelRidgeClassifier,
        RepairedKernelSVC,
    )
    from signpair.estimators.linear import SignConstrainedClassifier, SignConstrainedRegressor
    from signpair.estimators.pairwise import PairwiseClassifier
    from signpair.loading.load import load_model
    from signpair.solvers.multiplicative import solve_nonnegative_qp
    from signpair.training import train

__all__ = [
    "HardMarginSVC",
    "KernelLearningSVC",
    "KernelRidgeClassifier",
    "Model",
    "PairwiseClassifier",
    "RepairedKernelSVC",
    "SignConstrainedClassifier",
    "SignConstrainedRegressor",
    "load_model",
    "smith_waterman",
    "solve_nonnegative_qp",
    "train",
]

# Loaded on first use, because Snakemake imports this package each time it parses the workflow.
_HOMES = {
    "HardMarginSVC": "estimators.hard_margin",
    "KernelLearningSVC": "estimators.kernels",
    "KernelRidgeClassifier": "estimators.kernels",
    "PairwiseClassifier": "estimators.pairwise",
    "RepairedKernelSVC": "estimators.kernels",
    "SignConstrainedClassifier": "estimators.linear",
    "SignConstrainedRegressor": "estimators.linear",
    "smith_waterman": "align.scores",
    "solve_nonnegative_qp": "solvers.multiplicative",
    "Model": "api.model",
    "load_model": "loading.load",
    "train": "training",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
