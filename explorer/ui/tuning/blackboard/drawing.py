"""Draws a step on the board: each sentence's lines and errors, their sum, and the map of both weights."""

from collections.abc import Callable, Hashable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from explorer.ui import theme
from explorer.ui.pictures.numbers import counted
from explorer.ui.pictures.plot import Axes, round_ticks
from explorer.ui.pictures.sketch import Chalk, Mark, Painted, Sketch, above, beside, font, line, paragraph
from explorer.ui.pictures.text import CENTRE, LEFT, RIGHT, write
from explorer.ui.pictures.words import Span
from explorer.ui.tuning.blackboard.scene import SYMBOLS, BoardScene, BoardStep, short
from explorer.ui.tuning.line_search import drawing
from explorer.ui.tuning.scene import Frame

LETTERS = "ABCD"
PARTS = "first list", "first lines"  # that a lesson may show alone

# These are in a sketch's units. The whole has the shape of the room on a slide.
_ROW, _COLUMN, _LAST, _GAP = 26, 312, 328, 18
_MARGIN, _NUMBER, _TICKS = 36, 42, 42  # the widths of a letter, a feature's value and an axis's numbers
_PLOTS_END, _STEPS = 430, 88  # where the plots of the lines end, and the height of those of the errors
_SMALL = 0.95
_TINTS = (0.55, 0.36, 0.18)  # tell the sentences apart in the sum
_FEATURES = "h₁", "h₂"


class Cell(NamedTuple):
    """This is the key of a text or a number that can be typed over."""

    term: str  # of a lesson's formula
    name: str
    path: tuple[str | int, ...]  # the fields and indices that lead to it in a TuningBoard


