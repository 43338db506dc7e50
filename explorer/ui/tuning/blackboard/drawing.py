"""Draws a step on the board: each sentence's lines and errors, their sum, and the map of both weights."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPolygonF

from explorer.engine.arrays import Float64, Int64
from explorer.engine.tuning.blackboard import errors_of
from explorer.ui import theme
from explorer.ui.pictures import sketch
from explorer.ui.pictures.plot import Axes, round_ticks
from explorer.ui.pictures.text import CENTRE, RIGHT, write
from explorer.ui.tuning.blackboard.cells import (
    BOUNDS,
    COLUMN,
    LETTERS,
    LINE,
    NUMBER,
    PITCH,
    candidate_box,
    lists_bottom,
)
from explorer.ui.tuning.blackboard.scene import SYMBOLS, BoardStep, TuningBoardScene, count, short
from explorer.ui.tuning.line_search.drawing import draw_badge

TYPE, _SMALL = 15, 14  # in the board's units
_TICKS = 32  # the room for an axis's numbers
_STEPS_TOP, _STEPS_HEIGHT = 420, 110
_TINTS = (0.55, 0.36, 0.18)  # tell the sentences apart in the sum


class BoardDrawing:
    def __init__(
        self, scene: TuningBoardScene, step: BoardStep, probe: float | None, spells_out: bool = False
    ) -> None:
        """If it `spells_out`, a score is written as its two products, and not yet as a line."""
        self._scene, self._step, self._line, self._spells_out = scene, step, step.line, spells_out
        self.position = step.position if probe is None else probe
        self._symbol, self._frame = SYMBOLS[step.axis], scene.frame(step)
        self._ticks = round_ticks(*self._frame, 6)
        line, reach = step.line, scene.reach
        self._errors = line.pool.statistics[:, 0].astype(np.int64)  # (candidates,)
        # At a step's own weights, ties are settled as the search settled them.
        self.winners = line.pool.at(line.course.weights_at(self.position)).winners
        self._totals = errors_of(line.pool, line.surface.scores)  # (intervals,)
        most = self._totals[Axes(BOUNDS, *self._frame, 0, 1).visible(line.edges)].max()
        # All four have one scale, so that their heights add up.
        self.steps = [
            Axes(_panel(n, _STEPS_TOP, _STEPS_HEIGHT), *self._frame, 0, 1.45 * max(most, 1)) for n in range(4)
        ]
        side = COLUMN - _TICKS + 12
        self.map = Axes(QRectF(3 * PITCH + _TICKS, 4.4 * LINE, side, side), -reach, reach, -reach, reach)

    def equation(self, candidate: int) -> str:
        one, slope = np.array([candidate]), self._line.surface.slopes[candidate]
        intercept, score = (round(self._line.model_scores(one, at)[0], 9) for at in (0.0, self.position))
        if self._spells_out:
            weights, values = self._line.course.weights_at(self.position), self._line.pool.features
            products = (
                f"{_factor(w)}·{_factor(h)}" for w, h in zip(weights, values[:, candidate], strict=True)
            )
            return f"{' + '.join(products)} = {short(score)}"
        term = f"{'−' if slope < 0 else '+'} {short(abs(slope))}·{self._symbol}"
        return f"{short(intercept)} {term} = {short(score)}"

    def terms(self) -> dict[str, list[QRectF]]:
        """Finds the numbers that the terms of a lesson's formulas stand for."""
        titles = [
            QRectF(each.box.left() - 2, each.box.top() - LINE - 1, each.box.width(), LINE)
            for each in self.steps
        ]
        terms = {"errors": titles[:3], "sum": titles[3:], "intercept": [], "slope": [], "score": []}
        top, low = lists_bottom(self._scene.board), _STEPS_TOP - LINE - 3
        terms["lines"] = [QRectF(0, top, 3 * PITCH - 8, low - top + 1)]
        terms["map"] = [self.map.box.adjusted(-_TICKS, -LINE, 12, LINE)]
        for n in range(len(self._line.pool)):
            for row, candidate in enumerate(self._line.pool.candidates(n).tolist()):
                box, text = candidate_box(n, row).adjusted(28, LINE, -3, 0), self.equation(candidate)
                width = QFontMetricsF(sized(TYPE, text, box.width() - 60)).horizontalAdvance
                gap, dot, equals = map(text.index, " ·=")
                spans = {"intercept": (0, gap), "slope": (gap + 1, dot), "score": (equals + 2, len(text))}
                for term, (start, stop) in spans.items():
                    terms[term].append(
                        QRectF(box.left() + width(text[:start]), box.top(), width(text[start:stop]), LINE)
                    )
        return terms

    def draw(self, painter: QPainter) -> None:
        floor = np.zeros(len(self._totals), np.int64)
        self._draw_frame(painter, self.steps[3], f"All three: {self._sum()}")
        for n in range(len(self._line.pool)):
            self._draw_list(painter, n)
            self._draw_lines(painter, n)
            edges, winners = self._line.envelope(n)
            own = self._errors[winners]
            self._draw_frame(painter, self.steps[n], f"Its winner has {count(self._errors[self.winners[n]])}")
            self._draw_layer(painter, self.steps[n], edges, np.zeros_like(own), own, n)
            self._draw_outline(painter, self.steps[n], edges, own)
            layer = own[edges.searchsorted(self._line.edges[:-1], "right") - 1]
            self._draw_layer(painter, self.steps[3], self._line.edges, floor, floor + layer, n)
            floor += layer
            painter.setFont(sized(26))
            between = QRectF(self.steps[n].box.right(), _STEPS_TOP, 34, _STEPS_HEIGHT)
            write(painter, between, "++="[n], "ink", CENTRE)
        self._draw_outline(painter, self.steps[3], self._line.edges, self._totals)
        self._draw_map(painter)

    def _sum(self) -> str:
        errors = self._errors[self.winners]
        return f"{' + '.join(map(str, errors))} = {count(errors.sum())}"

    def _draw_list(self, painter: QPainter, n: int) -> None:
        left = n * PITCH
        painter.setFont(sized(TYPE))
        painter.fillRect(QRectF(left + 2, 1, 19, 19), _tint(n))
        write(painter, QRectF(left + 2, 1, 19, 19), str(n + 1), "ink", CENTRE)
        for k, heading in enumerate(("h₁", "h₂")):
            box = QRectF(left + COLUMN - (2 - k) * NUMBER, LINE, NUMBER - 3, LINE)
            write(painter, box, heading, "muted", RIGHT)
        painter.setFont(sized(_SMALL))
        write(painter, QRectF(left - 1, LINE, 26, LINE), "ref.", "reference", CENTRE)
        for row, candidate in enumerate(self._line.pool.candidates(n).tolist()):
            box, wins = candidate_box(n, row), candidate == self.winners[n]
            if wins:
                painter.fillRect(box, theme.color("selection"))
            painter.setFont(sized(_SMALL))
            draw_badge(painter, QPointF(left + 12, box.center().y()), LETTERS[row], wins)
            box.adjust(28, LINE, -3, 0)
            write(painter, box, count(errors := self._errors[candidate]), "loss" if errors else "gain", RIGHT)
            painter.setFont(sized(TYPE, self.equation(candidate), box.width() - 60))
            write(painter, box, self.equation(candidate), "probability")

    def _draw_lines(self, painter: QPainter, n: int) -> None:
        line, (left, right) = self._line, self._frame
        candidates, (edges, winners) = line.pool.candidates(n), line.envelope(n)
        ends = np.array([line.model_scores(candidates, end) for end in self._frame])  # (2, candidates)
        # Far below the envelope, lines may run out of the panel.
        low, high = min(ends.max(axis=0).min(), np.median(ends, axis=1).min()), ends.max()
        margin, top = 0.1 * (high - low) or 1.0, lists_bottom(self._scene.board) + LINE
        axes = Axes(_panel(n, top, _STEPS_TOP - 44 - top), left, right, low - margin, high + margin)
        painter.setFont(sized(_SMALL))
        axes.draw_grid(painter, f"Scores, as {self._symbol} rises")
        axes.draw_positions(painter, "", self._ticks)
        box, zero = axes.box, axes.x(0)
        axes.draw_segments(painter, theme.pen("line"), zero, box.top(), zero, box.bottom())
        axes.draw_segments(
            painter, theme.pen("muted", 1.2), box.left(), axes.y(ends[0]), box.right(), axes.y(ends[1])
        )
        shown = axes.visible(edges)
        starts, stops = np.maximum(edges[:-1][shown], left), np.minimum(edges[1:][shown], right)
        x, y = axes.x(starts), axes.y(line.model_scores(winners[shown], starts))
        last = axes.y(line.model_scores(winners[shown], stops))
        axes.draw_segments(painter, theme.pen("probability", 3), x, y, axes.x(stops), last)
        axes.draw_segments(painter, theme.pen("probability", 1, 0.6, True), x[1:], y[1:], x[1:], box.bottom())
        self._draw_weight(painter, axes, line.model_scores(self.winners[n : n + 1], self.position)[0])
        # Each line is named where it is farthest from the others, and from the names before it.
        across, taken = np.linspace(left, right, 24)[1:-1], [QPointF(axes.x(self.position), box.center().y())]
        heights = np.array([axes.y(line.model_scores(candidates, at)) for at in across])
        for row, candidate in enumerate(candidates):
            own = heights[:, row]
            room = np.abs(np.delete(heights, row, axis=1) - own[:, None]).min(axis=1, initial=60)
            room -= 100 * ((own < box.top() + 9) | (own > box.bottom() - 9))
            for point in taken:
                room -= 50 * (np.abs(axes.x(across) - point.x()) < 18)
            best = room.argmax()
            taken.append(QPointF(axes.x(across[best]), np.clip(own[best], box.top(), box.bottom())))
            draw_badge(painter, taken[-1], LETTERS[row], candidate == self.winners[n])

    def _draw_frame(self, painter: QPainter, axes: Axes, title: str) -> None:
        best, box = self._line.best, axes.box
        painter.setFont(sized(_SMALL))
        if axes is self.steps[3] and self._step.shows_best:
            band = QRectF(QPointF(axes.x(best.low), box.top()), QPointF(axes.x(best.high), box.bottom()))
            painter.fillRect(band, theme.mix("paper", "gain", 0.3))
            label = QRectF(band.center().x() - 20, box.top(), 40, 16)
            write(painter, label, "best", "gain", CENTRE)
        axes.draw_grid(painter, "", {0: "0"})
        axes.draw_positions(painter, f"{self._symbol} = {short(self.position)}", self._ticks)
        painter.setFont(sized(TYPE, title, box.width()))
        write(painter, QRectF(box.left(), box.top() - LINE - 1, box.width(), LINE), title, "ink")

    def _draw_layer(
        self, painter: QPainter, axes: Axes, edges: Float64, low: Int64, high: Int64, n: int
    ) -> None:
        for (left, right), bottom, top in zip(
            pairwise(axes.x(edges)), axes.y(low), axes.y(high), strict=True
        ):
            if right > left:  # They overlap a little, or seams would show.
                painter.fillRect(QRectF(QPointF(left, top), QPointF(right + 0.6, bottom)), _tint(n))

    def _draw_outline(self, painter: QPainter, axes: Axes, edges: Float64, errors: Int64) -> None:
        is_sum = axes is self.steps[3]
        axes.draw_steps(painter, theme.pen("loss", 2), edges, errors.astype(float))
        winners = self.winners if is_sum else self.winners[self.steps.index(axes)]
        self._draw_weight(painter, axes, self._errors[winners].sum())
        painter.setFont(sized(_SMALL))
        weight = axes.x(self.position)
        is_new = np.diff(errors, prepend=-1) != 0
        for (left, right), value in zip(
            pairwise(axes.x(edges[[*is_new, True]])), errors[is_new], strict=True
        ):
            if right - left >= 10:
                x = (left + right) / 2
                x += np.copysign(11, x - weight) * (abs(x - weight) < 9)
                write(painter, QRectF(x - 15, axes.y(value) - 19, 30, 18), str(value), "ink", CENTRE)

    def _draw_weight(self, painter: QPainter, axes: Axes, value: float) -> None:
        x = axes.x(self.position)
        top = axes.box.top() + 17 * (axes is self.steps[3])  # It stops short of the word “best”.
        axes.draw_segments(painter, theme.pen("ink", 1.5), x, top, x, axes.box.bottom())
        _dot(painter, QPointF(x, axes.y(value)), 4.5)

    def _draw_map(self, painter: QPainter) -> None:
        scene, axes = self._scene, self.map
        painter.setFont(sized(TYPE))
        for k, heading in enumerate(("h₁", "h₂")):
            box = QRectF(3 * PITCH, k * LINE, BOUNDS.right() - 3 * PITCH - 44, LINE)
            write(painter, box, heading, "muted")
            write(painter, box, f"start {SYMBOLS[k]}", "muted", RIGHT)
        write(painter, box.translated(0, LINE), "score = λ₁·h₁ + λ₂·h₂", "probability")
        painter.setFont(sized(_SMALL))
        axes.draw_grid(painter, "Errors: λ₁ across, λ₂ up")
        axes.draw_positions(painter, "", round_ticks(axes.left, axes.right, 7))
        corners = np.pi * (0.25 + 0.5 * np.arange(8))
        for (start, stop), errors in zip(pairwise(scene.angles), scene.errors, strict=True):
            turns = [start, *corners[(corners > start) & (corners < stop)], stop]
            fill = theme.mix("paper", "loss", 0.62 * errors / max(scene.errors.max(), 1))
            painter.setPen(theme.pen("paper"))
            painter.setBrush(theme.mix("paper", "gain", 0.3) if errors == scene.errors.min() else fill)
            painter.drawPolygon(QPolygonF([axes.box.center(), *(self._ray(turn, 1) for turn in turns)]))
        for (start, stop), errors in zip(pairwise(scene.angles), scene.errors, strict=True):
            if stop - start > 0.09:
                box = QRectF(0, 0, 30, 18)
                box.moveCenter(self._ray((start + stop) / 2, 0.9))
                write(painter, box, str(errors), "ink", CENTRE)
        points = [QPointF(axes.x(x), axes.y(y)) for x, y in self._step.path]
        x, y = self._line.course.weights_at(self.position)
        here, box = QPointF(axes.x(x), axes.y(y)), axes.box
        along = (box.left(), here.y(), box.right(), here.y()), (here.x(), box.top(), here.x(), box.bottom())
        axes.draw_segments(painter, theme.pen("ink", 1, 0.8, True), *along[self._step.axis])
        painter.setPen(theme.pen("ink", 2.5))
        painter.setBrush(theme.color("paper"))
        for ends in pairwise(points):
            painter.drawLine(QLineF(*ends))
        for point in points:
            painter.drawEllipse(point, 3.5, 3.5)
        write(painter, QRectF(points[0].x() - 25, points[0].y() + 5, 50, 18), "start", "ink", CENTRE)
        if box.contains(here):
            _dot(painter, here, 6)

    def _ray(self, angle: float, share: float) -> QPointF:
        """Gives the point at this angle from zero, and this share of the way to the map's edge."""
        x, y = np.cos(angle), np.sin(angle)
        length = share * self.map.right / max(abs(x), abs(y))
        return QPointF(self.map.x(x * length), self.map.y(y * length))


def sized(pixels: int, text: str = "", width: float = 0) -> QFont:
    """Gives type in the board's units. It shrinks, a little, to fit a text in a width."""
    font = sketch.font(size=pixels / sketch.TEXT)
    needed = QFontMetricsF(font).horizontalAdvance(text)
    return sketch.font(size=max(int(pixels * width / needed), 10) / sketch.TEXT) if needed > width else font


def _factor(value: float) -> str:
    return f"({short(value)})" if value < 0 else short(value)


def _panel(n: int, top: float, height: float) -> QRectF:
    return QRectF(n * PITCH + _TICKS, top, COLUMN - _TICKS + 12 * (n == 3), height)


def _tint(sentence: int) -> QColor:
    return theme.mix("paper", "loss", _TINTS[sentence])


def _dot(painter: QPainter, centre: QPointF, radius: float) -> None:
    painter.setPen(theme.pen("paper", 1.2))
    painter.setBrush(theme.color("ink"))
    painter.drawEllipse(centre, radius, radius)
