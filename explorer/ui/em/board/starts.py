"""Two starts climb side by side, under IBM 1 and under IBM 2."""

from functools import lru_cache, partial
from math import ceil, floor
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from explorer.engine.alignment.models import MODELS
from explorer.engine.alignment.models.em import Iteration, in_turn, random_t
from explorer.engine.arrays import Float64
from explorer.ui.em.board.choices import BoardChoices, BoardPage, BoardScene
from explorer.ui.em.board.classroom import BoardSetup
from explorer.ui.em.board.parts import function
from explorer.ui.pictures.numbers import number
from explorer.ui.pictures.plot import Axes, Series
from explorer.ui.pictures.sketch import LINE, Painted, Sketch, above, beside, line
from explorer.ui.session import Session

Climb = list[Iteration]
Climbs = dict[str, tuple[Climb, Climb]]  # by model: from start A and from start B

MILESTONES = 0, 1, 2, 3, 5, 10, 20, 50, 100  # the iterations at which two starts are compared
_TICKS = {np.log1p(n): str(n) for n in MILESTONES}
_SAME, _APART = 0.005, 0.1  # differences between log-likelihoods
_TRIES = 20
_PLOT = QRectF(60, 10, 480, 230)
_COLORS = "probability", "ink"  # of start A and start B, which is dashed


class StartsPage(BoardPage):
    name, title = "starts", "Two starts"

    def __init__(self, session: Session, choices: BoardChoices) -> None:
        super().__init__(session, choices)
        self.tools = [choices]  # It shows both models.

    def scene_call(self) -> partial[Any]:
        labels = [f"Two starts, after {n} iteration{'s' * (n != 1)}" for n in MILESTONES]
        return self.step_through(labels, len(labels) - 1, _scene)

    def redraw(self) -> None:
        super().redraw()
        self.choices.roll.show()  # Start B is always random.


def _scene(setup: BoardSetup, milestone: int, _: object) -> BoardScene:
    climbs, now = _two_starts(setup), MILESTONES[milestone]
    gap, later_gap = (abs(a[-1].log_likelihood - b[-1].log_likelihood) for a, b in climbs.values())
    if gap < _SAME:
        caption = "Under IBM 1, both starts climb to its one maximum."
    elif setup.t[not setup.null :].all():
        caption = "Under IBM 1, both starts are still closing in on its one maximum."
    else:
        caption = "IBM 1 has one maximum, but EM never raises a t that starts at 0."
    if now < MILESTONES[-1]:
        caption = "Each model climbs from the same two starts. No iteration of EM lowers the likelihood."
    elif later_gap <= _APART:
        caption += f" Under IBM 2 too, {_TRIES} random starts all ended about where A does."
    else:
        caption += " Under IBM 2 they end at different heights. B is the first random start that does."
    return BoardScene(caption, partial(_sketch, setup, climbs, now))


@lru_cache(maxsize=2)
def _two_starts(setup: BoardSetup) -> Climbs:
    pairs, (given, produced), a = setup.classroom.pairs, map(len, setup.classroom.words), setup.t

    def climb(kind: str, t: Float64) -> Climb:
        return in_turn(pairs, t, setup.null, {kind: MILESTONES[-1] + 1})

    later = climb("ibm2", a)
    for draw in range(1, _TRIES + 1):
        other = climb("ibm2", b := random_t(given, produced, setup.seed, draw))
        if abs(other[-1].log_likelihood - later[-1].log_likelihood) > _APART:
            break
    return {"ibm1": (climb("ibm1", a), climb("ibm1", b)), "ibm2": (later, other)}


def _sketch(setup: BoardSetup, climbs: Climbs, now: int) -> Sketch:
    """The key of a start's present log-likelihood is (kind, "A" or "B")."""
    ends = [[step.viterbi() for step in climb[-1].e_steps] for climb in climbs["ibm2"]]
    pair = next((n for n, (a, b) in enumerate(zip(*ends, strict=True)) if a != b), 0)
    values = [each.log_likelihood for both in climbs.values() for climb in both for each in climb]
    low, high = floor(min(values)), ceil(max(values))
    names, panels = (f"A, {setup.start} (solid)", "B, random (dashed)"), []
    for kind, both in climbs.items():
        results = []
        for climb, name, color in zip(both, names, _COLORS, strict=True):
            value = line(number(climb[now].log_likelihood, 2), color, True, (kind, name[0]))
            best = [partner + 1 for partner in climb[now].e_steps[pair].viterbi()]
            heading = beside(line(f"{name}:", color), value, gap=8)
            heading.width = line(f"{name}:  −00.00").width
            results.append(above(heading, function(*setup.classroom.pair(pair), best, color), centred=True))
        title = line(f"{MODELS[kind].title}: log-likelihood of the corpus", bold=True)
        foot = beside(*results, gap=LINE), line("One pair's best alignment, from each start", "muted")
        panels.append(above(title, _plot(both, now, low, max(high, low + 1)), *foot, centred=True))
    return beside(*panels, gap=2 * LINE)


def _plot(climbs: tuple[Climb, Climb], now: int, low: float, high: float) -> Sketch:
    def paint(painter: QPainter, rect: QRectF) -> None:
        # Most happens in the first few iterations.
        right, top = np.log1p(MILESTONES[-1]) + 0.1, high + (high - low) / 20
        axes = Axes(_PLOT.translated(rect.topLeft()), -0.1, right, low, top)
        axes.draw_grid(painter)
        axes.draw_positions(painter, "Iteration, on a logarithmic scale", _TICKS)
        for dashed, (climb, color) in enumerate(zip(climbs, _COLORS, strict=True)):
            xs, ys = np.log1p(np.arange(now + 1)), [each.log_likelihood for each in climb[: now + 1]]
            axes.draw_series(painter, Series(ys, xs, color, width=4 - 1.5 * dashed, dashed=bool(dashed)))
            axes.draw_series(painter, Series(ys[-1:], xs[-1:], color, "dots", width=4 - 1.5 * dashed))

    rect = QRectF(0, 0, _PLOT.right() + LINE, _PLOT.bottom() + 7 / 3 * LINE)
    return Sketch(rect.width(), rect.height(), [Painted(rect, paint)])
