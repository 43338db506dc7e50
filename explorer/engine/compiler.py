"""Has numba compile a kernel, or load it from the cache. Run as a program, it compiles ahead for another.

It uses parts of numba that are not documented, so pyproject.toml allows only tested versions.
"""

import gc
import os
import shutil
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, FunctionCache, UserWideCacheLocator
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.runtime import rtsys
from numba.extending import overload
from numpy.lib.format import descr_to_dtype

import explorer.engine.alignment.compiled.lane_instructions  # noqa: F401
from explorer.engine.kernel_cache import folder_of, is_cached, seal, signatures
from explorer.engine.kernels import unannounced

# Without its runtime, numba counts no references to arrays, over which threads would fight.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


@cache
def dispatcher_of(function: Callable[..., Any]) -> Any:
    """Makes numba's dispatcher, which goes without the cache where none can be written."""
    while unannounced:
        _inline(unannounced.pop())
    compiled = numba.njit(function, nogil=True, **_OPTIONS)
    with suppress(OSError, RuntimeError):
        if not is_cached(function) and folder_of(function).exists():
            shutil.rmtree(folder_of(function))
        compiled._cache = _Cache(function)
    return compiled


def _inline(kernel: Any) -> None:
    """Has other kernels take this one in, since a call would copy every array's description."""
    options = {**_OPTIONS, "forceinline": True, "pipeline_class": _ForInlining}
    overload(kernel, jit_options=options, strict=False)(lambda *_, **__: kernel.__wrapped__)


class _ForInlining(Compiler):  # type: ignore[misc]
    """Compiles a kernel for another to inline, without the machine code of its own, which would never run."""

    class Library(JITCodeLibrary):  # type: ignore[misc]
        def _optimize_final_module(self) -> None:
            for function in self._final_module.functions:
                if not function.is_declaration:
                    function.linkage = "linkonce_odr"  # LLVM drops such a function where nothing calls it.
            self._shared_module = self._final_module.clone()  # what the callers take
            super()._optimize_final_module()

    def define_pipelines(self) -> Any:
        self.state.library = self.Library(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        return super().define_pipelines()


class _ByContent(UserWideCacheLocator):  # type: ignore[misc]
    """Finds a kernel by its source alone. numba's own way misses edits to the kernels that it calls."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        self.folder = folder_of(function)

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> str:
        return self.folder.parent.name


class _Cache(FunctionCache):  # type: ignore[misc]
    """Writes a folder's checksum once numba has saved a kernel there."""

    _impl_class = type("_Impl", (CompileResultCacheImpl,), {"_locator_classes": [_ByContent]})

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Starts only numba's runtime. Its own way first imports all that compiling needs, which is slow."""
        rtsys.initialize(context)
        with suppress(OSError):
            return self._load_overload(signature, context)

    def save_overload(self, *compiled: Any) -> None:
        with suppress(OSError):
            super().save_overload(*compiled)
            seal(Path(self.cache_path))


def _type_of(described: Any) -> Any:
    """Reads a number's dtype, an array's dtype with its axes and layout, or a tuple's class and parts."""
    if isinstance(described, str):
        return numba.from_dtype(np.dtype(described))
    kind, *parts = described
    if kind == "array":
        return numba.types.Array(numba.from_dtype(descr_to_dtype(parts[0])), *parts[1:])
    return numba.types.BaseTuple.from_types([*map(_type_of, parts)], resolve_name(kind))


def _compile_from(first: str, parent: int) -> None:
    """Goes once round the list, past the kernels that are done or that another process is compiling."""
    import psutil
    from filelock import FileLock

    gc.disable()  # Compiling makes many objects and little garbage.
    waiting = psutil.Process(parent).wait
    threading.Thread(target=lambda: (waiting(), os._exit(0)), daemon=True).start()
    names = list(listed := signatures())
    for name in names[names.index(first) :] + names[: names.index(first)]:
        function = resolve_name(name).__wrapped__
        with suppress(OSError), FileLock(folder_of(function).with_suffix(".lock"), 0):
            for signature in [] if is_cached(function) else listed[name]:
                dispatcher_of(function).compile(tuple(map(_type_of, signature)))


if __name__ == "__main__":
    _compile_from(sys.argv[1], int(sys.argv[2]))
