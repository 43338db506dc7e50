"""The compare page keeps sets of weights under names, and compares two by a paired bootstrap."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from explorer.engine.arrays import Float64
from explorer.engine.steps import Steps
from explorer.engine.tuning.bootstrap import SAMPLES, Comparison
from explorer.project.state import Project, Stage
from explorer.project.translation import TRANSLATOR
from explorer.project.tuning import TUNING, WEIGHT_SETS, Tuning
from explorer.project.tuning.evaluation import compare_weights
from explorer.ui.pages import Page
from explorer.ui.pictures.plot import Plot, Series, round_ticks
from explorer.ui.tuning.state import TuningState
from explorer.ui.widgets.basics import STRETCH, button, column, label, panel, row
from explorer.ui.widgets.controls import Choice, text_field
from explorer.ui.widgets.table import Column, Table

DEFAULT, PRESENT = "Default weights", "Present weights"
_BINS = 30

Verdict = tuple[Comparison, str]  # with what it means, in words


class ComparePage(Page[Verdict]):
    name, title, activity = "compare", "Compare", "Comparing the weights"

    def __init__(self, state: TuningState) -> None:
        super().__init__(state.session)
        self._state, self._table = state, Table("Weight sets", self.redraw, self._use)
        about = "A name for the present weights."
        self._name = text_field("Name of the set", about, "Name", on_enter=self._keep)
        self._name.setMaxLength(80)
        keep = button("Keep", "Keeps the present weights under this name, in the project.", self._keep)
        self._use_button = button("Use", "Makes the chosen set the present weights.", self._use)
        self._delete_button = button("Delete", "Forgets the chosen set.", self._delete)
        buttons = row(self._use_button, self._delete_button, STRETCH)
        self.left = panel(column(row((self._name, 1), keep), (self._table, 1), buttons))
        about = "One of the two sets to compare."
        self._choices = [Choice(name, about, self.follow, letters=8) for name in ("First set", "Second set")]
        redraws = f"Of {SAMPLES:,} redraws of the sentences"
        self.picture = self._plot = Plot("Bootstrap differences", y=redraws)
        self.clears = [self._plot]
        head = row(label("Compare"), (self._choices[0], 1), label("with"), (self._choices[1], 1))
        self.setLayout(column(head, (self._plot, 1), self.caption))

    def stages(self) -> Sequence[Stage[Any]]:
        stage = self._state.stage
        return (TUNING, TRANSLATOR) if stage is TUNING else (stage,) if stage else ()

    def is_offered(self) -> bool:
        return self._state.stage is not None

    def refresh(self) -> None:
        names = list(self._sets())
        self._table.show_rows([Column("Weight sets", names.__getitem__)], range(len(names) - 1))
        for choice, usual in zip(self._choices, (DEFAULT, PRESENT), strict=True):
            choice.offer(names, choice.value if choice.value in names else usual)

    def scene_call(self) -> partial[Any] | None:
        if not (tuning := self._state.tuning):
            return None
        chosen = [(choice.value, self._sets()[choice.value]) for choice in self._choices]
        return partial(_compared, tuning, chosen, project=self.session.project)

    def show_scene(self, scene: Verdict) -> None:
        comparison, verdict = scene
        counts, edges = np.histogram(comparison.differences, _BINS)
        width, middles = edges[1] - edges[0], (edges[1:] + edges[:-1]) / 2
        is_gain = comparison.metric.sign * middles > 0
        sides = [("gain", is_gain), ("loss", ~is_gain)] if any(comparison.wins) else [("muted", counts >= 0)]
        low, high = min(edges[0], 0), max(edges[-1], 0)
        ticks = {value / width: text for value, text in round_ticks(low, high, 8).items()}
        self._plot.titles = f"{comparison.metric.value} of the second, less the first", self._plot.titles[1]
        bars = (Series(counts[own], middles[own] / width, ink, "bars") for ink, own in sides)
        self._plot.show_series(*bars, now=0, x_range=(low / width, high / width), x_ticks=ticks)
        self.caption.setText(verdict)

    def redraw(self) -> None:
        self._use_button.setEnabled(self._table.current is not None)
        self._delete_button.setEnabled(bool(self._table.current))
        if self.computed.is_awaited:
            self.clear()
            self.caption.setText(f"{self.activity}…")

    def _sets(self) -> dict[str, Float64]:
        """Gives the default weights, the user's sets, and the present weights."""
        if not (tuning := self._state.tuning):
            return {}
        kept = {DEFAULT: {}, **self.session.project[WEIGHT_SETS].get(tuning.system, {})}
        present = tuning.weights(self.session.project)
        return {name: tuning.vector(each) for name, each in kept.items()} | {PRESENT: present}

    def _store(self, name: str, weights: Float64 | None, description: str) -> None:
        if tuning := self._state.tuning:
            sets = self.session.project[WEIGHT_SETS]
            own = {other: kept for other, kept in sets.get(tuning.system, {}).items() if other != name}
            own |= {} if weights is None else {name: tuning.named(weights)}
            self.session.edit(WEIGHT_SETS, {**sets, tuning.system: own}, description)

    def _keep(self) -> None:
        """Keeps the present weights. A name that is taken gets a number, so that no set is lost."""
        sets, wanted = self._sets(), self._name.text().strip() or "Set"
        names = (f"{wanted} {n}" if n > 1 else wanted for n in count(1))
        name = next(each for each in names if each not in sets)
        self._store(name, sets[PRESENT], f"Keep “{name}”")
        self._name.clear()

    def _use(self) -> None:
        if (chosen := self._table.current) is not None:
            name, weights = list(self._sets().items())[chosen]
            self._state.set_weights(weights, f"Use “{name}”")

    def _delete(self) -> None:
        if chosen := self._table.current:
            name = list(self._sets())[chosen]
            self._store(name, None, f"Delete “{name}”")


def _compared(tuning: Tuning, chosen: list[tuple[str, Float64]], project: Project) -> Steps[Verdict]:
    (first, one), (second, other) = chosen
    comparison, where = yield from compare_weights(project, tuning, one, other)
    (low, high), wins, scores = comparison.interval, comparison.wins, comparison.scores
    luck = "That may be luck." if comparison.could_be_chance else "That is unlikely to be luck."
    outcome = f"“{(first, second)[wins[1] > wins[0]]}” is better in {max(wins):.1%} of the redraws. {luck}"
    return comparison, (
        f"{comparison.metric.value} on {where}: “{first}” {scores[0]:.2f}, “{second}” {scores[1]:.2f}. "
        f"The difference is {comparison.difference:+.2f} (95%: {low:+.2f} to {high:+.2f}). "
        + (outcome if any(wins) else "They score the same in every redraw.")
    )
