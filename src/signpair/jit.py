"""The decorator for compiled loops."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets them vectorise; infinities and NaN keep their meaning.
OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}


def compiled(function: Function) -> Function:
    """Compile with numba, cached on disk so that only the first job pays for it."""
    # numba's cache overlooks edits to callees in other files, so its key must cover them.
    function.__qualname__ += f"_{_digest_with_imports(function.__module__)}"
    return cast(Function, numba.njit(cache=True, nogil=True, **OPTIONS)(function))


@cache
def _digest_with_imports(name: str) -> str:
    module = sys.modules[name]
    functions = (getattr(value, "py_func", value) for value in list(vars(module).values()))
    homes = {f.__module__ for f in functions if inspect.isfunction(f)} - {name}
    imported = "".join(_digest_with_imports(h) for h in sorted(homes) if h.startswith("signpair."))
    return hashlib.sha256(Path(str(module.__file__)).read_bytes() + imported.encode()).hexdigest()[
        :8
    ]
