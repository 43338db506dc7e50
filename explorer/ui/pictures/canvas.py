"""A canvas is a picture. The window offers every visible one for export, under its accessible name."""

from collections.abc import Collection, Hashable
from math import inf

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPaintDevice, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget


class Canvas(QWidget):
    """`draw` serves exported figures and slides, and the screen too unless `draw_on_screen` differs."""

    def __init__(self, name: str) -> None:
        super().__init__(accessibleName=name)

    @property
    def fitting(self) -> QTransform:
        """Maps the picture's units to the widget's pixels."""
        return QTransform()

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def draw_on_screen(self, painter: QPainter) -> None:
        self.draw(painter)

    def figure_bounds(self) -> QRectF:
        """The part of the picture that a figure shows."""
        return QRectF(self.rect())

    def rects_of(self, keys: Collection[Hashable]) -> list[QRectF]:
        """Finds the parts that have these keys, in the widget's pixels."""
        return []

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self) as painter:
            painter.setTransform(self.fitting, combine=True)
            self.draw_on_screen(painter)


def painting(device: QPaintDevice) -> QPainter:
    """Makes a painter that draws smoothly, for a `with` statement."""
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return painter


def fitted(bounds: QRectF, room: QRectF, largest: float = inf) -> QTransform:
    """Puts a box in the middle of a room, as large as fits."""
    scale = min(room.width() / max(bounds.width(), 1), room.height() / max(bounds.height(), 1), largest)
    centred = QTransform.fromTranslate(room.center().x(), room.center().y()).scale(scale, scale)
    return centred.translate(-bounds.center().x(), -bounds.center().y())
