"""A smoothed objective, which keeps tuning from fitting the accidents of a small development set.

The true score is a step function whose highest steps are mostly luck. If candidates win by chance, the more
often the higher their model score, then the score of the expected statistics is smooth, and rises only
where many sentences agree.
"""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Float64
from explorer.engine.steps import Steps
from explorer.engine.tuning.directions import Directions
from explorer.engine.tuning.expectation import add_expected, add_gradient, softmax
from explorer.engine.tuning.pool import Pool

_WINNERS_SHARE = 0.5  # the mean probability of a sentence's winner, which sets how smooth the objective is
_STIFFNESS = 150.0  # Moving the sharpened weights by δ costs this times |δ|², over the number of sentences.
_NUDGE = 1e-3  # of a statistic, to find what it is worth
_MOST_STEPS = 30
_LEAST_GAIN = 5e-4


@dataclass(frozen=True, eq=False)
class Smoothing:
    pool: Pool
    directions: Directions
    weights: Float64
    sharpness: float  # times the model scores, gives log probabilities

    @staticmethod
    def around(pool: Pool, directions: Directions, weights: Float64) -> "Smoothing":
        """The scale of the weights changes no winner, so the sharpness is chosen here, by bisection."""
        scores, shares, spread = (
            pool.weigh(weights),
            np.empty(len(pool.texts)),
            directions.spread(weights) or 1.0,
        )
        low, high = 0.5 / spread, 500 / spread
        for _ in range(7):
            middle = float(np.sqrt(low * high))
            is_sharp = softmax(scores, middle, pool.offsets, pool.sizes, shares) > _WINNERS_SHARE
            low, high = (low, middle) if is_sharp else (middle, high)
        return Smoothing(pool, directions, weights, high)

    def cost(self, move: Float64) -> float:
        """In points of the metric."""
        return _STIFFNESS / len(self.pool) * self.sharpness**2 * float(move @ move)

    def towards_optimum(self) -> Steps[Float64]:
        """The move that gains most, less its cost, found by BFGS."""
        free, stiffness = self.directions.axes, _STIFFNESS / len(self.pool)

        def evaluate(sharp_move: Float64) -> tuple[float, Float64]:
            moved = self.sharpness * self.weights
            moved[free] += sharp_move
            merit, gradient = expected_merit(self.pool, moved)
            return merit - self.cost(sharp_move / self.sharpness), gradient[free] - 2 * stiffness * sharp_move

        move, identity = np.zeros(len(free)), np.eye(len(free))
        merit, gradient = evaluate(move)
        # The inverse of the curvature: at first a guess, then learnt from how the gradient changes.
        inverse = np.linalg.pinv(
            0.1 * self.directions.covariance[np.ix_(free, free)] + 2 * stiffness * identity
        )
        for _ in range(_MOST_STEPS):
            step = inverse @ gradient
            while (tried := evaluate(move + step))[0] <= merit and step @ gradient > _LEAST_GAIN / 10:
                yield None
                step *= 0.4
            if tried[0] <= merit:
                break
            gain, change = tried[0] - merit, gradient - tried[1]
            move, (merit, gradient) = move + step, tried
            if gain < _LEAST_GAIN:
                break
            if (curvature := step @ change) > 0:
                projection = identity - np.outer(step, change) / curvature
                inverse = projection @ inverse @ projection.T + np.outer(step, step) / curvature
            yield None
        direction = np.zeros(len(self.weights))
        direction[free] = move / self.sharpness
        return direction


def expected_merit(pool: Pool, weights: Float64) -> tuple[float, Float64]:
    """The smoothed score, signed so that higher is better, and its gradient."""
    scores, shares, totals = (
        pool.weigh(weights),
        np.zeros(len(pool.texts)),
        np.zeros(pool.statistics.shape[1]),
    )
    softmax(scores, 1.0, pool.offsets, pool.sizes, shares)
    add_expected(shares, pool.statistics, totals)
    merits = pool.metric.sign * pool.metric.scores([totals, *(totals + _NUDGE * np.eye(len(totals)))])
    worth, gradient = (merits[1:] - merits[0]) / _NUDGE, np.zeros(len(weights))
    add_gradient(shares, pool.statistics, worth, pool.features, pool.offsets, scores, gradient)
    return float(merits[0]), gradient
