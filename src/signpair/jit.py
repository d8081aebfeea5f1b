"""The decorator for compiled loops."""

import hashlib
import inspect
import os
import stat
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding
from numba import extending
from numba.core import caching, codegen, config

from signpair.progress import say

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, which lets them vectorise; infinities and NaN keep their meaning.
OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}

# For a function that writes its own LLVM. Callers leave out its first parameter.
intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic


def compiled(function: Function) -> Function:
    """Compile with numba, cached on disk where possible, so that only the first job pays."""
    # numba's cache overlooks edits to callees in other files, so its key must cover them. It also
    # numbers a function's files without a lock, so unlike processors that compile at the same time
    # could be handed each other's code. Each gets files of its own.
    host = hashlib.sha256(repr(processor()).encode()).hexdigest()[:8]
    function.__qualname__ += f"_{_digest_with_imports(function.__module__)}_{host}"
    dispatcher: Any = numba.njit(nogil=True, **OPTIONS)(function)
    dispatcher._cache = _disk_cache(function) or dispatcher._cache
    return cast(Function, dispatcher)


@cache
def processor() -> tuple[str, str, tuple[str, ...]]:
    """The triple, the name and the features that numba compiles for, after its own settings."""
    settings = vars(config)
    features = settings["CPU_FEATURES"]
    if features is None:
        features = codegen.get_host_cpu_features()
    return (
        binding.get_process_triple(),
        settings["CPU_NAME"] or binding.get_host_cpu_name(),
        tuple(feature[1:] for feature in features.split(",") if feature.startswith("+")),
    )


class _OptionalCache(caching.FunctionCache):
    """A full disk, or another user's files, cost a compilation and not the job."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(OSError):
            return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


def _disk_cache(function: Callable[..., Any]) -> _OptionalCache | None:
    """numba tries NUMBA_CACHE_DIR, the package's folder and the user's cache. We add one more."""
    with suppress(RuntimeError):  # None of those is writable.
        return _OptionalCache(function)  # type: ignore[no-untyped-call]
    if folder := _temporary_cache_folder():
        vars(config)["CACHE_DIR"] = str(folder)
        with suppress(RuntimeError):
            return _OptionalCache(function)  # type: ignore[no-untyped-call]
    return None


@cache
def _temporary_cache_folder() -> Path | None:
    """Compiled code is run as it is found, so the folder must be this user's alone."""
    fault = "neither signpair's folder nor your home folder is writable"
    advice = "Set NUMBA_CACHE_DIR to a folder of your own."
    with suppress(OSError):
        folder = Path(tempfile.gettempdir(), f"signpair-compiled-{os.getuid()}")
        with suppress(FileExistsError):
            folder.mkdir(mode=0o700)
            say(f"Note: {fault}, so compiled code is kept in {folder} while that lasts. {advice}")
        status = folder.lstat()
        is_shared = status.st_uid != os.getuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
        if stat.S_ISDIR(status.st_mode) and not is_shared:
            return folder
    say(f"Warning: {fault}, so each run compiles for many seconds. {advice}")
    return None


@cache
def _digest_with_imports(name: str) -> str:
    module = sys.modules[name]
    functions = (getattr(value, "py_func", value) for value in list(vars(module).values()))
    homes = {f.__module__ for f in functions if inspect.isfunction(f)} - {name}
    imported = "".join(_digest_with_imports(h) for h in sorted(homes) if h.startswith("signpair."))
    return hashlib.sha256(Path(str(module.__file__)).read_bytes() + imported.encode()).hexdigest()[
        :8
    ]
