"""A sketch is a picture that is put together from smaller ones: words, strokes and worked sums."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from math import inf
from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPainterPath

from explorer.ui import theme
from explorer.ui.pictures.canvas import Canvas, fitted
from explorer.ui.pictures.text import CENTRE, LEFT, RIGHT, START, laid_out
from explorer.ui.pictures.words import Row, Words

TEXT, LINE = 20, 32  # A sketch's units are such that text is this high, on lines this far apart.
SMALL = 0.88  # the size of notes and headings
_ASPECT = 2.3  # of the room in a window, and on a slide
_ORIGIN = QPointF()
_PAD = 4  # around the cells of a sum


@dataclass(frozen=True)
class Chalk:
    """Text in a box, which may be filled. Colours are fields of theme.Colors."""

    rect: QRectF
    text: Words = ""
    color: str = "ink"
    align: Qt.AlignmentFlag = CENTRE
    bold: bool = False
    fill: str = ""
    depth: float = 1.0  # of the fill
    framed: bool = False
    key: Hashable = None  # what a click on it means
    size: float = 1.0  # of its type
    leading: float = 0  # With one, the text wraps.
    tip: str = ""  # shown under the pointer

    def moved(self, by: QPointF) -> "Chalk":
        return replace(self, rect=self.rect.translated(by))

    def draw(self, painter: QPainter) -> None:
        color, rect = self.color, self.rect
        if self.fill:
            fill = theme.mix(theme.mix("paper", "line", 0.3).name(), self.fill, self.depth)
            painter.fillRect(rect.adjusted(1, 1, -1, -1), fill)
            color = theme.ink_on(fill).name() if color == "ink" else color
        if self.framed:
            painter.setPen(theme.pen("ink", 2.5))
            painter.drawRoundedRect(rect.adjusted(1, 1, -1, -1), 3, 3)
        if self.text:
            width = rect.width() if self.leading else inf
            text = laid_out(self.text, font(self.bold, self.size), width, self.align, self.leading or 1)
            share = 0 if self.leading else {CENTRE: 0.5, RIGHT: 1}.get(self.align, 0)
            left = rect.left() + share * (rect.width() - text.width)
            text.draw(painter, QPointF(left, rect.center().y() - text.height / 2), color)


@dataclass(frozen=True)
class Stroke:
    points: Sequence[QPointF]
    color: str = "muted"
    width: float = 1.2
    dashed: bool = False
    curved: bool = False  # from the first point to the last, leaving and arriving upright
    opacity: float = 1

    def moved(self, by: QPointF) -> "Stroke":
        return replace(self, points=[point + by for point in self.points])

    def draw(self, painter: QPainter) -> None:
        pen = theme.pen(self.color, self.width, self.opacity, self.dashed)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        start, end = self.points[0], self.points[-1]
        path, bend = QPainterPath(start), QPointF(0, (end.y() - start.y()) * 0.55)
        path.cubicTo(start + bend, end - bend, end) if self.curved else path.addPolygon(self.points)
        painter.strokePath(path, pen)


def segment(x1: float, y1: float, x2: float, y2: float, *look: Any, **more: Any) -> Stroke:
    """A straight stroke."""
    return Stroke([QPointF(x1, y1), QPointF(x2, y2)], *look, **more)


@dataclass(frozen=True)
class Painted:
    """Whatever a function paints in a box."""

    rect: QRectF
    paint: Callable[[QPainter, QRectF], object]

    def moved(self, by: QPointF) -> "Painted":
        return replace(self, rect=self.rect.translated(by))

    def draw(self, painter: QPainter) -> None:
        painter.save()
        painter.setFont(font())
        self.paint(painter, self.rect)
        painter.restore()


Mark = Chalk | Stroke | Painted


@dataclass
class Sketch:
    width: float = 0
    height: float = 0
    marks: list[Mark] = field(default_factory=list)
    parts: list[tuple["Sketch", QPointF]] = field(default_factory=list)  # drawn over its own marks

    def place(self, other: "Sketch", x: float, y: float) -> None:
        self.parts.append((other, QPointF(x, y)))
        self.width, self.height = max(self.width, x + other.width), max(self.height, y + other.height)

    def all_marks(self, corner: QPointF = _ORIGIN) -> Iterator[Mark]:
        yield from (mark.moved(corner) for mark in self.marks) if corner != _ORIGIN else self.marks
        for part, offset in self.parts:
            yield from part.all_marks(corner + offset)

    def draw(self, painter: QPainter) -> None:
        painter.save()
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for mark in self.all_marks():
            mark.draw(painter)
        painter.restore()

    def figure_bounds(self) -> QRectF:
        return QRectF(0, 0, self.width, self.height)

    def keyed(self) -> dict[Hashable, Chalk]:
        """Finds what has a key, and where it is."""
        return {m.key: m for m in self.all_marks() if isinstance(m, Chalk) and m.key is not None}


def font(bold: bool = False, size: float = 1) -> QFont:
    made = theme.font(bold=bold)
    made.setPixelSize(round(TEXT * size))
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # Widths must scale with the sketch.
    return made


def width_of(*texts: str) -> float:
    """Measures the widest, in bold."""
    return max(map(QFontMetricsF(font(True)).horizontalAdvance, texts), default=0)


def line(
    text: Words, color: str = "ink", bold: bool = False, key: Hashable = None, size: float = 1
) -> Sketch:
    rect = QRectF(0, 0, laid_out(text, font(bold, size)).width, LINE * size)
    return Sketch(rect.width(), rect.height(), [Chalk(rect, text, color, LEFT, bold, key=key, size=size)])


def paragraph(
    words: Words,
    width: float,
    color: str = "ink",
    bold: bool = False,
    size: float = 1,
    leading: float = 1.1,
    align: Qt.AlignmentFlag = START,
) -> Sketch:
    """Wraps words to a width. Spans that have keys can be clicked, and `keyed` says where they are."""
    text = laid_out(words, font(bold, size), width, align, leading)
    rect = QRectF(0, 0, width, text.height)
    marks: list[Mark] = [Chalk(rect, words, color, align, bold, size=size, leading=leading)]
    marks += [Chalk(box, key=span.key) for span, box in text.boxes if span.key is not None]
    return Sketch(width, text.height, marks)


def draw_fitted(painter: QPainter, picture: Canvas | Sketch, room: QRectF) -> None:
    """Draws a picture in vectors, in the middle of a room, as large as fits."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setTransform(fitted(picture.figure_bounds(), room), combine=True)
    painter.setFont(theme.font())
    picture.draw(painter)
    painter.restore()


