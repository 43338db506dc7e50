"""Declares the hot loops that numba compiles. They release the GIL, so threads run them side by side.

numba is not imported before a kernel's first call, since many commands make none.
"""

import hashlib
import os
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

# Casts within kernels. An unsigned index spares a test for negative ones, and a kernel is compiled again for
# each literal number and each width of integer, unless they go through `int64`.
_CASTS: list[Any] = [np.bool_, np.float32, np.float64, np.int64, np.uint32, np.uint64]
boolean, float32, float64, int64, uint32, uint64 = _CASTS

unannounced: list[Any] = []  # the kernels that numba has not yet been told of
_OPENING = threading.Lock()


@dataclass
class _Compilation:
    """Names the kernels that this process is waiting for, and those that it has waited for."""

    active: set[str] = field(default_factory=set)
    done: set[str] = field(default_factory=set)

    def __str__(self) -> str:
        return f"Compiling for this computer, first run only: {len(self.done)} kernels done"


compilation = _Compilation()


def kernel(function: F) -> F:
    """Compiles a function that works in its caller's arrays. It can neither make an array nor return one."""
    if os.environ.get("NUMBA_DISABLE_JIT", "0") != "0":
        return function
    fingerprint(function.__module__)  # The source is hashed now, since it may change while the program runs.
    compiled = None

    @wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        nonlocal compiled
        if compiled is not None:
            return compiled(*arguments, **named)
        from explorer.engine.kernel_cache import turn_to_compile

        with turn_to_compile(function):
            from explorer.engine.compiler import dispatcher_of

            with _OPENING:
                compiled = dispatcher_of(function)
            return compiled(*arguments, **named)

    unannounced.append(call)
    return cast(F, call)


@cache
def fingerprint(module_name: str) -> str:
    """Hashes a module with the kernels, tuples, enums and numbers that it imports by name."""
    module = sys.modules[module_name]
    digest = hashlib.sha256(module_name.encode() + Path(str(module.__file__)).read_bytes())
    for value in list(vars(module).values()):
        if isinstance(value, int | float):
            digest.update(repr(value).encode())
        elif hasattr(value, "__wrapped__") or (isinstance(value, type) and issubclass(value, tuple | Enum)):
            origin = value.__module__
            if origin != module_name and origin.startswith("explorer."):
                digest.update(fingerprint(origin).encode())
    return digest.hexdigest()[:16]
