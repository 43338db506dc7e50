"""Writes files whole or not at all."""

import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from secrets import token_hex

from xopen import xopen

from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.formats.stored.identity import archive_kind

Put = Callable[[Path, Path], None]  # moves a finished draft to its target, if it may

_ABANDONED_SECONDS = 24 * 3600


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """Checks the files for a command's results, so that a slip of the hand costs neither time nor a file."""
    taken = list(inputs)
    for path in filter(None, outputs):
        check_output(path, taken)
        refuse_project(path)
        taken.append(path)


def check_output(path: Path, others: Iterable[Path | None]) -> None:
    if path.is_char_device() or path.is_fifo():
        return
    target = path.resolve()
    if target.is_dir():
        raise InputError(f"{path}: cannot be written: it is a folder.")
    if not target.parent.is_dir():
        raise InputError(f"{path}: cannot be written: its folder does not exist.")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"{path}: cannot be written: you may not write to its folder.")
    if target in {other.resolve() for other in others if other}:
        raise InputError(f"{path}: is named twice, and would be overwritten.")
    if target == Path("/dev/stdout").resolve():
        raise InputError(f"{path}: is where standard output goes too, and one would replace the other.")


def refuse_project(path: Path) -> None:
    if archive_kind(path) == "project":
        raise InputError(f"{path}: holds a project, which would be lost. Name another file.")


def put_sparing_projects(draft: Path, target: Path) -> None:
    refuse_project(target)
    draft.replace(target)


@contextmanager
def replacing(path: Path, put: Put = put_sparing_projects) -> Iterator[Path]:
    """Gives a draft to write, which takes the place of `path` only once it is complete and on disk."""
    if path.is_char_device() or path.is_fifo():  # such as /dev/stdout, which must not be replaced
        yield path
        return
    target = path.resolve()  # Write through a symbolic link.
    draft = target.with_name(f".draft-{token_hex(4)}{target.suffix}")
    _remove_abandoned_drafts(target.parent)
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path}: cannot be written: it is read-only.")
        if target.exists():  # From the start, so that a private file's draft is private too.
            draft.touch()
            shutil.copymode(target, draft)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        put(draft, target)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):  # It must not hide the cause.
            draft.unlink()


def _remove_abandoned_drafts(folder: Path) -> None:
    """Removes the drafts of writers that were killed outright."""
    for draft in folder.glob(f".draft-{'[0-9a-f]' * 8}*"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()


def write_lines(path: Path, lines: Iterable[str]) -> Steps[None]:
    """Writes UTF-8, compressed if the suffix says so."""
    remaining = iter(lines)
    with replacing(path) as draft, xopen(draft, "wt", encoding="utf-8", newline="\n", threads=0) as file:
        while block := list(islice(remaining, 2000)):
            file.write("\n".join(block) + "\n")
            yield None  # A chance to cancel. How many lines are left is not known.
