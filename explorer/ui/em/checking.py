"""A student's own table t is checked against the open corpus."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from explorer.engine.alignment.diagnosis.search import Diagnosis
from explorer.project.em import check_table
from explorer.ui.pages import Page
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.sketch import LINE, Sketch, above, paragraph, worked_sum
from explorer.ui.pictures.words import Row
from explorer.ui.session import Session
from explorer.ui.widgets.basics import button, column
from explorer.ui.widgets.dialogs import ask_to_open

_ABOUT = (
    "Have you written IBM 1 or 2 yourself? Run it on the corpus that is open here, and print its table t: "
    "on each line a source word, a target word and t(target | source). This page says which iteration that "
    "table equals, or else finds your slip."
)
_WIDEST = 32 * LINE


class CheckPage(Page[Diagnosis]):
    name, title, activity = "check", "Check yours", "Checking the table"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.picture = self.board = Chalkboard("Diagnosis", largest=1.4)
        ask = partial(ask_to_open, self, "Your table t", self._check)
        self._again = button("Check again", "Reads the same file afresh.", lambda: self._check([self._path]))
        self.tools = [self._again, button("Open your table…", _ABOUT, ask, primary=True)]
        self.setLayout(column((self.board, 1), self.caption))
        self.reset()

    def reset(self) -> None:
        self._path: Path | None = None

    def scene_call(self) -> partial[Any] | None:
        return partial(check_table, self.session.project.corpus, self._path) if self._path else None

    def show_scene(self, scene: Diagnosis) -> None:
        self.board.setAccessibleDescription(" ".join([scene.verdict, *scene.details]))
        self.board.show_sketch(lambda width: _sketch(scene, min(width, _WIDEST)))
        name = self._path and self._path.name
        self.caption.setText(f"{name}, on the corpus “{self.session.project.corpus.name}”")

    def clear(self) -> None:
        self.board.show_sketch(lambda width: paragraph(_ABOUT, min(width, _WIDEST), leading=1.3))

    def redraw(self) -> None:
        self._again.setEnabled(self._path is not None)

    def _check(self, paths: Sequence[Path | None]) -> None:
        self._path = paths[0]
        self.computed.forget()
        self.follow()


def _sketch(found: Diagnosis, width: float) -> Sketch:
    parts = [paragraph(found.verdict, width, "gain" if found.is_right else "loss", bold=True, size=1.1)]
    parts += [paragraph(each, width) for each in found.details]
    if found.working:
        headings, *sums = found.working
        parts.append(worked_sum([Row(each, is_total=each is sums[-1]) for each in sums], width, headings, 3))
    return above(*parts, gap=LINE / 2)
