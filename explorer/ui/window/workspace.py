"""The workspace is the rail of views, the current view, and the foot with its transport bar."""

import time
from collections.abc import Callable, Collection, Sequence
from functools import partial

from PySide6.QtCore import QRect, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence, QPaintEvent, QShowEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QStackedWidget,
    QToolButton,
    QWidget,
)

from explorer.engine.kernels import compilation
from explorer.project.state import Status
from explorer.ui import theme
from explorer.ui.computed import Computed
from explorer.ui.jobs import timer
from explorer.ui.pages import View
from explorer.ui.pictures.canvas import painting
from explorer.ui.pictures.text import CENTRE, write
from explorer.ui.session import Session
from explorer.ui.timeline import Timeline
from explorer.ui.widgets.basics import STRETCH, ShortLabel, button, column, enable, explain, panel, row, show
from explorer.ui.widgets.controls import slider
from explorer.ui.widgets.dialogs import action

_QUIET_SECONDS = 0.3  # Shorter jobs would only make the bar flicker.
_NOTICE_SECONDS = 8


class Workspace(QWidget):
    changed = Signal()  # the view, or what it shows
    overview_requested = Signal()

    def __init__(self, session: Session, view_types: Sequence[Callable[[Session], View]]) -> None:
        super().__init__()
        self.session, self.transport, self._stack = session, Transport(), QStackedWidget()
        self.views = {view.name: view for view in (view_type(session) for view_type in view_types)}
        self.tabs = {name: _Tab(view) for name, view in self.views.items()}
        self.back = action(self, "&Back", session.back, QKeySequence.StandardKey.Back)
        self.forward = action(self, "&Forward", session.forward, QKeySequence.StandardKey.Forward)
        about = f"Goes to where you were before ({self.back.shortcut().toString()})."
        self._back = button("Back", about, session.back)
        overview = button("Lessons", "Shows the overview, with its lessons.", self.overview_requested.emit)
        self.rail = panel(column(*self.tabs.values(), STRETCH, self._back, overview, margin=4, gap=2), "rail")
        for view in self.views.values():
            self._stack.addWidget(view)
            view.changed.connect(self._follow)
        foot = row((self.transport, 1), Activity(session, self.cancel), margin=(theme.GAP, 5))
        self.setLayout(column((row(self.rail, (self._stack, 1), gap=0), 1), panel(foot, "foot"), gap=0))
        session.moved.connect(self._follow)
        session.changed.connect(self._follow)
        session.opened.connect(self.transport.pause)
        session.opened.connect(self._stack.setFocus)
        self._follow()

    @property
    def view(self) -> View:
        return self.views.get(self.session.place.view) or next(iter(self.views.values()))

    def focus_search(self) -> None:
        """Goes to the view's first field: a search, or the sentence to translate."""
        fields = [w for w in self.view.findChildren(QWidget) if isinstance(w, QLineEdit | QPlainTextEdit)]
        if field := next((each for each in fields if each.isVisible() and each.placeholderText()), None):
            field.setFocus()
            field.selectAll()

    def show_only(self, controls: Collection[str] | None) -> None:
        """Keeps to the controls that a lesson's step needs. None brings everything back."""
        self.rail.setVisible(controls is None)
        self.transport.setVisible(controls is None or "steps" in controls)
        for view in self.views.values():
            view.show_only(controls)

    def show_lists(self, shown: bool) -> None:
        for view in self.views.values():
            view.panes.show_list(shown)

    def cancel(self) -> None:
        self.transport.pause()
        self.session.cancel()

    def _follow(self) -> None:
        if self._stack.currentWidget() is not self.view:
            self._stack.setFocus()  # Tab then leads into the view.
            self._stack.setCurrentWidget(self.view)
        self.transport.drive(self.view.timeline if self.view.has_content else None)
        for tab in self.tabs.values():
            tab.follow()
        self._back.setVisible(bool(self.session.behind))
        enable(self.session.behind, self.back)
        enable(self.session.ahead, self.forward)
        self.changed.emit()


