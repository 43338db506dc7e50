"""Two refinements concern word order.

The word-order prior adds imagined counts, so that a small corpus rules no jump or position out.
Word-dependent jumps give the start and each common word a distribution of jumps of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.alignment.models import hmm, ibm2
from explorer.engine.alignment.models.ibm1 import EStep, Ibm1
from explorer.engine.alignment.models.jumps import (
    BUCKETS,
    FIRST_GUESS,
    LEAST_PRIOR,
    estimate_jumps,
    transitions,
)
from explorer.engine.alignment.models.refinements.refined_m_step import Mixture
from explorer.engine.alignment.words import JUMP_CLASSES
from explorer.engine.arrays import Float64, Int32

POSITION_PRIOR = 0.1  # for each entry of IBM 2's table
JUMP_PRIOR = 30.0  # for the HMM's jump one word ahead
SHARPENING = 0.5
OWN_JUMPS = 20.0  # a word needs this many jumps for its own to count as much as those of all words


def position_prior(mixture: Mixture) -> float:
    """Says what is added to each count of IBM 2's positions."""
    return POSITION_PRIOR if mixture.settings.order_prior else ibm2.LEAST_PRIOR


def refined_jumps(counts: Float64, mixture: Mixture) -> Float64:
    """Makes the HMM's jumps from (JUMP_CLASSES, BUCKETS) counts. The E-step normalises them."""
    # The prior favours the next word more in repetitive text, where only order tells.
    variety = min(mixture.given.usage.variety, mixture.produced.usage.variety)
    prior = JUMP_PRIOR * FIRST_GUESS ** (1 + SHARPENING * (1 - variety))
    overall = estimate_jumps(counts[1:].sum(axis=0), prior if mixture.settings.order_prior else LEAST_PRIOR)
    return counts + OWN_JUMPS * overall if mixture.settings.word_jumps else np.tile(overall, (len(counts), 1))


@dataclass(frozen=True, eq=False, kw_only=True)
class RefinedHmm(hmm.Hmm):
    """Its `jumps` are (JUMP_CLASSES, BUCKETS), and the mixture gives each word's class and link rate."""

    mixture: Mixture

    def e_step(self, t: Float64, given: Int32) -> EStep:
        jumps = self.jumps[np.append(0, self.mixture.given.jump_classes[given])]
        p_null = hmm.NULL_PROBABILITY * self.null
        return hmm.e_step(t, transitions(jumps), p_null, self.mixture.link_rates[given])


def refined_order(model: Ibm1, givens: Sequence[Int32], steps: Sequence[EStep], mixture: Mixture) -> Ibm1:
    """Does a model's own M-step, with whichever of these refinements it has."""
    if isinstance(model, ibm2.Ibm2):
        model = replace(model, prior=position_prior(mixture))
    if not isinstance(model, hmm.Hmm):
        return model.m_step(givens, steps)
    counts = np.zeros((JUMP_CLASSES, BUCKETS))
    for given, step in zip(givens, steps, strict=True):
        np.add.at(counts, np.append(0, mixture.given.jump_classes[given]), hmm.jump_counts(step))
    return RefinedHmm(model.null, refined_jumps(counts, mixture), mixture=mixture)
