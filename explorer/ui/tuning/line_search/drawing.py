"""Draws a line search: a sentence's candidates and envelope, its steps, and the whole set's, on one axis."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen

from explorer.engine.arrays import Float64, Int64
from explorer.ui import theme
from explorer.ui.pictures.numbers import number
from explorer.ui.pictures.plot import Axes, round_ticks
from explorer.ui.pictures.text import CENTRE, RIGHT, write
from explorer.ui.tuning.scene import Frame, Line, Selection

_SHARES = (0.42, 0.18, 0.4)  # of the height, for the three panels
_REACH = 5  # pixels within which the pointer is on a line


class Drawing:
    """Lays the panels out. A drag repeats only `draw_choices`, since `draw_still` does not depend on it."""

    def __init__(self, line: Line, sentence: int, frame: Frame, overlay: bool, size: QSize) -> None:
        self._line, self._sentence, self._overlay = line, sentence, overlay
        self._candidates, self._letters = line.pool.candidates(sentence), line.letters(sentence)
        self._corners, self._winners = line.envelope(sentence, frame)
        self._own_scores = line.sentence_scores(self._winners)
        self._ends = np.array([self._lead(self._candidates, end) for end in frame])  # (2, candidates)

        text, boxes, top = QFontMetrics(theme.font(0.88)).height(), [], 0.0
        left, gap = 2.9 * text, text + 8
        room = max(size.height() - 3 * gap - 2 * text - 5, 60)
        for share in _SHARES:
            boxes.append(QRectF(left, top + gap, max(size.width() - left - text, 60), share * room))
            top += gap + share * room
        depth = float(-np.median(self._ends.max(axis=0)))
        height = (1.5 if overlay else 1) * float(self._ends.max()) or depth or 1.0
        self.lines = Axes(boxes[0], *frame, -(0.3 if overlay else 0.8) * height, 1.12 * height)
        self.own = Axes(boxes[1], *frame, *_padded(self._own_scores))
        self.whole = Axes(boxes[2], *frame, *_padded(_summit(line, self.lines)))

    def candidate_at(self, point: QPointF) -> int | None:
        """Finds the line under the pointer. Where lines crowd, the envelope is preferred."""
        axes = self.lines
        leads = self._lead(self._candidates, axes.position(point.x()))
        slopes = np.diff(axes.y(self._ends), axis=0)[0] / axes.box.width()
        distances = np.abs(axes.y(leads) - point.y()) / np.hypot(1, slopes)
        distances[leads.argmax()] -= 2
        is_near = axes.box.contains(point) and distances.min() <= _REACH
        return int(self._candidates[distances.argmin()]) if is_near else None

    def edge_at(self, point: QPointF) -> int | None:
        """Finds the step nearest to the pointer, as an index into the line's edges."""
        edges, is_own = self._line.edges, self.own.box.contains(point)
        near = self._corners[1:-1] if is_own else edges[self.whole.visible(edges)][1:]
        if not (len(near) and (is_own or self.whole.box.contains(point))):
            return None
        nearest = near[np.abs(near - self.whole.position(point.x())).argmin()]
        return int(edges.searchsorted(nearest, "right")) - 1

    def draw_still(self, painter: QPainter) -> None:
        line, whole, metric, own = self._line, self.whole, self._line.pool.metric, self._own_scores
        painter.setFont(theme.font(0.88))
        base = self._letters.get(int(line.surface.origin.winners[self._sentence]), "the winner")
        title = f"How far each of {len(self._candidates):,} candidates scores above or below {base}"
        if self._overlay:
            title = f"How far each sentence's winner scores above the one at {number(line.zero)}"
        self.lines.draw_grid(painter, title)
        title = f"{metric.value} of this sentence's winner" + " (lower is better)" * (metric.sign < 0)
        self.own.draw_grid(painter, title, {float(each): number(each, 1) for each in (own.min(), own.max())})
        title = f"{metric.value} of all {len(line.pool):,} winners"
        whole.draw_grid(painter, title, round_ticks(whole.bottom, whole.top, 5))
        along = f"Step γ along {line.title}" if line.feature is None else f"Weight of “{line.title}”"
        whole.draw_positions(painter, along)
        for axes in (self.lines, self.own, whole) if line.step else ():
            draw_uprights(painter, axes, theme.pen("muted", dashed=True), line.zero - line.step)
        if not line.why_flat():
            self._draw_best(painter)
        self._draw_rivals(painter)
        self._draw_envelope(painter)
        self.own.draw_steps(painter, theme.pen("probability", 2), self._corners, own)
        whole.draw_steps(painter, theme.pen("probability", 1.6), line.edges, line.surface.scores)
        for axes, why in ((self.own, line.why_sentence_is_flat(self._sentence)), (whole, line.why_flat())):
            write(painter, axes.box.adjusted(12, 0, -12, -0.25 * axes.box.height()), why, align=CENTRE)
        if line.step:
            self._flag(painter, line.zero - line.step, 2, "before", "muted", line.step < 0)

    def draw_choices(self, painter: QPainter, shown: Selection, pointed_at: int | None) -> None:
        """Draws the weight, the candidates that are chosen or pointed at, and the chosen step."""
        line, whole, position, edge = self._line, self.whole, shown.position, shown.edge
        painter.setFont(theme.font(0.88))
        marked = (self._candidates == shown.candidate) | (self._candidates == pointed_at)
        draw_lines(painter, self.lines, theme.pen("ink", 1.6, dashed=True), self._ends[:, marked])
        if edge is not None and whole.left <= line.edges[edge] <= whole.right:
            middle = np.clip(line.surface.scores[edge - 1 : edge + 1].mean(), whole.bottom, whole.top)
            painter.setPen(theme.pen("ink", 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(whole.x(line.edges[edge]), whole.y(middle)), 7, 7)
        if whole.left <= position <= whole.right:
            lead, own = self._lead(shown.winner, position), line.sentence_scores([shown.winner])[0]
            values = float(lead), float(own), shown.score
            for axes, value in zip((self.lines, self.own, whole), values, strict=True):
                draw_uprights(painter, axes, theme.pen("ink", 2), position)
                draw_dot(painter, axes, position, value, 4.5)
            text = f"{shown.score:.2f} at {number(position)}"
            self._flag(painter, position, 1, text, "ink", line.step >= 0)

    def _lead(self, candidates: int | Int64, position: float | Float64) -> Float64:
        """Gives model scores less one winner's, since a steep common trend would hide their crossings."""
        line = self._line
        base = line.surface.origin.winners[line.pool.offsets.searchsorted(candidates, "right") - 1]
        return line.model_scores(candidates, position) - line.model_scores(base, position)

    def _draw_rivals(self, painter: QPainter) -> None:
        """Draws the sentence's candidates or, as an overlay, every sentence's envelope."""
        axes, surface, count = self.lines, self._line.surface, len(self._candidates)
        if not self._overlay:
            faint = theme.pen("muted", opacity=np.clip(3 / np.sqrt(count), 0.1, 0.6))
            return draw_lines(painter, axes, faint, self._ends)
        starts = surface.starts + self._line.zero
        stops = np.append(np.where(np.isinf(starts[1:]), np.inf, starts[1:]), np.inf)
        seen = (stops > axes.left) & (starts < axes.right)
        ends = np.clip([starts[seen], stops[seen]], axes.left, axes.right)  # (2, segments)
        (x1, x2), (y1, y2) = axes.x(ends), axes.y(self._lead(surface.winners[seen], ends))
        faint = theme.pen("muted", opacity=np.clip(3 / np.sqrt(len(self._line.pool)), 0.08, 0.5))
        return axes.draw_segments(painter, faint, x1, y1, x2, y2)

    def _draw_envelope(self, painter: QPainter) -> None:
        axes, winners, size = self.lines, self._winners.tolist(), painter.fontMetrics().height()
        leads = self._lead(np.append(winners, winners[-1]), self._corners)
        guide = theme.pen("probability", opacity=0.45, dashed=True)
        draw_uprights(painter, self.own, guide, self._corners[1:-1])
        xs, ys = draw_envelope(painter, axes, self._corners, leads, 2.6, guide)
        painter.setPen(theme.pen("probability", 1.6))
        painter.setBrush(theme.color("paper"))
        for corner in map(QPointF, xs[1:-1], ys[1:-1]):
            painter.drawEllipse(corner, 3.2, 3.2)
        last = axes.box.left() - size / 2
        for n, winner in enumerate(winners):
            x, y = xs[n : n + 2].mean(), ys[n : n + 2].mean()
            # The names of narrow intervals make room for each other.
            last = min(max(x, last + size + 1), axes.box.right() - (len(winners) - n - 0.5) * (size + 1))
            centre = QPointF(last, y - size - 2 if y - 1.6 * size > axes.box.top() else y + size + 2)
            painter.setPen(theme.pen("probability"))
            painter.drawLine(QLineF(centre, QPointF(x, y)))
            draw_badge(painter, centre, self._letters[winner], filled=False)

    def _draw_best(self, painter: QPainter) -> None:
        """Marks the best interval, and names it above the panel, where the weight's line never is."""
        best, axes, height = self._line.best, self.whole, painter.fontMetrics().height()
        area = QRectF(axes.box.center().x(), axes.box.top() - height - 3, axes.box.width() / 2, height)
        near = number(best.nearest(self._line.zero))
        write(painter, area, f"best: {best.score:.2f} near {near}", "gain", RIGHT)
        if best.high >= axes.left and best.low <= axes.right:
            left, right = axes.x(best.low), axes.x(best.high)
            band = QRectF(min(left, right - 4), axes.box.top(), max(right - left, 4), axes.box.height())
            painter.fillRect(band, theme.mix("paper", "gain", 0.4))

    def _flag(self, painter: QPainter, at: float, row: int, text: str, color: str, on_right: bool) -> None:
        """Labels an upright line in the lowest panel, in a row counted from where the best scores are not."""
        box, metrics, x = self.whole.box, painter.fontMetrics(), self.whole.x(at)
        width, height = metrics.horizontalAdvance(text) + 8, metrics.height()
        on_right = x + width + 2 < box.right() if on_right else x - width - 2 < box.left()
        low, high = box.bottom() - row * height - 2, box.top() + (row - 1) * height + 2
        top = low if self._line.pool.metric.sign > 0 else high
        flag = QRectF(x + 2 if on_right else x - width - 2, top, width, height)
        painter.fillRect(flag, theme.color("paper", 0.85))
        write(painter, flag, text, color, CENTRE)


def draw_lines(painter: QPainter, axes: Axes, pen: QPen, ends: Float64) -> None:
    """Draws lines right across a panel, from their (2, lines) values at its sides."""
    axes.draw_segments(painter, pen, axes.box.left(), axes.y(ends[0]), axes.box.right(), axes.y(ends[1]))


def draw_uprights(painter: QPainter, axes: Axes, pen: QPen, at: float | Float64) -> None:
    axes.draw_segments(painter, pen, axes.x(at), axes.box.top(), axes.x(at), axes.box.bottom())


def draw_envelope(
    painter: QPainter, axes: Axes, corners: Float64, values: Float64, width: float, guide: QPen
) -> tuple[Float64, Float64]:
    """Joins the corners, drops a guide from each of the inner ones, and gives them all in pixels."""
    xs, ys = axes.x(corners), axes.y(values)
    axes.draw_segments(painter, guide, xs[1:-1], ys[1:-1], xs[1:-1], axes.box.bottom())
    axes.draw_segments(painter, theme.pen("probability", width), xs[:-1], ys[:-1], xs[1:], ys[1:])
    return xs, ys


def draw_dot(painter: QPainter, axes: Axes, position: float, value: float, radius: float) -> None:
    if axes.left <= position <= axes.right and axes.bottom <= value <= axes.top:
        painter.setPen(theme.pen("paper", 1.2))
        painter.setBrush(theme.color("ink"))
        painter.drawEllipse(QPointF(axes.x(position), axes.y(value)), radius, radius)


def draw_badge(painter: QPainter, centre: QPointF, letter: str, filled: bool) -> None:
    radius = painter.fontMetrics().height() / 2
    painter.setPen(theme.pen("probability", 1.2))
    painter.setBrush(theme.color("probability" if filled else "paper"))
    painter.drawEllipse(centre, radius, radius)
    box = QRectF(centre.x() - 2 * radius, centre.y() - radius, 4 * radius, 2 * radius)
    write(painter, box, letter, "paper" if filled else "probability", CENTRE)


def _summit(line: Line, axes: Axes) -> Float64:
    """Gives the scores to fit in. A long curve's worst fifth may run out, or it would flatten the rest."""
    scores, sign = line.surface.scores[axes.visible(line.edges)], line.pool.metric.sign
    if len(scores) < 50:
        return scores
    across = line.edges.searchsorted(np.linspace(axes.left, axes.right, 200), "right") - 1
    worst = min(np.quantile(sign * line.surface.scores[across], 0.2), sign * line.surface.origin.score)
    return np.append(scores[sign * scores >= worst], sign * worst)


def _padded(values: Float64) -> tuple[float, float]:
    """Gives the range of an axis. A flat curve is kept low, to leave room for the reason above it."""
    low, high, spread = float(values.min()), float(values.max()), float(np.ptp(values))
    return (low - 0.18 * spread, high + 0.2 * spread) if spread > 1e-9 else (low - 0.5, low + 2.5)
