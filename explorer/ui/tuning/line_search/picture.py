"""The line search picture, under the mouse and the keyboard."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from explorer.engine.tuning.line_search import Interval
from explorer.ui import theme
from explorer.ui.pictures.canvas import Canvas
from explorer.ui.pictures.numbers import number
from explorer.ui.tuning.line_search.drawing import Drawing
from explorer.ui.tuning.page import WeightsPane
from explorer.ui.tuning.scene import Frame, Selection
from explorer.ui.tuning.state import TuningState
from explorer.ui.widgets.basics import tooltip
from explorer.ui.widgets.dialogs import action

HELP = (
    "Drag to move the weight. Click a line for its candidate, or a step for the winners that change there. "
    "Scroll to zoom. Keys: ← and → cross one step, Home goes to the best interval, + and − zoom, 0 frames."
)
_MOST_FEATURES = 24  # in a tooltip
_FIGURE = QSize(480, 412)  # at the usual size of text


class LineSearchPicture(Canvas):
    def __init__(self, state: TuningState, pane: WeightsPane) -> None:
        super().__init__("Line search")
        self.setAccessibleDescription(HELP)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(320, 250)
        self.overlay = action(self, "Draw Every Sentence's Envelope", self.update, checked=False)
        self.shown: Selection | None = None
        self.frame: Frame = -1, 1
        self._state, self._pane = state, pane
        self._pointed_at: int | None = None
        self._pressed: QPointF | None = None
        self._gesture: object = None  # The moves of one drag undo as one.
        self._drawn_for: object = None

    @property
    def drawing(self) -> Drawing:
        """It is kept, with a pixmap of its still parts, for as long as they look the same."""
        assert self.shown
        what = self.shown.line, self.shown.sentence, self.frame, self.overlay.isChecked(), self.size()
        ratio = self.devicePixelRatioF()
        if self._drawn_for != (wanted := (what, ratio, theme.colors(), theme.font())):
            self._drawn_for, self._drawing, self._still = wanted, Drawing(*what), QPixmap(self.size() * ratio)
            self._still.setDevicePixelRatio(ratio)
            self._still.fill(theme.color("paper"))
            with QPainter(self._still) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._drawing.draw_still(painter)
        return self._drawing

    def show_selection(self, shown: Selection) -> None:
        old, self.shown = self.shown, shown
        is_new = not old or (old.line, old.sentence) != (shown.line, shown.sentence)
        has_moved = old and old.position != shown.position
        if is_new or (has_moved and not self.frame[0] <= shown.position <= self.frame[1]):
            self.frame, self._pointed_at = shown.line.frame(shown.sentence, shown.position), None
        self.update()

    def clear(self) -> None:
        self.shown = None
        self.update()

    def reframe(self) -> None:
        if self.shown:
            self._show_frame(self.shown.line.frame(self.shown.sentence, self.shown.position))

    def go_to_best(self) -> None:
        if self.shown and not self.shown.line.why_flat():
            self._move_into(self.shown.line.best, object())

    def figure_bounds(self) -> QRectF:
        return QRectF(QPointF(), _FIGURE * theme.text_scale())

    def draw(self, painter: QPainter) -> None:
        if shown := self.shown:
            size = _FIGURE * theme.text_scale()
            drawing = Drawing(shown.line, shown.sentence, self.frame, self.overlay.isChecked(), size)
            drawing.draw_still(painter)
            drawing.draw_choices(painter, shown, self._pointed_at)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self.shown:
                painter.fillRect(self.rect(), theme.color("paper"))
                return
            drawing = self.drawing
            painter.drawPixmap(0, 0, self._still)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            drawing.draw_choices(painter, self.shown, self._pointed_at)
            if self.hasFocus():
                painter.setPen(theme.pen("probability"))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(drawing.whole.box)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._gesture = event.position(), None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, least = event.position(), QApplication.startDragDistance() / 2
        if not self.shown:
            return
        if self._pressed is None:
            self._point_at(self.shown, event)
        elif self._gesture or (point - self._pressed).manhattanLength() >= least:
            self._gesture, self._pointed_at = self._gesture or object(), None
            self._move(self.drawing.whole.position(point.x()), self._gesture)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click, self._pressed = self._pressed is not None and not self._gesture, None
        if was_click and self._is_live:
            if (candidate := self.drawing.candidate_at(event.position())) is not None:
                self._pane.open_candidate(candidate)
            elif (edge := self.drawing.edge_at(event.position())) is not None:
                self._pane.open_edge(edge)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed_at = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.shown:
            self._zoom(0.998 ** event.angleDelta().y(), self.drawing.whole.position(event.position().x()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Left | Qt.Key.Key_Right if self.shown and self._is_live:
                self._cross(self.shown, 1 if event.key() == Qt.Key.Key_Right else -1)
            case Qt.Key.Key_Home:
                self.go_to_best()
            case Qt.Key.Key_Plus | Qt.Key.Key_Equal | Qt.Key.Key_Minus if self.shown:
                self._zoom(1.5 if event.key() == Qt.Key.Key_Minus else 1 / 1.5, self.shown.position)
            case Qt.Key.Key_0:
                self.reframe()
            case _:
                super().keyPressEvent(event)

    @property
    def _is_live(self) -> bool:
        """Otherwise the picture is of a line that the user has left."""
        return self.shown is not None and self.shown.line is self._state.line

    def _move(self, position: float, gesture: object) -> None:
        if self._is_live and (line := self._state.line):
            self._state.set_weights(line.weights_at(position), f"Move along {line.title}", gesture)

    def _move_into(self, interval: Interval, gesture: object) -> None:
        self._move(interval.inside((self.frame[1] - self.frame[0]) / 20), gesture)

    def _cross(self, shown: Selection, way: int) -> None:
        edges = shown.line.edges
        if 0 <= (interval := int(edges.searchsorted(shown.position, "right")) - 1 + way) < len(edges) - 1:
            self._move_into(Interval(edges[interval], edges[interval + 1], 0), shown.line.title)
            if self._is_live:
                self._pane.open_edge(interval + (way < 0))

    def _zoom(self, factor: float, about: float) -> None:
        low, high = (about + (end - about) * factor for end in self.frame)
        if 1e-6 * max(abs(about), 1e-3) < high - low < 1e9:
            self._show_frame((low, high))

    def _show_frame(self, frame: Frame) -> None:
        self.frame = frame
        self._state.changed.emit()  # The page lists the winners in the frame.

    def _point_at(self, shown: Selection, event: QMouseEvent) -> None:
        if (candidate := self.drawing.candidate_at(event.position())) != self._pointed_at:
            self._pointed_at, text = candidate, "" if candidate is None else _describe(shown, candidate)
            QToolTip.showText(event.globalPosition().toPoint(), tooltip(text), self)
            self.update()
        is_on_weight = abs(self.drawing.whole.x(shown.position) - event.position().x()) < 6
        self.setCursor(Qt.CursorShape.SizeHorCursor if is_on_weight else Qt.CursorShape.ArrowCursor)


def _describe(shown: Selection, candidate: int) -> str:
    line, pool = shown.line, shown.line.pool
    model, score = float(line.model_scores(candidate, shown.position)), line.sentence_scores([candidate])[0]
    values = zip(line.titles[:_MOST_FEATURES], pool.features[:, candidate], strict=False)
    features = ",  ".join(f"{name}\u00a0{number(value)}" for name, value in values)
    scores = f"{pool.metric.value} {score:.1f}, model score {number(model)}"
    return f"{pool.texts[candidate][:500]}\n{scores}\n\n{features}"
