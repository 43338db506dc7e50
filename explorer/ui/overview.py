"""The overview follows one sentence through the whole, and each stage opens its lesson or its view."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QPushButton, QWidget

from explorer.project.resources import RESOURCES
from explorer.ui import theme
from explorer.ui.lessons.guide import LESSONS
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.numbers import number
from explorer.ui.pictures.sketch import LINE, Chalk, Mark, Sketch, segment, worked_sum
from explorer.ui.pictures.text import LEFT, RIGHT
from explorer.ui.pictures.words import Row, compared
from explorer.ui.widgets.basics import STRETCH, Part, button, column, explain, label, panel, row

# What the engine makes of one pair of the sample. It is kept ready, since working it out means compiling.
FLOW = RESOURCES / "lessons" / "overview.json"

_ABOUT = "How a machine learns to translate. One sentence of the model-written sample passes each stage."
_STAGES = (  # a title, its view, and a sentence
    ("Corpus", "Alignment", "All that it is given: sentences with their translations."),
    ("Links", "EM", "A method called EM works out which words translate which."),
    ("Phrases", "Phrases", "Links show which runs of words go together."),
    ("Translation", "Decoder", "It starts word by word, and makes whichever change scores best."),
    ("Weights", "Tuning", "Tuning sets how much each kind of evidence counts in that score."),
)
_MOST_RECENT = 4
_ROW, _ARM = 1.3 * LINE, 1.2 * LINE  # from one word to the next, and half the width of a link


class Overview(QWidget):
    def __init__(
        self,
        show_view: Callable[[str], object],
        learn: Callable[[Path], object],
        commands: Sequence[QWidget],
        activity: QWidget,
    ) -> None:
        super().__init__()
        flow, cards = json.loads(FLOW.read_text(encoding="utf-8")), list[Part]()
        sketches = _corpus, _links, _phrases, _translation, _weights
        for n, (title, view, about) in enumerate(_STAGES):
            board, words = Chalkboard(title, largest=1.1), label(about, wrap=True)
            board.show_sketch(partial(sketches[n], flow))
            board.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            words.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
            words.setAlignment(Qt.AlignmentFlag.AlignTop)
            look = button(
                f"Open the {view} view", "Shows your project, or else the sample.", partial(show_view, view)
            )
            card = column(label(title, "title"), words, (board, 1), look, margin=theme.MARGIN)
            if n:  # Each stage after the corpus has a lesson.
                name, path = list(LESSONS.items())[n - 1]
                text = "Start here: lesson 1" if n == 1 else f"Lesson {n}: {name}"
                card.addWidget(button(text, "Takes about ten minutes.", partial(learn, path), primary=True))
                cards.append(label("→", "large"))
            cards.append((panel(card, "card"), 1))
        self._files = row(label("Recent:", "muted"))
        self._recent = panel(self._files)
        head = column(label("Alignment Explorer", "title"), label(_ABOUT, "muted", wrap=True), gap=2)
        foot = row(*commands, self._recent, STRETCH, activity)
        self.setLayout(column(head, (row(*cards), 1), foot, margin=theme.MARGIN + 4, gap=theme.MARGIN))

    def show_recent(self, paths: list[Path], open_: Callable[[Path], object]) -> None:
        self._recent.setVisible(bool(paths))
        for each in self._recent.findChildren(QPushButton):
            each.deleteLater()
        for path in paths[:_MOST_RECENT]:
            name = self.fontMetrics().elidedText(path.stem, Qt.TextElideMode.ElideMiddle, 120)
            self._files.addWidget(explain(button(name, "", partial(open_, path)), path.name, str(path)))


def _corpus(flow: Any, width: float) -> Sketch:
    rows = [Row([source, ""], target, is_current=n == 1) for n, (source, target) in enumerate(flow["pairs"])]
    return worked_sum([*rows, Row([f"… and {flow['size'] - len(rows):,} more", ""], color="muted")], width)


def _links(flow: Any, width: float) -> Sketch:
    """Sets the two sentences down the page, side by side."""
    source, target, left, right = flow["source"], flow["target"], 0.46 * width - _ARM, 0.46 * width + _ARM
    drop = (len(target) - len(source)) / 2
    marks: list[Mark] = [
        *(Chalk(QRectF(0, _ROW * (i + drop), left - 8, _ROW), w, align=RIGHT) for i, w in enumerate(source)),
        *(Chalk(QRectF(right + 8, _ROW * j, 0, _ROW), w, align=LEFT) for j, w in enumerate(target)),
    ]
    for i, j in flow["links"]:
        marks.append(segment(left, _ROW * (i + drop + 0.5), right, _ROW * (j + 0.5), "probability", 2.5))
    return Sketch(width, _ROW * len(target), marks)


def _phrases(flow: Any, width: float) -> Sketch:
    rows = [Row([source, number(p, 2)], target, bar=p) for source, target, p in flow["phrases"]]
    return worked_sum(rows, width, ["", "probability"])


def _translation(flow: Any, width: float) -> Sketch:
    texts = [text for text, _ in flow["steps"]]
    rows = [
        Row([compared(before, text), number(score, 1)], is_current=text == texts[-1])
        for before, (text, score) in zip([texts[0], *texts], flow["steps"], strict=False)
    ]
    return worked_sum(rows, width, ["", "score"])


def _weights(flow: Any, width: float) -> Sketch:
    terms, score = flow["weights"], round(flow["steps"][-1][1], 1)
    rows = [Row([title, number(w * h, 1)], f"{number(w, 2)} × {number(h, 1)}") for title, w, h in terms]
    rest = score - sum(round(w * h, 1) for _, w, h in terms)  # so that the column adds up
    total = Row(["Score", number(score, 1)], is_total=True)
    return worked_sum([*rows, Row(["The others", number(rest, 1)]), total], width, ["weight × evidence", ""])
