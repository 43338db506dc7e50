"""Keeps compiled kernels in the user's cache folder, under a hash of their source and with a checksum.

numba compiles one function at a time in a process. So when a kernel is missing, other processes compile those
that are likely to be needed next. `kernel_signatures.json` lists them in that order, with their types.
"""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from explorer.engine.kernels import compilation, fingerprint
from explorer.engine.parallel import CORES

_ENGINE = Path(__file__).parent
SIGNATURES = _ENGINE / "kernel_signatures.json"

_COMPILING = _ENGINE / "compiler.py", _ENGINE / "alignment/compiled/lane_instructions.py"
_EDITION = hashlib.sha256(version("numba").encode() + b"".join(map(Path.read_bytes, _COMPILING)))
_CACHE = user_cache_path("alignment-explorer", appauthor=False) / "kernels" / _EDITION.hexdigest()[:8]
_CHECKSUM = "checksum"
_PATIENCE = 60  # seconds; the other process may have been suspended
_MOST_COMPILERS = 4  # More would only wait for the largest kernel.
_compilers: list[subprocess.Popen[bytes]] = []


def folder_of(function: Callable[..., Any]) -> Path:
    return _CACHE / fingerprint(function.__module__) / function.__name__


def name_of(value: Any) -> str:
    return f"{value.__module__}:{value.__name__}"


def signatures() -> dict[str, list[Any]]:
    return dict(json.loads(SIGNATURES.read_bytes()))


def is_cached(function: Callable[..., Any]) -> bool:
    """Says whether a kernel is as it was saved. numba would run damaged machine code without a look at it."""
    with suppress(OSError):
        return (folder_of(function) / _CHECKSUM).read_bytes() == _checksum(folder_of(function))
    return False


def seal(folder: Path) -> None:
    (folder / _CHECKSUM).write_bytes(_checksum(folder))


def _checksum(folder: Path) -> bytes:
    digest = hashlib.sha256()
    for file in sorted(folder.glob("*.nb[ic]")):
        digest.update(file.name.encode() + file.read_bytes())
    return digest.digest()


@contextmanager
def turn_to_compile(function: Callable[..., Any]) -> Iterator[None]:
    """Waits for any other process that is compiling a missing kernel, in order to use its result."""
    with ExitStack() as turn:
        if not is_cached(function):
            from filelock import FileLock

            compilation.active.add(name := name_of(function))
            turn.callback(compilation.active.discard, name)
            turn.callback(compilation.done.add, name)
            with suppress(OSError):
                turn.enter_context(FileLock(folder_of(function).with_suffix(".lock"), _PATIENCE))
                compile_ahead(function)
        yield


def compile_ahead(function: Callable[..., Any], cores: int = CORES) -> None:
    """If a listed kernel is missing, starts processes that compile on from it. They end with this one."""
    if _compilers or CORES == 1 or is_cached(function) or name_of(function) not in signatures():
        return
    command = [sys.executable, "-m", "explorer.engine.compiler", name_of(function), str(os.getpid())]
    silent: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with suppress(OSError):
        for _ in range(min(cores, _MOST_COMPILERS)):
            _compilers.append(subprocess.Popen(command, cwd=_ENGINE.parents[1], **silent))
