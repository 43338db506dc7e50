"""A pair's two sentences, wrapped, with their links as curves or as each word's partners written under it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.links.links import Cell
from explorer.engine.arrays import Float32
from explorer.engine.transfer.spans import LinkedWords, overruled
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.matrix import NULL, Sentence
from explorer.ui.pictures.sketch import LINE, SMALL, Chalk, Mark, Sketch, Stroke, segment, width_of

Word = tuple[int, int]  # side, position

_PAD = 8  # beside a word
_GLOSS = 0.75 * LINE  # the height of the partners under a word


@dataclass(frozen=True)
class LinkedPair:
    sentences: tuple[Sentence, Sentence]
    links: Correction
    color: str = "probability"
    before: Collection[Cell] = ()  # the links that the user started from
    doubtful: Collection[int] = ()  # positions of source words
    probabilities: Float32 | None = field(default=None, compare=False)  # the model's, unless it is corrected

    @property
    def cells(self) -> tuple[Cell, ...]:
        return self.links.sure + self.links.possible

    def landing(self, side: int, span: range) -> range:
        """Finds where `transfer` would put a tag that is around some of one side's words."""
        words = [each.words for each in self.sentences]
        known = np.zeros([*map(len, words)], np.float32) if self.probabilities is None else self.probabilities
        links = overruled(known, self.links.sure)
        return LinkedWords(words[side], words[1 - side], links.T if side else links).landings([span])[0]

    def partners(self, word: Word) -> list[Cell]:
        return sorted(cell for cell in self.cells if cell[word[0]] == word[1])

    def cell_of(self, word: Word) -> Cell:
        """Gives a word's first link, or else its cell with NULL."""
        return next(iter(self.partners(word)), (NULL, word[1]) if word[0] else (word[1], NULL))


class _Lit(NamedTuple):
    """The picked words of one side, and the other side's that are lit or framed, by position."""

    side: int
    picked: Collection[int]
    partners: Collection[int]
    framed: Collection[int]


class LinkedSentences(Chalkboard):
    """Shows a `LinkedPair`. Dragging a word to one of the other sentence links or unlinks them.

    If `correcting`, so does a click on the other sentence, once a click has picked a word.
    Dragging along one sentence selects those words, and shows where they land in the other.
    """

    cell_chosen = Signal(object)  # a Cell, or None
    cell_hovered = Signal(object)  # likewise
    joined = Signal(object)  # the Cell of two words
    landed = Signal(str)  # says where the selected words land

    def __init__(self, name: str, correcting: bool = False) -> None:
        super().__init__(name, largest=1.4 if correcting else 1)
        self.pair: LinkedPair | None = None
        self.selected: Cell | None = None
        self._correcting, self._side = correcting, 0  # of the selected cell's word that is picked
        self._hovered: Cell | None = None
        self._selection: tuple[int, range] | None = None  # a side, and some of its words
        self._drawn: object = None
        self._has_joined = False  # by this press of the button
        self.chosen.connect(self._click)
        self.dragged.connect(self._drag)
        self.hovered.connect(self._point)

    def show_pair(self, pair: LinkedPair | None, selected: Cell | None = None) -> None:
        """The picked word stays picked if it is one of the selected cell's."""
        if selected and not (self.selected and self.selected[self._side] == selected[self._side]):
            self._side = int(selected[0] == NULL)
        is_same = pair and self.pair and pair.sentences == self.pair.sentences
        self._selection = self._selection if is_same and selected == self.selected else None
        self.pair, self.selected = pair, selected
        self.hover(self._hovered if is_same else None)

    def clear(self) -> None:
        self.show_pair(None)

    def hover(self, cell: Cell | None) -> None:
        self._hovered, focus = cell, cell or self.selected
        side = int(cell[0] == NULL) if cell else self._side
        draw, lit = _glossed if self._correcting else _plain, self._lit(focus, side)
        if (self.pair, lit) != self._drawn:  # A new sketch would lay the whole page out again.
            self._drawn = self.pair, lit
            self.show_sketch(partial(draw, self.pair, lit) if self.pair else Sketch())

    def _lit(self, focus: Cell | None, side: int) -> _Lit:
        """Lights the selection and its landing, or else the focus's word on a `side` and its partners."""
        if self.pair and self._selection:
            side, span = self._selection
            landing = self.pair.landing(side, span)
            return _Lit(side, span, landing, landing)
        if not (self.pair and focus):
            return _Lit(side, (), (), ())
        partners = [cell[1 - side] for cell in self.pair.partners((side, focus[side]))]
        return _Lit(side, [focus[side]], partners, [focus[1 - side]])

    def _point(self, word: Word | None) -> None:
        if self.pair and not self._correcting:
            self.hover(cell := self.pair.cell_of(word) if word else None)
            self.cell_hovered.emit(cell)

    def _click(self, word: Word) -> None:
        self._selection = None
        picked = (self._side, self.selected[self._side]) if self.selected and self._correcting else None
        self._has_joined = bool(picked and self._join(picked, word))
        if self.pair and not self._has_joined:
            self._side, self.selected = word[0], None if word == picked else self.pair.cell_of(word)
            self.cell_chosen.emit(self.selected)
            self.hover(self._hovered)

    def _drag(self, one: Word, other: Word) -> None:
        if not self.pair or self._has_joined or self._join(one, other):
            return
        side, span = self._selection = one[0], range(min(one[1], other[1]), max(one[1], other[1]) + 1)
        own, landing = (
            " ".join(self.pair.sentences[at].words[n] for n in words)
            for at, words in ((side, span), (1 - side, self.pair.landing(side, span)))
        )
        self.landed.emit(f"“{own}” lands on “{landing}”" if landing else f"“{own}” has no translation here")
        self.hover(None)

    def _join(self, one: Word, other: Word) -> bool:
        if one[0] != other[0]:
            (_, i), (_, j) = sorted((one, other))
            self.joined.emit((i, j))
        return one[0] != other[0]


