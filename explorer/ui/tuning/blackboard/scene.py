"""The board's scene is Och's search on it, laid out as steps, with the map of the error."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Float64, Int64
from explorer.engine.steps import drain
from explorer.engine.tuning.blackboard import TuningBoard, error_map, errors_of
from explorer.engine.tuning.optimiser import optimise
from explorer.ui.pictures.numbers import counted, number
from explorer.ui.tuning.scene import Frame, Line, traced

SYMBOLS = ("λ₁", "λ₂")


@dataclass(frozen=True, eq=False)
class BoardStep:
    label: str
    caption: str
    line: Line  # along one axis
    path: Float64  # (points, 2) the weights so far
    changes: bool = True

    @property
    def position(self) -> float:
        return float(self.path[-1, self.line.feature])


@dataclass(frozen=True, eq=False)
class BoardScene:
    board: TuningBoard
    steps: list[BoardStep]
    angles: Float64  # (wedges + 1,)
    errors: Int64  # (wedges,)

    @property
    def reach(self) -> float:
        """The map goes this far from zero."""
        return 1.6 * float(np.abs(self.steps[-1].path).max()) or 1.0

    def frame(self, line: Line) -> Frame:
        """Holds zero, where the intercepts are, the nearer breakpoints, and wherever the weight goes."""
        places = [0.0, *(each.position for each in self.steps if each.line is line)]
        places += line.edges[np.abs(line.edges) <= 1.5 * self.reach].tolist()
        margin = 0.18 * (max(places) - min(places)) or 1.0
        return min(places) - margin, max(places) + margin


def short(value: float) -> str:
    """Writes a number as one would by hand, with no zeros at its end."""
    text = number(value, digits=4)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def board_scene(board: TuningBoard) -> BoardScene:
    pool, path = board.pool(), np.array([board.weights], np.float64)
    searches, steps = drain(optimise(pool, path[0], range(2))).searches, list[BoardStep]()
    for search in searches:
        line = traced(Line(pool, path[-1], board.features, axis := search.direction.index(1)), False)
        own, held = SYMBOLS[axis], f"Hold {SYMBOLS[1 - axis]} at {short(path[-1, 1 - axis])}"
        now, then = errors_of(pool, np.array([line.surface.origin.score, search.score])).tolist()
        errors = counted(then, "error")
        if not steps:
            caption = (
                f"{held}. A candidate's score, λ₁·h₁ + λ₂·h₂, is then a line: intercept + slope × {own}. "
                "The highest line wins, so a sentence's errors change only where its top lines cross."
            )
            steps.append(BoardStep(f"Start: {counted(now, 'error')}", caption, line, path))
        if search.step:
            where, path, before = _interval(line, own), np.vstack((path, search.weights)), path
            place, unbroken = short(path[-1, axis]), where.replace(" ", "\u00a0")
            caption = (
                f"{held}, and add up the sentences' steps along {own}. "
                f"The sum is lowest, at {errors}, for {unbroken}: the exact optimum on this line."
            )
            steps.append(BoardStep(f"Along {own}: best for {where}", caption, line, before))
            is_bounded = np.isfinite([line.best.low, line.best.high]).all()
            caption = (
                f"Move {own} to {place}, {'the middle' if is_bounded else 'just past the edge'} of the best "
                f"interval. Other candidates win, and the errors fall from {now} to {then}."
            )
            steps.append(BoardStep(f"{own} = {place}: {now} → {errors}", caption, line, path))
        elif search is searches[-1]:
            caption = f"Neither weight can better {errors} on its own, so the search stops."
            steps.append(BoardStep(f"Stop: {errors}", caption, line, path, changes=False))
        else:
            caption = f"{held}. No value of {own} gives fewer than {errors}, so it stays."
            steps.append(BoardStep(f"Along {own}: nothing better", caption, line, path, changes=False))
    return BoardScene(board, steps, *error_map(pool))


def _interval(line: Line, symbol: str) -> str:
    low, high = line.best.low, line.best.high
    if np.isinf(high):
        return f"any {symbol}" if np.isinf(low) else f"{symbol} > {short(low)}"
    return ("" if np.isinf(low) else f"{short(low)} < ") + f"{symbol} < {short(high)}"
