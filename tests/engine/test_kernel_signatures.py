"""Holds the list of kernels that are compiled ahead to what the code calls.

`python -m tests.engine.test_kernel_signatures` writes it again.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from numba import types
from numba.np.numpy_support import as_dtype
from numpy.lib.format import dtype_to_descr

from explorer.engine import compiler
from explorer.engine.kernel_cache import SIGNATURES, name_of

ROOT = Path(__file__).parents[2]


def describe(type_):
    if isinstance(type_, types.Array):
        return ["array", describe(type_.dtype), type_.ndim, type_.layout, not type_.mutable]
    if isinstance(type_, types.BaseTuple):
        return [name_of(getattr(type_, "instance_class", tuple)), *map(describe, type_)]
    return dtype_to_descr(as_dtype(type_))


def use_kernels():
    """Does what a new user is likely to, in that order."""
    import explorer
    from explorer.engine.steps import drain
    from explorer.project.lessons.sample import SAMPLE_STAGES, built_sample
    from explorer.project.phrases import JOINT_MODEL
    from explorer.project.resources import SAMPLE

    def sides(name, size):
        rows = (SAMPLE / name).read_text(encoding="utf-8").splitlines()[1:size]
        return [list(side) for side in zip(*(row.split("\t") for row in rows), strict=True)]

    explorer.align(["das Haus"], ["the house"], tokenized=True)
    system = explorer.train(*sides("train.tsv", 300))
    system.translate("The dog is sleeping.")
    system.tune(*sides("dev.tsv", 20))
    drain(system.project.build(JOINT_MODEL))
    drain(drain(built_sample()).build(*SAMPLE_STAGES))


def write_signatures(path):
    opened, usual = {}, compiler.dispatcher_of
    compiler.dispatcher_of = lambda function: opened.setdefault(name_of(function), usual(function))
    use_kernels()
    lines = (
        f'"{name}": {json.dumps([[*map(describe, each)] for each in compiled.signatures])}'
        for name, compiled in opened.items()
    )
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")


def test_the_list_is_what_the_code_calls():
    with TemporaryDirectory() as folder:  # In a process of its own, no kernel has been called yet.
        subprocess.run([sys.executable, "-m", __name__, path := Path(folder, "new")], cwd=ROOT, check=True)
        assert json.loads(path.read_bytes()) == json.loads(SIGNATURES.read_bytes())


def test_the_types_are_read_back_as_they_were_described():
    for signatures in json.loads(SIGNATURES.read_bytes()).values():
        for signature in signatures:
            read = [describe(compiler._type_of(each)) for each in signature]
            assert json.dumps(read) == json.dumps(signature)


if __name__ == "__main__":
    write_signatures(Path(sys.argv[1]) if sys.argv[1:] else SIGNATURES)
