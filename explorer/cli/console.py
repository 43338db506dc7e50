"""Results go to standard output; progress and reports go to standard error."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Remark, Steps, drain

T = TypeVar("T")

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Replaces the control characters that a terminal would obey with their pictures."""
    return _CONTROLS.sub(lambda found: chr(0x2400 + ord(found[0])) if found[0] < " " else "\ufffd", text)


def report(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_lines(lines: Iterable[str]) -> None:
    with _printing():
        shown = map(printable, lines) if sys.stdout.isatty() else lines
        sys.stdout.writelines(f"{line}\n" for line in shown)


def print_bytes(data: bytes) -> None:
    with _printing():
        sys.stdout.buffer.write(data)


@contextmanager
def _printing() -> Iterator[None]:
    """Flushes, so that a failure is told, and the other end of a pipe is not kept waiting."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:  # as after `| head`: typer ends quietly
        raise
    except OSError as error:
        with suppress(OSError):  # Or else Python tries again at exit.
            sys.stdout.close()
        raise InputError(f"Standard output: cannot be written: {error.strerror}.") from error


def with_progress(steps: Steps[T], observe: Callable[[object], None] = lambda record: None) -> T:
    """Runs long work, with a progress bar where a person is watching."""

    def hear(record: object) -> None:
        if isinstance(record, Remark):
            report(record.message)
        observe(record)

    if not sys.stderr.isatty():
        return drain(steps, hear)
    import rich.console
    import rich.progress
    import rich.text

    from explorer.engine.kernels import compilation

    class Description(rich.progress.ProgressColumn):
        def render(self, task: rich.progress.Task) -> rich.text.Text:
            return rich.text.Text(str(compilation) if compilation.active else task.description)

    columns = Description(), rich.progress.BarColumn()
    console = rich.console.Console(stderr=True)
    with rich.progress.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)

        def show(record: object) -> None:
            if isinstance(record, Progress):
                bar.update(task, description=record.task, completed=record.fraction)
            hear(record)

        return drain(steps, show)
