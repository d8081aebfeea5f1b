"""Protein function prediction with Smith-Waterman scores and sign-constrained SVMs.

The names in `__all__` are the public interface; every submodule is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from signpair.similarity.scores import smith_waterman

__version__ = "0.1.0"
__all__ = ["smith_waterman"]

# Loaded on first use, because Snakemake imports this package each time it parses the workflow.
_HOMES = {
    "smith_waterman": "similarity.scores",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
