"""Writes files whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from secrets import token_hex

from xopen import xopen

from explorer.engine.errors import InputError
from explorer.engine.steps import Steps


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write, which takes the place of `path` only once it is complete and on disk."""
    if path.is_char_device() or path.is_fifo():  # such as /dev/stdout, which must not be replaced
        yield path
        return
    target = path.resolve()  # Write through a symbolic link.
    draft = target.with_name(f".draft-{token_hex(4)}{target.suffix}")
    try:
        if target.exists():  # From the start, so that a private file's draft is private too.
            draft.touch()
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()


def write_lines(path: Path, lines: Iterable[str]) -> Steps[None]:
    """Writes UTF-8, compressed if the suffix says so."""
    remaining = iter(lines)
    with replacing(path) as draft, xopen(draft, "wt", encoding="utf-8", newline="\n", threads=0) as file:
        while block := list(islice(remaining, 2000)):
            file.write("\n".join(block) + "\n")
            yield None  # A chance to cancel. How many lines are left is not known.
