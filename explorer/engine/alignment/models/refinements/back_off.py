"""Stem back-off lets a rare word borrow the counts of the words that begin like it.

t is a mixture over levels: the word, its stem (five letters), its root (three), and at last any word at all,
by its frequency. Each level takes a part of the weight that is left, and more the more often it was seen.
"""

import numpy as np

from explorer.engine.alignment.words import Words
from explorer.engine.arrays import Float64

STRENGTHS = (30.0, 8.0, 3.0)  # at each level, the frequency at which its counts get half of what is left


def pooled(counts: Float64, given: Words, produced: Words, level: int) -> Float64:
    """Adds (given words, produced words) counts up into those of their stems, or of their roots."""
    sums = np.zeros((given.size(level), produced.size(level)))
    np.add.at(sums, np.ix_(given.levels[level], produced.levels[level]), counts)
    return sums


def level_weights(given: Words, totals: Float64, left: Float64, scale: float) -> Float64:
    """Divides each word's weight among the levels: (levels + 1, given words).

    `totals` is (levels, given words). At a `scale` of 0, the own counts take all that is `left`.
    """
    weights = []
    for level, strength in enumerate(STRENGTHS):
        frequency = np.maximum(given.pooled_frequencies[level], 1)
        weights.append(left * (totals[level] > 0) * frequency / (frequency + strength * scale))
        left = np.maximum(left - weights[-1], 0)
    return np.array([*weights, left])
