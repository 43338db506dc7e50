"""Cross-validation keeps a move of the weights only as far as it holds on sentences it was not fitted to.

Fitting always gains on the sentences that it sees, even where the weights were already right and can only
get worse. So each quarter of the set is scored with weights that were fitted to the other three.
"""

import math
from collections.abc import Callable

import numpy as np

from explorer.engine.arrays import Float64, Int32
from explorer.engine.steps import Steps, as_part
from explorer.engine.tuning.metrics import Metric
from explorer.engine.tuning.optimiser import Validation
from explorer.engine.tuning.pool import Pool

FOLDS = 4
_DOUBTFUL, _SURE = 0.5, 2.0  # gains, in standard errors, at which none and all of the move is made


def cross_validate(
    pool: Pool, weights: Float64, fit: Callable[[Pool], Steps[Float64]]
) -> Steps[tuple[Float64, Validation]]:
    """Gives the (features,) mean of the folds' moves, and how much of it holds. `fit` finds a fold's move."""
    fold_of, moves = np.arange(len(pool)) % FOLDS, []
    if len(pool) < FOLDS:
        return np.zeros_like(weights), Validation(0.0, 0.0, 0.0)
    for fold in range(FOLDS):
        fitting = fit(pool.select(np.flatnonzero(fold_of != fold).tolist()))
        moves.append((yield from as_part(fitting, "Cross-validating", fold / FOLDS, (fold + 1) / FOLDS)))
    before = pool.statistics[pool.at(weights).winners]

    def unseen_gain(share: float) -> tuple[float, float]:
        winners = np.array([pool.at(weights + share * move).winners for move in moves])
        return paired_gain(pool.metric, before, pool.statistics[winners[fold_of, np.arange(len(pool))]])

    # A whole move overshoots, and flips many winners by chance, so half of it shows its worth more clearly.
    gain, error = unseen_gain(0.5)
    evidence = gain / error if error else math.copysign(math.inf, gain)
    share = float(np.interp(evidence, (_DOUBTFUL, _SURE), (0, 1)))
    if share:
        gain, error = unseen_gain(share)
    return np.mean(moves, axis=0), Validation(share if gain > 0 else 0.0, gain, error)


def paired_gain(metric: Metric, before: Int32, after: Int32) -> tuple[float, float]:
    """Compares two (sentences, statistics): how much better `after` is, and the jackknife's error."""
    without_each = metric.scores(after.sum(axis=0) - after) - metric.scores(before.sum(axis=0) - before)
    gain = metric.sign * (metric.score(after) - metric.score(before))
    return gain, float(without_each.std()) * math.sqrt(len(before) - 1)
