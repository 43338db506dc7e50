"""Runs steps on worker threads, and hands their records to the window's thread. Workers never touch Qt."""

import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from explorer.engine.steps import Progress, Remark, Steps, drain

T = TypeVar("T")


def timer(parent: QObject, milliseconds: int, on_timeout: Callable[[], object], once: bool = False) -> QTimer:
    """Makes a timer that has yet to be started."""
    made = QTimer(parent, interval=milliseconds, singleShot=once)
    made.timeout.connect(on_timeout)
    return made


@dataclass(eq=False)
class Job:
    key: object
    title: str
    callbacks: dict[str, Callable[[Any], object] | None]  # for each kind of mail
    started: float = field(default_factory=time.monotonic)
    progress: Progress | None = None
    cancelled: bool = False


Mail = SimpleQueue[tuple[Job, str, Any]]  # of the kind "remark", "record", "done" or "error"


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
        self._threads: dict[Thread, object] = {}  # with their keys
        self._after_writing: Callable[[], object] | None = None
        self._mail, self._timer = Mail(), timer(self, 1, self._deliver)

    def start(
        self,
        key: object,
        title: str,
        work: Steps[T] | Callable[[], T],
        on_done: Callable[[T], object] | None = None,
        on_record: Callable[[object], object] | None = None,
        on_error: Callable[[Exception], object] | None = None,
    ) -> None:
        """Starts a job in place of any other with the same key. Work too short for steps is a function."""
        if key in self.running:
            self.running[key].cancelled = True
        callbacks = {"remark": self.remarked.emit, "record": on_record, "done": on_done}
        job = self.running[key] = Job(key, title, {**callbacks, "error": on_error or self.failed.emit})
        self._threads = {thread: each for thread, each in self._threads.items() if thread.is_alive()}
        # An earlier writer of the same file may be past cancelling, and must not finish last.
        earlier = [thread for thread, each in self._threads.items() if isinstance(key, Path) and each == key]
        thread = Thread(target=_work, args=(job, work, self._mail, earlier), name="job", daemon=True)
        self._threads[thread] = key
        thread.start()
        self._timer.start(1)
        self.changed.emit()

    @property
    def writing(self) -> list[Path]:
        return [key for key in self.running if isinstance(key, Path)]

    def after_writing(self, then: Callable[[], object]) -> None:
        """Goes on once no file is being written, unless one of them fails or is cancelled."""
        self._after_writing = then if self.writing else None
        if not self.writing:
            then()

    def cancel(self, *keys: object) -> None:
        jobs = [self.running[key] for key in keys if key in self.running]
        for job in jobs:
            job.cancelled = True
            self._end(job, is_done=False)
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

    def _end(self, job: Job, is_done: bool) -> None:
        del self.running[job.key]
        if isinstance(job.key, Path) and not is_done:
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
            if is_last := kind in ("done", "error"):
                self._end(job, kind == "done")
            try:
                if callback := job.callbacks[kind]:
                    callback(value)
            finally:
                if is_last:
                    self.changed.emit()
        if self._after_writing:
            self.after_writing(self._after_writing)
        if not self.running and self._mail.empty():
            self._timer.stop()


def _work(job: Job, work: Steps[Any] | Callable[[], Any], mail: Mail, earlier: list[Thread]) -> None:
    def observe(record: object) -> None:
        if job.cancelled:
            raise CancelledError
        if isinstance(record, Progress):
            job.progress = record
        elif isinstance(record, Remark):
            mail.put((job, "remark", record.message))
        elif job.callbacks["record"]:
            mail.put((job, "record", record))

    for thread in earlier:
        thread.join()
    try:
        mail.put((job, "done", work() if callable(work) else drain(work, observe)))
    except Exception as error:  # That of a cancelled job is never delivered.
        mail.put((job, "error", error))
