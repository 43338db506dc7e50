"""A table's pairs are listed and drawn as boxes, and any box that the user drags gets a verdict."""

import re
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Signal

from explorer.engine.errors import InputError
from explorer.engine.phrases.boxes import PhraseBox, PhrasePair
from explorer.formats.moses.phrase_table import phrase_table_lines
from explorer.project.phrases import untiled_report
from explorer.project.translation import SYSTEM
from explorer.ui.phrases.box_scene import BoxScene, box_scene
from explorer.ui.phrases.choices import Choices, MatrixPage
from explorer.ui.phrases.entry_list import EntryList
from explorer.ui.phrases.find_page import sentence_columns
from explorer.ui.phrases.models import MODELS, PhraseModel
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.matrix import Box
from explorer.ui.pictures.matrix_view import MatrixView
from explorer.ui.pictures.numbers import number
from explorer.ui.widgets.basics import STRETCH, button, column, explain, panel, readout
from explorer.ui.widgets.dialogs import action, export_lines
from explorer.ui.widgets.more import Tabs
from explorer.ui.widgets.table import Column, Table


class TablePage(MatrixPage[BoxScene]):
    revealed = Signal()  # It has something to show, so the view must turn to it.

    name, title = "table", "Table"
    activity = "Working out the picture"
    widths = 400, 280

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices, MatrixView("Phrase boxes", drag_boxes=True), "Worked scores")
        explain(self.matrix, "Phrase boxes", "Drag any box, or use Shift and the arrows, for its verdict.")
        self.matrix.box_dragged.connect(self._drag)
        self.left = self._list = EntryList(self.session)
        self._list.changed.connect(self.follow)
        self._list.chosen.connect(self._choose)
        self.export_action = action(self, "Export Listed Phrase Pairs…", self._export)
        self.more.append(self.export_action)

        self._sentences = Table("Occurrences", self._visit, self._show_in_alignment, header=False)
        self._rivals = Table("Translations of the phrase", self._choose_rival)
        self._comparison = Chalkboard("The pair in each table", largest=1)
        self._left_out = readout("Pairs left out", role="muted")
        follow = button("Show in Alignment", "Opens this box's first link.", self._show_in_alignment)
        parts = {
            "Scores": panel(column(self.sums, STRETCH, self._left_out)),
            "Sentences": panel(column((self._sentences, 1), follow)),
            "Rivals": panel(column((self._rivals, 1), self._comparison)),
        }
        self.right = Tabs("About the pair", "Its scores, its occurrences, and other translations.", parts)
        self.clears += [self._sentences, self._rivals, self._comparison]
        self.awaits.append(self._list)
        self.reset()

    def reset(self) -> None:
        self._phrase = self.session.place.phrase  # as it was last seen
        self._box: tuple[int, PhraseBox] | None = None  # dragged, or visited, in that sentence pair
        self._seeks_from: int | None = None  # the pair on show when the phrases were chosen
        self._list.reset()

    def notice_place(self) -> None:
        """Brings a phrase pair that was chosen in another view into sight, in a table that has it."""
        place, project = self.session.place, self.session.project
        is_new, self._phrase = place.phrase != self._phrase, place.phrase
        if is_new and (phrases := self._phrases) and place.view == "Phrases":
            tables = {model: table for model in MODELS if (table := model.table(project)) is not None}
            holders = [model for model, table in tables.items() if table.find(*phrases) is not None]
            preferred = [*(m for m in MODELS if m.system == project[SYSTEM]), self.choices.model, *holders]
            self._box, self._seeks_from = None, place.pair
            self.reveal(next((model for model in preferred if model in holders), self.choices.model))

    def reveal(self, model: PhraseModel) -> None:
        self.choices.model = model
        self._list.clear_filters()
        self.revealed.emit()

    def select(self, name: str) -> None:
        """Draws a box, given as its rows and its columns from 1: “1-2 1-4”."""
        ends, matrix = [int(each) for each in re.findall("[0-9]{1,4}", name)], self.matrix.matrix
        spans = [range(first - 1, last) for first, last in zip(ends[::2], ends[1::2], strict=False)]
        corners = list(zip(*((span[0], span[-1]) for span in spans if span), strict=True))
        if not (matrix and len(ends) == 4 and all(spans) and all(cell in matrix for cell in corners)):
            raise InputError("A box is its first and last row, and its first and last column: “1-2 1-4”.")
        self._drag(Box(spans[0], spans[1]))

    def open_pair(self, phrases: PhrasePair) -> None:
        self._choose(phrases)
        self.reveal(self.choices.model)

    def scene_call(self) -> partial[Any] | None:
        project, model, pair = self.choices.project(), self.choices.model, self.choices.pair
        if not len(project.corpus) or (links := self._list.follow(project, model)) is None:
            return None
        box = self._box[1] if self._box and self._box[0] == pair else None
        seeks = self._seeks_from == pair
        rated = links, self._list.confidences.value, self._list.least
        return partial(box_scene, project, model, *rated, self._phrases, pair, box, seeks)

    def show_scene(self, scene: BoxScene) -> None:
        project, rivals = self.session.project, scene.rivals
        self.matrix.show_matrix(scene.matrix)
        self.sums.show_sum(scene.scores)
        self._left_out.setText(untiled_report(project) if self.choices.model.has_em else "")

        # Visiting an occurrence must not scroll the list of them.
        columns, here = sentence_columns(project.corpus, scene.occurrence), scene.found[:, 0] == scene.pair
        self._sentences.update_rows(columns, np.arange(len(here)))
        if self._sentences.current not in np.flatnonzero(here):
            self._sentences.choose(int(here.argmax()) if here.any() else None)

        def chances(name: str) -> Column:
            about = f"How likely it is in the {name.lower()} table, given the source phrase."
            p, short = rivals.chances[name], partial(number, digits=2)
            return Column(name, p.__getitem__, about, short, 6, lambda n: p[n] or 0)

        targets = Column.of_text("Translation", lambda n: " ".join(rivals.targets[n]))
        self._rivals.show_rows([targets, *map(chances, rivals.chances)], range(len(rivals.targets)))
        self._rivals.choose(rivals.own)
        self._comparison.show_sum(rivals.comparison, ["This pair", *rivals.chances] * bool(rivals.chances))

    def redraw(self) -> None:
        super().redraw()
        if scene := self.scene:
            self._list.choose(self._phrases)  # The page's own example does not scroll the list.
            if self._seeks_from == self.choices.pair and scene is self.computed.value:
                self._seeks_from = None
                self.choices.go(pair=scene.pair)

    @property
    def _phrases(self) -> PhrasePair | None:
        phrase = self.session.place.phrase
        return (tuple(phrase[0].split(" ")), tuple(phrase[1].split(" "))) if phrase else None

    def _choose(self, phrases: PhrasePair, at: tuple[int, PhraseBox] | None = None) -> None:
        pair = at[0] if at else self.choices.pair
        self._phrase = " ".join(phrases[0]), " ".join(phrases[1])
        self._box, self._seeks_from = at, None if at else pair
        self.choices.go(pair=pair, phrase=self._phrase)

    def _choose_box(self, pair: int, box: PhraseBox) -> None:
        self._choose(box.phrases(self.choices.model.linked_pair(self.session.project, pair)), (pair, box))

    def _drag(self, box: Box) -> None:
        if self.scene:  # The box is on the sentences that are drawn, whatever others are on their way.
            self._choose_box(self.scene.pair, PhraseBox(box.source, box.target))

    def _visit(self, row: int) -> None:
        if self.scene:
            pair, (source,), (target,) = self.scene.occurrence(row)
            self._choose_box(pair, PhraseBox(source, target))

    def _choose_rival(self, row: int) -> None:
        if self.scene and self.scene.phrases:
            self._choose((self.scene.phrases[0], self.scene.rivals.targets[row]))

    def _show_in_alignment(self) -> None:
        self.computed.wait()
        if self.scene:
            self.session.go(view="Alignment", pair=self.scene.pair, cell=self.scene.first_link)

    def _export(self) -> None:
        if (listed := self._list.listed.wait()) is None:
            self.session.notice.emit("No phrase pairs are listed. Open the Phrases view first.")
        else:
            lines = phrase_table_lines(listed.table, listed.rows)
            export_lines(self, self.session, "Export as a Moses phrase table", "phrase-table.txt", lines)