def _plain(pair: LinkedPair, lit: _Lit, width: float) -> Sketch:
    """Joins the sentences by curves if each fits on a line. Otherwise they wrap, in smaller type."""
    widths = [[width_of(word) + _PAD for word in each.words] for each in pair.sentences]
    if max(map(sum, widths)) > width:
        source, target = ([0.95 * SMALL * w + 1 for w in each] for each in widths)
        above = _wrapped(pair.sentences[0], source, width, 0, _GLOSS)
        below = _wrapped(pair.sentences[1], target, width, above[-1].bottom() + LINE / 3, _GLOSS)
        rule = below[0].top() - LINE / 6
        marks = [segment(0, rule, width, rule, "line"), *_words(pair, (above, below), lit, SMALL)]
        return Sketch(width, below[-1].bottom(), marks)
    span = min(width, max(sum(each) + LINE * len(each) for each in widths))
    above, below = (
        _wrapped(sentence, [w * span / sum(each) for w in each], width, top, LINE, (width - span) / 2)
        for sentence, each, top in zip(pair.sentences, widths, (0, 3.2 * LINE), strict=True)
    )
    marks = _words(pair, (above, below), lit)
    for i, j in pair.cells:
        ends = above[i].center() + QPointF(0, LINE / 2), below[j].center() - QPointF(0, LINE / 2)
        is_lit = (i, j)[lit.side] in lit.picked and (j, i)[lit.side] in lit.framed
        color, thickness = ("ink", 3.5) if is_lit else (pair.color, 2)
        marks.append(Stroke(ends, color, thickness, (i, j) in pair.links.possible, curved=True, opacity=0.8))
    return Sketch(width, below[-1].bottom(), marks)


def _glossed(pair: LinkedPair, lit: _Lit, width: float) -> Sketch:
    """Writes each source word's partners under it, and under those the ones that the user has added."""
    (source, target), step = pair.sentences, LINE + 2 * _GLOSS

    def written(cells: Sequence[Cell]) -> str:
        return " ".join(target.words[j] + "?" * ((i, j) in pair.links.possible) for i, j in cells)

    glosses, first_widths, widths = [], [], []
    for i, word in enumerate(source.words):
        own = pair.partners((0, i))
        kept, added = (written([c for c in own if (c in pair.before) == old]) for old in (True, False))
        glosses.append((kept, added and f"+ {added}"))
        first = SMALL * width_of(written([cell for cell in pair.before if cell[0] == i]))
        first_widths.append(max(width_of(word), first) + _PAD)
        widths.append(max(first_widths[-1], SMALL * width_of(*glosses[-1]) + _PAD))
    above = _wrapped(source, widths, width, 0, step)
    # A spare line lets the source grow with its links, while the target stays under the pointer.
    top = max(_wrapped(source, first_widths, width, 0, step)[-1].top() + step, above[-1].top()) + step
    below = _wrapped(target, [width_of(word) + _PAD for word in target.words], width, top, 1.2 * LINE)
    marks = [segment(0, top - LINE / 2, width, top - LINE / 2, "line"), *_words(pair, (above, below), lit)]
    for i, (box, (kept, added)) in enumerate(zip(above, glosses, strict=True)):
        under = QRectF(box.left(), box.bottom(), box.width(), _GLOSS)
        marks.append(Chalk(under, kept, pair.color, key=(0, i), size=SMALL))
        if added:
            place = under.translated(0, _GLOSS * bool(kept))
            marks.append(Chalk(place, added, "paper", bold=True, fill="gain", size=SMALL))
        if i in pair.doubtful:
            ends = box.bottomLeft() + QPointF(_PAD, 0), box.bottomRight() - QPointF(_PAD, 0)
            marks.append(Stroke(ends, "forward", 2.5, dashed=True))
    return Sketch(width, below[-1].bottom(), marks)


def _words(pair: LinkedPair, boxes: Sequence[list[QRectF]], lit: _Lit, size: float = 1) -> list[Mark]:
    marks = list[Mark]()
    for at, sentence in enumerate(pair.sentences):
        linked = {cell[at] for cell in pair.cells}
        filled, framed, depth = (lit.picked, (), 1) if at == lit.side else (lit.partners, lit.framed, 0.25)
        for n, box in enumerate(boxes[at]):
            color = "ink" if n in linked or n in filled or n in framed else "muted"
            word = Chalk(box, sentence.label(n), color, framed=n in framed, key=(at, n), size=size)
            marks.append(replace(word, fill="probability", depth=depth) if n in filled else word)
    return marks


def _wrapped(
    sentence: Sentence, widths: Sequence[float], room: float, top: float, step: float, x: float = 0
) -> list[QRectF]:
    boxes = []
    for width in widths:
        if x and x + width > room + 1:
            x, top = 0, top + step
        boxes.append(QRectF(room - x - width if sentence.right_to_left else x, top, width, min(step, LINE)))
        x += width
    return boxes
