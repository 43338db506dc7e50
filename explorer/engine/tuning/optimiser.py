"""The optimiser finds the best weights for fixed lists, by searching along one axis at a time (Och 2003)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal

import numpy as np

from explorer.engine.arrays import Bool, Float64
from explorer.engine.steps import Progress, Steps
from explorer.engine.tuning.line_search import PLAIN, SearchRules, line_search
from explorer.engine.tuning.pool import Pool

Kind = Literal["axis", "random", "smoothed", "validated"]


@dataclass(frozen=True)
class LineSearch:
    """A run keeps this much of each line search. Its surface can be worked out again from it."""

    sweep: int
    kind: Kind
    direction: tuple[float, ...]  # (features,)
    best: float  # the best score on the line
    step: float  # γ; 0 where it stayed
    weights: tuple[float, ...]  # (features,) afterwards
    score: float  # afterwards

    @property
    def feature(self) -> int | None:
        return self.direction.index(1) if self.kind == "axis" else None


@dataclass(frozen=True)
class Trail:
    """These line searches lead from a starting point to a local optimum."""

    weights: tuple[float, ...]  # (features,) at its start
    score: float
    searches: tuple[LineSearch, ...]

    @property
    def end(self) -> "Trail | LineSearch":
        return self.searches[-1] if self.searches else self


@dataclass(frozen=True)
class Validation:
    """Cross-validation found this on sentences that the weights were not fitted to."""

    share: float  # of the fitted move that is made
    gain: float  # of that much of it; of half of it, if none is made
    error: float  # the gain's standard error


@dataclass(frozen=True)
class Ascent(Trail):
    """An ascent is the optimiser's result: the line searches from whichever start ended best."""

    restart: int = 0  # 0 where it is the one from the given weights
    outdone: Trail | None = None  # otherwise, that one
    validation: Validation | None = None

    def result(self, locked: Bool) -> Float64:
        """Gives the last weights, scaled to the first ones' sum of magnitudes so that they cannot run away.

        Scaling all weights changes no winner. It would change a locked weight, so with one it is not done.
        """
        first, last = (np.array(each.weights) for each in (self.outdone or self, self.end))
        wanted, size = np.abs(first).sum(), np.abs(last).sum()
        return last if locked.any() or not (wanted and size) else last * (wanted / size)


def optimise(
    pool: Pool,
    weights: Float64,
    free: Sequence[int],
    rules: SearchRules = PLAIN,
    random_directions: Callable[[], list[Float64]] = list,
) -> Steps[Ascent]:
    """Sweeps through the axes of the free features, until a whole sweep brings nothing."""
    point = start = pool.at(weights)
    axes: list[tuple[Kind, Float64]] = [("axis", np.eye(1, len(weights), n).ravel()) for n in free]
    searches = []
    for sweep in count():
        before = point
        for kind, direction in axes + [("random", each) for each in random_directions()]:
            yield Progress("Searching the lists", 1 - 0.6**sweep)
            best, step, point = line_search(pool, point, direction, rules)
            along, reached = tuple(direction.tolist()), tuple(point.weights.tolist())
            searches.append(LineSearch(sweep, kind, along, best.score, step, reached, point.score))
        if point is before:
            break
    return Ascent(tuple(weights.tolist()), start.score, tuple(searches))
