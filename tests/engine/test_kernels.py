import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import pytest

import explorer
from explorer.engine.kernels import kernel

# Each kernel has a folder of its own in the cache, so one run can meet every kind of damage.
DAMAGE = {
    "truncated": lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    "empty": lambda file: file.write_bytes(b""),
    "garbage": lambda file: file.write_bytes(b"not a pickle"),
    "zeroed": lambda file: file.write_bytes(file.read_bytes().replace(b"\xc3", b"\0")),
    "missing": lambda file: file.unlink(),
    "unreadable": lambda file: file.chmod(0),
    "a_folder": lambda file: (file.unlink(), file.mkdir()),
}
NAMES = [*DAMAGE, "sound"]
PROGRAM = "\n".join(
    [
        "__name__ = 'explorer.program'; import sys; sys.modules[__name__] = sys.modules['program']",
        "from explorer.engine.kernels import kernel",
        "from numba.core.event import install_recorder",
        *(f"@kernel\ndef {name}(x):\n    return x + 1" for name in NAMES),
        f"for each in {', '.join(NAMES)}:",
        "    with install_recorder('numba:compile') as compiled:",
        "        assert each(1) == 2",
        "    if compiled.buffer:",
        "        print(each.__name__)",
    ]
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME moves the cache on Linux")


def run(folder, program, **environment):
    folder.mkdir(exist_ok=True)
    (folder / "program.py").write_text(program)
    environment = os.environ | {"PYTHONPATH": str(Path(explorer.__file__).parents[1])} | environment
    done = subprocess.run(
        [sys.executable, "-c", "import program"], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_only_damaged_kernels_are_compiled_again_wherever_their_source_is(tmp_path):
    cache = tmp_path / "cache"
    assert run(tmp_path / "here", PROGRAM, XDG_CACHE_HOME=str(cache)) == NAMES
    for name, damage in DAMAGE.items():
        for file in list(cache.rglob(f"{name}/*.nb?")):
            damage(file)
    damaged = [name for name in DAMAGE if name != "unreadable" or os.getuid()]  # Root reads anything.
    assert run(tmp_path / "there", PROGRAM, XDG_CACHE_HOME=str(cache)) == damaged
    assert run(tmp_path / "here", PROGRAM, XDG_CACHE_HOME=str(cache)) == []


def test_two_processes_compile_each_kernel_once_between_them(tmp_path):
    with ThreadPoolExecutor() as pool:
        one, other = pool.map(lambda n: run(tmp_path / n, PROGRAM, XDG_CACHE_HOME=str(tmp_path)), "ab")
    assert sorted(one + other) == sorted(NAMES)


def test_other_processes_compile_the_listed_kernels_and_end_with_this_one(tmp_path):
    program = """
import time
from numba.core.event import install_recorder
from explorer.engine import kernel_cache
from explorer.engine.alignment.compiled.blocks import _copy_runs
import numpy as np
kernel_cache.CORES = 2
kernel_cache.compile_ahead(_copy_runs, 1)
while not kernel_cache.is_cached(_copy_runs):
    assert kernel_cache._compilers[0].poll() is None
    time.sleep(0.05)
with install_recorder("numba:compile") as compiled:
    _copy_runs(*[np.zeros(2, np.int32), np.zeros(0, np.int64)] * 2)
print(len(compiled.buffer), kernel_cache._compilers[0].pid)
"""
    compiled, process = run(tmp_path, program, XDG_CACHE_HOME=str(tmp_path))
    assert compiled == "0"
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(int(process)).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.05)
    assert not list(tmp_path.rglob("climb/*.nbi"))


def test_kernels_run_where_nothing_can_be_cached(tmp_path):
    (tmp_path / "file").touch()
    assert run(tmp_path, PROGRAM, XDG_CACHE_HOME=str(tmp_path / "file")) == NAMES


def test_numba_waits_for_a_kernels_first_call(tmp_path):
    program = "import sys, explorer.project.file; print('numba' in sys.modules)"
    assert run(tmp_path, program) == ["False"]


def test_the_engine_can_be_imported_with_compiling_switched_off(tmp_path):
    program = """
import importlib, pkgutil, explorer.engine
from explorer.engine.kernels import kernel
for module in pkgutil.walk_packages(explorer.engine.__path__, "explorer.engine."):
    importlib.import_module(module.name)
print(type(kernel(lambda: 0)).__name__)
"""
    assert run(tmp_path, program, NUMBA_DISABLE_JIT="1") == ["function"]


class Rows(NamedTuple):
    values: np.ndarray
    scale: float


@kernel
def _add_up(values, scale):
    return values.sum() * scale


@kernel
def _add_rows(rows, out):
    for n in range(len(out)):
        out[n] = _add_up(rows.values[n, 1:], rows.scale) / n


def test_a_kernel_works_in_borrowed_arrays_and_gives_them_back():
    values, out = np.arange(12.0).reshape(3, 4)[:, ::-1], np.zeros(3)
    values.flags.writeable = False
    counts = sys.getrefcount(values), sys.getrefcount(out)
    _add_rows(Rows(values, 2.0), out=out)
    assert out.tolist() == [np.inf, 30, 27]
    assert (sys.getrefcount(values), sys.getrefcount(out)) == counts
