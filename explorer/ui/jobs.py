"""Runs steps on worker threads, and hands their records to the window's thread. Workers never touch Qt."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from explorer.engine.steps import Progress, Remark, Steps, drain

T = TypeVar("T")


class _Cancelled(Exception):
    pass


@dataclass(eq=False)
class Job:
    key: object
    title: str
    on_done: Callable[[Any], object]
    on_record: Callable[[object], object] | None
    on_error: Callable[[Exception], object] | None
    started: float = field(default_factory=time.monotonic)
    progress: Progress | None = None
    cancelled: bool = False


class Jobs(QObject):
    """Every callback runs on the window's thread, and none runs once its job is cancelled.

    A job that writes a file has the file's Path as its key, so that closing the window can wait for it.
    """

    changed = Signal()  # a job began or ended
    remarked = Signal(str)  # something that a job has to tell the user
    failed = Signal(object)  # an exception that its job did not handle

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: dict[object, Job] = {}
        self._threads: dict[threading.Thread, object] = {}  # with their keys
        self._after_writing: Callable[[], object] | None = None
        self._mail: SimpleQueue[tuple[Job, str, Any]] = SimpleQueue()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._deliver)

    def start(
        self,
        key: object,
        title: str,
        steps: Steps[T],
        on_done: Callable[[T], object] = lambda result: None,
        on_record: Callable[[object], object] | None = None,
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        """Starts a job in place of any other with the same key."""
        if key in self.running:
            self.running[key].cancelled = True
        job = self.running[key] = Job(key, title, on_done, on_record, on_error)
        self._threads = {thread: each for thread, each in self._threads.items() if thread.is_alive()}
        # An earlier writer of the same file may be past cancelling, and must not finish last.
        earlier = [thread for thread, each in self._threads.items() if isinstance(key, Path) and each == key]
        thread = threading.Thread(
            target=_work, args=(job, steps, self._mail, earlier), name="job", daemon=True
        )
        self._threads[thread] = key
        thread.start()
        self._timer.start(1)
        self.changed.emit()

    def call(
        self,
        key: object,
        title: str,
        work: Callable[[], T],
        on_done: Callable[[T], object],
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        """Starts a job for work that is too short to have steps, but too long for the window's thread."""

        def steps() -> Steps[T]:
            yield from ()
            return work()

        self.start(key, title, steps(), on_done, on_error=on_error)

    @property
    def writing(self) -> list[Path]:
        return [key for key in self.running if isinstance(key, Path)]

    def after_writing(self, then: Callable[[], object]) -> None:
        """Goes on once no file is being written, unless one of them fails or is cancelled."""
        self._after_writing = then if self.writing else None
        if not self.writing:
            then()

    def cancel(self, *keys: object) -> None:
        jobs = [self.running.pop(key) for key in keys if key in self.running]
        for job in jobs:
            job.cancelled = True
            self._call_off(job)
        if jobs:
            self.changed.emit()

    def cancel_all(self) -> None:
        self.cancel(*self.running)

    def join(self, seconds: float) -> bool:
        """Waits for the threads to end, and says whether they did."""
        deadline = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))
        return not any(thread.is_alive() for thread in self._threads)

    def _call_off(self, job: Job) -> None:
        if isinstance(job.key, Path):
            self._after_writing = None

    def _deliver(self) -> None:
        self._timer.setInterval(min(self._timer.interval() + 1, 10))  # Most jobs are over in a moment.
        # Only what has arrived so far: a fast job must not keep the window here.
        for _ in range(self._mail.qsize()):
            if self._mail.empty():  # A callback's dialog has delivered the rest.
                break
            job, kind, value = self._mail.get()
            if job.cancelled:
                continue
            if kind == "remark":
                self.remarked.emit(value)
                continue
            if kind == "record":
                assert job.on_record
                job.on_record(value)
                continue
            del self.running[job.key]
            if kind == "error":
                self._call_off(job)
            try:
                (job.on_done if kind == "done" else job.on_error or self.failed.emit)(value)
            finally:
                self.changed.emit()
        if self._after_writing:
            self.after_writing(self._after_writing)
        if not self.running and self._mail.empty():
            self._timer.stop()


def _work(
    job: Job, steps: Steps[Any], mail: SimpleQueue[tuple[Job, str, Any]], earlier: list[threading.Thread]
) -> None:
    def observe(record: object) -> None:
        if job.cancelled:
            raise _Cancelled
        if isinstance(record, Progress):
            job.progress = record
        elif isinstance(record, Remark):
            mail.put((job, "remark", record.message))
        elif job.on_record:
            mail.put((job, "record", record))

    for thread in earlier:
        thread.join()
    try:
        mail.put((job, "done", drain(steps, observe)))
    except _Cancelled:
        pass
    except Exception as error:
        mail.put((job, "error", error))
