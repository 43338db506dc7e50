"""One button makes the paper's table on the project's own data."""

from functools import partial
from typing import Any, NamedTuple

from explorer.engine.switches import switched_on
from explorer.project.phrases import JOINT_SETTINGS
from explorer.project.state import Project
from explorer.project.tuning.phrase_trials import (
    COMPARISONS,
    TableComparison,
    compare_tables,
    origin_of_pairs,
    trial_basis,
)
from explorer.ui.computed import Computed
from explorer.ui.pages import Page
from explorer.ui.phrases.choices import Choices, paper_of
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.numbers import number
from explorer.ui.pictures.words import Row, Span
from explorer.ui.widgets.basics import button, column, row

_ABOUT = "Trains each table on your corpus, tunes it briefly, and scores it."
_HEADINGS = "Table", "Phrase pairs", "Seconds", "BLEU", "Change", "Likely range", "Could it be chance?"
_NOTES = {
    "Joint": "Boxes keep to the links that both alignments share.",
    "+ lexical weights": "Each pair is also scored word by word.",
    "+ identical words": "Words that are spelled alike are linked too.",
    "+ dictionary": "So are words that a dictionary pairs.",
    "Heuristic": "Every box that fits the links counts once, without EM.",
}


class ComparisonScene(NamedTuple):
    rows: list[Row]
    caption: str


def comparison_scene(project: Project, comparison: TableComparison | None) -> ComparisonScene:
    if comparison is None:
        rows = [Row([name, *["–"] * (len(_HEADINGS) - 1)], note) for name, note in _NOTES.items()]
        where = f"Each table is tuned briefly and scored, on sentences from {origin_of_pairs(project)}."
        return ComparisonScene(rows, f"This repeats the paper's experiment. {where}")
    rows, above = [], 0.0
    for trial in comparison.rows:
        change: list[str | list[Span]] = ["", "", ""]
        if trial.p_value is not None:  # The change is that between the scores as shown, so that it adds up.
            difference, is_chance = round(trial.bleu, 2) - above, trial.p_value >= 0.05
            color = "muted" if is_chance else "gain" if difference > 0 else "loss"
            change = [
                number(difference, 2, signed=True),
                " to ".join(number(end, 1, signed=True) for end in trial.interval),
                [Span(f"{'Yes' if is_chance else 'Hardly'}: p = {trial.p_value:.3f}", color)],
            ]
        above = round(trial.bleu, 2)
        cells = trial.name, f"{trial.entries:,}", f"{trial.seconds:.2f}", [Span(f"{above:.2f}", bold=True)]
        rows.append(Row([*cells, *change], _NOTES[trial.name]))
    method = "with our refinements" if switched_on(comparison.settings) else f"of {paper_of(project)}"
    caption = (
        f"The joint model {method}, a part at a time, and the heuristic table, on {comparison.sentences:,} "
        "unseen sentences. A change is from the row above, and its range holds 95 % of resampled test sets."
    )
    if comparison.basis != trial_basis(project):
        caption = f"Out of date: the links, constraints or sentences have changed since. {caption}"
    return ComparisonScene(rows, caption)


class ComparePage(Page[ComparisonScene]):
    name, title = "compare", "Compare"

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices.session)
        self._choices, self.tools = choices, [choices.method]
        self.picture = self._board = Chalkboard("Comparison of the tables", largest=1.4)
        self._making: Computed[TableComparison] = Computed(self.session, "Comparing the tables", self._keep)
        self._start = button("Make the table", _ABOUT, self._make, primary=True)
        self.clears = [self._board]
        self.setLayout(column((self._board, 1), row((self.caption, 1), self._start)))

    def scene_call(self) -> partial[Any]:
        project, growing = self.session.project, self._making.record if self._making.is_awaited else None
        known = (each for each in (growing, *project[COMPARISONS]) if isinstance(each, TableComparison))
        own = next((each for each in known if each.settings == self._choices.settings), None)
        return partial(comparison_scene, project, own)

    def show_scene(self, scene: ComparisonScene) -> None:
        self._board.show_sum(scene.rows, _HEADINGS)

    def redraw(self) -> None:
        self._choices.method.setEnabled(True)
        self._start.setEnabled(not self._making.is_awaited)
        if self._making.problem:
            self.caption.setText(self._making.problem)

    def _make(self) -> None:
        project = self.session.project.with_input(JOINT_SETTINGS, self._choices.settings)
        self._making.forget()  # An attempt that was cancelled, or failed, may be made again.
        self._making.ask(partial(compare_tables, project))
        self.follow()

    def _keep(self) -> None:
        """Saves a finished table, in the place of any that the same method gave."""
        if made := self._making.value:
            self._making.forget()
            others = (each for each in self.session.project[COMPARISONS] if each.settings != made.settings)
            self.session.set(COMPARISONS, (made, *others))
        self.follow()
