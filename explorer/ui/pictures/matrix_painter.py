"""Draws a matrix on any painter: whole, as a figure, or scrolled under its labels. It needs no window."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from random import Random

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from explorer.ui import theme
from explorer.ui.pictures.matrix import NULL, Box, Cell, Marks, Matrix, Shape
from explorer.ui.pictures.matrix_layout import PAD, MatrixLayout, can_stack
from explorer.ui.pictures.sketch import LINE, SMALL, TEXT, Chalk, Painted, Sketch, beside, flow, line

_CENTRE = Qt.AlignmentFlag.AlignCenter
_WIDTH, _GRID_HEIGHT = 968, 540  # of a figure, unless its words need more
_ABOVE, _SWATCH = 5, 48  # the gap above a legend, and the width of a step of its scale
_SHADES = "0 .25 .5 .75 1", ".001 .01 .1 .5 1"  # on an even scale, and on one that shows small values
_HOLLOW = (Shape.RING, Shape.CROSS, Shape.STRUCK, Shape.HOLLOW_CORNER)
_AT_EDGE = (Shape.FRAME, Shape.CORNER, Shape.HOLLOW_CORNER, Shape.RAISED, Shape.LOWERED)
_POLYGONS: dict[Shape, Sequence[tuple[float, float]]] = {  # around the origin, with a radius of about 1
    Shape.SQUARE: ((-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)),
    Shape.DIAMOND: ((0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)),
    Shape.RIGHT: ((-0.85, -1.1), (1.1, 0), (-0.85, 1.1)),
    Shape.DOWN: ((-1.1, -0.85), (1.1, -0.85), (0, 1.1)),
    Shape.RAISED: ((-1, 0.8), (1, 0.8), (0, -1)),
    Shape.LOWERED: ((-1, -0.8), (1, -0.8), (0, 1)),
    **dict.fromkeys((Shape.CROSS, Shape.STRUCK), ((-1, -1), (1, 1), (0, 0), (1, -1), (-1, 1), (0, 0))),
    **dict.fromkeys((Shape.CORNER, Shape.HOLLOW_CORNER), ((0, 0), (1, 0), (0, 1))),
}


class MatrixFigure:
    """A whole matrix, above its legend."""

    def __init__(self, matrix: Matrix, font: QFont, cell: float | None = None) -> None:
        # A long pair gets low, wide cells, so that its words stay large on a slide.
        cell = cell or max(min(32, _GRID_HEIGHT // max(len(matrix.rows), 1)), QFontInfo(font).pixelSize())
        self._layout = MatrixLayout(matrix, font, cell, room=max(cell * 28, _WIDTH), letters=50)
        size = self._layout.size
        self._legend = Legend(matrix, font, size.width())
        self.size = QSizeF(size.width(), size.height() + self._legend.height)

    def draw(self, painter: QPainter) -> None:
        draw_matrix(painter, self._layout, self._layout.grid)
        self._legend.draw(painter, self._layout.size.height())


def draw_matrix(
    painter: QPainter,
    layout: MatrixLayout,
    shown: QRectF,
    selected: Cell | None = None,
    hovered: Cell | None = None,
) -> None:
    """Draws the part of the grid that is `shown` right beside the labels, which so stay in sight."""
    scroll = shown.topLeft() - layout.grid.topLeft()
    rows = layout.rows.between(scroll.y(), scroll.y() + shown.height())
    columns = layout.columns.between(scroll.x(), scroll.x() + shown.width())
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _draw_titles(painter, layout, shown.size())
    painter.translate(-scroll)
    _draw_labels(painter, layout, shown, rows, columns, hovered or selected)
    if shown != layout.grid:
        painter.setClipRect(shown.adjusted(-1, -1, 1, 1), Qt.ClipOperation.IntersectClip)
    _draw_cells(painter, layout, rows, columns, hovered)
    _draw_cloud(painter, layout)
    for box in layout.matrix.boxes:
        _draw_box(painter, layout, box)
    if selected is not None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for color, width in (("paper", 5.0), ("ink", 2.2)) if layout.cell > 16 else (("ink", 1.6),):
            painter.setPen(QPen(theme.color(color), width))
            painter.drawRoundedRect(layout.rect(selected).adjusted(-0.5, -0.5, 0.5, 0.5), 3, 3)
    painter.restore()


def _draw_titles(painter: QPainter, layout: MatrixLayout, shown: QSizeF) -> None:
    matrix, grid, height = layout.matrix, layout.grid, layout.title_height
    flags = _CENTRE | Qt.TextFlag.TextDontClip
    painter.setFont(layout.title_font)
    painter.setPen(theme.color("muted"))
    painter.drawText(QRectF(grid.left(), 0, shown.width(), height), flags, matrix.target.language)
    painter.rotate(-90)
    side = QRectF(-grid.top() - shown.height(), 0, shown.height(), height)
    painter.drawText(side, flags, matrix.source.language)
    painter.rotate(90)


def _draw_labels(
    painter: QPainter,
    layout: MatrixLayout,
    shown: QRectF,
    rows: list[int],
    columns: list[int],
    at: Cell | None,
) -> None:
    def write(area: QRectF, flags: Qt.AlignmentFlag, text: str, position: int, current: bool) -> None:
        font = QFont(layout.font)
        font.setWeight(QFont.Weight.DemiBold if current else QFont.Weight.Normal)
        painter.setFont(font)
        painter.setPen(theme.color("probability" if current else "muted" if position == NULL else "ink"))
        painter.drawText(area, flags | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)

    metrics, grid = QFontMetricsF(layout.font), layout.grid
    height = metrics.height()
    for i in rows:
        area = QRectF(shown.left() - PAD - 1, grid.top() + layout.rows.start[i], 1, layout.rows.step)
        if shown.top() <= area.center().y() <= shown.bottom():
            write(area, Qt.AlignmentFlag.AlignRight, layout.row_labels[i], i, at is not None and at[0] == i)
    for j in columns:
        x = grid.left() + layout.columns.start[j] + layout.columns.step / 2
        if not shown.left() <= x <= shown.right():
            continue
        text, current = layout.column_labels[j], at is not None and at[1] == j
        area = QRectF(-0.5, -height / 2, 1, height)
        painter.save()
        painter.translate(x, shown.top() - PAD)
        if layout.angle and not can_stack(text):
            painter.rotate(-layout.angle)
            write(area, Qt.AlignmentFlag.AlignLeft, text, j, current)
        else:
            painter.translate(0, 2 - height / 2)
            for piece in text[::-1] if layout.angle else [text]:
                write(area, Qt.AlignmentFlag.AlignHCenter, piece, j, current)
                painter.translate(0, -metrics.horizontalAdvance(piece))
        painter.restore()


def _draw_cells(
    painter: QPainter, layout: MatrixLayout, rows: list[int], columns: list[int], hovered: Cell | None
) -> None:
    matrix = layout.matrix
    marks: dict[Cell, list[Marks]] = defaultdict(list)
    for layer in matrix.marks:
        for cell in layer.cells:
            marks[cell].append(layer)
    metrics = QFontMetricsF(layout.number_font)
    painter.setFont(layout.number_font)
    fills = lru_cache(None)(_fill)
    seam = 1.0 if layout.cell > 9 else 0.0
    for i in rows:
        for j in columns:
            if i == j == NULL:
                continue
            rect, value = layout.rect((i, j)), matrix.value((i, j))
            here = marks.get((i, j), ())
            if any(mark.shape is Shape.STRUCK for mark in here):
                value = None
            is_lit = hovered is not None and (i == hovered[0] or j == hovered[1])
            # NULL is grey, so that words without a link do not look linked.
            color = "muted" if NULL in (i, j) else "probability"
            fill = fills(round(matrix.shade(value or 0), 2), color, is_lit)
            rect.adjust(0, 0, -seam, -seam)
            painter.fillRect(rect, fill)
            text = (
                matrix.number(value)
                if layout.has_room_for_numbers and matrix.number and value is not None
                else ""
            )
            if not (text or here):
                continue
            if text and metrics.horizontalAdvance(text) > rect.width() - 4:
                text = f"{value:.2f}"
            has_glyph = any(mark.shape not in _AT_EDGE for mark in here)
            if has_glyph and layout.cell < 2.2 * metrics.height():
                text = ""
            if text:
                painter.setPen(theme.ink_on(fill))
                lifted = rect.translated(0, -0.1 * layout.cell * has_glyph)
                painter.drawText(lifted, _CENTRE | Qt.TextFlag.TextDontClip, text)
            _draw_marks(painter, rect, here, below_number=bool(text))


def _draw_cloud(painter: QPainter, layout: MatrixLayout) -> None:
    boxes = layout.matrix.cloud
    width, opacity = (1, min(0.9, 1.7 / len(boxes) ** 0.36)) if len(boxes) > 150 else (1.3, 1)
    painter.setPen(theme.pen("probability", width, opacity))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for box in boxes:
        # Each edge is set in by its own amount, the same at every step, or shared edges would hide it.
        random = Random(hash((box.source, box.target)))
        left, top, right, bottom = (layout.cell * (0.04 + 0.3 * random.random()) for _ in range(4))
        painter.drawRect(layout.rect_of(box).translated(-0.5, -0.5).adjusted(left, top, -right, -bottom))


def _draw_box(painter: QPainter, layout: MatrixLayout, box: Box) -> None:
    color = theme.color(box.color)
    painter.setPen(QPen(color, 2, Qt.PenStyle.DashLine if box.dashed else Qt.PenStyle.SolidLine))
    color.setAlphaF(0.13)
    painter.setBrush(color)
    painter.drawRoundedRect(layout.rect_of(box).translated(-0.5, -0.5), 3, 3)


def _fill(depth: float, color: str, is_lit: bool) -> QColor:
    """Gives a cell's colour. It is lit in the row and the column under the pointer."""
    empty = theme.mix("paper", "line", 0.3).name()
    return theme.mix(theme.mix(empty, "selection", 0.9 * is_lit).name(), color, depth)


