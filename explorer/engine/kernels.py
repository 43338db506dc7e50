"""Compiles hot loops, once per machine. Kernels release the GIL, so threads run them side by side."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])

_CACHE = user_cache_path("alignment-explorer", appauthor=False) / "kernels"


def kernel(function: F) -> F:
    """A kernel allocates nothing and returns no array.

    So it does without reference counts, which threads would otherwise fight over in every call.
    """
    compiled = numba.njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False)
    # numba's cache misses edits to kernels in other files, so each version of the source gets its own folder.
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_CACHE / _fingerprint(function.__module__))
    with suppress(RuntimeError):  # No folder is writable: compile in every run.
        compiled.enable_caching()
    numba.config.CACHE_DIR = usual
    return cast(F, compiled)


@cache
def _fingerprint(module_name: str) -> str:
    """Hashes a module with the kernels, intrinsics, tuples, enums and numbers that it imports by name."""
    module = sys.modules[module_name]
    digest = hashlib.sha256(Path(str(module.__file__)).read_bytes())
    for value in list(vars(module).values()):
        if isinstance(value, int | float):
            digest.update(repr(value).encode())
        elif hasattr(value, "__wrapped__") or (isinstance(value, type) and issubclass(value, tuple | Enum)):
            origin = value.__module__
            if origin != module_name and origin.startswith("explorer."):
                digest.update(_fingerprint(origin).encode())
    return digest.hexdigest()[:16]


class _Compilation(event.Listener):  # type: ignore[misc]
    """Counts the kernels that had to be compiled, for a display of progress."""

    active = 0
    done = 0

    def on_start(self, compiling: Any) -> None:
        self.active += 1

    def on_end(self, compiled: Any) -> None:
        self.active -= 1
        self.done += compiled.data["dispatcher"].py_func.__module__.startswith("explorer.")


compilation = _Compilation()
event.register("numba:compile", compilation)
