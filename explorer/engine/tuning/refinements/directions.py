"""Random directions, after the axes, find gains that need several weights to move at once (Cer et al. 2008).

Features differ a hundredfold in size and are strongly correlated, so plain random directions all act alike.
Scaled ones are measured by what they do to the model scores, whatever the features' units.
"""

import math
from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Bool, Float64, Int64
from explorer.engine.tuning.pool import Pool

_BLOCK = 20_000  # candidates
_RARE = 0.25  # of the median feature's spread


def draw_direction(features: int, free: Int64, random: np.random.Generator) -> Float64:
    """Draws a (features,) direction of length 1 that moves only the free weights."""
    direction = np.zeros(features)
    direction[free] = random.normal(size=len(free))
    return direction / float(np.linalg.norm(direction))


@dataclass(frozen=True, eq=False)
class FeatureSpread:
    """Features vary this much, and this much together, among the candidates of one sentence."""

    covariance: Float64  # (features, features)
    free: Int64  # the features that are not locked and that tell some candidates apart
    whitening: Float64  # (features, rank) directions whose effects are uncorrelated

    @staticmethod
    def of(pool: Pool, locked: Bool) -> "FeatureSpread":
        firsts = pool.offsets[pool.sentences]
        covariance = np.zeros((len(locked), len(locked)))
        for start in range(0, len(firsts), _BLOCK):
            rows = slice(start, start + _BLOCK)
            gaps = pool.features[:, rows] - pool.features[:, firsts[rows]]
            covariance += gaps @ gaps.T / len(firsts)
        free = np.flatnonzero(~locked & (covariance.diagonal() > 0))
        scales = np.sqrt(covariance.diagonal()[free])
        variances, vectors = np.linalg.eigh(covariance[np.ix_(free, free)] / np.outer(scales, scales))
        real = variances > 1e-6  # One feature may be a sum of others.
        whitening = np.zeros((len(locked), real.sum()))
        whitening[free] = vectors[:, real] / np.sqrt(variances[real]) / scales[:, None]
        if len(free):
            # A feature that seldom differs would get a huge weight here, and rule over any other text.
            whitening[free] *= np.minimum(1, scales / (_RARE * np.median(scales)))[:, None]
        return FeatureSpread(covariance, free, whitening)

    def length(self, vector: Float64) -> float:
        """Says how far apart these weights typically put the model scores of a sentence's candidates."""
        return math.sqrt(max(float(vector @ self.covariance @ vector), 0.0))

    def draw(self, random: np.random.Generator) -> Float64:
        """Draws a (features,) direction of length 1, such that all effects on the scores are as likely."""
        direction = self.whitening @ random.normal(size=self.whitening.shape[1])
        return direction / self.length(direction)
