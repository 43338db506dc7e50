"""The refined M-step makes parameters from counts, with whichever refinements are switched on.

With none, t is a count over its total. With all,

    t = own weight × discounted count / total + the same for stems and for roots + frequency + spelling.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.engine.alignment.models.refinements import back_off, spelling
from explorer.engine.alignment.models.refinements.counts import DISCOUNT, discounted, link_rates, null_prior
from explorer.engine.alignment.settings import AlignmentSettings
from explorer.engine.alignment.words import Words
from explorer.engine.arrays import Float32, Float64, Int32

FLOOR = 1e-12  # so that no sentence is impossible
CLOSED_VOCABULARY = 200  # words in both languages, at which back-off and discounting are halved


@dataclass(frozen=True, eq=False)
class Estimate:
    """This is t for NULL and g given words, and p produced words, with the terms that it is the sum of."""

    counts: Float64  # (g + 1, p)
    discounted: Float64  # (g + 1, p)
    totals: Float64  # (g + 1, 1)
    own_weight: Float64  # (g + 1, 1)
    borrowed: Float64  # (g + 1, p) from stems, roots, frequency and spelling

    @property
    def relative(self) -> Float64:
        return self.discounted / np.where(self.totals > 0, self.totals, 1)

    @property
    def t(self) -> Float64:
        return self.own_weight * self.relative + self.borrowed


class Mixture:
    """A mixture weighs each word's evidence in one direction, and so turns any of its counts into t."""

    def __init__(
        self,
        settings: AlignmentSettings,
        given: Words,
        produced: Words,
        totals: Sequence[Float32 | Float64],  # for each level, of its given words or stems
        null_counts: Float32 | Float64,  # (produced words,)
        after_hmm: bool,
        null_elsewhere: float = 0,  # NULL's counts of any other words
    ) -> None:
        self.settings, self.given, self.produced = settings, given, produced
        # How much is still unseen: near 0 for a blackboard corpus, where every count tells
        scale = (seen := given.usage.words + produced.usage.words) / (seen + CLOSED_VOCABULARY)
        uniform = np.full(len(produced), 1 / produced.usage.words)

        # By given word
        self.totals = np.array(list(map(np.take, totals, given.levels)), np.float64)
        self.spelling = own = spelling.weights(given.frequencies) * settings.spelling
        self.weights = back_off.level_weights(given, self.totals, 1 - own, scale * settings.back_off)
        self.weights[-1] += FLOOR
        self.discount = DISCOUNT * scale * (settings.discount and after_hmm)
        rates = link_rates(given, self.totals[0])
        self.link_rates = rates if settings.link_rate and after_hmm else np.ones_like(rates)

        # By produced word
        self.base = produced.shares[-1] if settings.back_off else uniform
        self.null_counts = null_counts
        self.null_total = total = float(null_counts.sum(dtype=np.float64)) + null_elsewhere
        strength = settings.null_prior * null_prior(total) if total else 1.0
        null_base = produced.shares[-1] if settings.null_prior else uniform
        self.null_weight = total / (total + strength)
        self.null_borrowed = (strength * null_base / (total + strength) + FLOOR) * settings.null
        own = self.null_weight * null_counts.astype(np.float64) / (total or 1)
        self.null_t: Float32 = (own + self.null_borrowed).astype(np.float32)

    def estimate(self, counts: Sequence[Float64], rows: Int32, columns: Int32) -> Estimate:
        """Works out t for given and produced word ids, from their (rows, columns) counts at each level."""
        weights, totals = self.weights[:, rows, None], self.totals[:, rows, None]
        believed = [discounted(each, self.discount) for each in counts]
        borrowed = weights[-1] * self.base[columns]
        for level in range(1, len(counts)):
            t_of_stem = believed[level] / np.where(totals[level] > 0, totals[level], 1)
            borrowed += weights[level] * t_of_stem * self.produced.shares[level, columns]
        if self.settings.spelling:
            alike = spelling.similarities(self.given, self.produced, rows, columns)
            borrowed += spelling.bonus(self.spelling[rows, None], alike)
        return Estimate(
            np.vstack((self.null_counts[columns], counts[0])),
            np.vstack((self.null_counts[columns], believed[0])),
            np.vstack(([self.null_total], totals[0])),
            np.vstack(([self.null_weight], weights[0])),
            np.vstack((self.null_borrowed[columns], borrowed)),
        )
