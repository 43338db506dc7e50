"""The foot of the window: what is running, how far it is, and the button that cancels it."""

import time
from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from explorer.engine.kernels import compilation
from explorer.ui.computed import Computed
from explorer.ui.session import Session
from explorer.ui.widgets.basics import STRETCH, ShortLabel, button, explain, row

_QUIET_SECONDS = 0.3  # Shorter jobs would only make the bar flicker.
_NOTICE_SECONDS = 8


class Activity(QWidget):
    def __init__(self, session: Session, cancel: Callable[[], None]) -> None:
        super().__init__()
        self._session = session
        self._notice, self._noticed = "", 0.0
        self._task, self._task_began = "", (0.0, 0.0)  # when it was first seen, and how far it was then
        self.message = ShortLabel(role="muted")
        self.bar = explain(QProgressBar(textVisible=False), "Progress", "How far the running work is.")
        self.bar.setFixedWidth(120)
        self.cancel_button = button("Cancel", "Stops the running work. What is built is kept.", cancel)
        self.resume_button = button("Resume", "Works out again what this page shows.", session.moved.emit)
        self.resume_button.hide()
        self.setLayout(row(STRETCH, self.message, self.bar, self.cancel_button, self.resume_button))
        for signal in (session.moved, session.changed):
            signal.connect(self._offer_resuming, Qt.ConnectionType.QueuedConnection)

        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._update)
        session.jobs.changed.connect(self._update)
        session.notice.connect(self._remark)
        self._update()

    def showEvent(self, event: QShowEvent) -> None:
        self.setMinimumHeight(self.cancel_button.sizeHint().height())

    def _offer_resuming(self) -> None:
        computed = self._session.findChildren(Computed)
        self.resume_button.setVisible(any(each.is_cancelled for each in computed))

    def _remark(self, notice: str) -> None:
        self._notice, self._noticed = notice, time.monotonic()
        self._update()

    def _update(self) -> None:
        now, running = time.monotonic(), self._session.jobs.running
        job = next((job for job in running.values() if now - job.started > _QUIET_SECONDS), None)
        notice = self._notice if now - self._noticed < _NOTICE_SECONDS else ""
        self.bar.setVisible(job is not None)
        self.cancel_button.setVisible(job is not None)
        if not (running or notice):
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()

        if job is None:
            self.message.setText(notice)
        elif compilation.active:
            self._task = ""  # The time spent here says nothing about the time left.
            self._show(str(compilation), None)
        elif (progress := job.progress) is None:
            self._show(job.title, None)
        else:
            left = self._time_left(progress.task, progress.fraction, now)
            self._show(f"{progress.task} · {progress.fraction:.0%}{left}", progress.fraction)

    def _show(self, message: str, fraction: float | None) -> None:
        self.message.setText(message)
        self.bar.setMaximum(0 if fraction is None else 1000)
        self.bar.setValue(round(1000 * (fraction or 0)))

    def _time_left(self, task: str, fraction: float, now: float) -> str:
        if task != self._task or fraction < self._task_began[1]:
            self._task, self._task_began = task, (now, fraction)
        seconds, done = now - self._task_began[0], fraction - self._task_began[1]
        if seconds < 1 or done <= 0:
            return ""
        left = seconds * (1 - fraction) / done
        return f", {left:.0f} s left" if left < 90 else f", {left / 60:.0f} min left"
