"""Keeps unsaved work on disk while the window is open, and finds what a crash left behind."""

import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from secrets import token_hex
from typing import Any

from PySide6.QtCore import QLockFile, QObject, Signal

from explorer.engine.steps import Steps
from explorer.ui.jobs import Jobs, timer

_PATIENCE = 10  # seconds


class Keep:
    """A folder of kept work. Its lock dies with the process, which is how a crash is told from a window."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


def orphan(root: Path, kind: str) -> Keep | None:
    """Claims the latest work whose window is gone. `kind` is the file that such a copy has."""
    folders = sorted((file.parent for file in root.glob(f"*/{kind}")), key=lambda each: each.stat().st_mtime)
    return next((keep for keep in map(Keep, reversed(folders)) if keep.claim()), None)


class Autosave(QObject):
    """Calls `write` soon after each change, with what that returned the last time, and the folder."""

    failed = Signal(str)

    def __init__(self, parent: QObject, root: Path, write: Callable[[Any, Path], Steps[object]]) -> None:
        super().__init__(parent)
        self.root, self._steps = root, write
        self.jobs = Jobs(self)  # Its own, so that Cancel does not reach it.
        self._keep: Keep | None = None
        self._kept: object = None
        self._earlier: list[Keep] = []  # copies that stay until there is a new one
        self._timer = timer(self, 500, self._write, once=True)

    @property
    def is_idle(self) -> bool:
        return not self._timer.isActive() and not self.jobs.running

    def inherit(self, copies: Iterable[Keep]) -> None:
        """Takes over earlier copies of the work, and begins one in a new folder."""
        self._earlier = [*self.hand_over(), *copies]
        self.schedule()

    def hand_over(self) -> list[Keep]:
        """Stops, and gives up the copies that there are."""
        self._timer.stop()
        self.jobs.cancel_all()
        self.jobs.join(2)
        copies = [*self._earlier, *filter(None, [self._keep])]
        self._keep, self._kept, self._earlier = None, None, []
        return copies

    def schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def flush(self) -> None:
        """Writes what is still due, as the process is about to end."""
        self.jobs.join(_PATIENCE)
        if self._timer.isActive():
            self._kept = None if self.jobs.running else self._kept
            self.jobs.cancel_all()
            self._timer.stop()
            self._write()
            self.jobs.join(_PATIENCE)

    def discard(self) -> None:
        """Deletes the copies, once the work is saved or the user has let it go."""
        for keep in self.hand_over():
            keep.discard()

    def _write(self) -> None:
        if self.jobs.running:
            self.schedule()
            return
        if not self._keep:
            try:
                self.root.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                self._fail(error)
                return
            self._keep = Keep(self.root / token_hex(8))
            self._keep.claim()
        steps = self._steps(self._kept, self._keep.folder)
        self.jobs.start("autosave", "", steps, self._written, on_error=self._fail)

    def _written(self, kept: object) -> None:
        self._kept = kept
        while self._earlier:
            self._earlier.pop().discard()

    def _fail(self, error: Exception) -> None:
        self._kept = None
        self.failed.emit("No copy for recovery could be written. Save your work.")
