"""A line search moves the weights to the best interval of the error surface along a direction (Och 2003)."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Float64
from explorer.engine.tuning.error_surface import ErrorSurface, error_surface
from explorer.engine.tuning.pool import Point, Pool

_MARGIN = 0.1  # how far past its edge an unbounded interval is entered, as a share of the weights' length


@dataclass(frozen=True)
class SearchRules:
    """These parts of a line search can be replaced, by a kernel or a refinement. The defaults are Och's."""

    surface: Callable[[Pool, Point, Float64], ErrorSurface] = error_surface
    length: Callable[[Float64], float] = lambda vector: math.hypot(*vector)


PLAIN = SearchRules()


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    score: float

    def nearest(self, step: float) -> float:
        return min(max(step, self.low), self.high)

    def inside(self, margin: float) -> float:
        """Gives the middle or, where one side is unbounded, a margin past the other."""
        if math.isinf(self.low):
            return 0.0 if math.isinf(self.high) else self.high - margin
        return self.low + margin if math.isinf(self.high) else (self.low + self.high) / 2


def line_search(
    pool: Pool, point: Point, direction: Float64, rules: SearchRules = PLAIN
) -> tuple[Interval, float, Point]:
    """Finds the best interval, and the step γ to its middle with the point there. With no gain, it stays."""
    surface, sign = rules.surface(pool, point, direction), pool.metric.sign
    best = best_interval(surface, sign)
    if sign * (best.score - point.score) > 0:
        step = best.inside(_MARGIN * (rules.length(point.weights) or 1.0) / rules.length(direction))
        moved = pool.at(point.weights + step * direction)
        if sign * (moved.score - point.score) > 0:  # Rounding can miss a very narrow interval.
            return best, step, moved
    return best, 0.0, point


def best_interval(surface: ErrorSurface, sign: int) -> Interval:
    """Finds the stretch where sign × score is highest; of several, the nearest to γ = 0."""
    edges, merits = surface.edges, sign * surface.scores
    tops = np.flatnonzero(merits == merits.max())
    first = last = int(tops[np.maximum(edges[tops], -edges[tops + 1]).argmin()])
    while first > 0 and merits[first - 1] == merits[last]:
        first -= 1
    while last + 1 < len(merits) and merits[last + 1] == merits[first]:
        last += 1
    return Interval(float(edges[first]), float(edges[last + 1]), float(surface.scores[first]))
