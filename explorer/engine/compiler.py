"""Compiles kernels once per machine, and keeps them in the user's cache folder, with a checksum.

numba compiles one function at a time in a process. So when a kernel is missing, other processes compile those
that are likely to be needed next. `kernel_signatures.json` lists them in that order, with their types.

This module uses parts of numba that are not documented, so pyproject.toml allows only tested versions.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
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
from platformdirs import user_cache_path

from explorer.engine.alignment.compiled import lane_instructions
from explorer.engine.kernels import compilation, fingerprint, unannounced
from explorer.engine.parallel import CORES

SIGNATURES = Path(__file__).with_name("kernel_signatures.json")

# Without its runtime, numba counts no references to arrays, over which threads would fight.
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_EDITION = hashlib.sha256(Path(__file__).read_bytes() + Path(lane_instructions.__file__).read_bytes())
_CACHE = user_cache_path("alignment-explorer", appauthor=False) / "kernels"
_CHECKSUM = "checksum"
_PATIENCE = 60  # seconds; the other process may have been suspended
_MOST_COMPILERS = 4  # More would only wait for the largest kernel.
_OPENING = threading.Lock()
_compilers: list[subprocess.Popen[bytes]] = []


def compile_ahead(function: Callable[..., Any], cores: int = CORES) -> None:
    """If a listed kernel is missing, starts processes that compile on from it. They end with this one."""
    if _compilers or CORES == 1 or _is_cached(function) or name_of(function) not in _signatures():
        return
    program = f"from {__name__} import _compile_from; _compile_from({name_of(function)!r}, {os.getpid()})"
    silent: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with suppress(OSError):
        for _ in range(min(cores, _MOST_COMPILERS)):
            command = [sys.executable, "-c", program]
            _compilers.append(subprocess.Popen(command, cwd=Path(__file__).parents[2], **silent))


def name_of(value: Any) -> str:
    return f"{value.__module__}:{value.__name__}"


def _compile_from(first: str, parent: int) -> None:
    """Goes once round the list, past the kernels that are done or that another process is compiling."""
    import gc

    import psutil
    from filelock import FileLock

    gc.disable()  # Compiling makes many objects and little garbage.
    waiting = psutil.Process(parent).wait
    threading.Thread(target=lambda: (waiting(), os._exit(0)), daemon=True).start()
    names = list(signatures := _signatures())
    for name in names[names.index(first) :] + names[: names.index(first)]:
        function = resolve_name(name).__wrapped__
        with suppress(OSError), FileLock(_folder(function).with_suffix(".lock"), 0):
            if not _is_cached(function):
                compiled = _open(function)
                for signature in signatures[name]:
                    compiled.compile(tuple(map(_type_of, signature)))


def _signatures() -> dict[str, list[Any]]:
    return dict(json.loads(SIGNATURES.read_bytes()))


def _type_of(described: Any) -> Any:
    """Reads a number's dtype, an array's dtype with its axes and layout, or a tuple's class and parts."""
    if isinstance(described, str):
        return numba.from_dtype(np.dtype(described))
    kind, *parts = described
    if kind == "array":
        return numba.types.Array(numba.from_dtype(descr_to_dtype(parts[0])), *parts[1:])
    return numba.types.BaseTuple.from_types([*map(_type_of, parts)], resolve_name(kind))


@contextmanager
def turn_to_compile(function: Callable[..., Any]) -> Iterator[Any]:
    """Gives a kernel's dispatcher, once no other process is compiling it, in order to use their result."""
    with ExitStack() as turn:
        if not _is_cached(function):
            from filelock import FileLock

            compilation.active.add(name := name_of(function))
            turn.callback(compilation.active.discard, name)
            turn.callback(compilation.done.add, name)
            with suppress(OSError):
                turn.enter_context(FileLock(_folder(function).with_suffix(".lock"), _PATIENCE))
                compile_ahead(function)
        with _OPENING:
            compiled = _open(function)
        yield compiled


def _is_cached(function: Callable[..., Any]) -> bool:
    """Says whether a kernel is as it was saved. numba would run damaged machine code without a look at it."""
    with suppress(OSError):
        return (_folder(function) / _CHECKSUM).read_bytes() == _checksum(_folder(function))
    return False


@cache
def _open(function: Callable[..., Any]) -> Any:
    """Makes numba's dispatcher, which goes without the cache where none can be written."""
    while unannounced:
        _inline(unannounced.pop())
    compiled = numba.njit(function, nogil=True, **_OPTIONS)
    with suppress(OSError, RuntimeError):
        if not _is_cached(function) and _folder(function).exists():
            shutil.rmtree(_folder(function))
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
        self.folder = _folder(function)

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
            Path(self.cache_path, _CHECKSUM).write_bytes(_checksum(Path(self.cache_path)))


def _folder(function: Callable[..., Any]) -> Path:
    edition = f"{numba.__version__}-{_EDITION.hexdigest()[:8]}"
    return _CACHE / edition / fingerprint(function.__module__) / function.__name__


def _checksum(folder: Path) -> bytes:
    digest = hashlib.sha256()
    for file in sorted(folder.glob("*.nb[ic]")):
        digest.update(file.name.encode() + file.read_bytes())
    return digest.digest()
