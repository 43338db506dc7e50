"""The data page gives tuning its sets, its metric and its settings, and exports the weights."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QMessageBox

from explorer.engine.corpus.corpus import Corpus
from explorer.engine.tuning.metrics import Metric
from explorer.formats.moses.nbest import weight_lines
from explorer.project.state import Input
from explorer.project.translation import WEIGHTS
from explorer.project.tuning import (
    ANOTHER_DECODER,
    DEVELOPMENT,
    HELD_OUT,
    IMPORTED_SETTINGS,
    METRIC,
    MORE_REFERENCES,
    TUNING,
    TUNING_SETTINGS,
)
from explorer.project.tuning.imported_lists import IMPORTED, ImportedLists, import_lists, read_references
from explorer.project.tuning.sets import UsablePairs, held_out_pairs, references_for, usable_pairs
from explorer.ui.importing.opening import open_set
from explorer.ui.pages import Page
from explorer.ui.tuning.state import TuningState
from explorer.ui.widgets.basics import STRETCH, button, column, explain, label, row
from explorer.ui.widgets.dialogs import action, ask_to_open, export_lines, message_box
from explorer.ui.widgets.settings import Field, edit_settings

_SEARCH_FIELDS = (
    Field("random_directions", "Random directions", "How many each pass searches, after the axes.", (0, 100)),
    Field("restarts", "Restarts", "Further searches in each round, from random starts.", (0, 1000)),
    Field("seed", "Seed", "The same seed gives the same run."),
)
_LOOP_FIELDS = (
    Field("rounds", "Most rounds", "Tuning stops earlier if no candidate is new.", (1, 30)),
    Field("candidates", "Candidates", "How many each round asks for, for each sentence.", (2, 500)),
)
_PARTS = {
    "Development set": "A few hundred pairs from outside the training corpus. Weights are fitted to them.",
    "Further references": "Other translations of the same sentences, one a line.",
    "Held-out set": "Pairs that are only scored, to show whether a gain carries over to other text.",
    "N-best list": "Another decoder's candidates, in Moses's format. It needs no trained system.",
    "Metric": "The score to optimise. Changing it keeps the run, and scores it again.",
}


class DataPage(Page[None]):
    name, title = "data", "Data"

    loaded = Signal()  # There is something new to tune on.

    def __init__(self, state: TuningState) -> None:
        super().__init__(state.session)
        self._state, self._states = state, [label(wrap=True) for _ in _PARTS]
        commands = {
            "Load a Development Set…": self._ask_for_development,
            "Add References…": self._ask_for_references,
            "Load a Held-out Set…": self._ask_for_held_out,
            "Import an N-best List…": self._ask_for_lists,
            "Close the N-best List": self._close_lists,
            "Export the Weights…": self._export,
        }
        self.file_actions = [action(self, text, command) for text, command in commands.items()]
        self.settings = action(self, "Tuning Settings…", self._edit_settings)
        abouts = [
            *list(_PARTS.values())[:4],
            "Goes back to the project's own run.",
            "Writes them as a table.",
        ]
        self._buttons = [
            button(each.text().capitalize(), about, each.trigger, primary=each is self.file_actions[0])
            for each, about in zip(self.file_actions, abouts, strict=True)
        ]
        self._metric = explain(QComboBox(), "Metric", _PARTS["Metric"])
        self._metric.addItems([metric.value for metric in Metric])
        self._metric.textActivated.connect(self._choose_metric)
        grid = QGridLayout()
        grid.setSpacing(20)
        controls = [*map(column, self._buttons[:3]), column(*self._buttons[3:5]), column(self._metric)]
        for n, (heading, about) in enumerate(_PARTS.items()):
            grid.addLayout(
                column(label(heading, "heading"), label(about, "muted", True), self._states[n], gap=2), n, 0
            )
            grid.addLayout(controls[n], n, 1)
        grid.addWidget(self._buttons[5], len(_PARTS), 1)
        grid.setColumnStretch(0, 1)
        title = label("Tuning needs sentences with reference translations", "title", wrap=True)
        self.setLayout(row(STRETCH, (column(STRETCH, title, grid, STRETCH, gap=18), 4), STRETCH))
        self.session.changed.connect(self._enable)
        self._enable()

    def refresh(self) -> None:
        project, imported = self.session.project, self.session.project[IMPORTED]
        development, held_out = (
            f"{len(each):,} pairs{each.name and f', from {each.name}'}" if each else ""
            for each in (project[DEVELOPMENT], project[HELD_OUT])
        )
        more = f"{len(project[MORE_REFERENCES])} for each sentence" * bool(project[MORE_REFERENCES])
        for state, text in zip(
            self._states, (development, more, held_out, imported.name if imported else "", ""), strict=True
        ):
            state.setText(text)
            state.setVisible(bool(text))
        self._metric.setCurrentText(project[METRIC].value)

    def _enable(self) -> None:
        stage = self._state.stage
        allowed = (
            True,
            stage is TUNING,
            True,
            True,
            stage not in (None, TUNING),
            self._state.tuning is not None,
        )
        for each, control, is_allowed in zip(self.file_actions, self._buttons, allowed, strict=True):
            each.setEnabled(is_allowed)
            control.setEnabled(is_allowed)

    def _build(self) -> None:
        if stage := self._state.stage:
            self.session.build(stage)
            self.loaded.emit()

    def _choose_metric(self, name: str) -> None:
        self.session.edit(METRIC, Metric(name), f"Optimise {name}")
        self._build()

    def _close_lists(self) -> None:
        self.session.edit_together({IMPORTED: None}, "Close the n-best list")

    def _take_set(
        self, description: str, values: dict[Input[Any], Any], check: Callable[[], UsablePairs], *notes: str
    ) -> None:
        """Makes the edit unless the set is refused, and says what is left out of it."""
        training = self.session.project.corpus

        def take(pairs: UsablePairs) -> None:
            if self.session.project.corpus is training:
                self.session.edit_together(values, description)
                self._build()
                if told := [*(each.message for each in pairs.left_out), *notes]:
                    message_box(self, QMessageBox.Icon.Information, "\n\n".join(told)).open()

        self.session.jobs.call(description, "Checking the set", check, take)

    def _ask_for_development(self) -> None:
        def take(corpus: Corpus) -> None:
            project = self.session.project
            more = references_for(corpus, project[DEVELOPMENT], project[MORE_REFERENCES])
            dropped = "The further references went with the earlier set. Undo brings both back."
            self._take_set(
                "Load a development set",
                {DEVELOPMENT: corpus, MORE_REFERENCES: more, IMPORTED: None},
                lambda: usable_pairs(project, corpus, more),
                *([dropped] if project[MORE_REFERENCES] and not more else []),
            )

        open_set(self, self.session, "Load a development set", take)

    def _ask_for_held_out(self) -> None:
        def take(corpus: Corpus) -> None:
            project = self.session.project
            check = partial(held_out_pairs, project, corpus, project[DEVELOPMENT])
            self._take_set("Load a held-out set", {HELD_OUT: corpus}, check)

        open_set(self, self.session, "Load a held-out set", take)

    def _ask_for_references(self) -> None:
        development = self.session.project[DEVELOPMENT]
        assert development is not None

        def take(more: list[list[str]]) -> None:
            project = self.session.project
            if project[DEVELOPMENT] is development:
                references = (*project[MORE_REFERENCES], *more)
                check = partial(usable_pairs, project, development, references)
                self._take_set("Add references", {MORE_REFERENCES: references}, check)

        def read(paths: list[Path]) -> None:
            def work() -> list[list[str]]:
                return [read_references(path, len(development), "the development set") for path in paths]

            self.session.jobs.call(self, "Reading references", work, take)

        ask_to_open(self, "Choose further references, one translation a line", read, several=True)

    def _ask_for_lists(self) -> None:
        def take(imported: ImportedLists) -> None:
            weights = {
                system: w for system, w in self.session.project[WEIGHTS].items() if system != ANOTHER_DECODER
            }
            self.session.edit_together({IMPORTED: imported, WEIGHTS: weights}, "Import an n-best list")
            self._build()

        def ask_for_references(paths: list[Path]) -> None:
            def read(references: list[Path]) -> None:
                self.session.jobs.start(
                    self, "Reading the n-best list", import_lists(paths[0], references), take
                )

            ask_to_open(self, f"Choose the references for {paths[0].name}", read, several=True)

        ask_to_open(self, "Import an n-best list in Moses's format", ask_for_references)

    def _export(self) -> None:
        if tuning := self._state.tuning:
            lines = weight_lines(tuning.named(tuning.weights(self.session.project)))
            export_lines(self, self.session, "Export the weights", "weights.tsv", lines)

    def _edit_settings(self) -> None:
        is_own = self.session.project[IMPORTED] is None
        slot, fields = (
            TUNING_SETTINGS if is_own else IMPORTED_SETTINGS,
            _SEARCH_FIELDS + _LOOP_FIELDS * is_own,
        )
        edit_settings(self, self.session, slot, "Tuning settings", fields)
