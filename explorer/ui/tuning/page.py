"""The pages that show the weights on a line share its scene, the steps of the run, and the right pane."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from explorer.engine.decoding.features import GROUPS
from explorer.project.state import Stage
from explorer.project.tuning import DEVELOPMENT, Tuning
from explorer.ui.pages import Page
from explorer.ui.pictures.numbers import number
from explorer.ui.tuning.candidates import CandidatePanel, ChangedWinners, SentenceTable
from explorer.ui.tuning.moments import feature_titles
from explorer.ui.tuning.scene import Line, Selection
from explorer.ui.tuning.state import TuningState
from explorer.ui.widgets.basics import STRETCH, button, column, enable, explain, label, panel, readout, row
from explorer.ui.widgets.controls import check_box, show_value, spin_box
from explorer.ui.widgets.more import Tabs
from explorer.ui.widgets.table import Column, Table

SCORES = {
    "Winners in the n-best lists": "The score of the candidates that the weights choose: what a search sees.",
    "After decoding": "The decoder may find translations that the lists lack. The Decoder view shows these.",
    "On the held-out set": "The score on sentences never tuned on. Overfitting raises only the other two.",
}
_UNTUNED = "Tune fits the weights to these sentences. You can then step through what it did."
_RANKS = {name: n for n, name in enumerate(name for titles in GROUPS.values() for name in titles)}


class WeightsPane(QWidget):
    """Shows the scores of the weights on show, the button that tunes, and the weights themselves."""

    def __init__(self, state: TuningState) -> None:
        super().__init__()
        self._state, self._heading = state, label(role="heading", wrap=True)
        self._scores = [explain(label(role="large"), name, about) for name, about in SCORES.items()]
        self._score_rows = [panel(row(label(each.accessibleName()), STRETCH, each)) for each in self._scores]
        about = "Searches the lists, decodes and merges, round after round, by the method on show."
        self._tune = button("Tune", about, partial(state.extend, "Tuning"), primary=True)
        about = "Decodes with the weights on show, and adds the new candidates to the lists."
        self._decode = button("Decode again", about, partial(state.extend, "Decoding"))
        use = button("Use these weights", "Makes them the project's. That can be undone.", self._use)
        back = button("Show mine", "Goes back to the project's weights.", state.show_own_weights)
        looking = label("You are only looking at these weights.", "muted")
        self._looking = panel(column(looking, row(use, back, STRETCH, gap=4), gap=2))
        self._verdict = readout("Result of tuning", role="muted")
        for each in (self._verdict, self._looking):  # One takes the other's place, and nothing below moves.
            each.setMinimumHeight(round(3.3 * self.fontMetrics().height()))

        self.table, self._about = Table("Weights", state.choose_axis, header=False), label("", "muted", True)
        about, look = "A candidate's model score is Σ weight × feature.", {"decimals": 3, "singleStep": 0.01}
        self._number = spin_box("Chosen weight", about, (-1e6, 1e6), state.move_weight, **look)
        self._number.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._lock = check_box("Lock", "Keeps tuning from changing the chosen weight.", state.lock)
        self._about.setMinimumHeight(3 * self.fontMetrics().height())
        self._about.setAlignment(Qt.AlignmentFlag.AlignTop)
        weights = panel(column((self.table, 1), row((self._number, 1), self._lock), self._about, gap=4))
        self.candidates, self.changes = CandidatePanel(state), ChangedWinners(state)
        parts = {"Weights": weights, "Candidates": self.candidates, "Changed winners": self.changes}
        about = "The weights, the sentence's candidates, or what changes at a step."
        self.tabs = Tabs("Details", about, parts)
        self.tabs.bar.setStyleSheet("QTabBar::tab { padding: 6px 4px; }")
        self.tabs.bar.currentChanged.connect(state.changed)
        scores = column(self._heading, *self._score_rows, gap=0)
        buttons = row(self._tune, self._decode, STRETCH, gap=4)
        self.setLayout(column(scores, buttons, self._looking, self._verdict, (self.tabs, 1), gap=4))
        state.session.jobs.changed.connect(self._enable)

    def show_weights(self, tuning: Tuning) -> None:
        state, project, titles = self._state, self._state.session.project, feature_titles(tuning)
        weights, locked, count = state.weights, tuning.locked(project), len(tuning.run.pool)
        given, references = len(project[DEVELOPMENT] or ()), len(tuning.scorer.references)
        pairs = f"{count:,}" + f" of {given:,}" * (count < given and tuning.has_decoder)
        more = f", with {references} references each" * (references > 1)
        self._heading.setText(f"{tuning.run.pool.metric.value} of {pairs} sentences{more}")
        decoded = tuning.run.round_with(weights)
        for n, score in enumerate((decoded.score, decoded.held_out) if decoded else (None, None), 1):
            self._scores[n].setText("–" if score is None else f"{score:.2f}")
        self._score_rows[1].setVisible(tuning.has_decoder)
        self._score_rows[2].setVisible(tuning.run.rounds[0].held_out is not None)
        self._decode.setVisible(tuning.has_decoder and not decoded)
        self._looking.setVisible(not state.shows_own_weights)
        self._verdict.setText(tuning.verdict(project) if tuning.run.is_tuned else _UNTUNED)
        self._verdict.setVisible(state.shows_own_weights)

        columns = [
            Column("Feature", lambda n: titles[n] + " (locked)" * bool(locked[n])),
            Column("Weight", weights.__getitem__, "Choose a weight to plot along it.", number, 8),
        ]
        ranks = [_RANKS.get(name, len(_RANKS)) * tuning.has_decoder for name in tuning.names]
        self.table.update_rows(columns, np.argsort(ranks, kind="stable"))
        self.table.choose(state.feature)
        show_value(self._number, weights[state.feature])
        self._lock.setChecked(bool(locked[state.feature]))
        self._about.setText(tuning.features[state.feature].explanation)
        self._enable()

    def show_selection(self, shown: Selection) -> None:
        self._scores[0].setText(f"{shown.score:.2f}")
        if isinstance(part := self.tabs.page, CandidatePanel | ChangedWinners):
            part.show_selection(shown)

    def open_candidate(self, candidate: int) -> None:
        self.tabs.show_page(self.candidates)
        self._state.choose_candidate(candidate)

    def open_edge(self, edge: int) -> None:
        self.tabs.show_page(self.changes)
        self._state.choose_edge(edge)

    def _enable(self) -> None:
        enable(self._state.can_start, self._tune, self._decode)
        enable(not self._state.is_opening, self._number, self._lock)  # Until then no weight is chosen.

    def _use(self) -> None:
        self._state.set_weights(self._state.weights, "Use the weights of a step")


class LinePage(Page[Line]):
    activity = "Finding the envelopes"
    widths = 250, 315

    def __init__(self, state: TuningState, weights: WeightsPane, sentences: SentenceTable | None) -> None:
        super().__init__(state.session)
        self.state, self.timeline, self.tools = state, state.timeline, [state.method]
        self.left, self.right = self._sentences, self.weights = sentences, weights
        self.clears = [weights.table, weights.candidates, weights.changes, *filter(None, [sentences])]

    def show_selection(self, shown: Selection) -> None:
        """Draws the page's own picture."""

    def stages(self) -> Sequence[Stage[Any]]:
        return (self.state.stage,) if self.state.stage else ()

    def is_offered(self) -> bool:
        return self.state.stage is not None

    def subject(self) -> object:
        return self.state.line

    def scene_call(self) -> partial[Line] | None:
        return self.state.scene_call()

    def redraw(self) -> None:
        shown = self.state.selection(self.scene) if self.scene else None
        if self.state.tuning:
            self.weights.show_weights(self.state.tuning)
        if shown:
            if self._sentences:
                self._sentences.show_selection(shown)
            self.weights.show_selection(shown)
            self.show_selection(shown)
