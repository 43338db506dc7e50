"""The data page gives tuning its sets, its metric and its settings, and exports the weights."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QGridLayout

from explorer.engine.corpus.corpus import Corpus
from explorer.engine.tuning.metrics import Metric
from explorer.formats.moses.nbest import weight_lines
from explorer.project import tuning
from explorer.project.translation import WEIGHTS
from explorer.project.tuning import ANOTHER_DECODER, DEVELOPMENT, HELD_OUT, METRIC, MORE_REFERENCES, TUNING
from explorer.project.tuning.imported_lists import IMPORTED, ImportedLists, import_lists, read_references
from explorer.project.tuning.sets import UsablePairs, held_out_pairs, references_for, usable_pairs
from explorer.ui.importing.opening import open_set
from explorer.ui.pages import Page
from explorer.ui.tuning.state import TuningState
from explorer.ui.widgets.basics import STRETCH, button, column, enable, label, row, say
from explorer.ui.widgets.controls import Choice
from explorer.ui.widgets.dialogs import action, ask_to_open, export_lines, inform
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
_DEVELOPMENT, _HELD_OUT = "Load a development set", "Load a held-out set"
_REFERENCES = "Choose further references, one translation a line"
_LISTS = "Import an n-best list in Moses's format"


class DataPage(Page[None]):
    name, title = "data", "Data"

    def __init__(self, state: TuningState, on_loaded: Callable[[], object]) -> None:
        super().__init__(session := state.session)
        self._state, self._on_loaded, self._states = state, on_loaded, [label(wrap=True) for _ in _PARTS]
        commands: dict[str, Callable[[], object]] = {
            "Load a Development Set…": partial(open_set, self, session, _DEVELOPMENT, self._take_development),
            "Add References…": partial(ask_to_open, self, _REFERENCES, self._add_references, several=True),
            "Load a Held-out Set…": partial(open_set, self, session, _HELD_OUT, self._take_held_out),
            "Import an N-best List…": partial(ask_to_open, self, _LISTS, self._import_lists),
            "Close the N-best List": partial(session.edit, IMPORTED, None, "Close the n-best list"),
            "Export the Weights…": self._export,
        }
        self.file_actions = [action(self, text, command) for text, command in commands.items()]
        self.settings = action(self, "Tuning Settings…", self._edit_settings)
        abouts = *[*_PARTS.values()][:4], "Goes back to the project's own run.", "Writes them as a table."
        self._buttons = [
            button(text.capitalize(), about, command, primary=about is abouts[0])
            for (text, command), about in zip(commands.items(), abouts, strict=True)
        ]
        self._metric = Choice("Metric", _PARTS["Metric"], self._choose_metric, {m: m.value for m in Metric})
        grid = QGridLayout()
        grid.setSpacing(20)
        controls = [*map(column, self._buttons[:3]), column(*self._buttons[3:5]), column(self._metric)]
        for n, (heading, about) in enumerate(_PARTS.items()):
            words = column(label(heading, "heading"), label(about, "muted", True), self._states[n], gap=2)
            grid.addLayout(words, n, 0)
            grid.addLayout(controls[n], n, 1)
        grid.addWidget(self._buttons[5], len(_PARTS), 1)
        grid.setColumnStretch(0, 1)
        title = label("Sentences with reference translations, to tune on", "title", wrap=True)
        self.setLayout(row(STRETCH, (column(STRETCH, title, grid, STRETCH, gap=18), 4), STRETCH))
        session.changed.connect(self.refresh)  # Its commands are in the File menu, whatever the page.
        self.refresh()

    def refresh(self) -> None:
        project, imported = self.session.project, self.session.project[IMPORTED]
        development, held_out = (
            f"{len(each):,} pairs{each.name and f', from {each.name}'}" if each else ""
            for each in (project[DEVELOPMENT], project[HELD_OUT])
        )
        more = f"{len(project[MORE_REFERENCES])} for each sentence" * bool(project[MORE_REFERENCES])
        for n, text in enumerate((development, more, held_out, imported.name if imported else "", "")):
            say(self._states[n], text)
        _, references, _, _, close, export = zip(self.file_actions, self._buttons, strict=True)
        enable(self._state.stage is TUNING, *references)
        enable(imported, *close)
        enable(self._state.tuning, *export)
        self._metric.choose(project[METRIC])

    def _build(self) -> None:
        if stage := self._state.stage:
            self.session.build(stage)
            self._on_loaded()

    def _choose_metric(self, metric: Metric) -> None:
        self.session.edit(METRIC, metric, f"Optimise {metric.value}")
        self._build()

    def _take_development(self, corpus: Corpus) -> None:
        project = self.session.project
        more = references_for(corpus, project[DEVELOPMENT], project[MORE_REFERENCES])
        self._take_set(_DEVELOPMENT, partial(usable_pairs, project, corpus, more))

    def _take_held_out(self, corpus: Corpus) -> None:
        project = self.session.project
        self._take_set(_HELD_OUT, partial(held_out_pairs, project, corpus, project[DEVELOPMENT]))

    def _add_references(self, paths: list[Path]) -> None:
        project, earlier = self.session.project, self.session.project[MORE_REFERENCES]
        if corpus := project[DEVELOPMENT]:
            read = (read_references(path, len(corpus), "the development set") for path in paths)
            self._take_set("Add references", lambda: usable_pairs(project, corpus, (*earlier, *read)))

    def _take_set(self, what: str, check: Callable[[], UsablePairs]) -> None:
        """Makes the edit unless the set is refused, and says what is left out of it."""
        before = self.session.project

        def take(pairs: UsablePairs) -> None:
            project, told = self.session.project, [each.message for each in pairs.left_out]
            if project.corpus is not before.corpus or project[DEVELOPMENT] is not before[DEVELOPMENT]:
                return  # The check no longer holds.
            if what == _HELD_OUT:
                self.session.edit(HELD_OUT, pairs.corpus, what)
            else:
                new, more = pairs.corpus, tuple(pairs.references[1:])
                self.session.edit_together({DEVELOPMENT: new, MORE_REFERENCES: more, IMPORTED: None}, what)
            if project[MORE_REFERENCES] and not self.session.project[MORE_REFERENCES]:
                told.append("The further references went with the earlier set. Undo brings both back.")
            self._build()
            if told:
                inform(self, "\n\n".join(told))

        self.session.jobs.start(what, "Checking the set", check, take)

    def _import_lists(self, paths: list[Path]) -> None:
        def read(references: list[Path]) -> None:
            self.session.jobs.start(self, "Reading the n-best list", import_lists(paths[0], references), take)

        def take(imported: ImportedLists) -> None:
            others = {name: w for name, w in self.session.project[WEIGHTS].items() if name != ANOTHER_DECODER}
            self.session.edit_together({IMPORTED: imported, WEIGHTS: others}, "Import an n-best list")
            self._build()

        ask_to_open(self, f"Choose the references for {paths[0].name}", read, several=True)

    def _export(self) -> None:
        if shown := self._state.tuning:
            lines = weight_lines(shown.named(shown.weights(self.session.project)))
            export_lines(self, self.session, "Export the weights", "weights.tsv", lines)

    def _edit_settings(self) -> None:
        is_own = self.session.project[IMPORTED] is None
        slot = tuning.TUNING_SETTINGS if is_own else tuning.IMPORTED_SETTINGS
        edit_settings(self, self.session, slot, "Tuning settings", _SEARCH_FIELDS + _LOOP_FIELDS * is_own)
