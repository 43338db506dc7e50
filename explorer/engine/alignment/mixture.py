"""From counts to t(produced | given).

Without smoothing, t is a count over its total. With it, t is a mixture. A word's own counts weigh more the
more often it was seen. The rest goes to the words spelt like it, to the counts of its stem and of its root,
and at last to every word by its frequency.
"""

from dataclasses import dataclass

import numpy as np

from explorer.engine.alignment.settings import AlignmentSettings
from explorer.engine.alignment.words import Words
from explorer.engine.arrays import Float32, Float64

STRENGTHS = (30.0, 8.0, 3.0)  # at each level, the frequency at which its counts get half of what is left
DISCOUNT = 1.5  # a count c of links is believed in the proportion c / (c + DISCOUNT)
NULL_STRENGTH = 300.0  # in counts; so in a small corpus, NULL gives words by their frequency
UNSEEN_SPELLING = (
    0.2  # the weight of spelling for a word that was never seen; otherwise, that of one sighting
)
CLOSED_VOCABULARY = 200  # words in both languages, at which the strengths and the discount are halved
FLOOR = 1e-12  # so that no sentence is impossible


@dataclass(frozen=True, eq=False)
class Mixture:
    """t = Σ over levels of count × given factor × produced factor, where one last level counts 1."""

    given: Float32  # (levels + 1, given words)
    produced: Float32  # (levels + 1, produced words)
    own: Float64  # (given words,) the weight of a word's own counts
    spelling: Float32  # (given words,) the weight of a look-alike
    null: Float32  # (produced words,) t(word | NULL)
    null_strength: float


def openness(source: Words, target: Words) -> float:
    """Near 0 for a blackboard corpus, where little is unseen and every count tells."""
    size = np.count_nonzero(source.frequencies) + np.count_nonzero(target.frequencies)
    return float(size / (size + CLOSED_VOCABULARY))


def mixture(
    given: Words,
    produced: Words,
    totals: tuple[Float32, ...],
    null_counts: Float32,
    settings: AlignmentSettings,
) -> Mixture:
    seen = np.maximum(produced.frequencies, 0.5)
    if settings.smoothing:
        base = seen / produced.frequencies.sum()
        spelling = np.where(given.frequencies, 1 / (given.frequencies + STRENGTHS[0]), UNSEEN_SPELLING)
    else:
        base = np.full(len(produced), 1 / np.count_nonzero(produced.frequencies))
        spelling = np.zeros(len(given))
    scale = settings.smoothing * openness(given, produced)

    left = 1 - spelling  # the weight that no level has taken yet
    weights, given_factors, produced_factors = [], [], []
    for level, strength in enumerate(STRENGTHS):
        total, frequency = totals[level][given.levels[level]], np.maximum(given.pooled_frequencies(level), 1)
        weights.append(left * (total > 0) * frequency / (frequency + strength * scale))
        left = np.maximum(left - weights[-1], 0)
        given_factors.append(weights[-1] / np.maximum(total, 1e-30))
        produced_factors.append(seen / np.maximum(produced.pooled_frequencies(level), seen))

    null_total = float(null_counts.sum(dtype=np.float64))
    null_strength = settings.smoothing * (NULL_STRENGTH + null_total / 10) if null_total else 1.0
    null = (null_counts + null_strength * base) / (null_total + null_strength) + FLOOR
    return Mixture(
        np.array([*given_factors, left + FLOOR], np.float32),
        np.array([*produced_factors, base], np.float32),
        weights[0],
        spelling.astype(np.float32),
        (null * settings.null).astype(np.float32),
        null_strength,
    )
