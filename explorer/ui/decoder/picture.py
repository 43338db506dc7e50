"""Draws a sentence over its translation. Words glide from step to step, and can be chosen and dragged."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cache, partial
from itertools import accumulate, groupby
from typing import NamedTuple

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt, QTimer, QVariantAnimation
from PySide6.QtGui import QFontMetricsF, QKeyEvent, QPainter
from PySide6.QtWidgets import QScrollArea

from explorer.engine.corpus.languages import is_right_to_left
from explorer.ui import theme
from explorer.ui.decoder.frames import Chip, Frame, Phase
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.sketch import SMALL, Chalk, Mark, Painted, Sketch, Stroke, font
from explorer.ui.pictures.words import Span
from explorer.ui.widgets.basics import explain

# In a sketch's units: the heights of a word, a curve, a chip and its caption, and the room beside a word.
NO_SEGMENT = -1  # the key of a word that is part of none, and so clears the selection
_WORD, _CURVE, _CHIP, _CAPTION, _PAD = 26, 28, 32, 24, 7
_BAND = _WORD + _CURVE + _CHIP + _CAPTION + 4
_LONGEST_WORD = 40  # letters
FOCUS = "focus"  # the key of the place to keep in sight; the other keys are segments
_SAMPLED = 8  # frames, whose heights settle the size of a story's type

Block = tuple[range, range]  # source words, and the chips under them


class Spot(NamedTuple):
    band: int
    left: float
    width: float


class Places(NamedTuple):
    source: list[QRectF]
    chips: list[QRectF]
    width: float
    height: float


def lay_out(
    source: Sequence[float], target: Sequence[float], links: Sequence[Sequence[int]], room: float, gap: float
) -> tuple[list[Spot], list[Spot]]:
    """Places source words and chips, given their widths and each chip's source positions.

    Bands break between blocks that no link leaves, so a link runs to another band only when a block is
    wider than the room.
    """

    def width(block: Block) -> float:
        return max(sum(source[n] + gap for n in block[0]), sum(target[n] + gap for n in block[1]))

    closed = _closed_blocks(len(source), links)
    pieces = [b for each in closed for b in ([each] if width(each) <= room + gap else _cut_up(each, links))]
    # A little too long for one band: break it earlier, so that no word is left alone in the second.
    total, limit = sum(map(width, pieces)), room + gap
    if total > limit:
        limit = min(limit, max(total * 0.7, total / 2 + max(map(width, pieces))))
    spots, band, start = (list[Spot](), list[Spot]()), 0, 0.0
    for block in pieces:
        if start and start + width(block) > limit:
            band, start = band + 1, 0.0
        for widths, part, placed in zip((source, target), block, spots, strict=True):
            left = start + (width(block) - sum(widths[n] + gap for n in part)) / 2
            for n in part:
                placed.append(Spot(band, left, widths[n]))
                left += widths[n] + gap
        start += width(block)
    return spots


def places_of(frame: Frame, room: float, is_centred: bool = True) -> Places:
    measure, tokens = QFontMetricsF(font()).horizontalAdvance, frame.tokens
    widths = [max(measure(_shown(c.text)), SMALL * measure(_caption(c))) + 2 * _PAD for c in frame.chips]
    links = [chip.source for chip in frame.chips]
    source, target = lay_out([measure(_shown(token)) for token in tokens], widths, links, room, _PAD)
    extent = max((spot.left + spot.width for spot in (*source, *target)), default=0)
    margin = max(room - extent, 0) / 2 * is_centred

    def rects(spots: list[Spot], words: Sequence[str], top: float, height: float) -> list[QRectF]:
        is_mirrored = is_right_to_left("", " ".join(words))
        flipped = [s._replace(left=extent - s.left - s.width) for s in spots] if is_mirrored else spots
        return [QRectF(margin + left, band * _BAND + top, width, height) for band, left, width in flipped]

    chips = rects(target, [chip.text for chip in frame.chips], _WORD + _CURVE, _CHIP)
    bands = 1 + max((spot.band for spot in (*source, *target)), default=0)
    return Places(rects(source, tokens, 0, _WORD), chips, max(room, extent), bands * _BAND)


def sentence_sketch(frame: Frame, places: Places, lit: Collection[int] = ()) -> Sketch:
    """Joins each chip to the source words that it stands for. The `lit` segments stand out."""
    curves, words, by_user = list[Mark](), list[Mark](), frame.is_mutation and frame.step.by_user
    inks, accent = dict.fromkeys(range(len(frame.tokens)), "muted"), "reference" if by_user else "gain"
    for chip, rect in zip(frame.chips, places.chips, strict=True):
        color = "probability" if chip.segment in lit else accent if chip.changed else ""
        inks |= {p: color or "ink" for p in chip.source if color or (chip.words and inks[p] == "muted")}
        curves += _links(chip, rect, places.source, color)
        is_dashed = not (chip.words and chip.source)  # an insertion or a deletion
        caption = [Span(_caption(chip), "loss" if chip.replaced else "muted", struck=bool(chip.replaced))]
        key = NO_SEGMENT if chip.segment is None else chip.segment
        words += [
            box(rect, color, is_dashed, "reference" * chip.locked, "window" if chip.words else "paper"),
            Chalk(rect, _shown(chip.text), "ink" if chip.words else "muted", key=key),
            Chalk(QRectF(rect.left(), rect.bottom(), rect.width(), _CAPTION), caption, size=SMALL),
        ]
    segments = {position: n for n, segment in enumerate(frame.segments) for position in segment.source}
    tokens = enumerate(places.source)
    source = [Chalk(r, _shown(frame.tokens[n]), inks[n], key=segments.get(n, NO_SEGMENT)) for n, r in tokens]
    return Sketch(places.width, places.height, curves + source + words)


def still(frame: Frame, width: float, lit: Collection[int] = (), is_centred: bool = False) -> Sketch:
    """Draws a frame, to stand among other sketches."""
    return sentence_sketch(frame, places_of(frame, width, is_centred), lit)


def box(rect: QRectF, color: str, is_dashed: bool, outline: str = "", paper: str = "paper") -> Painted:
    """Makes a rounded box. A colour tints it and its outline."""

    def paint(painter: QPainter, rect: QRectF) -> None:
        plain = "muted" if is_dashed else "line"
        painter.setPen(theme.pen(color or outline or plain, 2.4 if color or outline else 1.3, 1, is_dashed))
        painter.setBrush(theme.mix("paper", color, 0.16) if color else theme.color(paper))
        painter.drawRoundedRect(rect, _PAD, _PAD)

    return Painted(rect, paint)


def reveal(area: QScrollArea, board: Chalkboard, key: Hashable) -> None:
    """Scrolls to what has a key, once the layouts have followed."""

    def scroll() -> None:
        if key in board.keyed:
            margin = min(3 * board.fontMetrics().height(), area.height() // 4)
            area.ensureVisible(0, board.centre_of(key).y(), 0, margin)

    QTimer.singleShot(0, area, scroll)


class SentencePicture(Chalkboard):
    """What is `chosen`, `hovered` or `dragged` in it is a segment. Escape chooses None."""

    def __init__(self, name: str) -> None:
        super().__init__(name, largest=1.45)
        explain(self, name, "Each word is joined to its source words. Click one to change it, or drag it.")
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=280)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self.update)
        self.selected: int | None = None
        self._hovered: int | None = None
        self.hovered.connect(self._light)
        self.stepped.connect(self._step)
        self.show_story(())

    def show_story(self, frames: Sequence[Frame]) -> None:
        """Settles the height for a whole story, so that the type holds still while it plays."""
        self.frame: Frame | None = None
        self._earlier: Frame | None = None
        self._places: Callable[[Frame, float], Places] = cache(places_of)
        frames = [frame for frame in frames if frame.phase is not Phase.ANALYSIS]  # Its tags are wide.
        is_long = frames and len(frames[0].tokens) > 60
        self._samples = [*(() if is_long else frames[:: len(frames) // _SAMPLED + 1]), *frames[-1:]]
        self.show_sketch(Sketch())

    def show_frame(self, frame: Frame, selected: int | None) -> None:
        if frame is not self.frame:
            self._earlier, self.frame, self._hovered = self.frame, frame, None
            self._glide.stop()
            self._glide.start()
            self.setAccessibleDescription(f"{frame.title}: {' '.join(chip.text for chip in frame.chips)}")
        self.selected = selected
        self.show_sketch(partial(self._sketch, frame))

    @property
    def is_gliding(self) -> bool:
        return self._glide.state() is QVariantAnimation.State.Running

    def draw_on_screen(self, painter: QPainter) -> None:
        if not (self.frame and self._earlier and self.is_gliding):
            super().draw_on_screen(painter)
            return
        old, new = (self._places(each, self.sketch.width) for each in (self._earlier, self.frame))
        earlier = zip(self._earlier.chips, old.chips, strict=True)
        was = {position: rect for chip, rect in earlier for position in chip.source}

        def between(start: QRectF, end: QRectF) -> QRectF:
            return end.translated((start.center() - end.center()) * (1 - self._glide.currentValue()))

        chips = zip(self.frame.chips, new.chips, strict=True)
        moving = [between(was.get(min(chip.source, default=-1), rect), rect) for chip, rect in chips]
        now = new._replace(source=[*map(between, old.source, new.source)], chips=moving)
        for mark in sentence_sketch(self.frame, now, self._lit).marks:
            mark.draw(painter)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        count = len(self.frame.segments) if self.frame else 0
        jumps = {Qt.Key.Key_Home: 0, Qt.Key.Key_End: count - 1, Qt.Key.Key_Escape: None}
        if count and event.key() in jumps:
            self.chosen.emit(jumps[Qt.Key(event.key())])
        else:
            super().keyPressEvent(event)

    @property
    def _lit(self) -> set[int]:
        return {n for n in (self.selected, self._hovered) if n is not None}

    def _sketch(self, frame: Frame, room: float) -> Sketch:
        sketch = sentence_sketch(frame, self._places(frame, room), self._lit)
        chips = list(zip(frame.chips, self._places(frame, room).chips, strict=True))
        selected = [rect for chip, rect in chips if chip.segment in {self.selected} - {None}]
        for rect in [*selected, *(rect for chip, rect in chips if chip.changed)][:1]:
            sketch.marks.append(Chalk(QRectF(rect.center(), rect.center()), key=FOCUS))
        sketch.height = max([sketch.height, *(self._places(each, room).height for each in self._samples)])
        return sketch

    def _light(self, segment: int | None) -> None:
        if self.frame:
            self._hovered = segment
            self.show_frame(self.frame, self.selected)

    def _step(self, by: int) -> None:
        if self.frame and (count := len(self.frame.segments)):
            start = (-1 if by > 0 else count) if self.selected is None else self.selected
            self.chosen.emit(min(max(start + by, 0), count - 1))


def _closed_blocks(words: int, links: Sequence[Sequence[int]]) -> Iterator[Block]:
    """The smallest blocks that no link leaves. Unlinked words between them are blocks of their own."""
    # earliest[n]: the first source word that chip n, or any after it, stands for
    earliest = [*accumulate((min(link, default=words) for link in reversed(links)), min, initial=words)][::-1]
    start = first = reach = 0
    for chip, link in enumerate(links):
        if chip == first and link:
            yield from ((range(n, n + 1), range(0)) for n in range(start, earliest[chip]))
            start = reach = earliest[chip]
        reach = max(reach, max(link, default=-1) + 1)
        if reach <= earliest[chip + 1]:
            yield range(start, reach), range(first, chip + 1)
            start, first = reach, chip + 1
    yield from ((range(n, n + 1), range(0)) for n in range(start, words))


def _cut_up(block: Block, links: Sequence[Sequence[int]]) -> list[Block]:
    """Gives each chip its share of the block's source words, in order."""
    words, chips = block
    if not chips:
        return [block]
    shares = [0, *accumulate(len(links[chip]) for chip in chips)]
    cuts = [words.start + len(words) * share // max(shares[-1], 1) for share in shares]
    return [(range(cuts[n], cuts[n + 1]), range(chip, chip + 1)) for n, chip in enumerate(chips)]


def _shown(text: str) -> str:
    return " ".join(word[:_LONGEST_WORD] + "…" * (len(word) > _LONGEST_WORD) for word in text.split(" "))


def _caption(chip: Chip) -> str:
    return _shown(chip.replaced or ("locked" if chip.locked else chip.caption))


def _links(chip: Chip, rect: QRectF, source: Sequence[QRectF], color: str) -> Iterator[Stroke]:
    """Gives neighbouring words one bracket and one curve. A curve for each would claim links in a phrase."""
    positions = enumerate(sorted(set(chip.source)))
    for _, run in groupby(positions, lambda each: (each[1] - each[0], source[each[1]].top())):
        words = [source[position] for _, position in run]
        span, depth = words[0].united(words[-1]), QPointF(0, 5 * (len(words) > 1))
        start, end = QPointF(span.center().x(), span.bottom()) + depth, QPointF(rect.center().x(), rect.top())
        opacity = 1 if color else 0.2 if abs(end.y() - start.y()) > 2 * _CURVE else 0.6
        stroke = partial(Stroke, color=color or "muted", width=2.6 if color else 1.6, opacity=opacity)
        yield stroke([start, end], dashed=not chip.words, curved=True)
        if len(words) > 1:
            left, right = span.bottomLeft(), span.bottomRight()
            yield stroke([left, left + depth, right + depth, right])
