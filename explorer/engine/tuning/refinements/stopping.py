"""These refinements end the loop early, and keep the round that decoded best."""

import numpy as np

from explorer.engine.arrays import Bool
from explorer.engine.tuning.refinements.cross_validation import paired_gain
from explorer.engine.tuning.run import Round, Run

_LUCK = 2  # standard errors


def has_settled(run: Run) -> bool:
    """Says whether the last round moved neither the score on the lists nor the decoded one beyond luck."""
    *_, before, last = run.rounds
    pool = run.pool.earlier(before.sizes)
    winners = (pool.statistics[pool.at(each.weights).winners] for each in (before, last))
    gain, error = paired_gain(pool.metric, *winners)
    return max(abs(gain), abs(last.score - before.score)) <= _LUCK * error


def best_round(run: Run, locked: Bool) -> Round:
    """Chooses among the rounds that agree with the last on the locked weights.

    The held-out score has no say, or it would no longer be held out.
    """
    held = run.rounds[-1].weights[locked]
    rounds = (round_ for round_ in run.rounds if np.array_equal(round_.weights[locked], held))
    return max(rounds, key=lambda round_: run.pool.metric.sign * round_.score)