def inset(picture: Canvas | Sketch, width: float, height: float) -> Sketch:
    """Holds another picture, as large as fits."""
    mark = Painted(QRectF(0, 0, width, height), lambda painter, box: draw_fitted(painter, picture, box))
    return Sketch(width, height, [mark])


def beside(*parts: Sketch, gap: float = 1.4 * LINE, centred: bool = False) -> Sketch:
    whole, height = Sketch(), max((part.height for part in parts), default=0)
    for number, part in enumerate(parts):
        whole.place(part, whole.width + gap * bool(number), centred * (height - part.height) / 2)
    return whole


def above(*parts: Sketch, gap: float = 0, centred: bool = False) -> Sketch:
    whole, width = Sketch(), max((part.width for part in parts), default=0)
    for number, part in enumerate(parts):
        whole.place(part, centred * (width - part.width) / 2, whole.height + gap * bool(number))
    return whole


def flow(parts: Iterable[Sketch], width: float, gap: float = 8, line_gap: float = 8) -> Sketch:
    """Sets parts beside one another, and begins a new line where the width runs out."""
    rows: list[list[Sketch]] = [[]]
    for part in parts:
        if rows[-1] and sum(each.width + gap for each in rows[-1]) + part.width > width:
            rows.append([])
        rows[-1].append(part)
    return above(*(beside(*row, gap=gap, centred=True) for row in rows), gap=line_gap)


