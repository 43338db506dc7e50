"""Draws a matrix on any painter: whole, as a figure, or scrolled under its labels. It needs no window."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from random import Random

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter, QPainterPath, QPolygonF

from explorer.ui import theme
from explorer.ui.pictures.matrix import NULL, Cell, Marks, Matrix, Shape
from explorer.ui.pictures.matrix_layout import PAD, MatrixLayout, can_stack
from explorer.ui.pictures.sketch import (
    LINE,
    SMALL,
    TEXT,
    Chalk,
    Painted,
    Sketch,
    above,
    beside,
    flow,
    inset,
    line,
)
from explorer.ui.pictures.text import CENTRE, LEFT, RIGHT

_CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
_WIDTH, _GRID_HEIGHT = 968, 540  # of a figure, unless its words need more
_ABOVE, _SWATCH = 5, 48  # the gap above a legend, and the width of a step of its scale
_SHADES = "0 .25 .5 .75 1", ".001 .01 .1 .5 1"  # on an even scale, and on one that shows small values
_HOLLOW = (Shape.RING, Shape.CROSS, Shape.STRUCK, Shape.HOLLOW_CORNER)
_AT_EDGE = (Shape.FRAME, Shape.CORNER, Shape.HOLLOW_CORNER, Shape.RAISED, Shape.LOWERED)
_POLYGONS: dict[Shape, Sequence[tuple[float, float]]] = {  # around the origin, with a radius of about 1
    Shape.EQUALS: ((-1, -0.8), (1, -0.8), (1, -0.3), (-1, -0.3), (-1, 0.3), (1, 0.3), (1, 0.8), (-1, 0.8)),
    Shape.DIAMOND: ((0, -1.2), (1.2, 0), (0, 1.2), (-1.2, 0)),
    Shape.RIGHT: ((-0.85, -1.1), (1.1, 0), (-0.85, 1.1)),
    Shape.DOWN: ((-1.1, -0.85), (1.1, -0.85), (0, 1.1)),
    Shape.RAISED: ((-1, 0.8), (1, 0.8), (0, -1)),
    Shape.LOWERED: ((-1, -0.8), (1, -0.8), (0, 1)),
    **dict.fromkeys((Shape.CROSS, Shape.STRUCK), ((-1, -1), (1, 1), (0, 0), (1, -1), (-1, 1), (0, 0))),
    **dict.fromkeys((Shape.CORNER, Shape.HOLLOW_CORNER), ((0, 0), (1, 0), (0, 1))),
}


def matrix_figure(matrix: Matrix, font: QFont) -> Sketch:
    """Sets a whole matrix above its legend."""
    # A long pair gets low, wide cells, so that its words stay large on a slide.
    cell = max(min(32, _GRID_HEIGHT // max(len(matrix.rows), 1)), QFontInfo(font).pixelSize())
    layout = MatrixLayout(matrix, font, cell, room=max(cell * 28, _WIDTH), letters=50)
    grid = Painted(QRectF(), lambda painter, _: MatrixPainter(painter, layout, layout.grid).draw())
    width, height = layout.size.width(), layout.size.height()
    return above(Sketch(width, height, [grid]), legend(matrix, font, width))


def legend(matrix: Matrix, font: QFont, width: float) -> Sketch:
    """Sets the scale of the shading and the named marks in the middle of a width, wrapping if need be."""

    def swatch(text: str) -> Sketch:
        chalk = Chalk(QRectF(0, 0, _SWATCH, LINE), text, fill="probability", depth=matrix.shade(float(text)))
        return Sketch(_SWATCH, LINE, [chalk])

    def symbol(mark: Marks) -> Sketch:
        box = QRectF(0, 2, LINE - 4, LINE - 4)
        return Sketch(box.width(), LINE, [Painted(box, lambda painter, at: _draw_marks(painter, at, [mark]))])

    shades = beside(*map(swatch, _SHADES[matrix.shows_small].split()), gap=0)
    entries = [(shades, matrix.scale), *((symbol(mark), mark.name) for mark in matrix.marks)]
    if not (named := [beside(shown, line(name, "muted"), gap=4) for shown, name in entries if name]):
        return Sketch()
    scale = SMALL * QFontInfo(font).pixelSize() / TEXT
    lines = flow(named, width / scale, gap=TEXT, line_gap=0)
    return above(Sketch(width, _ABOVE), inset(lines, width, lines.height * scale))


@dataclass
class MatrixPainter:
    """Draws the part of the grid that is `shown` right beside the labels, which so stay in sight."""

    painter: QPainter
    layout: MatrixLayout
    shown: QRectF
    selected: Cell | None = None
    hovered: Cell | None = None

    def draw(self) -> None:
        painter, layout, shown = self.painter, self.layout, self.shown
        scroll = shown.topLeft() - layout.grid.topLeft()
        rows = layout.rows.between(scroll.y(), scroll.y() + shown.height())
        columns = layout.columns.between(scroll.x(), scroll.x() + shown.width())
        self._draw_titles()
        painter.translate(-scroll)
        self._draw_labels(rows, columns)
        if shown != layout.grid:
            painter.setClipRect(shown.adjusted(-1, -1, 1, 1), Qt.ClipOperation.IntersectClip)
        self._draw_cells(cell for cell in product(rows, columns) if cell != (NULL, NULL))
        self._draw_boxes()
        if self.selected is not None:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for color, width in (("paper", 5.0), ("ink", 2.2)) if layout.cell > 16 else (("ink", 1.6),):
                painter.setPen(theme.pen(color, width))
                painter.drawRoundedRect(layout.rect(self.selected).adjusted(-0.5, -0.5, 0.5, 0.5), 3, 3)

    def _draw_titles(self) -> None:
        painter, layout = self.painter, self.layout
        matrix, grid, height = layout.matrix, layout.grid, layout.title_height
        painter.setFont(layout.title_font)
        painter.setPen(theme.color("muted"))
        painter.drawText(QRectF(grid.left(), 0, self.shown.width(), height), _CENTRE, matrix.target.language)
        painter.rotate(-90)
        side = QRectF(-grid.top() - self.shown.height(), 0, self.shown.height(), height)
        painter.drawText(side, _CENTRE, matrix.source.language)
        painter.rotate(90)

    def _draw_labels(self, rows: list[int], columns: list[int]) -> None:
        def write(area: QRectF, align: Qt.AlignmentFlag, text: str, side: int, position: int) -> None:
            is_current = at is not None and at[side] == position
            painter.setFont(theme.font(bold=is_current, base=layout.font))
            painter.setPen(theme.pen("probability" if is_current else "muted" if position == NULL else "ink"))
            painter.drawText(area, align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip, text)

        painter, layout, shown, at = self.painter, self.layout, self.shown, self.hovered or self.selected
        metrics, grid = QFontMetricsF(layout.font), layout.grid
        for i in rows:
            area = QRectF(shown.left() - PAD - 1, grid.top() + layout.rows.start[i], 1, layout.rows.step)
            if shown.top() <= area.center().y() <= shown.bottom():
                write(area, RIGHT, layout.row_labels[i], 0, i)
        area = QRectF(-0.5, -metrics.height() / 2, 1, metrics.height())
        for j in columns:
            x, text = grid.left() + layout.columns.start[j] + layout.columns.step / 2, layout.column_labels[j]
            if not shown.left() <= x <= shown.right():
                continue
            painter.save()
            painter.translate(x, shown.top() - PAD)
            if layout.angle and not can_stack(text):
                painter.rotate(-layout.angle)
                write(area, LEFT, text, 1, j)
            else:
                painter.translate(0, 2 + area.top())
                for piece in text[::-1] if layout.angle else [text]:
                    write(area, CENTRE, piece, 1, j)
                    painter.translate(0, -metrics.horizontalAdvance(piece))
            painter.restore()

    def _draw_cells(self, cells: Iterable[Cell]) -> None:
        painter, layout, matrix, hovered = self.painter, self.layout, self.layout.matrix, self.hovered
        marks: dict[Cell, list[Marks]] = defaultdict(list)
        for layer in matrix.marks:
            for cell in layer.cells:
                marks[cell].append(layer)
        metrics, fills, seam = QFontMetricsF(layout.number_font), lru_cache(None)(_fill), layout.cell > 9
        number = matrix.number if layout.has_room_for_numbers else None
        painter.setFont(layout.number_font)
        for cell in cells:
            rect, here = layout.rect(cell).adjusted(0, 0, -seam, -seam), marks.get(cell, ())
            value = None if any(mark.shape is Shape.STRUCK for mark in here) else matrix.value(cell)
            is_lit = hovered is not None and (cell[0] == hovered[0] or cell[1] == hovered[1])
            # NULL is grey, so that words without a link do not look linked.
            color = "muted" if NULL in cell else "probability"
            painter.fillRect(rect, fill := fills(round(matrix.shade(value or 0), 2), color, is_lit))
            has_glyph = any(mark.shape not in _AT_EDGE for mark in here)
            has_room = not has_glyph or layout.cell >= 2.2 * metrics.height()
            if text := number(value) if number and has_room and value is not None else "":
                text = f"{value:.2f}" if metrics.horizontalAdvance(text) > rect.width() - 4 else text
                painter.setPen(theme.ink_on(fill))
                painter.drawText(rect.translated(0, -0.1 * layout.cell * has_glyph), _CENTRE, text)
            if here:
                _draw_marks(painter, rect, here, below_number=bool(text))

    def _draw_boxes(self) -> None:
        painter, layout, cloud = self.painter, self.layout, self.layout.matrix.cloud
        width, opacity = (1, min(0.9, 1.7 / len(cloud) ** 0.36)) if len(cloud) > 150 else (1.3, 1)
        painter.setPen(theme.pen("probability", width, opacity))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for box in cloud:
            # Each edge is set in by its own amount, the same at every step, or shared edges would hide it.
            random = Random(hash((*box.source, -1, *box.target)))
            left, top, right, bottom = (layout.cell * (0.04 + 0.3 * random.random()) for _ in range(4))
            painter.drawRect(layout.rect_of(box).translated(-0.5, -0.5).adjusted(left, top, -right, -bottom))
        for box in layout.matrix.boxes:
            painter.setPen(theme.pen(box.color, 2, dashed=box.dashed))
            painter.setBrush(theme.color(box.color, 0.13))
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