class _Tab(QAbstractButton):
    """A view's place on the rail, with a note if the view is out of date or not built."""

    def __init__(self, view: View) -> None:
        super().__init__(text=view.name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.view, self._shown = view, object()
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: view.session.go(view=view.name))

    def follow(self) -> None:
        self.status, self._is_current = self.view.status(), self.view.session.place.view == self.view.name
        if self._shown != (shown := (self.status, self._is_current)):
            self._shown = shown
            explain(self, self.view.name, f"{self.view.purpose}\nIt is {self.status.value}.").update()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(Status.OUT_OF_DATE.value) + 2, 2 * metrics.height() + 36)

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            painter.setPen(theme.pen("probability") if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(theme.mix("window", "selection", self._is_current or self.underMouse() / 2))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
            painter.translate(0, self.fontMetrics().height() // 3 * (self.status is Status.READY))
            icon = theme.icon(self.view.icon, "probability" if self._is_current else "muted")
            icon.paint(painter, QRect(self.width() // 2 - 13, 7, 26, 26))
            line = QRectF(0, 34, self.width(), self.fontMetrics().height())
            write(painter, line, self.text(), "ink", CENTRE)
            if self.status is not Status.READY:
                painter.setFont(theme.font(0.85))
                color = "loss" if self.status is Status.OUT_OF_DATE else "muted"
                write(painter, line.translated(0, line.height() - 2), self.status.value, color, CENTRE)


class Transport(QWidget):
    """One bar, with the same keys, for stepping through EM, the decoder and MERT."""

    def __init__(self) -> None:
        super().__init__()
        self._idle = self.timeline = Timeline(self)
        self._timer = timer(self, 0, self._tick)
        self.first = action(self, "First Step", partial(self._go, 0), "Shift+F7")
        self.back = action(self, "Step Back", lambda: self._go(self.timeline.previous), "F7")
        self.play = action(self, "Play", self._toggle, "F5")
        self.forward = action(self, "Step Forward", lambda: self._go(self.timeline.following), "F8")
        self.last = action(self, "Last Step", lambda: self._go(len(self.timeline.labels)), "Shift+F8")
        self.addActions([self.first, self.back, self.play, self.forward, self.last])
        icons = {self.back: "step-backward", self.forward: "step-forward", self.play: "play"}
        self._buttons = [_button(*each) for each in icons.items()]
        self.slider, self.caption = slider("Step", "Drag through the steps.", (0, 0), self._go), ShortLabel()
        self.slider.setFixedWidth(200)
        self.slider.setPageStep(1)
        self.setLayout(row(row(*self._buttons, gap=2), self.slider, (self.caption, 1), gap=12))
        self.timeline.changed.connect(self._update)
        self._update()

    def drive(self, timeline: Timeline | None) -> None:
        if (timeline := timeline or self._idle) is not self.timeline:
            self.timeline.changed.disconnect(self._update)
            self.timeline = timeline
            timeline.changed.connect(self._update)
            self.pause()

    def pause(self) -> None:
        self._timer.stop()
        self._update()

    def _go(self, position: int) -> None:
        self.timeline.go(position)
        self.pause()

    def _toggle(self) -> None:
        if self._timer.isActive():
            self.pause()
        else:
            self.timeline.go(0 if self.timeline.at_end else self.timeline.position)
            self._timer.start(self.timeline.milliseconds_a_step)
            self._update()

    def _tick(self) -> None:
        self.timeline.step_forward()
        if self.timeline.at_end:
            self.pause()

    def _update(self) -> None:
        timeline, is_playing = self.timeline, self._timer.isActive()
        enable(timeline.position, self.first, self.back)
        enable(not timeline.at_end, self.forward, self.last)
        enable(len(timeline.labels) > 1 or is_playing, self.play)
        show(len(timeline.labels) > 1, *self._buttons, self.slider)
        self.play.setText("Pause" if is_playing else "Play")
        self.play.setIcon(theme.icon(self.play.text().lower()))
        self._buttons[-1].setMinimumWidth(self.fontMetrics().horizontalAdvance("Pause") + 40)  # either word
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(max(len(timeline.labels) - 1, 0))
            self.slider.setValue(timeline.position)
        self.caption.setText(timeline.label)


def _button(does: QAction, icon: str) -> QToolButton:
    name = does.text().capitalize()
    does.setIcon(theme.icon(icon))
    does.setToolTip(f"{name} ({does.shortcut().toString()})")
    made = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    made.setDefaultAction(does)
    made.setAccessibleName(name)
    return made


class Activity(QWidget):
    """Says what is running and how far it is, beside the button that cancels it."""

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
        self._timer = timer(self, 100, self._update, once=True)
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
        show(job, self.bar, self.cancel_button)
        if running or notice:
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
