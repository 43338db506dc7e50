"""The presenter fills the screen with a view's page or a lesson's slide, and steps by a clicker."""

from PySide6.QtCore import QAbstractAnimation, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from explorer.ui.jobs import timer
from explorer.ui.lecture.recording import draw_page
from explorer.ui.lessons.handouts import draw_step
from explorer.ui.lessons.room import LessonRoom

_Key = Qt.Key
# Clickers send Page Down and Page Up, or arrows, and B or a full stop to blank the screen.
_FORWARD = _Key.Key_Right, _Key.Key_Down, _Key.Key_PageDown, _Key.Key_Space, _Key.Key_Return, _Key.Key_Enter
_BACK = _Key.Key_Left, _Key.Key_Up, _Key.Key_PageUp, _Key.Key_Backspace
_BLANK = _Key.Key_B, _Key.Key_Period


class Presenter(QWidget):
    """It draws the views of the window behind it, so that leaving it finds them at the same step."""

    def __init__(self, room: LessonRoom) -> None:
        super().__init__(room, Qt.WindowType.Window, windowTitle="Presenting — Esc to leave")
        self._workspace = workspace = room.guide.workspace
        self._room, self._is_blank = room, False
        self.setAccessibleName("Presenter")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self._frames = timer(self, 16, self.update, once=True)
        for signal in (room.guide.changed, workspace.changed, workspace.session.jobs.changed):
            signal.connect(self._frames.start)
        self.setGeometry(workspace.screen().geometry())
        self.showFullScreen()
        self.activateWindow()

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self._workspace.view
        with QPainter(self) as painter:
            if self._is_blank:
                painter.fillRect(self.rect(), Qt.GlobalColor.black)
            elif self._room.is_guiding:
                draw_step(painter, QRectF(self.rect()), self._room.guide)
            else:
                draw_page(painter, QRectF(self.rect()), view)
        if any(a.state() is QAbstractAnimation.State.Running for a in view.findChildren(QVariantAnimation)):
            self._frames.start()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, transport, names = event.key(), self._workspace.transport, list(self._workspace.views)
        was_blank, self._is_blank = self._is_blank, key in _BLANK and not self._is_blank
        steps = {_Key.Key_Home: transport.first, _Key.Key_End: transport.last, _Key.Key_P: transport.play}
        if key == _Key.Key_Escape:
            self.close()
        elif key in (*_FORWARD, *_BACK) and not was_blank:
            self._step(key in _FORWARD)
        elif key in steps and not was_blank:
            steps[_Key(key)].trigger()
        elif 0 <= key - _Key.Key_1 < len(names):
            self._workspace.session.go(view=names[key - _Key.Key_1])
        self._frames.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._step(event.button() == Qt.MouseButton.LeftButton)

    def _step(self, is_forward: bool) -> None:
        transport, guide = self._workspace.transport, self._room.guide
        if not self._room.is_guiding:
            (transport.forward if is_forward else transport.back).trigger()
        elif is_forward and guide.exercise and not guide.is_revealed:
            guide.reveal()
        else:
            guide.go(guide.number + (1 if is_forward else -1))
        self._frames.start()
