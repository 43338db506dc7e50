"""The chalkboard shows a sketch, and says what on it is clicked."""

from collections.abc import Callable, Collection, Hashable, Sequence
from functools import lru_cache

from PySide6.QtCore import QEvent, QMetaMethod, QPoint, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QTransform
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QToolTip

from explorer.ui import theme
from explorer.ui.pictures.canvas import Canvas, fitted
from explorer.ui.pictures.sketch import TEXT, Chalk, Sketch, paragraph, worked_sum
from explorer.ui.pictures.words import Row, Words, plain
from explorer.ui.widgets.basics import scrolling, tooltip

_EDGE = 4  # around a sketch
_SLIDE = QSizeF(1216, 540)  # the room for a picture on one
_FIGURE_WIDTH = 560  # of what is drawn at text size
_SMALLEST, _SHRINKING = 0.85, 0.9  # times the size of other text, and from one trial to the next
_MOVES: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1}


class Chalkboard(Canvas):
    """It fills its room, with type up to `largest` times the usual size.

    With `largest=1` it is text in a pane: of the usual size, and as tall as it needs to be.
    """

    chosen = Signal(object)  # the key of what was clicked
    activated = Signal(object)  # likewise, by a double click
    hovered = Signal(object)  # a key, or None
    dragged = Signal(object, object)  # from one key to another
    stepped = Signal(int)  # −1 or 1, by the arrow keys

    def __init__(self, name: str = "Blackboard", largest: float = 2.5) -> None:
        super().__init__(name)
        self._largest, self._is_text = largest, largest == 1
        self._held: Hashable = None
        self._under: Hashable = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus if self._is_text else Qt.FocusPolicy.StrongFocus)
        self._fill_room(by_width=self._is_text)
        self.show_sketch(Sketch())

    def show_sketch(self, sketch: Sketch | Callable[[float], Sketch]) -> None:
        """Takes a sketch, or a function that lays one out for a width, so that it wraps to fit."""
        self._source, self._at = sketch, lru_cache(32)(sketch if callable(sketch) else lambda width: sketch)
        self._fitting: dict[tuple[float, float], tuple[Sketch, float]] = {}
        self.updateGeometry()
        self.update()

    def clear(self) -> None:
        self.show_sum([])

    def show_words(self, words: Words, color: str = "ink") -> None:
        self.setAccessibleDescription(plain(words))
        self.show_sketch(lambda width: paragraph(words, width, color))

    def show_sum(self, rows: Sequence[Row], headings: Sequence[str] = (), texts: int = 1) -> None:
        self.rows = rows
        said = (" ".join(plain(cell) for cell in row.cells if not isinstance(cell, Sketch)) for row in rows)
        self.setAccessibleDescription(". ".join(said))
        self.show_sketch(lambda width: worked_sum(rows, width, headings, texts))

    def scroller(self) -> QScrollArea:
        """Makes a widget that holds the board, and scrolls once its type would be too small to read."""
        self._fill_room(by_width=True)
        return scrolling(self)

    @property
    def sketch(self) -> Sketch:
        """The one on the screen, with its parts merged."""
        return self._fit(QSizeF(self.size()))[0]

    @property
    def keyed(self) -> dict[Hashable, Chalk]:
        return self.sketch.keyed()

    def centre_of(self, key: Hashable) -> QPoint:
        return self.fitting.map(self.keyed[key].rect.center()).toPoint()

    def rects_of(self, keys: Collection[Hashable]) -> list[QRectF]:
        """Failing those, it finds the keys that are tuples and begin with one, such as a table's cells."""
        chalks = [mark for mark in self.sketch.marks if isinstance(mark, Chalk)]
        cells = [chalk for chalk in chalks if isinstance(chalk.key, tuple) and chalk.key[0] in keys]
        return [self.fitting.mapRect(c.rect) for c in [c for c in chalks if c.key in keys] or cells]

    def key_at(self, position: QPointF) -> Hashable:
        return next((each.key for each in self._chalks_at(position) if each.key is not None), None)

    @property
    def fitting(self) -> QTransform:
        sketch, scale = self._fit(QSizeF(self.size()))
        if self._is_text:
            return QTransform().scale(scale, scale).translate(_EDGE, _EDGE)
        return fitted(_bounds(sketch), QRectF(self.rect()), scale)

    def figure_bounds(self) -> QRectF:
        return _bounds(self._figure)

    def draw(self, painter: QPainter) -> None:
        self._figure.draw(painter)

    def draw_on_screen(self, painter: QPainter) -> None:
        painter.setOpacity(1 if self.isEnabled() else 0.35)
        self.sketch.draw(painter)

    def heightForWidth(self, width: int) -> int:
        scale = self._usual * (1 if self._is_text else _SMALLEST)
        bounds = _bounds(self._at(max(width / scale - 2 * _EDGE, TEXT)))
        return int(bounds.height() * min(scale, width / bounds.width())) + 1

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self.key_at(event.position()) if event.button() == Qt.MouseButton.LeftButton else None
        if self._held is not None:
            self.chosen.emit(self._held)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self.key_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, key, self._held = self._held, self.key_at(event.position()), None
        if None not in (held, key) and held != key:
            self.dragged.emit(held, key)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if self._held is not None:
            self.activated.emit(self._held)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MOVES:
            self.stepped.emit(_MOVES[event.key()])
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            for chalk in (each for each in self._chalks_at(QPointF(event.pos())) if each.tip):
                QToolTip.showText(event.globalPos(), tooltip(chalk.tip), self)
                return True
        elif event.type() == QEvent.Type.Leave:
            self._hover(None)
        elif event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange) and hasattr(self, "_source"):
            self.show_sketch(self._source)
        return super().event(event)

    @property
    def _usual(self) -> float:
        """The scale at which a sketch's text is as large as the window's."""
        return theme.font().pointSizeF() * self.logicalDpiY() / 72 / TEXT

    @property
    def _figure(self) -> Sketch:
        return self._at(_FIGURE_WIDTH) if self._is_text else self._fit(_SLIDE)[0]

    def _fit(self, room: QSizeF) -> tuple[Sketch, float]:
        """Finds the largest scale at which the sketch, wrapped to the room's width, also has room below."""
        if (size := (room.width(), room.height())) not in self._fitting:
            scale, best = self._usual * self._largest, (Sketch(), 0.0)
            while scale > best[1]:
                sketch = self._at(max(room.width() / scale - 2 * _EDGE, TEXT))
                bounds = _bounds(sketch)
                by_height = scale if self._is_text else max(room.height(), 1) / bounds.height()
                fits = min(scale, max(room.width(), 1) / bounds.width(), by_height)
                best = max(best, (sketch, fits), key=lambda each: each[1])
                scale = 0 if self._is_text else scale * _SHRINKING
            merged = Sketch(best[0].width, best[0].height, list(best[0].all_marks()))
            self._fitting = {**dict([*self._fitting.items()][-1:]), size: (merged, best[1])}
        return self._fitting[size]

    def _chalks_at(self, position: QPointF) -> list[Chalk]:
        point = self.fitting.inverted()[0].map(position)
        return [m for m in reversed(self.sketch.marks) if isinstance(m, Chalk) and m.rect.contains(point)]

    def _hover(self, key: Hashable) -> None:
        if key != self._under:
            self._under = key
            is_live = key is not None and self.isSignalConnected(QMetaMethod.fromSignal(self.chosen))
            self.setCursor(Qt.CursorShape.PointingHandCursor) if is_live else self.unsetCursor()
            self.hovered.emit(key)

    def _fill_room(self, by_width: bool) -> None:
        each_way = QSizePolicy.Policy.Preferred if self._is_text else QSizePolicy.Policy.Expanding
        policy = QSizePolicy(each_way, each_way)
        policy.setHeightForWidth(by_width)
        self.setSizePolicy(policy)


def _bounds(sketch: Sketch) -> QRectF:
    return sketch.figure_bounds().adjusted(-_EDGE, -_EDGE, _EDGE, _EDGE)
