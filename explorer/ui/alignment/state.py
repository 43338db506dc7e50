"""What the Alignment view's pages share: the method on show, the teaching, and the commands that edit."""

from collections.abc import Callable, Collection
from typing import Any

from explorer.engine.alignment.links.corrections import Certainty, Correction, with_correction
from explorer.engine.alignment.links.links import Cell
from explorer.project.alignment.model import CORRECTIONS, EXCLUDED, RETRAININGS
from explorer.project.cleaning.checks import EDITS, KEPT, Decision, with_decision, with_edit
from explorer.project.state import Input, Project
from explorer.ui.alignment.scene import AlignmentScene, correction_of
from explorer.ui.alignment.teaching import Taught, Teaching
from explorer.ui.pages import Page, View
from explorer.ui.session import Session
from explorer.ui.widgets.alignment_settings import AlignmentMethod
from explorer.ui.widgets.pair_list import PairList

_DECIDED: list[Input[Any]] = [EDITS, KEPT, EXCLUDED, RETRAININGS]
_VERBS = {Decision.KEPT: "Keep", Decision.REJECTED: "Reject", Decision.NONE: "Take back the decision on"}


class AlignmentState:
    def __init__(self, view: View, taught: Callable[[], object]) -> None:
        """`taught` is called whenever the teaching has got further."""
        self._view, self.session = view, view.session
        self.method = AlignmentMethod(self.session)
        self.teaching = Teaching(self.session, taught)
        self.pairs = PairList(self.session, view)

    @property
    def project(self) -> Project:
        """The project under the method on show, or under its own until the other is trained."""
        return self.method.project or self.session.project

    @property
    def taught(self) -> Taught:
        return self.teaching.of(self.project)

    @property
    def scene(self) -> AlignmentScene | None:
        page: Page[AlignmentScene] = self._view.page
        return page.scene

    @property
    def cell(self) -> Cell | None:
        """The selected cell, if it is one of the scene's."""
        place, scene = self.session.place, self.scene
        if not (scene and place.cell and place.pair == scene.pair):
            return None
        i, j = place.cell
        return place.cell if i < len(scene.source.words) and j < len(scene.target.words) else None

    def choose(self, cell: Cell | None) -> None:
        """Selects a cell of the pair on show, which is the one that a click means."""
        if self.scene:
            self.session.go(pair=self.scene.pair, cell=cell)

    def next_doubt(self, step: int = 1) -> None:
        """Selects the next doubtful link, or with a `step` of −1 the one before."""
        if scene := self._meant():
            cell = self.cell
            later = [c for c in scene.doubtful[::step] if not cell or (c > cell) - (c < cell) == step]
            self.choose(later[0] if later else None)
            if not later:
                self.session.notice.emit("No more links of this pair are in doubt. Enter confirms it")

    def set_certainty(self, certainty: Certainty) -> None:
        if self._meant() and (cell := self.cell):
            self._correct(lambda links: links.with_link(cell, certainty))

    def toggle_link(self, cell: Cell) -> None:
        self.choose(cell)
        if scene := self._meant():
            is_new = scene.current_links(self.session.project).certainty(cell) is Certainty.NONE
            self.set_certainty(Certainty.SURE if is_new else Certainty.NONE)

    def move_link(self, start: Cell, end: Cell) -> None:
        self.choose(end)
        self._correct(lambda links: links.with_link_moved(start, end))

    def confirm(self) -> None:
        """Makes the pair's links the user's own, and goes on to the next pair."""
        self._correct(lambda links: links, even_if_same=True)
        self.pairs.step(1)

    def discard_correction(self) -> None:
        pair = self.session.place.pair
        others = tuple(each for each in self.session.project[CORRECTIONS] if each.pair != pair)
        self.session.edit(CORRECTIONS, others, f"Discard the correction of pair {pair + 1:,}")

    def _meant(self) -> AlignmentScene | None:
        """Waits for the scene of the pair that the user has turned to. No other may be edited."""
        self._view.page.catch_up()
        return self.scene if self.scene and self.scene.pair == self.session.place.pair else None

    def _correct(self, change: Callable[[Correction], Correction], even_if_same: bool = False) -> None:
        if scene := self._meant():
            project = self.session.project
            after = change(before := scene.current_links(project))
            if after != before or (even_if_same and not correction_of(project, scene.pair)):
                corrections = with_correction(project[CORRECTIONS], after)
                self.session.edit(CORRECTIONS, corrections, f"Correct pair {scene.pair + 1:,}")


def decide(session: Session, pairs: Collection[int], decision: Decision) -> None:
    """Keeps or rejects some pairs, as one step of undo."""
    which = f"pair {next(iter(pairs)) + 1:,}" if len(pairs) == 1 else f"{len(pairs):,} pairs"
    decided = with_decision(session.project, pairs, decision)
    session.edit_together({slot: decided[slot] for slot in _DECIDED}, f"{_VERBS[decision]} {which}")


def retype(session: Session, pair: int, source: str, target: str, repeats: Collection[int] = ()) -> None:
    """Gives a pair, and perhaps its repeats, new text."""
    edited = session.project
    for each in (pair, *repeats):
        edited = with_edit(edited, each, source, target)
    session.edit_together({slot: edited[slot] for slot in _DECIDED}, f"Edit pair {pair + 1:,}")