def largest(arrangements: Iterable[Sketch]) -> Sketch:
    """Chooses the one that can be drawn in the largest type."""
    return min(arrangements, key=lambda each: max(each.width, _ASPECT * each.height))


def fraction(numerator: Words, denominator: Words) -> Sketch:
    whole = above(line(numerator), line(denominator), centred=True)
    whole.marks.append(segment(0, LINE, whole.width, LINE, "ink"))
    return whole


def worked_sum(rows: Sequence[Row], width: float, headings: Sequence[str] = (), texts: int = 1) -> Sketch:
    """Sets rows under one another. The first `texts` columns hold words, which wrap, and the rest numbers."""
    table = [row.cells for row in rows if len(row.cells) > 1]
    widths = _column_widths(table, headings, texts, width)
    lefts = [0.0, *accumulate(widths)]
    whole = Sketch(lefts[-1] if table else width)

    def cells(contents: Sequence[Words | Sketch], colors: Sequence[str], bold: bool, size: float) -> Sketch:
        made = Sketch()
        for n, (cell, color) in enumerate(zip(contents, colors, strict=True)):
            room = (widths[n] if len(contents) > 1 else whole.width) - 2 * _PAD
            align = RIGHT if n >= texts else START if texts > 1 or len(contents) == 1 else LEFT
            part = cell if isinstance(cell, Sketch) else paragraph(cell, room, color, bold, size, align=align)
            made.place(part, lefts[n] + _PAD + (room - part.width) * (n >= texts), _PAD)
        return made

    if headings:
        whole.place(cells(headings, ["muted"] * len(headings), False, SMALL), 0, 0)
    centre = whole.width / 2 if any((row.bar or 0) < 0 for row in rows) else _PAD  # of the bars
    for number, row in enumerate(rows):
        inks = ["muted" if row.color == "muted" else "ink"] * (len(row.cells) - 1) + [row.color]
        made = cells(row.cells, inks, row.is_total or len(row.cells) == 1, 1)
        if row.note:
            made.place(paragraph(row.note, whole.width - 2 * _PAD, "muted", size=SMALL), _PAD, made.height)
        if row.bar is not None:
            bar = QRectF(centre, made.height, row.bar * (whole.width - _PAD - centre), 9).normalized()
            fill = {"ink": "probability", "muted": "line"}.get(row.color, row.color)
            made.marks.append(Chalk(bar.adjusted(-1, 0, 1, 0), fill=fill))
            made.height += bar.height()
        made.height += _PAD
        box = QRectF(0, 0, whole.width, made.height)
        made.marks.insert(0, Chalk(box, fill="selection" * row.is_current, key=row.key))
        is_ruled = row.is_total and number > 0 and not rows[number - 1].is_total
        if is_ruled or headings:
            made.marks.append(Stroke([box.topLeft(), box.topRight()], "ink" if is_ruled else "line", 1))
        whole.place(made, 0, whole.height)
    return whole


def _column_widths(
    table: Sequence[Sequence[Words | Sketch]], headings: Sequence[str], texts: int, width: float
) -> list[float]:
    """Numbers get the room that they need, and words share the rest."""
    needs = [
        3 * _PAD + max(c.width if isinstance(c, Sketch) else laid_out(c, font(True)).width for c in column)
        for column in zip(*table, strict=True)
    ]
    least = [min(need, 4 * LINE) if n < texts else need for n, need in enumerate(needs)]
    for n, heading in enumerate(headings[: len(needs)]):
        least[n] = max(least[n], SMALL * width_of(*heading.split()) + 3 * _PAD)
        needs[n] = max(needs[n], least[n], SMALL * width_of(heading) + 3 * _PAD)
    wanted = [need - each for need, each in zip(needs, least, strict=True)]
    spare = max(width - sum(least), 0)
    share = min(spare / (sum(wanted) or 1), 1)
    left_over = spare - share * sum(wanted)
    gap = min(left_over / max(len(least), 1), LINE)  # keeps columns of numbers apart
    rest = (left_over - gap * (len(least) - texts)) / max(texts, 1)
    return [each + share * wanted[n] + (rest if n < texts else gap) for n, each in enumerate(least)]
