"""A matrix to point at, move through, drag on, zoom and scroll."""

from collections.abc import Collection, Hashable
from functools import partial
from math import ceil, floor

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar, QSizePolicy

from explorer.ui import theme
from explorer.ui.pictures.canvas import Canvas
from explorer.ui.pictures.matrix import NULL, Box, Cell, Matrix
from explorer.ui.pictures.matrix_layout import LEGIBLE, MatrixLayout
from explorer.ui.pictures.matrix_painter import MatrixPainter, legend, matrix_figure
from explorer.ui.pictures.sketch import Sketch, above
from explorer.ui.widgets.dialogs import action

_Key = Qt.Key
_MOVES: dict[int, tuple[int, int]] = {
    _Key.Key_Up: (-1, 0),
    _Key.Key_Down: (1, 0),
    _Key.Key_Left: (0, -1),
    _Key.Key_Right: (0, 1),
}
_ZOOMS: dict[int, float] = {_Key.Key_Plus: 1.25, _Key.Key_Equal: 1.25, _Key.Key_Minus: 0.8}
_BAR = 11  # the thickness of a scroll bar
_SMALLEST_CELL, _LARGEST_CELL = 3, 120


class MatrixView(Canvas):
    chosen = Signal(object)  # a Cell, by a click or the arrow keys
    hovered = Signal(object)  # a Cell, or None
    activated = Signal(object)  # a Cell, by a double click or Space
    dragged = Signal(object, object)  # from a Cell to another, without `drag_boxes`
    box_dragged = Signal(object)  # a Box, as it grows, by the mouse or Shift and the arrow keys

    def __init__(self, name: str, drag_boxes: bool = False) -> None:
        super().__init__(name)
        self.matrix: Matrix | None = None
        self.selected: Cell | None = None
        self._drag_boxes = drag_boxes
        self._hovered: Cell | None = None
        self._anchor: Cell | None = None  # where a drag began
        self._pressed = False
        self._cell: float | None = None  # None while the matrix is fitted to the widget
        self._whole = False  # whether it is fitted even where its words become too small to read
        self._layout: MatrixLayout | None = None
        self._corner, self._shown = QPointF(), QSizeF()  # of the picture here, and of the grid in sight
        self._across = QScrollBar(Qt.Orientation.Horizontal, self)
        self._down = QScrollBar(Qt.Orientation.Vertical, self)
        for bar in (self._across, self._down):
            bar.hide()
            bar.valueChanged.connect(lambda _: self.update())
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(200, 150)

    def show_matrix(self, matrix: Matrix | None) -> None:
        """Keeps the zoom, and also the scroll and the selection while the sentences are the same."""
        old, self.matrix = self.matrix, matrix
        if not (old and matrix and (old.source, old.target) == (matrix.source, matrix.target)):
            self.selected = self._hovered = self._anchor = None
            self._scroll_to(QPointF())
        cells = self.selected, self._hovered, self._anchor
        self.selected, self._hovered, self._anchor = map(self._valid, cells)
        self._arrange()
        if matrix and matrix.target.right_to_left and not (old and old.target == matrix.target):
            self._across.setValue(self._across.maximum())

    def clear(self) -> None:
        self.show_matrix(None)

    def select(self, cell: Cell | None) -> None:
        """Does not emit `chosen`."""
        if (cell := self._valid(cell)) != self.selected:
            self.selected = cell
            if cell and self.matrix:
                self.reveal(cell)
                words = self.matrix.source.word(cell[0]), self.matrix.target.word(cell[1])
                self.setAccessibleDescription(", ".join(words))
            self.update()

    def hover(self, cell: Cell | None) -> None:
        """Does not emit `hovered`."""
        self._hovered = self._valid(cell)
        self.update()

    def reveal(self, cell: Cell) -> None:
        """Scrolls no further than it must."""
        if self._layout:
            rect, sight = self._layout.rect(cell), self._in_sight(self._layout)
            before, beyond = rect.topLeft() - sight.topLeft(), rect.bottomRight() - sight.bottomRight()
            way = QPointF(min(max(beyond.x(), 0), before.x()), min(max(beyond.y(), 0), before.y()))
            self._scroll_to(self._scroll + way)

    def zoom(self, factor: float | None) -> None:
        """None shows the whole matrix, however small its labels become."""
        if self._layout:
            kept = self._layout.nearest(self._in_sight(self._layout).center())
            cell = factor and (ceil if factor > 1 else floor)(self._layout.cell * factor)
            self._cell, self._whole = cell and min(max(cell, _SMALLEST_CELL), _LARGEST_CELL), True
            self._arrange()
            way = self._layout.rect(kept).center() - self._in_sight(self._layout).center()
            self._scroll_to(self._scroll + way)

    def zoom_actions(self) -> list[QAction]:
        """Makes commands for a menu. The keys work while the matrix has the focus."""
        factors = {"Zoom In\t+": 1.25, "Zoom Out\t−": 0.8, "Fit the Whole Matrix\t0": None}
        return [action(self, text, partial(self.zoom, factor)) for text, factor in factors.items()]

    def centre_of(self, cell: Cell) -> QPoint:
        assert self._layout
        return (self._layout.rect(cell).center() + self._corner - self._scroll).toPoint()

    def rects_of(self, keys: Collection[Hashable]) -> list[QRectF]:
        """Its keys are boxes, whose own outlines stay in sight."""
        rects = [self._layout.rect_of(key) for key in keys if isinstance(key, Box)] if self._layout else []
        return [rect.translated(self._corner - self._scroll).adjusted(6, 7, -6, -7) for rect in rects]

    def figure_bounds(self) -> QRectF:
        return matrix_figure(self.matrix, self.font()).figure_bounds() if self.matrix else QRectF(self.rect())

    def draw(self, painter: QPainter) -> None:
        if self.matrix:
            matrix_figure(self.matrix, self.font()).draw(painter)

    def draw_on_screen(self, painter: QPainter) -> None:
        if layout := self._layout:
            bar = _BAR if self._across.isVisible() else 0
            foot = self._corner.y() + layout.grid.top() + self._shown.height() + bar
            above(Sketch(0, foot), self._legend).draw(painter)
            painter.translate(self._corner)
            MatrixPainter(painter, layout, self._in_sight(layout), self.selected, self._hovered).draw()
            if self._pressed and not self._drag_boxes and self._anchor and self._hovered:
                painter.setPen(theme.pen("ink", 1.5, dashed=True))
                painter.drawLine(layout.rect(self._anchor).center(), layout.rect(self._hovered).center())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._arrange()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.15 ** (turn.y() / 120))
        elif not (self._across.maximum() or self._down.maximum()):
            event.ignore()
        else:
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not turn.x():
                turn = turn.transposed()
            self._scroll_to(self._scroll - QPointF(turn) / 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if cell := self._cell_at(event.position()):
            self._anchor, self._pressed = cell, event.button() == Qt.MouseButton.LeftButton
            self._choose(cell)
            if self._pressed:
                self._drag_box(cell)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell = self._cell_at(event.position(), nearest=self._pressed)
        if cell != self._hovered:
            self.hover(cell)
            self.hovered.emit(cell)
            if self._pressed and cell:
                self.reveal(cell)
                self._drag_box(cell)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, False
        cell = self._cell_at(event.position())
        if pressed and not self._drag_boxes and self._anchor and cell and cell != self._anchor:
            self.dragged.emit(self._anchor, cell)
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (cell := self._cell_at(event.position())):
            self._choose(cell)
            self.activated.emit(cell)

    def leaveEvent(self, event: QEvent) -> None:
        self.hover(None)
        self.hovered.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, shifted = event.key(), bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if key in _MOVES and self._layout:
            start = self.selected
            if cell := self._neighbour(self._layout, *_MOVES[key]):
                self._anchor = (self._anchor or start or cell) if shifted else cell
                self._choose(cell)
                if self._drag_boxes:
                    self._drag_box(cell)
                elif shifted and start:
                    self.dragged.emit(start, cell)
        elif key in _ZOOMS or key == _Key.Key_0:
            self.zoom(_ZOOMS.get(key))
        elif key == _Key.Key_Space and self.selected:
            self.activated.emit(self.selected)
        else:
            super().keyPressEvent(event)

    @property
    def _scroll(self) -> QPointF:
        return QPointF(self._across.value(), self._down.value())

    def _scroll_to(self, corner: QPointF) -> None:
        self._across.setValue(round(corner.x()))
        self._down.setValue(round(corner.y()))

    def _in_sight(self, layout: MatrixLayout) -> QRectF:
        return QRectF(layout.grid.topLeft() + self._scroll, self._shown)

    def _valid(self, cell: Cell | None) -> Cell | None:
        return cell if cell and self.matrix and cell in self.matrix else None

    def _cell_at(self, position: QPointF, nearest: bool = False) -> Cell | None:
        point = position - self._corner + self._scroll
        if self._layout and (nearest or self._in_sight(self._layout).contains(point)):
            return self._valid(self._layout.nearest(point))
        return None

    def _neighbour(self, layout: MatrixLayout, down: int, across: int) -> Cell | None:
        if self.selected is None:
            return self._valid((0, 0))
        step = QPointF(across * layout.columns.step, down * layout.rows.step) * 1.4  # over NULL's gap
        cell = layout.nearest(layout.rect(self.selected).center() + step)
        return self._valid(cell) if cell != self.selected else None

    def _choose(self, cell: Cell) -> None:
        self.select(cell)
        self.chosen.emit(cell)

    def _drag_box(self, cell: Cell) -> None:
        if self._drag_boxes and self._anchor and NULL not in (*self._anchor, *cell):
            source, target = (range(min(at), max(at) + 1) for at in zip(self._anchor, cell, strict=True))
            self.box_dragged.emit(Box(source, target))

    def _arrange(self) -> None:
        matrix, font, hidden = self.matrix, self.font(), QSizeF(0, 0)
        self._layout = None
        if matrix and matrix.rows and matrix.columns:
            self._legend = legend(matrix, font, self.width())
            room = QSizeF(self.width(), self.height() - self._legend.height)
            self._layout = layout = (
                MatrixLayout(matrix, font, self._cell, room.width())
                if self._cell
                else MatrixLayout.fitting(matrix, font, room, _SMALLEST_CELL if self._whole else LEGIBLE)
            )
            if layout.size.width() > room.width() or layout.size.height() > room.height():
                room -= QSizeF(_BAR, _BAR)
            hidden = (layout.size - room).expandedTo(hidden)
            self._shown = (layout.grid.size() - hidden).expandedTo(QSizeF(1, 1))
            spare = (room - layout.size + hidden) / 2
            self._corner = QPointF(round(spare.width()), round(spare.height()))
            grid = QRectF(layout.grid.topLeft() + self._corner, self._shown).toRect()
            self._across.setGeometry(grid.left(), grid.bottom() + 3, grid.width(), _BAR)
            self._down.setGeometry(grid.right() + 3, grid.top(), _BAR, grid.height())
        for bar, extra, page in (
            (self._across, hidden.width(), self._shown.width()),
            (self._down, hidden.height(), self._shown.height()),
        ):
            bar.setRange(0, round(extra))
            bar.setPageStep(round(page))
            bar.setVisible(round(extra) > 0)
        self.update()
