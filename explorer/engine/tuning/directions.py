"""Which ways the weights can move, measured by what a move does to the model scores."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Bool, Float64, Int64
from explorer.engine.tuning.pool import Pool

_BLOCK = 20_000  # candidates
_RARE = 0.25  # of the median feature's spread


@dataclass(frozen=True, eq=False)
class Directions:
    covariance: Float64  # (features, features) among the candidates of one sentence
    axes: Int64  # the features that are not locked and that tell some candidates apart
    whitening: Float64  # (features, rank) directions whose effects are uncorrelated

    @staticmethod
    def of(pool: Pool, locked: Bool) -> "Directions":
        firsts = np.repeat(pool.offsets[:-1], np.diff(pool.offsets))
        covariance = np.zeros((len(locked), len(locked)))
        for start in range(0, len(firsts), _BLOCK):
            rows = slice(start, start + _BLOCK)
            gaps = pool.features[:, rows] - pool.features[:, firsts[rows]]
            covariance += gaps @ gaps.T / len(firsts)
        axes = np.flatnonzero(~locked & (covariance.diagonal() > 0))
        scales = np.sqrt(covariance.diagonal()[axes])
        variances, vectors = np.linalg.eigh(covariance[np.ix_(axes, axes)] / np.outer(scales, scales))
        real = variances > 1e-6  # One feature may be a sum of others.
        whitening = np.zeros((len(locked), real.sum()))
        whitening[axes] = vectors[:, real] / np.sqrt(variances[real]) / scales[:, None]
        if len(axes):
            # A feature that seldom differs would get a huge weight here, and rule over any other text.
            whitening[axes] *= np.minimum(1, scales / (_RARE * np.median(scales)))[:, None]
        return Directions(covariance, axes, whitening)

    def spread(self, vector: Float64) -> float:
        """How far apart it typically puts the model scores of a sentence's candidates."""
        return math.sqrt(max(float(vector @ self.covariance @ vector), 0.0))

    def axis(self, feature: int) -> Float64:
        return np.eye(1, len(self.covariance), feature).ravel()

    def random(self, random: np.random.Generator) -> Float64:
        """Of spread 1. Features are strongly correlated, so plain random directions would all act alike."""
        direction = self.whitening @ random.normal(size=self.whitening.shape[1])
        return direction / self.spread(direction)
