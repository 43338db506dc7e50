"""A phrase pair's occurrences as boxes on the matrix, and the verdict on any box that the user drags."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from explorer.engine.arrays import Int64
from explorer.engine.corpus.corpus import Side
from explorer.engine.corpus.languages import corpus_names
from explorer.engine.phrases.concordance import find_occurrences
from explorer.engine.phrases.token_links import TokenLinks
from explorer.engine.phrases.verdict import Objection, heuristic_objections, joint_objections
from explorer.project.links import LINKS
from explorer.project.phrases import CONFIDENT_LINKS, CONSTRAINTS, EXTRACTION_SETTINGS, JOINT_MODEL
from explorer.ui.phrases.models import HEURISTIC, IMPORTED, JOINT, Phrases, link_marks
from explorer.ui.session import Session
from explorer.ui.widgets.basics import button, column, explain, label, row
from explorer.ui.widgets.matrix import Box, Marks, Matrix, Shape, sentences_of
from explorer.ui.widgets.matrix_view import MatrixView
from explorer.ui.widgets.table import Column, Table

_CONTEXT = 1  # words before an occurrence
_LINK_SHADE = 0.22
_NOWHERE = np.zeros((0, 3), np.int64)
_HINT = "Drag a box on the matrix, or use Shift and the arrow keys, to see whether it is allowed."


class BoxPage(QWidget):
    chosen = Signal(object)  # Phrases

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._found = _NOWHERE  # (occurrences, 3) pair, source start, target start
        self.matrix = MatrixView("Phrase boxes", drag_boxes=True)
        self.matrix.box_dragged.connect(self._judge)
        self._verdict = explain(label(wrap=True), "Verdict", "What each model says of the dragged box.")
        self._verdict.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self._select = button(
            "Select", "Shows the scores and occurrences of the pair in the box.", self._select_box
        )
        self._heading = label(role="heading")
        follow = button(
            "Show in Alignment", "Opens this sentence pair at the box's first link.", self._follow
        )
        self._concordance = Table("Concordance")
        self._concordance.chosen.connect(self._visit)
        self._concordance.opened.connect(self._follow)
        verdict, heading = row((self._verdict, 1), self._select), row((self._heading, 1), follow)
        self.setLayout(column((self.matrix, 1), verdict, heading, self._concordance, gap=4))
        self.reset()

    def reset(self) -> None:
        self._model, self._pair = HEURISTIC, 0
        self._phrases: Phrases | None = None
        self._dragged: tuple[Box, list[Objection]] | None = None
        self._tokens: Callable[[], TokenLinks] | None = None
        self._show_occurrences(_NOWHERE)

    def refresh(self) -> None:
        project = self._session.project
        self._tokens = cache(partial(TokenLinks.of, project.corpus.bitext, project[LINKS].links))
        self._phrases = None

    def show_pair(self, model: str, phrases: Phrases | None, pair: int, seek: bool) -> None:
        """With `seek`, goes to a sentence pair that holds the phrases, unless this one does."""
        changed = (model, phrases) != (self._model, self._phrases)
        self._model, self._phrases, self._pair, self._dragged = model, phrases, pair, None
        self._session.jobs.cancel(self._verdict)
        if changed:
            self._session.jobs.cancel(self)
        if not (changed and phrases and self._tokens):
            self._show_occurrences(self._found if phrases else _NOWHERE)
            return
        project, tokens = self._session.project, self._tokens
        confident, joint = project[CONFIDENT_LINKS], project.get(JOINT_MODEL)
        consistent = joint.constraints.linked if model == JOINT and joint else model != IMPORTED

        def work() -> Int64:
            links = confident.tokens if model == JOINT else tokens()
            return find_occurrences(links, confident.used, phrases, consistent)

        def done(found: Int64) -> None:
            self._show_occurrences(found)
            if seek and len(found) and self._pair not in found[:, 0]:
                # The shortest sentence makes the clearest picture.
                self._visit(int(confident.bitext.source.lengths[found[:, 0]].argmin()))

        self._show_occurrences(_NOWHERE)
        self._session.jobs.call(self, "Finding occurrences", work, done)

    def _show_occurrences(self, found: Int64) -> None:
        corpus, phrases = self._session.project.corpus, self._phrases or ([], [])
        sides = corpus.source, corpus.target

        def context(side: int, name: str) -> Column:
            return Column(
                name, lambda n: _in_context(sides[side], found[n, 0], found[n, 1 + side], len(phrases[side]))
            )

        if found is not self._found:
            number = Column(
                "Pair", lambda n: found[n, 0] + 1, "The sentence pair's number in the corpus.", ",", 6
            )
            self._concordance.show_rows(
                [number, *map(context, (0, 1), corpus_names(corpus))], np.arange(len(found))
            )
        self._found = found
        self._concordance.setFixedHeight(5 * self._concordance.verticalHeader().defaultSectionSize() + 4)
        current, here = self._concordance.current, np.flatnonzero(found[:, 0] == self._pair)
        if current not in here:
            self._concordance.choose(int(here[0]) if len(here) else None)
        self._heading.setText(f"{len(found):,} OCCURRENCE{'' if len(found) == 1 else 'S'}")
        self._draw()

    def _boxes(self) -> list[Box]:
        n, m = map(len, self._phrases or ((), ()))
        starts = self._found[self._found[:, 0] == self._pair, 1:].tolist()
        return [Box(range(i, i + n), range(j, j + m)) for i, j in starts]

    def _draw(self) -> None:
        project, pair = self._session.project, self._pair
        self._select.setVisible(self._dragged is not None)
        if self._dragged is None:
            self._verdict.setText(_HINT)
        if self._tokens is None or pair >= len(project.corpus):
            self.matrix.show_matrix(None)
            return
        source, target = sentences_of(project.corpus, pair)
        values = None
        if self._model == HEURISTIC and (links := project[LINKS].links[pair]):
            values = np.zeros((len(source.words), len(target.words)), np.float32)
            values[tuple(np.transpose(links))] = _LINK_SHADE
        marks, boxes = link_marks(project[CONFIDENT_LINKS], pair), self._boxes()
        if self._dragged:
            box, objections = self._dragged
            boxes = [replace(box, color="loss" if objections else "gain", dashed=bool(objections))]
            if leaving := [cell for objection in objections for cell in objection.cells]:
                marks.append(Marks("", leaving, Shape.FRAME, "loss"))
        self.matrix.show_matrix(Matrix(source, target, values, marks=marks, boxes=boxes))
        if boxes and not self._dragged:
            self.matrix.reveal((boxes[0].source[-1], boxes[0].target[-1]))
            self.matrix.reveal((boxes[0].source[0], boxes[0].target[0]))

    def _judge(self, box: Box) -> None:
        project, pair, spans = self._session.project, self._pair, (box.source, box.target)

        def work() -> dict[str, list[Objection]]:
            bitext, longest = project.corpus.bitext, project[EXTRACTION_SETTINGS].max_length
            words = bitext.source.words(pair), bitext.target.words(pair)
            return {
                HEURISTIC: heuristic_objections(words, project[LINKS].links[pair], spans, longest),
                JOINT: joint_objections(project[CONFIDENT_LINKS], project[CONSTRAINTS], pair, spans),
            }

        def done(verdicts: dict[str, list[Objection]]) -> None:
            self._dragged = box, verdicts.get(self._model, verdicts[HEURISTIC])
            lines = (
                f"✗ {name}: {' '.join(each.text for each in objections)}"
                if objections
                else f"✓ {name}: Allowed."
                for name, objections in verdicts.items()
            )
            self._verdict.setText("\n".join(lines))
            self._draw()

        self._session.jobs.call(self._verdict, "Judging the box", work, done)

    def _select_box(self) -> None:
        if self._dragged:
            bitext, box = self._session.project.corpus.bitext, self._dragged[0]
            sides = (bitext.source, box.source), (bitext.target, box.target)
            self.chosen.emit(tuple(text.words(self._pair)[span.start : span.stop] for text, span in sides))

    def _visit(self, occurrence: int) -> None:
        pair = int(self._found[occurrence, 0])
        self.chosen.emit(self._phrases)  # They may so far be only the view's suggestion for this sentence.
        self._session.go(pair=pair)

    def _follow(self) -> None:
        project, boxes = self._session.project, [self._dragged[0]] if self._dragged else self._boxes()
        links = (project[CONFIDENT_LINKS].links if self._model == JOINT else project[LINKS].links)[self._pair]
        inside = ((i, j) for box in boxes for i, j in links if i in box.source and j in box.target)
        self._session.go(view="Alignment", pair=self._pair, cell=next(inside, None))


def _in_context(side: Side, pair: int, start: int, length: int) -> str:
    words, first = side.tokens.words(pair), max(start - _CONTEXT, 0)
    phrase = "[" + " ".join(words[start : start + length]) + "]"
    return ("…" if first else "") + " ".join([*words[first:start], phrase, *words[start + length :]])