class BoardDrawing:
    """The key of a plot is ("plot", its name), and the other keys are cells and the terms of formulas."""

    def __init__(self, scene: BoardScene, step: BoardStep, probe: float | None) -> None:
        self._scene, self._step, self._line, self._axis = scene, step, step.line, step.line.feature or 0
        self._position, self._frame = step.position if probe is None else probe, scene.frame(step.line)
        self._weights, pool = step.line.weights_at(self._position), step.line.pool
        self._winners = pool.at(self._weights).winners  # Ties are settled as the search settled them.
        self._errors = pool.statistics[:, 0]  # (candidates,)
        self._ticks, self._symbol = round_ticks(*self._frame, 6), SYMBOLS[self._axis]
        self._edges = np.unique(step.line.edges.clip(*self._frame))
        winners = [step.line.winners_at((low + high) / 2) for low, high in pairwise(self._edges)]
        self._layers = self._errors[winners].T  # (sentences, intervals)

    def sketch(self, part: str) -> Sketch:
        errors, columns = self._errors[self._winners].tolist(), []
        for n, sign in enumerate("++="):
            listed = self._list(n, spells_out=part == PARTS[0])
            height, paint = _PLOTS_END - listed.height, partial(self._draw_lines, n, bool(part))
            lines = _plot(f"lines {n}", paint, listed.width, height - _ROW - 6, _ROW if part else 6)
            if part:
                return listed if part == PARTS[0] else above(listed, lines)
            steps = self._steps([n], f"Its winner has {counted(errors[n], 'error')}", listed.width, "errors")
            steps.marks.append(Chalk(QRectF(listed.width, _ROW, 44, _STEPS), sign, size=1.7))
            columns.append(above(listed, lines, steps))
        last = above(self._legend(), _plot("map", self._draw_map, _LAST, _LAST - _TICKS, _ROW), gap=6)
        title = f"All three: {' + '.join(map(str, errors))} = {counted(sum(errors), 'error')}"
        last.place(self._steps([0, 1, 2], title, _LAST, "sum"), 0, _PLOTS_END)
        return beside(*columns, last, gap=_GAP)

    def _list(self, n: int, spells_out: bool) -> Sketch:
        """Each candidate has its text and its features on one row, and its score and its errors below."""
        sentence, path = self._scene.board.sentences[n], ("sentences", n)
        texts = [sentence.reference, *(each.text for each in sentence.candidates)]
        right = max(_COLUMN - 2 * _NUMBER, *(line(text).width + _MARGIN + 6 for text in texts))
        width, words = right + 2 * _NUMBER, (_MARGIN, right)
        numbers = (right, right + _NUMBER - 4), (right + _NUMBER, width - 4)
        source = Cell("text", f"Source {n + 1}", (*path, "source"))
        reference = Cell("text", f"Reference {n + 1}", (*path, "reference"))
        marks: list[Mark] = [
            Chalk(QRectF(2, 0, _ROW, _ROW), str(n + 1), fill="loss", depth=_TINTS[n]),
            _text((_MARGIN, width), 0, sentence.source, "muted", key=source),
            _text((0, _MARGIN - 5), 1, "ref.", "reference"),
            _text(words, 1, sentence.reference, "reference", key=reference),
            *(_text(numbers[k], 1, name, "muted", RIGHT) for k, name in enumerate(_FEATURES)),
        ]
        rows = max(len(each.candidates) for each in self._scene.board.sentences)
        made = Sketch(width, (2.1 + 2.1 * rows + (rows < len(LETTERS))) * _ROW, marks)
        for row, letter in enumerate(LETTERS[: len(texts)]):  # The one past the last is for adding another.
            at, top, name = (*path, "candidates", row), 2.15 + 2.1 * row, f"{n + 1}{letter}"
            marks.append(_text(words, top, [*texts, ""][row + 1], key=Cell("text", f"Candidate {name}", at)))
            if row == len(sentence.candidates):
                break
            candidate = int(self._line.pool.offsets[n] + row)
            wins, errors = bool(candidate == self._winners[n]), int(self._errors[candidate])
            box, verdict = QRectF(0, top * _ROW, width, 2 * _ROW), "loss" if errors else "gain"
            marks.insert(0, Chalk(box, fill="selection" * wins))
            marks.append(Painted(box, partial(_draw_letter, letter, wins)))
            marks.append(_text((right + 4, width - 4), top + 1, counted(errors, "error"), verdict, RIGHT))
            for k, value in enumerate(sentence.candidates[row].features):
                cell = Cell("features", f"Feature {k + 1} of {name}", (*at, "features", k))
                marks.append(_text(numbers[k], top, short(value), align=RIGHT, key=cell))
            made.place(_terms(self._score(candidate, spells_out), right - _MARGIN), _MARGIN, box.center().y())
        return made

    def _score(self, candidate: int, spells_out: bool) -> list[Span | str]:
        """If it `spells_out`, a score is written as its two products, and not yet as a line."""
        intercept, score = self._line.model_scores(candidate, np.array([0, self._position])).round(9)
        values, result = self._line.pool.features[:, candidate], Span(short(score), key="score")
        if spells_out:
            products = (f"{_factor(w)}·{_factor(h)}" for w, h in zip(self._weights, values, strict=True))
            return [f"{' + '.join(products)} = ", result]
        sign, size = "−" if values[self._axis] < 0 else "+", short(abs(values[self._axis]))
        slope = Span(f"{sign} {size}", key="slope")
        return [Span(short(intercept), key="intercept"), " ", slope, f"·{self._symbol} = ", result]

    def _legend(self) -> Sketch:
        board = self._scene.board
        marks: list[Mark] = [_text((0, _LAST), 2, "score = λ₁·h₁ + λ₂·h₂", "probability")]
        for k, (title, weight) in enumerate(zip(board.features, board.weights, strict=True)):
            start = Cell("weights", f"Starting weight {k + 1}", ("weights", k))
            marks += [
                _text((0, 30), k, _FEATURES[k], "muted"),
                _text((30, 196), k, title, key=Cell("text", f"Name of feature {k + 1}", ("features", k))),
                _text((196, 274), k, f"start {SYMBOLS[k]}", "muted", RIGHT),
                _text((278, _LAST), k, short(weight), align=RIGHT, key=start),
            ]
        return Sketch(_LAST, 3 * _ROW, marks)

    def _steps(self, sentences: list[int], title: str, width: float, term: str) -> Sketch:
        made = _plot(f"steps {sentences}", partial(self._draw_steps, sentences), width, _STEPS, 2 * _ROW)
        made.marks.append(_text((_TICKS, width), -0.1, title, key=term))
        return made

    def _draw_lines(self, n: int, is_alone: bool, painter: QPainter, box: QRectF) -> None:
        line, candidates = self._line, self._line.pool.candidates(n)
        ends = np.array([line.model_scores(candidates, end) for end in self._frame])  # (2, candidates)
        # Far below the envelope, lines may run out of the panel.
        low, high = min(ends.max(axis=0).min(), np.median(ends, axis=1).min()), ends.max()
        margin = 0.1 * (high - low) or 1.0
        axes = Axes(box, *self._frame, low - margin, high + margin)
        painter.setFont(font(size=_SMALL))
        axes.draw_grid(painter, f"Scores, as {self._symbol} rises", round_ticks(axes.bottom, axes.top, 4))
        axes.draw_positions(painter, "", self._ticks if is_alone else {})  # The plot below has the same.
        drawing.draw_uprights(painter, axes, theme.pen("line"), 0)
        drawing.draw_lines(painter, axes, theme.pen("muted", 1.6), ends)
        corners, winners = line.envelope(n, self._frame)
        tops = line.model_scores(np.append(winners, winners[-1]), corners)
        drawing.draw_envelope(painter, axes, corners, tops, 4, theme.pen("probability", 1.3, 0.6, True))
        drawing.draw_uprights(painter, axes, theme.pen("ink", 2), self._position)
        highest = line.model_scores(candidates, self._position).max()
        drawing.draw_dot(painter, axes, self._position, highest, 6)
        # Each line is named where it is farthest from the others, and from the names before it.
        across, taken = np.linspace(*self._frame, 24)[1:-1, None], [axes.x(self._position)]
        xs, heights = axes.x(across), axes.y(line.model_scores(candidates, across))  # (places, candidates)
        for row, own in enumerate(heights.T):
            room = np.abs(np.delete(heights, row, axis=1) - own[:, None]).min(axis=1, initial=80)
            room -= 130 * ((own < box.top() + 12) | (own > box.bottom() - 12))
            best = (room - 65 * (np.abs(xs - taken) < 24).sum(axis=1)).argmax()
            taken.append(xs[best, 0])
            centre = QPointF(taken[-1], np.clip(own[best], box.top(), box.bottom()))
            drawing.draw_badge(painter, centre, LETTERS[row], candidates[row] == self._winners[n])

    def _draw_steps(self, sentences: list[int], painter: QPainter, box: QRectF) -> None:
        """Stacks some sentences' errors. All four plots have one scale, so that their heights add up."""
        axes = Axes(box, *self._frame, 0, 1.5 * max(self._layers.sum(axis=0).max(), 1))
        xs, errors, best = axes.x(self._edges), np.zeros(len(self._edges) - 1, int), self._line.best
        painter.setFont(font(size=_SMALL))
        axes.draw_grid(painter, "", {0: "0"})
        axes.draw_positions(painter, f"{self._symbol} = {short(self._position)}", self._ticks)
        if shows_best := len(sentences) > 1 and self._step is not self._scene.steps[0]:
            band = QRectF(QPointF(axes.x(best.low), box.top()), QPointF(axes.x(best.high), box.bottom()))
            painter.fillRect(band, theme.mix("paper", "gain", 0.3))
            write(painter, QRectF(band.center().x() - 30, box.top(), 60, 22), "best", "gain", CENTRE)
        for n in sentences:
            bottoms, tops = axes.y(errors), axes.y(errors := errors + self._layers[n])
            for (left, right), bottom, top in zip(pairwise(xs), bottoms, tops, strict=True):
                layer = QRectF(QPointF(left, top), QPointF(right + 0.8, bottom))  # Or seams would show.
                painter.fillRect(layer, theme.mix("paper", "loss", _TINTS[n]))
        weight, is_new = axes.x(self._position), np.diff(errors, prepend=-1) != 0
        axes.draw_steps(painter, theme.pen("loss", 2.6), self._edges[[*is_new, True]], errors[is_new] * 1.0)
        top = box.top() + 22 * shows_best  # It stops short of the word “best”.
        axes.draw_segments(painter, theme.pen("ink", 2), weight, top, weight, box.bottom())
        drawing.draw_dot(painter, axes, self._position, self._errors[self._winners[sentences]].sum(), 6)
        for (left, right), value in zip(pairwise(xs[[*is_new, True]]), errors[is_new], strict=True):
            if right - left >= 13:
                x = (left + right) / 2
                x += np.copysign(14, x - weight) * (abs(x - weight) < 12)
                write(painter, QRectF(x - 20, axes.y(value) - 25, 40, 24), str(value), "ink", CENTRE)

    def _draw_map(self, painter: QPainter, box: QRectF) -> None:
        scene, reach, corners = self._scene, self._scene.reach, np.pi * (0.25 + 0.5 * np.arange(8))
        axes = Axes(box, -reach, reach, -reach, reach)

        def ray(angle: float, share: float = 1) -> QPointF:
            """Gives the point at this angle from zero, and this share of the way to the map's edge."""
            x, y = np.cos(angle), -np.sin(angle)
            return box.center() + QPointF(x, y) * float(share * box.width() / 2 / max(abs(x), abs(y)))

        painter.setFont(font(size=_SMALL))
        axes.draw_grid(painter, "Errors: λ₁ across, λ₂ up")
        axes.draw_positions(painter, "", round_ticks(-reach, reach, 7))
        wedges = list(zip(scene.angles, scene.angles[1:], scene.errors, strict=False))
        painter.setPen(theme.pen("paper"))
        for start, stop, errors in wedges:
            turns = [start, *corners[(corners > start) & (corners < stop)], stop]
            fill = theme.mix("paper", "loss", 0.62 * errors / max(scene.errors.max(), 1))
            painter.setBrush(theme.mix("paper", "gain", 0.3) if errors == scene.errors.min() else fill)
            painter.drawPolygon(QPolygonF([box.center(), *map(ray, turns)]))
        for start, stop, errors in wedges:
            place = QRectF(-20, -12, 40, 24).translated(ray((start + stop) / 2, 0.9))
            write(painter, place, str(errors) if stop - start > 0.09 else "", "ink", CENTRE)
        points = [QPointF(axes.x(x), axes.y(y)) for x, y in self._step.path]
        x, y = axes.x(self._weights[0]), axes.y(self._weights[1])
        along = (box.left(), y, box.right(), y), (x, box.top(), x, box.bottom())
        axes.draw_segments(painter, theme.pen("ink", 1.3, 0.8, True), *along[self._axis])
        painter.setPen(theme.pen("ink", 3.3))
        painter.setBrush(theme.color("paper"))
        painter.drawPolyline(QPolygonF(points))
        for point in points:
            painter.drawEllipse(point, 4.6, 4.6)
        write(painter, QRectF(-35, 7, 70, 24).translated(points[0]), "start", "ink", CENTRE)
        drawing.draw_dot(painter, axes, self._weights[0], self._weights[1], 8)


