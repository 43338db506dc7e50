"""Long work is a generator: it yields progress and records of its steps, and returns its result.

Stepping, running, pausing and cancelling are then just ways of iterating.
"""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

Steps = Generator[object, None, T]


@dataclass(frozen=True)
class Progress:
    task: str
    fraction: float  # of this task, from 0 to 1


def drain(steps: Steps[T], observe: Callable[[object], None] = lambda record: None) -> T:
    """Runs to the end. `observe` sees every record, and may raise to cancel."""
    with closing(steps):
        while True:
            try:
                record = next(steps)
            except StopIteration as end:
                result: T = end.value
                return result
            observe(record)


def as_part(steps: Steps[T], task: str, start: float, stop: float) -> Steps[T]:
    """Passes steps on, with their progress counted as the stretch from start to stop of a larger task."""
    with closing(steps):
        while True:
            try:
                record = next(steps)
            except StopIteration as end:
                result: T = end.value
                return result
            if isinstance(record, Progress):
                record = Progress(task, start + (stop - start) * record.fraction)
            yield record
