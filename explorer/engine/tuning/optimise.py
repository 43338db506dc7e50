"""The best weights for fixed lists: exact line searches, in sweeps, from one start or several."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from explorer.engine.arrays import Bool, Float64
from explorer.engine.steps import Progress, Steps
from explorer.engine.tuning.directions import Directions
from explorer.engine.tuning.pool import Pool
from explorer.engine.tuning.settings import TuningSettings
from explorer.engine.tuning.smoothing import Smoothing
from explorer.engine.tuning.surface import Point, Surface

Kind = Literal["axis", "random", "smoothed"]

_MARGIN = 0.1  # how far past its edge an unbounded interval is entered, as a share of the weights' spread
# A cautious step must gain as much as one sentence would by scoring _LUCK more, and a share of its cost.
_LUCK = 25.0
_SHARE_OF_COST = 0.1


@dataclass(frozen=True)
class LineSearch:
    sweep: int
    kind: Kind
    direction: tuple[float, ...]
    best: float  # the best score on the line
    step: float  # γ, on the scale of the new weights; 0 where it stayed
    weights: tuple[float, ...]  # afterwards
    score: float  # afterwards

    @property
    def feature(self) -> int | None:
        return self.direction.index(1) if self.kind == "axis" else None


@dataclass(frozen=True)
class Climb:
    restart: int  # 0 for the climb from the given weights
    weights: tuple[float, ...]  # at its start
    score: float
    searches: tuple[LineSearch, ...]

    @property
    def end(self) -> "Climb | LineSearch":
        return self.searches[-1] if self.searches else self


def least_gain(pool: Pool, settings: TuningSettings) -> float:
    return _LUCK / len(pool) if settings.cautious else 0.0


def optimise(pool: Pool, weights: Float64, locked: Bool, settings: TuningSettings) -> Steps[Climb]:
    """The climb that ends highest. The weights keep their sum of magnitudes, unless one is locked."""
    size = None if locked.any() else float(np.abs(weights).sum()) or 1.0
    directions = Directions.of(pool, locked)
    if not len(directions.axes):
        return Climb(0, tuple(weights.tolist()), pool.score(weights), ())
    climber = _Climber(pool, directions, settings, np.random.default_rng(settings.seed), size)
    best = yield from climber.climb(0, weights)
    for restart in range(1, settings.restarts + 1):
        climb = yield from climber.climb(restart, climber.random_start(weights))
        if pool.metric.sign * (climb.end.score - best.end.score) > least_gain(pool, settings):
            best = climb
    return best


@dataclass(frozen=True, eq=False)
class _Climber:
    pool: Pool
    directions: Directions
    settings: TuningSettings
    random: np.random.Generator
    size: float | None

    def climb(self, restart: int, weights: Float64) -> Steps[Climb]:
        """Sweeps through the directions until a whole sweep brings nothing."""
        point = start = Point.at(self.pool, weights)
        searches: list[LineSearch] = []
        sweep, before = 0, None
        smoothing = Smoothing.around(self.pool, self.directions, weights) if self.settings.cautious else None
        if smoothing and self.directions.spread(smoothed := (yield from smoothing.towards_optimum())):
            point, search = self._search(point, sweep, "smoothed", smoothed, None)
            searches.append(search)
        while point is not before:
            before = point
            lines: list[tuple[Kind, Float64]] = [
                ("axis", self.directions.axis(n)) for n in self.directions.axes
            ]
            lines += [
                ("random", self.directions.random(self.random))
                for _ in range(self.settings.random_directions)
            ]
            for kind, direction in lines:
                yield Progress(
                    "Searching the lists", (restart + 1 - 0.6**sweep) / (self.settings.restarts + 1)
                )
                point, search = self._search(point, sweep, kind, direction, smoothing)
                searches.append(search)
            sweep += 1
        return Climb(restart, tuple(weights.tolist()), start.score, tuple(searches))

    def random_start(self, weights: Float64) -> Float64:
        start, free = weights.copy(), self.directions.axes
        start[free] = (self.directions.spread(weights) or 1.0) * self.directions.random(self.random)[free]
        return start * self._scale(start)

    def _search(
        self, point: Point, sweep: int, kind: Kind, direction: Float64, caution: Smoothing | None
    ) -> tuple[Point, LineSearch]:
        best, sign, taken = Surface.along(self.pool, point, direction).best(), self.pool.metric.sign, 0.0
        if sign * (best.score - point.score) > 0:
            margin = (
                _MARGIN * (self.directions.spread(point.weights) or 1.0) / self.directions.spread(direction)
            )
            step = best.inside(margin)
            weights, least = point.weights + step * direction, 0.0
            if caution:
                least = least_gain(self.pool, self.settings) + _SHARE_OF_COST * caution.cost(step * direction)
            if sign * (best.score - point.score) > least:
                moved = Point.at(self.pool, weights * self._scale(weights))
                if sign * (moved.score - point.score) > least:  # Rounding can miss a very narrow interval.
                    point, taken = moved, step * self._scale(weights)
        along, after = tuple(direction.tolist()), tuple(point.weights.tolist())
        return point, LineSearch(sweep, kind, along, best.score, taken, after, point.score)

    def _scale(self, weights: Float64) -> float:
        total = float(np.abs(weights).sum())
        return self.size / total if self.size and total else 1.0
