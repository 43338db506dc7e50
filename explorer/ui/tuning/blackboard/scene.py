"""The board's scene is Och's search on it, laid out as steps, with the map of the error."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Float64, Int64
from explorer.engine.steps import drain
from explorer.engine.tuning.blackboard import TuningBoard, error_map
from explorer.engine.tuning.error_surface import error_surface
from explorer.engine.tuning.optimiser import optimise
from explorer.engine.tuning.pool import Pool
from explorer.ui.pictures.numbers import number
from explorer.ui.tuning.scene import Course, TuningScene

SYMBOLS = ("λ₁", "λ₂")


@dataclass(frozen=True, eq=False)
class BoardStep:
    label: str
    caption: str
    line: TuningScene  # along one axis
    axis: int
    path: Float64  # (points, 2) the weights so far
    shows_best: bool = True
    changes: bool = True

    @property
    def position(self) -> float:
        return float(self.path[-1, self.axis])


@dataclass(frozen=True, eq=False)
class TuningBoardScene:
    board: TuningBoard
    steps: list[BoardStep]
    angles: Float64  # (wedges + 1,)
    errors: Int64  # (wedges,)

    @property
    def reach(self) -> float:
        """The map goes this far from zero."""
        return 1.6 * float(np.abs(self.steps[-1].path).max()) or 1.0

    def frame(self, step: BoardStep) -> tuple[float, float]:
        """Holds zero, where the intercepts are, the nearer breakpoints, and wherever the weight goes."""
        edges = step.line.edges
        places = [0.0, *(each.position for each in self.steps if each.line is step.line)]
        places += edges[np.abs(edges) <= 1.5 * self.reach].tolist()
        margin = 0.18 * (max(places) - min(places)) or 1.0
        return min(places) - margin, max(places) + margin


def short(value: float) -> str:
    """Writes a number as one would by hand, with no zeros at its end."""
    text = number(value, digits=4)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def count(errors: int) -> str:
    return f"{errors} error{'' if errors == 1 else 's'}"


def tuning_board_scene(board: TuningBoard) -> TuningBoardScene:
    pool, path = board.pool(), np.array([board.weights], np.float64)
    searches, steps = drain(optimise(pool, path[0], range(2))).searches, list[BoardStep]()
    for search in searches:
        axis = search.direction.index(1)
        line, own, other = _line(board, pool, path[-1], axis), SYMBOLS[axis], SYMBOLS[1 - axis]
        held, now = f"Hold {other} at {short(path[-1, 1 - axis])}", _errors(pool, path[-1])
        if not steps:
            caption = (
                f"{held}. A candidate's score, λ₁·h₁ + λ₂·h₂, is then a line: intercept + slope × {own}. "
                "The highest line wins, so a sentence's errors change only where its top lines cross."
            )
            steps.append(BoardStep(f"Start: {count(now)}", caption, line, axis, path, shows_best=False))
        if search.step:
            moved = np.vstack((path, search.weights))
            then, place, where = _errors(pool, moved[-1]), short(moved[-1, axis]), _interval(line, own)
            unbroken = where.replace(" ", "\u00a0")
            caption = (
                f"{held}, and add up the sentences' steps along {own}. "
                f"The sum is lowest, at {count(then)}, for {unbroken}: the exact optimum on this line."
            )
            steps.append(BoardStep(f"Along {own}: best for {where}", caption, line, axis, path))
            is_bounded = np.isfinite([line.best.low, line.best.high]).all()
            caption = (
                f"Move {own} to {place}, {'the middle' if is_bounded else 'just past the edge'} of the best "
                f"interval. Other candidates win, and the errors fall from {now} to {then}."
            )
            path = moved
            steps.append(BoardStep(f"{own} = {place}: {now} → {count(then)}", caption, line, axis, path))
        else:
            caption = f"{held}. No value of {own} gives fewer than {count(now)}, so it stays."
            label = f"Along {own}: nothing better"
            if search is searches[-1]:
                label = f"Stop: {count(now)}"
                caption = f"Neither weight can better {count(now)} on its own, so the search stops."
            steps.append(BoardStep(label, caption, line, axis, path, changes=False))
    return TuningBoardScene(board, steps, *error_map(pool))


def _line(board: TuningBoard, pool: Pool, weights: Float64, axis: int) -> TuningScene:
    course = Course.along_axis(pool, weights, board.features, axis)
    return TuningScene(course, error_surface(pool, pool.at(weights), course.direction))


def _errors(pool: Pool, weights: Float64) -> int:
    return int(pool.statistics[pool.at(weights).winners, 0].sum())


def _interval(line: TuningScene, symbol: str) -> str:
    low, high = line.best.low, line.best.high
    if np.isinf(high):
        return f"any {symbol}" if np.isinf(low) else f"{symbol} > {short(low)}"
    return ("" if np.isinf(low) else f"{short(low)} < ") + f"{symbol} < {short(high)}"