def _text(
    span: Frame, row: float, text: str, ink: str = "ink", align: Qt.AlignmentFlag = LEFT, key: Hashable = None
) -> Chalk:
    """Writes from a left to a right edge, in type that shrinks if it must."""
    box = QRectF(span[0], row * _ROW, span[1] - span[0], _ROW)
    return Chalk(box, text, ink, align, key=key, size=min(box.width() / max(line(text).width, 1), 1))


def _terms(words: list[Span | str], width: float) -> Sketch:
    """Is like `_text`, for words that have keys of their own."""
    return paragraph(words, width, "probability", size=min(width / line(words).width - 0.03, 1), leading=0.96)


def _plot(
    name: str, paint: Callable[[QPainter, QRectF], None], width: float, height: float, foot: float
) -> Sketch:
    """Sets axes of this height under a row for their title. The name's first word stands for all of it."""
    box, whole = QRectF(_TICKS, _ROW, width - _TICKS, height), QRectF(0, 0, width, _ROW + height + foot)
    keys = Chalk(whole, key=name.split()[0]), Chalk(box, key=("plot", name))
    return Sketch(width, whole.height(), [Painted(box, paint), *keys])


def _draw_letter(letter: str, wins: bool, painter: QPainter, box: QRectF) -> None:
    painter.setFont(font(size=_SMALL))
    drawing.draw_badge(painter, QPointF(box.left() + 16, box.center().y()), letter, wins)


def _factor(value: float) -> str:
    return f"({short(value)})" if value < 0 else short(value)
