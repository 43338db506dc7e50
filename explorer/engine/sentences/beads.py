"""A bead is a few source sentences with their translation. An alignment is a string of beads."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int64

Corner = tuple[int, int]  # how many source and target sentences lie before a place between two beads

# How many source and target sentences a bead has. The first six are Gale and Church's.
SHAPES = np.array(
    [
        *((1, 0), (0, 1), (1, 1), (2, 1), (1, 2), (2, 2)),
        *((3, 1), (1, 3), (3, 2), (2, 3), (4, 1), (1, 4), (3, 3), (5, 1), (1, 5)),
    ]
)
PAPER_SHAPES = 6
WIDEST = int(SHAPES.max())

# Scores the beads of some shapes that end at each of some corners: (source ends, target ends, shapes).
# A bead that would begin before a document does may get any finite score.
Evidence = Callable[[range, range, Int64], Float32]


class Bead(NamedTuple):
    """Either side may be empty, but keeps its place."""

    start: Corner
    stop: Corner

    def side(self, side: int) -> range:
        return range(self.start[side], self.stop[side])

    @property
    def is_pair(self) -> bool:
        return bool(self.side(0) and self.side(1))


def sums_before(running: Float64, ends: range, counts: Int64) -> Float32:
    """Adds up the last few sentences before each end, given a running total from 0: (ends, counts)."""
    stops = np.arange(ends.start, ends.stop)[:, None]
    return np.asarray(running[stops] - running[np.maximum(stops - counts, 0)], np.float32)
