"""A multilingual encoder gives a sentence and its translation vectors that point the same way.

Each sentence of a bead is compared with the whole other side, so one that does not belong counts against.
"""

from dataclasses import dataclass, replace

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int64
from explorer.engine.encoder.encoder import unit
from explorer.engine.sentences.beads import WIDEST

_WEIGHT = 5.0  # It is low, since much of what the vectors know, the words have said already.
_USUAL, _TRUST = 0.7, 5  # the cosine of a translation, which counts as so many pairs


@dataclass(frozen=True, eq=False)
class MeaningOdds:
    vectors: tuple[Float32, Float32]  # (sentences, dimensions), which add up to a bead's
    typical: float = _USUAL  # the mean cosine of a pair, which is low in a little-known language

    @staticmethod
    def of(vectors: tuple[Float32, Float32], running: tuple[Float64, Float64]) -> "MeaningOdds":
        # What all of a document's sentences share, its language and its subject, tells none apart.
        source, target = (
            unit(each - each.sum(axis=0) / (len(each) + _TRUST)) * np.sqrt(sizes, dtype=np.float32)[:, None]
            for each, sizes in zip(vectors, map(np.diff, running), strict=True)
        )
        return MeaningOdds((source, target))

    def fitted(self, starts: Int64, stops: Int64) -> "MeaningOdds":
        single = starts[(stops - starts == 1).all(axis=1)]
        products = unit(self.vectors[0][single[:, 0]]) * unit(self.vectors[1][single[:, 1]])
        return replace(self, typical=(float(products.sum()) + _TRUST * _USUAL) / (len(single) + _TRUST))

    def __call__(self, rows: range, columns: range, shapes: Int64) -> Float32:
        source, target = self._before(0, rows), self._before(1, columns)
        scores = np.zeros((len(rows), len(columns), len(shapes)), np.float32)
        for k, (a, b) in enumerate(shapes.tolist()):
            if a and b:
                cosines = source[0][a] @ target[1][b].T + source[1][a] @ target[0][b].T
                # One of n sentences has about 1 / √n of a pair's cosine, and unrelated text has 0.
                scores[:, :, k] = cosines - self.typical * (a**0.5 + b**0.5) / 2
        return scores * np.float32(_WEIGHT * max(0, self.typical))

    def _before(self, side: int, ends: range) -> tuple[list[Float32], list[Float32]]:
        """For the last 0 to WIDEST sentences before each end, gives their directions' sum and their sum's."""
        last = [self.vectors[side][np.maximum(np.array(ends) - back, 0)] for back in range(WIDEST + 1)[1:]]
        nothing = [np.zeros_like(last[0])]
        directions, sums = np.cumsum([*map(unit, last)], axis=0), np.cumsum(last, axis=0)
        return [*nothing, *directions], [*nothing, *map(unit, sums)]
