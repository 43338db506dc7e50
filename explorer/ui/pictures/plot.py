"""Axes map values to pixels and draw their own scales. A plot is a picture of some series on one pair."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetricsF, QMouseEvent, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy

from explorer.engine.arrays import Float64
from explorer.ui import theme
from explorer.ui.pictures.canvas import Canvas
from explorer.ui.pictures.numbers import number
from explorer.ui.pictures.text import CENTRE, LEFT, Text, write

Ticks = Mapping[float, str]


def round_ticks(low: float, high: float, most: float, whole: bool = False) -> dict[float, str]:
    """Chooses at most so many round values between two, and writes them."""
    least = max((high - low) / max(most, 2), 1 if whole else 1e-12)
    step = next(s for f in (1, 2, 5, 10) if (s := f * 10.0 ** floor(log10(least))) >= least)
    values = (n * step for n in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1))
    return {value: number(value, max(0, -floor(log10(step)))) for value in values}


@dataclass(frozen=True)
class Axes:
    box: QRectF
    left: float
    right: float
    bottom: float
    top: float

    def x(self, position: Any) -> Any:
        """Gives pixels, for a number or an array. What lies outside is put on the edge."""
        share = np.clip((position - self.left) / (self.right - self.left), 0, 1)
        return self.box.left() + self.box.width() * share

    def y(self, value: Any) -> Any:
        return self.box.bottom() - self.box.height() * (value - self.bottom) / (self.top - self.bottom)

    def position(self, x: float) -> float:
        share = min(max((x - self.box.left()) / self.box.width(), 0), 1)
        return self.left + share * (self.right - self.left)

    def visible(self, edges: Float64) -> slice:
        """Gives the intervals between these edges that can be seen."""
        return slice(int(edges.searchsorted(self.left, "right")) - 1, int(edges.searchsorted(self.right)))

    def draw_grid(self, painter: QPainter, title: str = "", ticks: Ticks | None = None) -> None:
        """Draws the frame, with the values on its left and the title above it."""
        box, height = self.box, QFontMetricsF(painter.font()).height()
        write(painter, QRectF(box.left(), box.top() - height - 3, box.width(), height), title, "muted", LEFT)
        taken = np.inf
        ticks = round_ticks(self.bottom, self.top, box.height() / height / 1.8) if ticks is None else ticks
        for value, name in sorted(ticks.items()):
            if box.top() - 1 <= (y := self.y(value)) <= min(box.bottom() + 1, taken - height):
                self.draw_segments(painter, theme.pen("line", opacity=0.5), box.left(), y, box.right(), y)
                text, taken = Text(name, painter.font()), y
                text.draw(painter, QPointF(box.left() - text.width - 5, y - height / 2), "muted")
        painter.setPen(theme.pen("line"))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)

    def draw_positions(self, painter: QPainter, title: str = "", ticks: Ticks | None = None) -> None:
        """Draws as many of the positions as have room under the frame, and the title under them."""
        box, height = self.box, QFontMetricsF(painter.font()).height()
        ticks = round_ticks(self.left, self.right, box.width() / height / 4) if ticks is None else ticks
        shown = {at: Text(ticks[at], painter.font()) for at in sorted(ticks) if self.left <= at <= self.right}
        pitch, taken = max((text.width for text in shown.values()), default=0) + height / 2, -np.inf
        for at, text in shown.items():
            if (x := float(self.x(at))) >= taken + pitch:
                painter.setPen(theme.pen("muted"))
                painter.drawLine(QLineF(x, box.bottom(), x, box.bottom() + 3))
                left, taken = min(x - text.width / 2, box.right() + 4 - text.width), x
                text.draw(painter, QPointF(left, box.bottom() + 4), "muted")
        below = QRectF(box.left(), box.bottom() + height + 4, box.width(), height)
        write(painter, below, title, "ink", CENTRE)

    def draw_segments(self, painter: QPainter, pen: QPen, *ends: Any) -> None:
        """Draws lines whose `ends` are x1, y1, x2 and y2 in pixels, each a number or an array."""
        painter.save()
        painter.setClipRect(self.box, Qt.ClipOperation.IntersectClip)
        painter.setPen(pen)
        painter.drawLines([QLineF(*row) for row in np.column_stack(np.broadcast_arrays(*ends)).tolist()])
        painter.restore()

    def draw_steps(self, painter: QPainter, pen: QPen, edges: Float64, values: Float64) -> None:
        """Draws a step function. Steps that share a pixel become one stroke, from lowest to highest."""
        shown = self.visible(edges)
        xs, ys = np.round(self.x(edges[shown])), self.y(values[shown])
        columns, firsts = np.unique(xs, return_index=True)
        lasts, entering = ys[np.append(firsts[1:], len(ys)) - 1], ys[np.maximum(firsts - 1, 0)]
        lows = np.minimum(np.minimum.reduceat(ys, firsts), entering)
        highs = np.maximum(np.maximum.reduceat(ys, firsts), entering)
        self.draw_segments(painter, pen, columns, lows, columns, highs)
        self.draw_segments(painter, pen, columns, lasts, np.append(columns[1:], self.box.right()), lasts)

    def draw_series(self, painter: QPainter, series: "Series") -> None:
        xs, ys = series.points
        points = [QPointF(x, y) for x, y in zip(self.x(xs).tolist(), self.y(ys).tolist(), strict=True)]
        painter.setPen(theme.pen(series.color, series.width, dashed=series.dashed))
        painter.setBrush(theme.color(series.color))
        if series.kind == "line":
            painter.drawPolyline(QPolygonF(points))
            return
        painter.setPen(Qt.PenStyle.NoPen)
        size, half = 1.8 * series.width, 0.4 * self.box.width() / (self.right - self.left)
        corners = [QPointF(size * a, size * b) * 1.4 for a, b in ((1, 0), (0, 1), (-1, 0), (0, -1))]
        for point in points:
            if series.kind == "bars":
                base = QPointF(point.x() + half, self.y(max(self.bottom, 0)))
                painter.drawRect(QRectF(point - QPointF(half, 0), base).normalized())
            elif series.kind == "dots":
                painter.drawEllipse(point, size, size)
            else:
                painter.drawPolygon(QPolygonF([point + corner for corner in corners]))


@dataclass(frozen=True, eq=False)
class Series:
    ys: ArrayLike
    xs: ArrayLike | None = None  # 0, 1, 2 and so on, if none are given
    color: str = "probability"  # a field of theme.Colors
    kind: Literal["line", "dots", "diamonds", "bars"] = "line"
    name: str = ""  # written where it ends
    width: float = 2
    dashed: bool = False

    @property
    def points(self) -> tuple[Float64, Float64]:
        ys = np.asarray(self.ys, float)
        xs = np.arange(len(ys), dtype=float) if self.xs is None else np.asarray(self.xs, float)
        return xs[np.isfinite(ys)], ys[np.isfinite(ys)]


class Plot(Canvas):
    clicked = Signal(float)  # a position along the bottom, by a click or a drag

    def __init__(self, name: str, x: str = "", y: str = "") -> None:
        super().__init__(name)
        self.titles = x, y
        self.setMinimumSize(150, 110)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.show_series()

    def show_series(
        self,
        *series: Series,
        now: float | None = None,
        x_range: tuple[float, float] | None = None,
        y_range: tuple[float, float] | None = None,
        x_ticks: Ticks | None = None,
        y_ticks: Ticks | None = None,
    ) -> None:
        """Shows series, with an upright line at `now`. Ranges and ticks that are not given suit the data."""
        self.series, self.now = [each for each in series if len(each.points[0])], now
        xs, ys = (np.concatenate([s.points[n] for s in self.series] or [np.zeros(1)]) for n in (0, 1))
        has_bars, self._is_whole = any(s.kind == "bars" for s in self.series), bool((xs == xs.round()).all())
        left, right = x_range or (xs.min() - 0.5 * has_bars, xs.max() + 0.5 * has_bars)
        bottom, top = y_range or (min(ys.min(), 0) if has_bars else ys.min(), ys.max())
        across, up = 0.04 * (right - left) or 0.5, 0.08 * (top - bottom) or 0.5
        self._limits = left - across, right + across, bottom - up, top + up
        self._ticks = x_ticks, y_ticks
        self.update()

    clear = show_series

    @property
    def axes(self) -> Axes:
        """Those on the screen."""
        return self._axes_in(QRectF(self.rect()))

    def figure_bounds(self) -> QRectF:
        """Gives a column of a paper, however small the plot is on the screen."""
        return QRectF(0, 0, 440 * theme.text_scale(), 270 * theme.text_scale())

    def draw(self, painter: QPainter) -> None:
        self._draw_in(painter, self.figure_bounds())

    def draw_data(self, painter: QPainter, axes: Axes) -> None:
        if self.now is not None:
            x = axes.x(self.now)
            axes.draw_segments(painter, theme.pen("line", 2), x, axes.box.top(), x, axes.box.bottom())
        for series in self.series:
            axes.draw_series(painter, series)

    def draw_on_screen(self, painter: QPainter) -> None:
        self._draw_in(painter, QRectF(self.rect()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.series and event.buttons() & Qt.MouseButton.LeftButton:
            self.clicked.emit(self.axes.position(event.position().x()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _axes_in(self, room: QRectF) -> Axes:
        metrics, (x, y) = QFontMetricsF(theme.font(0.88)), self.titles
        line = metrics.height()
        box = room.adjusted(0, line + 4 if y else line / 2, 0, -line * (1 + bool(x)) - 5)
        ticks = self._ticks[1] or round_ticks(*self._limits[2:], box.height() / line / 1.8)
        values = max(map(metrics.horizontalAdvance, ticks.values()), default=0)
        names = max((metrics.horizontalAdvance(each.name) for each in self.series), default=0)
        box.adjust(values + 7, 0, -min(names, room.width() / 3) - 7, 0)
        return Axes(box, *self._limits)

    def _draw_in(self, painter: QPainter, room: QRectF) -> None:
        if not self.series:
            return
        painter.setFont(theme.font(0.88))
        axes, line = self._axes_in(room), QFontMetricsF(painter.font()).height()
        box, (x_ticks, y_ticks) = axes.box, self._ticks
        write(painter, QRectF(room.left(), room.top(), room.width(), line), self.titles[1], "ink", LEFT)
        axes.draw_grid(painter, ticks=y_ticks)
        x_ticks = x_ticks or round_ticks(axes.left, axes.right, box.width() / line / 2.5, self._is_whole)
        axes.draw_positions(painter, self.titles[0], x_ticks)
        self.draw_data(painter, axes)
        # As many names as there is room for, moved apart until they do not overlap.
        named = sorted((s for s in self.series if s.name), key=lambda s: -s.points[1][-1])
        named, y = named[: int(box.height() / line) + 1], -np.inf
        for n, series in enumerate(named):
            y = min(max(axes.y(series.points[1][-1]), y + line), box.bottom() - (len(named) - 1 - n) * line)
            area = QRectF(box.right() + 4, y - line / 2, room.right() - box.right() - 4, line)
            write(painter, area, series.name, series.color, LEFT)
