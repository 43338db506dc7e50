"""The M-step adds up the pairs' fractional counts, and renormalises them into new parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.alignment.models.ibm1 import EStep, Ibm1
from explorer.engine.arrays import Float64, Int32, Int64

IdPair = tuple[Int32, Int32]  # the word ids of a given and a produced sentence


@dataclass(frozen=True, eq=False)
class Parameters:
    """These are all that EM estimates in one direction: t, and what the model knows beside it."""

    t: Float64  # (given words + 1, produced words)
    model: Ibm1

    def e_step(self, given: Int32, produced: Int32, factor: Float64 | float = 1.0) -> EStep:
        """Runs the model's E-step on a pair, which is (l,) and (m,) word ids."""
        return weighted_e_step(self.model, self.t[np.ix_(rows_of(given), produced)], given, factor)


def weighted_e_step(model: Ibm1, t: Float64, given: Int32, factor: Float64 | float) -> EStep:
    """Lets an (l + 1, m) factor join the weights, for a refinement that knows more about this very pair."""
    step = model.e_step(t * factor, given)
    return replace(step, t=t, weight=step.weight * factor)


def add_up(before: Parameters, pairs: Sequence[IdPair], shares: Sequence[Float64]) -> Float64:
    """Sums each pair's (l + 1, m) fractional counts into (given words + 1, produced words)."""
    counts = np.zeros(before.t.shape)
    for (given, produced), share in zip(pairs, shares, strict=True):
        np.add.at(counts, np.ix_(rows_of(given), produced), share)  # A repeated word counts each time.
    return counts


def m_step(
    before: Parameters, pairs: Sequence[IdPair], steps: Sequence[EStep], counts: Float64
) -> Parameters:
    """Makes t(produced | given) the two words' count over all the counts of the given word."""
    totals = counts.sum(axis=1, keepdims=True)
    t = counts / np.where(totals > 0, totals, 1)
    return Parameters(t, before.model.m_step([given for given, _ in pairs], steps))


def rows_of(given: Int32) -> Int64:
    """Finds the (l + 1,) rows of NULL and of a sentence's words in a table of the whole vocabulary."""
    return np.append(0, given + 1)
