"""Fitting takes the ratio of lengths, its spread and the shapes' probabilities from the documents themselves.

Lengths are then scored as odds: their probability in a translation over that in unrelated text. So a bead
that fits is evidence for pairing, and a sentence left alone costs the same however long it is.
"""

from dataclasses import dataclass, replace
from math import lgamma

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int64
from explorer.engine.sentences.beads import SHAPES, WIDEST, sums_before

# Each sentence more makes a shape several times rarer.
USUAL_SHAPES = np.array(
    [0.015, 0.015, 0.77, 0.07, 0.07, 0.02, *[0.01] * 2, *[0.004] * 2, *[0.002] * 3, 5e-4, 5e-4]
)

_USUAL_SPREAD = 0.23  # of δ, with lengths counted in mean sentences
_USUAL_VARIANCE = 0.4  # of a sentence's length, likewise
_TRUST, _FEW = 40, 5  # The usual shapes count as so many beads, and the other usual values as so many.
# Free translations are too common for a normal curve, so δ follows Student's t.
_TAILS, _PEAK = 4.0, 3 / 8  # its degrees of freedom, and its density at 0


@dataclass(frozen=True, eq=False)
class LengthOdds:
    running: tuple[Float64, Float64]  # (sentences + 1,) characters before each
    ratio: float  # target characters for each source character
    gammas: tuple[tuple[float, float], ...]  # each side's sentence lengths, as a gamma's shape and mean
    spread: float = _USUAL_SPREAD

    @staticmethod
    def of(running: tuple[Float64, Float64], ratio: float) -> "LengthOdds":
        gammas = []
        for lengths in map(np.diff, running):
            observed = len(lengths) * lengths.var() / lengths.mean() ** 2
            variance = (observed + _FEW * _USUAL_VARIANCE) / (len(lengths) + _FEW)
            # Lines of one length, as in verse, must not seem to fit better by chance than by translation.
            gammas.append((1 / np.clip(variance, _USUAL_VARIANCE / 3, 1), lengths.mean()))
        return LengthOdds(running, ratio, tuple(gammas))

    def fitted(self, starts: Int64, stops: Int64) -> "LengthOdds":
        """Fits the ratio and the spread to some pairs, given by their corners."""
        l1, l2 = (each[stops[:, n]] - each[starts[:, n]] for n, each in enumerate(self.running))
        earlier = _FEW * self.gammas[0][1]
        ratio = (l2.sum() + earlier * self.ratio) / (l1.sum() + earlier)
        l1, l2 = l1 / self.gammas[0][1], l2 / ratio / self.gammas[0][1]
        # The mean of |δ| is the scale of a t with four degrees of freedom.
        misses = np.abs(l2 - l1) / np.sqrt((l1 + l2) / 2)
        return replace(self, ratio=ratio, spread=(misses.sum() + _FEW * _USUAL_SPREAD) / (len(l1) + _FEW))

    def __call__(self, rows: range, columns: range, shapes: Int64) -> Float32:
        units = self.gammas[0][1], self.gammas[0][1] * self.ratio
        lengths, chances = [], []
        for side, ends in enumerate((rows, columns)):
            x = sums_before(self.running[side], ends, shapes[:, side]) / np.float32(units[side]) + 1e-3
            # The sum of n gammas is a gamma of n times the shape.
            k, mean = self.gammas[side]
            rate, n = k * units[side] / mean, np.maximum(shapes[:, side], 1)
            norms = np.array([lgamma(k * max(1, each)) for each in range(WIDEST + 1)])[n]
            chance = n * k * np.log(rate) + (n * k - 1) * np.log(x) - rate * x - norms
            lengths.append(x)
            chances.append(np.maximum(chance, -8).astype(np.float32) / 2)
        l1, l2 = lengths[0][:, None], lengths[1][None]
        variance = (l1 + l2) * np.float32(self.spread**2 / 2)
        odds = np.log(1 + (l2 - l1) ** 2 / (_TAILS * variance)) * (-(_TAILS + 1) / 2) - np.log(variance) / 2
        odds -= (chances[0] - np.float32(np.log(_PEAK)))[:, None] + chances[1][None]
        return np.asarray(odds * shapes.all(axis=1), np.float32)


def fitted_shapes(steps: Int64) -> Float64:
    """Estimates each shape's probability from a path's steps. A passage on one side only counts once."""
    is_pair = steps.min(axis=1) > 0
    steps = steps[is_pair | np.append(True, is_pair[:-1])]
    counts = (steps[:, None] == SHAPES).all(axis=2).sum(axis=0) + _TRUST * USUAL_SHAPES
    return np.asarray(counts / counts.sum())
