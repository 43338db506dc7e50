"""The run page plots the scores and the weights through a run, and lists its rounds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.engine.arrays import Float64
from explorer.project.tuning import Tuning
from explorer.ui.pages import Slide
from explorer.ui.pictures.numbers import number
from explorer.ui.pictures.plot import Plot, Series
from explorer.ui.pictures.sketch import beside, inset
from explorer.ui.tuning.moments import Stride
from explorer.ui.tuning.page import SCORES, LinePage, WeightsPane
from explorer.ui.tuning.scene import Selection
from explorer.ui.tuning.state import TuningState
from explorer.ui.widgets.basics import column, row
from explorer.ui.widgets.table import Column, Table

_NAMED = 7  # weights, of those that change most
_ROUND_NUMBERS = np.outer(10.0 ** np.arange(-6, 7), (1, 2, 5, -1, -2, -5)).ravel()
_A_ROUND = "Each round searches the lists, then decodes with the new weights and merges in what is new."
_A_SEARCH = "Each line search moves the weights to the best point on its line."
_ACROSS = "Steps, numbered where each round ends"


class RunPage(LinePage):
    name, title = "run", "Run"

    def __init__(self, state: TuningState, weights: WeightsPane) -> None:
        super().__init__(state, weights, None)
        self._scores = Plot("Scores through the run")
        self._weights = Plot("Weights through the run", _ACROSS, "Weights")
        self._table = Table("Rounds", lambda round_: self.timeline.go(self._ends[round_]))
        self.clears.append(self._table)
        for plot in (self._scores, self._weights):
            plot.clicked.connect(lambda at: self.timeline.go(round(at)))
        self.setLayout(column((row(self._scores, self._weights), 1), self._table, self.caption))

    @property
    def _ends(self) -> list[int]:
        """The moment at which each round ends."""
        ends = [n for n, moment in enumerate(self.state.moments) if moment.ends is Stride.ROUND]
        return ends[: self.state.moments[-1].round + 1]

    def reset(self) -> None:
        self.picture = None
        self._weights.show()

    def select(self, name: str) -> None:
        if name != "scores":
            return super().select(name)
        self.picture = self._scores
        return self._weights.hide()

    def slide(self) -> Slide | None:
        return self.slide_of(beside(inset(self._scores, 440, 270), inset(self._weights, 440, 270)))

    def show_selection(self, shown: Selection) -> None:
        tuning, rounds, at = shown.tuning, shown.tuning.run.rounds, self.timeline.position
        listed = [each.ascent and each.ascent.end.score for each in rounds]
        (in_lists, decoded, held_out), has_held_out = SCORES, rounds[0].held_out is not None
        columns = [
            Column("Round", lambda n: n, "Round 0 has the weights that tuning began with.", "d", 5),
            Column("In the lists, before decoding", listed.__getitem__, SCORES[in_lists], ".2f"),
            *[Column(decoded, lambda n: rounds[n].score, SCORES[decoded], ".2f")] * tuning.has_decoder,
            *[Column(held_out, lambda n: rounds[n].held_out, SCORES[held_out], ".2f")] * has_held_out,
            Column("Candidates", lambda n: rounds[n].sizes.sum(), "In the lists, after the round.", ",d"),
        ]
        self._table.show_rows(columns, range(len(rounds)))
        self._table.fit_rows(8)
        self._table.choose(self.state.moments[at].round)
        numbered = {float(end): str(n) for n, end in enumerate(self._ends)}
        self._scores.titles = _ACROSS, tuning.run.pool.metric.value
        self._scores.show_series(*self._score_series(tuning), now=at, x_ticks=numbered)
        series, ticks = self._weight_series(shown.line.titles)
        self._weights.show_series(*series, now=at, x_ticks=numbered, y_ticks=ticks)
        self.caption.setText(self._caption(tuning))

    def _caption(self, tuning: Tuning) -> str:
        before, after = tuning.run.rounds[0].held_out, tuning.kept(self.session.project).held_out
        if not tuning.run.is_tuned:
            return "Nothing has been tuned by this method yet. Press Tune."
        if self.timeline.at_end and before is not None and after is not None:
            return (
                f"On the held-out sentences, which tuning never used, {tuning.run.pool.metric.value} "
                f"went from {before:.1f} to {after:.1f}: {number(after - before, 1, signed=True)}."
            )
        return _A_ROUND if tuning.has_decoder else _A_SEARCH

    def _score_series(self, tuning: Tuning) -> list[Series]:
        rounds, ends, sign, series = tuning.run.rounds, self._ends, tuning.run.pool.metric.sign, []
        for start, stop, round_ in zip(ends, ends[1:], rounds[1:], strict=False):
            if ascent := round_.ascent:
                first = (ascent.outdone or ascent).score
                scores = np.array([first, *(moment.score for moment in self.state.moments[start + 1 : stop])])
                # The fall to a random start is left out, or it would flatten the rest.
                series.append(_steps(np.where(sign * scores > sign * first, scores, first), start, "ink"))
        series[-1:] = [replace(each, name="in the lists") for each in series[-1:]]
        if tuning.has_decoder:
            series.append(Series([each.score for each in rounds], ends, kind="dots", name="decoded"))
            held_out = np.array([each.held_out for each in rounds], float)
            series.append(Series(held_out, ends, "reference", "diamonds", "held out"))
        return series

    def _weight_series(self, titles: Sequence[str]) -> tuple[list[Series], dict[float, str]]:
        """Weights differ a hundredfold, so the scale is linear near zero and logarithmic beyond."""
        weights, chosen = np.array([moment.line.weights for moment in self.state.moments]), self.state.feature
        unit = float(np.median(np.abs(weights))) or 1.0
        squeezed = np.arcsinh(weights / unit)
        named, series = np.argsort(-np.ptp(squeezed, axis=0))[:_NAMED], []
        for n in sorted(range(len(titles)), key=lambda n: (n == chosen, n in named)):
            color = "probability" if n == chosen else "ink" if n in named else "line"
            series.append(replace(_steps(squeezed[:, n], 0, color), name=titles[n] * (color != "line")))
        marks = [mark for mark in _ROUND_NUMBERS if abs(mark) > 0.4 * unit]
        return series, {float(np.arcsinh(mark / unit)): number(mark, digits=1) for mark in (0, *marks)}


def _steps(values: Float64, start: int, color: str) -> Series:
    """Joins values, one to a moment, by level lines."""
    turns = np.flatnonzero(np.diff(values, prepend=np.nan) != 0)
    xs = np.append(np.repeat(turns, 2)[1:], len(values) - 1) + start
    return Series(np.repeat(values[turns], 2), xs, color, width=2.2 if color == "probability" else 1.2)
