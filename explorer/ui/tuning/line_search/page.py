"""The line search page: a sentence and its winners, above the plots."""

from functools import partial
from itertools import chain

from PySide6.QtGui import QResizeEvent

from explorer.ui.pages import Slide
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.sketch import LINE, Sketch, above, beside, inset, paragraph, worked_sum
from explorer.ui.pictures.words import Row, Span, Words, changes, spaced
from explorer.ui.tuning.candidates import SentenceTable
from explorer.ui.tuning.line_search.picture import HELP, LineSearchPicture
from explorer.ui.tuning.page import LinePage, WeightsPane
from explorer.ui.tuning.scene import Selection
from explorer.ui.tuning.state import TuningState
from explorer.ui.widgets.basics import button, column, explain, row
from explorer.ui.widgets.dialogs import action

_MOST_GAPS = 4  # Each is a column.
_HEADING = 110  # the width of "Reference", in a sketch's units
_HINT = " Drag on a plot to move the weight."


class LineSearchPage(LinePage):
    name, title = "line", "Line search"

    def __init__(self, state: TuningState, weights: WeightsPane, sentences: SentenceTable) -> None:
        super().__init__(state, weights, sentences)
        self.picture = self._plots = LineSearchPicture(state, weights)
        self._board = Chalkboard("The sentence and its winners", largest=1.1)
        self._board.chosen.connect(weights.open_candidate)
        self._scroller, self._listed = self._board.scroller(), tuple[object, ...]()
        self.clears += [self._plots, self._board]
        self.more = [self._plots.overlay, action(self, "Zoom Back to the Steps", self._plots.reframe)]
        best = button("Go to best", "Moves the weight to the middle of the best interval.", self._go_to_best)
        foot = row((explain(self.caption, "Caption", HELP), 1), best)
        self.setLayout(column((self._scroller, 1), (self._plots, 1), foot, gap=2))

    def show_selection(self, shown: Selection) -> None:
        was_empty = not self._plots.shown
        self._plots.show_selection(shown)
        self.caption.setText((self.state.step and self.state.step.note) or shown.line.caption + _HINT)
        listed = shown.line.envelope(shown.sentence, self._plots.frame)[1].tolist()
        listed += {shown.winner, shown.chosen} - {*listed}
        # A drag seldom changes these, and layout is slow.
        if was_empty or self._listed != (shown.line, listed, shown.winner):
            self._listed, self._text = (shown.line, listed, shown.winner), partial(_sentence, shown, listed)
            self._board.show_sketch(self._text)
            self.resizeEvent()

    def slide(self) -> Slide | None:
        def sketch(width: float) -> Sketch:
            plots = inset(self._plots, 0.5 * width, 0.43 * width)
            return beside(self._text(0.47 * width), plots, gap=0.03 * width)

        return self.slide_of(sketch, self.caption.text().removesuffix(_HINT)) if self._plots.shown else None

    def resizeEvent(self, event: QResizeEvent | None = None) -> None:
        """Gives the plots the height that the text does not need. The board asks for its smallest type's."""
        self._scroller.setMaximumHeight(round(1.25 * self._board.heightForWidth(self.width())))

    def _go_to_best(self) -> None:
        self.catch_up()
        self._plots.go_to_best()


def with_gaps(texts: list[str]) -> tuple[list[str], list[list[str]]]:
    """Finds the stretches that all the texts share, and what each text has in the gaps between them."""
    first, edits = texts[0], [_edits(texts[0], text) for text in texts]
    gaps: list[list[int]] = []
    for start, stop, _ in sorted(chain(*edits)):
        if gaps and not first[gaps[-1][1] : start].strip():
            gaps[-1][1] = max(gaps[-1][1], stop)
        else:
            gaps.append([start, stop])
    while len(gaps) > _MOST_GAPS:
        nearest = min(range(1, len(gaps)), key=lambda n: gaps[n][0] - gaps[n - 1][1])
        gaps[nearest - 1][1] = gaps.pop(nearest)[1]

    def filling(n: int, start: int, stop: int) -> str:
        before, within = (sum(more for at, _, more in edits[n] if at < end) for end in (start, stop + 1))
        return texts[n][start + before : stop + within]

    edges = [0, *chain(*gaps), len(first)]
    shared = [first[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]
    return shared, [[filling(n, *gap) for gap in gaps] for n in range(len(texts))]


def _edits(first: str, text: str) -> list[tuple[int, int, int]]:
    """Says from where to where the first is changed, and how much longer the text is there."""
    edits, at = [], 0
    for old, new in changes(first, text):
        edits += [(at, at + len(old), len(new) - len(old))] * (old != new)
        at += len(old)
    return edits


def _sentence(shown: Selection, listed: list[int], width: float) -> Sketch:
    """Sets out the source, the references, what the listed candidates share, and how they differ."""
    line, texts = shown.line, [shown.line.pool.texts[each] for each in listed]
    (shared, fillings), letters = with_gaps(texts), line.letters(shown.sentence)
    gaps = [Span(f"\u00a0{n}\u00a0", bold=True, fill="probability") for n in range(1, len(shared))]
    pieces = [Span(text.strip()) for text in shared]
    common = spaced([*chain(*zip(pieces, gaps, strict=False)), pieces[-1]])
    parts: list[tuple[str, Words, str]] = [("Source", shown.source, "ink")] * shown.tuning.has_decoder
    parts += [("Reference", lines[shown.sentence], "reference") for lines in shown.tuning.scorer.references]
    parts.append(("Winners" if len(listed) > 1 else "Winner", common, "ink"))
    rows, notes = [Row(["", *([gap] for gap in gaps), line.pool.metric.value], color="muted")], []
    for each, text, own, score in zip(listed, texts, fillings, line.sentence_scores(listed), strict=True):
        if (twin := listed[texts.index(text)]) != each:
            name, how = letters.get(each, "It"), line.difference(each, twin)
            notes.append(paragraph(f"{name} has the words of {letters.get(twin)}, but {how}", width, "muted"))
        letter = Span(letters.get(each, "Chosen"), "probability", bold=True)
        cells = [[letter], *(words.strip() or "–" for words in own), f"{score:.1f}"]
        rows.append(Row(cells, is_current=each == shown.winner, key=each))
    heads = (
        beside(paragraph(name, _HEADING, "muted"), paragraph(words, width - _HEADING, ink), gap=0)
        for name, words, ink in parts
    )
    return above(*heads, worked_sum(rows, width, texts=len(shared)), *notes, gap=LINE / 10)
