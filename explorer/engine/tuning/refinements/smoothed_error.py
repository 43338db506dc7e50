"""The weights go to the optimum of a smoothed score, which ignores a small set's accidents.

The true score is a step function whose highest steps are mostly luck. If candidates win by chance, the more
often the higher their model score, the score is smooth, and rises only where many sentences agree. That is
Och's smoothed error count (2003, equation 7). We smooth the sufficient statistics, and add a cost for moving.
"""

import numpy as np

from explorer.engine.arrays import Float64
from explorer.engine.tuning.compiled.weighing import add_expected, add_gradient, softmax
from explorer.engine.tuning.pool import Pool
from explorer.engine.tuning.refinements.directions import FeatureSpread

_WINNERS_SHARE = 0.5  # the mean probability of a sentence's winner, which sets how smooth the objective is
_STIFFNESS = 2.0  # More weights fit more accidents, so this is for each feature.
_NUDGE = 1e-3  # of a statistic, to find what it is worth
# The search ends on a small gradient. A small gain would end it too soon, at the brevity penalty's kink.
_LIMITS = {"gtol": 0.01, "maxfun": 40}


def smoothed_move(pool: Pool, weights: Float64, spread: FeatureSpread) -> Float64:
    """Finds the (features,) move that gains most, less its cost, by L-BFGS."""
    from scipy.optimize import minimize  # slow to import

    free, sharpness = spread.free, sharpness_for(pool, weights, spread)
    stiffness = _STIFFNESS * len(weights) / len(pool)  # the cost of moving the sharpened weights by 1
    # The search takes far fewer steps in coordinates that make this guess at the curvature the identity.
    curvature = 0.1 * spread.covariance[np.ix_(free, free)] + 2 * stiffness * np.eye(len(free))
    values, vectors = np.linalg.eigh(curvature)
    basis = np.zeros((len(weights), len(free)))  # from those to moves of sharpened weights
    basis[free] = vectors / np.sqrt(np.maximum(values, stiffness))

    def loss(coordinates: Float64) -> tuple[float, Float64]:
        move = basis @ coordinates
        merit, gradient = expected_merit(pool, sharpness * weights + move)
        cost = stiffness * sharpness**2 * float((move / sharpness) @ (move / sharpness))
        return cost - merit, (2 * stiffness * move - gradient) @ basis

    optimum = minimize(loss, np.zeros(len(free)), jac=True, method="L-BFGS-B", options=_LIMITS)
    return np.asarray(basis @ optimum.x / sharpness)


def sharpness_for(pool: Pool, weights: Float64, spread: FeatureSpread) -> float:
    """Finds the factor that makes a model score a log probability. The weights' own scale means nothing."""
    scores, shares, length = pool.weigh(weights), np.empty(len(pool.texts)), spread.length(weights) or 1.0
    low, high = 0.5 / length, 500 / length
    for _ in range(7):
        middle = float(np.sqrt(low * high))
        is_sharp = softmax(scores, middle, pool.offsets, pool.sizes, shares) > _WINNERS_SHARE
        low, high = (low, middle) if is_sharp else (middle, high)
    return high


def expected_merit(pool: Pool, weights: Float64) -> tuple[float, Float64]:
    """Gives the smoothed score, signed so that higher is better, and its (features,) gradient."""
    scores = pool.weigh(weights)
    shares, totals = np.zeros(len(scores)), np.zeros(pool.statistics.shape[1])
    softmax(scores, 1.0, pool.offsets, pool.sizes, shares)
    add_expected(shares, pool.statistics, totals)
    merits = pool.metric.sign * pool.metric.scores([totals, *(totals + _NUDGE * np.eye(len(totals)))])
    worth, gradient = (merits[1:] - merits[0]) / _NUDGE, np.zeros(len(weights))
    add_gradient(shares, pool.statistics, worth, pool.features, pool.offsets, scores, gradient)
    return float(merits[0]), gradient
