"""Agreement (Liang, Taskar and Klein 2006) counts a link only as far as both directions believe in it."""

from typing import TypeVar

import numpy as np

from explorer.engine.arrays import Float32, Float64

Cells = TypeVar("Cells", Float32, Float64)


def agreed(one: Cells, other: Cells) -> Cells:
    """Multiplies the two directions' posteriors of the same cells."""
    return one * other


def agreed_shares(posterior: Float64, opposite: Float64) -> Float64:
    """Gives a direction's (l + 1, m) counts, from its posteriors and the (m + 1, l) of the opposite one."""
    return np.vstack((posterior[0], agreed(posterior[1:], opposite[1:].T)))  # NULL has no counterpart.


def combined(one: Cells, other: Cells) -> Cells:
    """Gives the probability that links are chosen by: the geometric mean of the two posteriors."""
    return np.sqrt(agreed(one, other))
