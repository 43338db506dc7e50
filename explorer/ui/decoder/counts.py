"""The Counts page opens a step's score to its features, and each to the words that bring it."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtGui import QShortcut

from explorer.engine.decoding.explanation.ngram_counts import NgramCounts
from explorer.project.translation import ngram_counts
from explorer.ui.computed import Computed
from explorer.ui.decoder.frames import Phase
from explorer.ui.decoder.state import DecoderScene, DecoderState
from explorer.ui.decoder.sums import Opening, WorkedSum, score_sum
from explorer.ui.pages import Page
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.sketch import LINE, Sketch, above, paragraph, worked_sum
from explorer.ui.widgets.basics import button, column, explain, row

_WIDEST = 900  # of a sum, in a sketch's units


class CountsPage(Page[DecoderScene]):
    name, title, activity = "counts", "Counts", "Translating"

    def __init__(self, state: DecoderState) -> None:
        super().__init__(state.session)
        self._state = state
        self._counts = Computed[NgramCounts | None](state.session, "Counting the n-grams", self.redraw)
        self.sums: list[WorkedSum] = []  # the score's, and those that are open in it
        self._current = -1  # the row that the keys are on
        self.picture = self._board = Chalkboard("Worked sum", largest=1.4)
        explain(self._board, "Worked sum", "A click or Enter opens a row with an arrow. Backspace closes it.")
        self._back = button("Close this sum", "Goes back to the one that it came from.", self._close)
        self.setLayout(column((self._board.scroller(), 1), row((self.caption, 1), self._back)))
        self._board.chosen.connect(self._open)
        self._board.stepped.connect(self._step)
        QShortcut("Return", self, self._open_current)
        QShortcut("Backspace", self, self._close)
        self.timeline.moved.connect(lambda step: state.go(state.position_of(step)))
        self.awaits = [self._counts]

    def scene_call(self) -> partial[DecoderScene] | None:
        return self._state.story_call()

    def redraw(self) -> None:
        state, scene = self._state, self.scene
        if not self.isVisible():
            return
        if scene is None or self.computed.is_awaited:  # The story of another page may be newer.
            self.sums = []
            self._board.show_sketch(Sketch())
            return
        state.take(scene)
        frame = scene.frames[state.position]
        labels = [each.label for each in scene.frames if each.phase is Phase.SEARCH]  # Rules score nothing.
        self.timeline.show_steps(labels, frame.step.number)
        model = frame.step.decoder.translator.language_model
        counts = self._counts.ask(partial(ngram_counts, self.session.project, state.system), key=model)

        self.sums = [score_sum(frame.step, counts)]
        for name in state.path:
            openings = {r.key.name: r.key for r in self.sums[-1].rows if isinstance(r.key, Opening)}
            if name not in openings:
                break
            self.sums.append(openings[name].opens())
        worked = self.sums[-1]
        self._back.setVisible(len(self.sums) > 1)
        self.caption.setText(f"{worked.caption} Numbers are rounded, so a last digit may differ.")
        self._board.setAccessibleDescription(". ".join(" ".join(each.cells) for each in worked.rows))
        self._board.show_sketch(partial(_sketch, worked, self._current))

    def _go(self, depth: int, *names: Hashable) -> None:
        self._state.path, self._current = (*self._state.path[: max(depth, 0)], *names), -1
        self.follow()

    def _open(self, key: Opening) -> None:
        self._go(len(self.sums) - 1, key.name)

    def _close(self) -> None:
        self._go(len(self.sums) - 2)

    def _open_current(self) -> None:
        key = self.sums[-1].rows[self._current].key if self.sums and self._current >= 0 else None
        if isinstance(key, Opening):
            self._open(key)

    def _step(self, by: int) -> None:
        self._current = min(max(self._current + by, 0), len(self.sums[-1].rows) - 1) if self.sums else -1
        self.redraw()


def _sketch(worked: WorkedSum, current: int, width: float) -> Sketch:
    rows = [replace(r, cells=(*r.cells, "›" * bool(r.key)), color="probability") for r in worked.rows]
    rows = [replace(each, is_current=True) if n == current else each for n, each in enumerate(rows)]
    headings = (*worked.headings, "") if worked.headings else ()
    table = worked_sum(rows, min(width, _WIDEST), headings, worked.texts)
    return above(paragraph(worked.title, table.width, bold=True), table, gap=LINE / 4)
