"""Keeps a display up with a control that moves faster than its work can be done."""

from collections.abc import Callable
from typing import Generic, TypeVar

from explorer.ui.jobs import Jobs

T = TypeVar("T")


class Follower(Generic[T]):
    """Runs one job at a time. Of the requests made meanwhile, only the last is run next."""

    def __init__(self, jobs: Jobs, title: str, show: Callable[[T], object]) -> None:
        self._jobs, self._title, self._show = jobs, title, show
        self._waiting: Callable[[], T] | None = None

    @property
    def is_idle(self) -> bool:
        return self not in self._jobs.running

    def request(self, work: Callable[[], T]) -> None:
        self._waiting = None if self.is_idle else work
        if self.is_idle:
            self._jobs.call(self, self._title, work, self._done)

    def _done(self, result: T) -> None:
        if self._waiting:
            self.request(self._waiting)
        self._show(result)
