"""The best weights for fixed lists: exact line searches, in sweeps, from several starts."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Bool, Float64
from explorer.engine.steps import Progress, Steps
from explorer.engine.tuning.directions import Directions
from explorer.engine.tuning.pool import Pool
from explorer.engine.tuning.surface import Point, Surface

RESTARTS = 24

_MARGIN = 0.1  # how far past its edge an unbounded interval is entered, as a share of the weights' spread
_KICKS = (1.0, 0.5, 0.25)  # how far restarts begin from the best weights so far, in turn, in the same unit


@dataclass(frozen=True)
class LineSearch:
    sweep: int
    feature: int | None  # the axis, if the direction is one
    direction: tuple[float, ...]
    step: float  # γ, on the scale of the new weights; 0 where nothing on the line is better
    weights: tuple[float, ...]  # afterwards
    score: float  # on the lists, afterwards


@dataclass(frozen=True)
class Climb:
    restart: int  # 0 for the climb from the given weights
    weights: tuple[float, ...]  # at its start
    score: float
    searches: tuple[LineSearch, ...]

    @property
    def end(self) -> "Climb | LineSearch":
        return self.searches[-1] if self.searches else self


def optimise(
    pool: Pool, weights: Float64, locked: Bool, seed: int = 0, restarts: int = RESTARTS
) -> Steps[Climb]:
    """The climb that ends highest. The weights keep their sum of magnitudes, unless one is locked."""
    directions, random = Directions.of(pool, locked), np.random.default_rng(seed)
    size = None if locked.any() else float(np.abs(weights).sum()) or 1.0
    best, start = None, weights
    for restart in range(restarts + 1 if len(directions.axes) else 1):
        if best:
            top = np.array(best.end.weights)
            kick = _KICKS[restart % len(_KICKS)] * (directions.spread(top) or 1.0)
            start = top + kick * directions.random(random)
            start *= _scale(start, size)
        point = first = Point.at(pool, start)
        searches: list[LineSearch] = []
        sweep, before = 0, None
        while point is not before:
            before = point
            axes: list[int | None] = directions.axes.tolist()
            for feature in axes + [None] * len(axes):
                yield Progress("Searching the lists", restart / (restarts + 1))
                direction = directions.random(random) if feature is None else directions.axis(feature)
                step, point = _search(pool, point, direction, directions, size)
                weights_now = tuple(point.weights.tolist())
                searches.append(
                    LineSearch(sweep, feature, tuple(direction.tolist()), step, weights_now, point.score)
                )
            sweep += 1
        if best is None or pool.metric.sign * (point.score - best.end.score) > 0:
            best = Climb(restart, tuple(start.tolist()), first.score, tuple(searches))
    assert best
    return best


def _search(
    pool: Pool, point: Point, direction: Float64, directions: Directions, size: float | None
) -> tuple[float, Point]:
    best, sign = Surface.along(pool, point, direction).best(), pool.metric.sign
    if sign * (best.score - point.score) > 0:
        step = best.inside(_MARGIN * (directions.spread(point.weights) or 1.0) / directions.spread(direction))
        weights = point.weights + step * direction
        moved = Point.at(pool, weights * _scale(weights, size))
        if sign * (moved.score - point.score) > 0:  # Rounding can miss a very narrow interval.
            return step * _scale(weights, size), moved
    return 0.0, point


def _scale(weights: Float64, size: float | None) -> float:
    total = float(np.abs(weights).sum())
    return size / total if size and total else 1.0
