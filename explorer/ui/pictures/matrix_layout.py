"""Where a matrix's cells and labels go, for a given font and size of cell."""

from bisect import bisect_right
from itertools import accumulate, pairwise
from math import cos, floor, radians, sin
from unicodedata import east_asian_width

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontInfo, QFontMetricsF

from explorer.ui import theme
from explorer.ui.pictures.matrix import NULL, Box, Cell, Matrix, Sentence

_SLANT = 45  # degrees, of column labels that are wider than their cells
PAD = 6  # between labels and cells
_NULL_GAP = 5
LEGIBLE = 10  # pixels, of type and so of rows
_LONGEST_LABEL = 30  # in letters of usual width; longer words are elided


class Axis:
    """The rows or the columns: word positions in drawing order, and where each begins."""

    def __init__(self, positions: list[int], step: float) -> None:
        self.positions, self.step = positions, step
        steps = (step + _NULL_GAP * (NULL in neighbours) for neighbours in pairwise(positions))
        self._starts = list(accumulate(steps, initial=0.0))[: len(positions)]
        self.start = dict(zip(positions, self._starts, strict=True))
        self.length = self._starts[-1] + step if positions else 0.0

    def nearest(self, coordinate: float) -> int:
        return self.positions[max(bisect_right(self._starts, coordinate) - 1, 0)]

    def between(self, low: float, high: float) -> list[int]:
        return self.positions[bisect_right(self._starts, low - self.step) : bisect_right(self._starts, high)]


class MatrixLayout:
    """In the whole picture's coordinates. Cells widen, within `room`, for level labels or for numbers."""

    def __init__(
        self, matrix: Matrix, font: QFont, cell: float, room: float, letters: int = _LONGEST_LABEL
    ) -> None:
        self.matrix, self.cell = matrix, cell
        line, usual = QFontMetricsF(font).height(), QFontInfo(font).pixelSize()
        pixels = min(cell, max(0.26 * cell, usual), 1.6 * usual)
        self.font = _sized(font, pixels)
        self.number_font = _sized(font, pixels if cell > 2.4 * line else max(0.85 * pixels, LEGIBLE))
        self.title_font = theme.font(0.88, bold=True, base=font)
        self.title_height = QFontMetricsF(self.title_font).height() + 2
        metrics = QFontMetricsF(self.font)
        self.row_labels, row_width = _labels(matrix.source, matrix.rows, metrics, letters)
        self.column_labels, column_width = _labels(matrix.target, matrix.columns, metrics, letters)

        number = min("0.00", matrix.number(0.88), key=len) if matrix.number else "0.00"  # a usual one
        left = self.title_height + row_width + 2 * PAD
        wide = max(cell, round(column_width + PAD))
        level = wide == cell or (wide <= 2.6 * cell and left + (wide + 1) * len(matrix.columns) < room)
        numbers = QFontMetricsF(self.number_font)
        most = (room - left - column_width / 2) / len(matrix.columns or [0]) - 0.5
        if not level:
            wanted = numbers.horizontalAdvance(number) + 7 if matrix.number and cell >= line else 0
            wide = max(cell, floor(min(max(wanted, 1.8 * pixels), most)))
        self.has_room_for_numbers = cell >= line and wide >= numbers.horizontalAdvance(number) + 5
        self.rows, self.columns = Axis(matrix.rows, cell), Axis(matrix.columns, wide)
        top, overhang = metrics.height(), 0.0
        is_stacked = any(map(can_stack, self.column_labels.values()))
        upright = is_stacked or wide * sin(radians(_SLANT)) < 0.95 * pixels
        self.angle = 0 if level else 90 if upright else _SLANT  # of the column labels, in degrees
        if not level:
            top = column_width * sin(radians(self.angle)) + metrics.height() * cos(radians(self.angle))
            for j, text in self.column_labels.items():
                end = self.columns.start[j] + wide / 2 + metrics.height() / 2
                end += metrics.horizontalAdvance(text) * cos(radians(self.angle))
                overhang = max(overhang, end - self.columns.length)
        self._left, self._top = round(left), round(self.title_height + top + PAD)
        self.grid = QRectF(self._left, self._top, self.columns.length, self.rows.length)
        self.size = QSizeF(self.grid.right() + overhang + 3, self.grid.bottom() + 3)

    @staticmethod
    def fitting(matrix: Matrix, font: QFont, room: QSizeF, smallest: int = LEGIBLE) -> "MatrixLayout":
        """Gives the largest that fits the room, or else one with the smallest cells."""
        small, large = smallest, round(5.4 * QFontMetricsF(font).height())
        best = MatrixLayout(matrix, font, small, room.width())
        while small < large:
            layout = MatrixLayout(matrix, font, middle := (small + large + 1) // 2, room.width())
            if layout.size.width() <= room.width() and layout.size.height() <= room.height():
                small, best = middle, layout
            else:
                large = middle - 1
        return best

    def rect(self, cell: Cell) -> QRectF:
        x, y = self._left + self.columns.start[cell[1]], self._top + self.rows.start[cell[0]]
        return QRectF(x, y, self.columns.step, self.rows.step)

    def rect_of(self, box: Box) -> QRectF:
        return self.rect((box.source[0], box.target[0])) | self.rect((box.source[-1], box.target[-1]))

    def nearest(self, point: QPointF) -> Cell:
        point = point - self.grid.topLeft()
        return self.rows.nearest(point.y()), self.columns.nearest(point.x())


def can_stack(word: str) -> bool:
    """Chinese, Japanese and Korean are written downwards rather than turned."""
    return all(east_asian_width(character) in "WF" for character in word)


def _sized(font: QFont, pixels: float) -> QFont:
    font = QFont(font)
    font.setPixelSize(max(round(pixels), 1))
    return font


def _labels(
    sentence: Sentence, positions: list[int], metrics: QFontMetricsF, letters: int
) -> tuple[dict[int, str], float]:
    most = letters * metrics.horizontalAdvance("n")
    words = {position: sentence.label(position)[: 5 * letters] for position in positions}
    right = Qt.TextElideMode.ElideRight
    labels = {
        p: metrics.elidedText(word, right, most) if len(word) > letters / 2 else word
        for p, word in words.items()
    }
    # The label under the pointer is bold, and so a little wider.
    return labels, 1.06 * max(map(metrics.horizontalAdvance, labels.values()), default=0.0)