def _draw_marks(painter: QPainter, cell: QRectF, marks: Sequence[Marks], below_number: bool = False) -> None:
    glyphs = [mark for mark in marks if mark.shape not in _AT_EDGE]
    for mark in marks:
        if mark.shape in _AT_EDGE:
            _draw_at_edge(painter, cell, mark, below_number)
    radius = max(cell.height() * (0.11 if below_number else 0.18), 2.7)
    radius = min(radius, cell.width() / (2.7 * len(glyphs) + 1), 7)
    y = cell.top() + cell.height() * (0.76 if below_number else 0.5)
    for number, mark in enumerate(glyphs):
        x = cell.center().x() + (number - (len(glyphs) - 1) / 2) * radius * 2.7
        _draw_shape(painter, QPointF(x, y), radius, mark)


def _draw_at_edge(painter: QPainter, cell: QRectF, mark: Marks, clear_of_number: bool) -> None:
    side = min(cell.width(), cell.height())
    if mark.shape is Shape.FRAME:
        painter.setPen(theme.pen(mark.color, 1.6 if side > 20 else 1.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(cell.adjusted(1.5, 1.5, -1.5, -1.5), 2, 2)
    elif mark.shape in (Shape.RAISED, Shape.LOWERED):
        share, inset = (0.135, side / 40) if clear_of_number else (0.2, 1.5)
        half = min(max(side * share, 2.4), 4.5 + side / 30)
        inner = cell.adjusted(0, half + inset - 0.5, -half - 1.5, -half - inset + 0.5)
        centre = inner.topRight() if mark.shape is Shape.RAISED else inner.bottomRight()
        _draw_shape(painter, centre, half, mark, halo=1.4)
    else:
        leg = min(side * (0.42 if mark.shape is Shape.CORNER and side < 24 else 0.3), 15)
        _draw_shape(painter, cell.topLeft() + QPointF(2, 2), leg, mark)


def _draw_shape(painter: QPainter, centre: QPointF, radius: float, mark: Marks, halo: float = 2.4) -> None:
    """Draws a mark in a halo of the paper's colour, which keeps it distinct on any shade."""
    path, is_hollow = QPainterPath(), mark.shape in _HOLLOW
    if mark.shape in _POLYGONS:
        path.addPolygon(QPolygonF([centre + QPointF(x, y) * radius for x, y in _POLYGONS[mark.shape]]))
        path.closeSubpath()
    else:
        path.addEllipse(centre, *[radius * (1.6 if mark.shape is Shape.PLUS else 1)] * 2)
    pen = theme.pen("paper", halo + 0.8 * is_hollow)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.strokePath(path, pen)
    painter.fillPath(path, theme.color("paper" if is_hollow else mark.color))
    if is_hollow:
        painter.strokePath(path, theme.pen(mark.color, 1.2))
    if mark.shape is Shape.PLUS:
        painter.setPen(theme.pen("paper", max(radius / 2.5, 1.2)))
        for arm in (QPointF(0.8 * radius, 0), QPointF(0, 0.8 * radius)):
            painter.drawLine(centre - arm, centre + arm)


class Legend:
    """The scale of the shading and the named marks, in the middle of a width, on as many lines as need be."""

    def __init__(self, matrix: Matrix, font: QFont, width: float) -> None:
        self._scale, self._width = SMALL * QFontInfo(font).pixelSize() / TEXT, width
        entries = [(self._symbol(mark), mark.name) for mark in matrix.marks if mark.name]
        if matrix.scale:
            shades = [
                Chalk(
                    QRectF(_SWATCH * n, 0, _SWATCH, LINE),
                    text,
                    fill="probability",
                    depth=matrix.shade(float(text)),
                )
                for n, text in enumerate(_SHADES[matrix.shows_small].split())
            ]
            entries.insert(0, (Sketch(_SWATCH * len(shades), LINE, [*shades]), matrix.scale))
        named = (beside(symbol, line(name, "muted"), gap=4) for symbol, name in entries)
        self._sketch = flow(named, width / self._scale, gap=TEXT, line_gap=0)
        self.height = self._sketch.height * self._scale + _ABOVE * bool(entries)

    def draw(self, painter: QPainter, top: float) -> None:
        painter.save()
        painter.translate(max(self._width - self._sketch.width * self._scale, 0) / 2, top + _ABOVE)
        painter.scale(self._scale, self._scale)
        for mark in self._sketch.all_marks(QPointF()):
            mark.draw(painter)
        painter.restore()

    def _symbol(self, mark: Marks) -> Sketch:
        box = QRectF(0, 2, LINE - 4, LINE - 4)
        return Sketch(box.width(), LINE, [Painted(box, lambda painter, at: _draw_marks(painter, at, [mark]))])
