"""A dialog that stays open while its work runs, so that a failure can be mended where it is reported."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.ui import theme
from explorer.ui.jobs import timer
from explorer.ui.session import Session
from explorer.ui.widgets.basics import Part, column, enable, explain, label, readout, say
from explorer.ui.widgets.dialogs import FormDialog

T = TypeVar("T")

_COMMAND_LINE_HINT = re.compile(r" \(on the command line[^)]*\)")


class JobDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session, title: str) -> None:
        super().__init__(parent, title)
        self.session = session
        self._form = QWidget()
        self._problem = readout("Problem", "What stands in the way.", "error")
        self._task = label(role="muted")
        self._bar = explain(QProgressBar(textVisible=False), "Progress", "How far the work is.")
        self._bar.setFixedWidth(140)
        self._timer = timer(self, 100, self._follow)
        self.finished.connect(lambda: session.jobs.cancel(self))

    def lay_out(self, primary: QPushButton, *parts: Part, foot: Sequence[Part] = ()) -> None:
        self._primary = primary
        self._form.setLayout(column(*parts, gap=theme.MARGIN - 2))
        self.arrange([(self._form, 1), self._problem], [*foot, self._bar, self._task], primary)
        self.show_problem("")
        self.session.jobs.changed.connect(self._follow)
        self._follow()

    def run(self, steps: Steps[T], then: Callable[[T], object], closes: bool = False) -> None:
        def done(result: T) -> None:
            self._follow()  # Until the form is enabled again, `then` could not give a part of it the focus.
            if closes:
                self.accept()
            then(result)

        self.show_problem("")
        self.session.jobs.start(self, self.windowTitle(), steps, done, on_error=self.fail)
        self._timer.start()

    def fail(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self.show_problem(str(error))
        else:
            self.session.jobs.failed.emit(error)

    def show_problem(self, text: str) -> None:
        say(self._problem, _COMMAND_LINE_HINT.sub("", text))

    def _follow(self) -> None:
        job = self.session.jobs.running.get(self)
        enable(not job, self._form, self._primary)
        self._bar.setVisible(bool(job))
        progress = job.progress if job else None
        self._task.setText(progress.task if progress else "")
        self._bar.setMaximum(1000 if progress and progress.fraction else 0)
        self._bar.setValue(round(1000 * progress.fraction) if progress else 0)
        if not job:
            self._timer.stop()

    def cancel(self) -> None:
        if self in self.session.jobs.running:
            self.session.jobs.cancel(self)
        else:
            self.reject()
