"""Rows that were made in parts, in any order, are put in their places with no index for each value."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.compiled.lanes import prefetch
from explorer.engine.alignment.compiled.table_kernels import AHEAD, LINE
from explorer.engine.arrays import Int32, Int64, offsets_of
from explorer.engine.kernels import kernel, uint64


class SomeRows(NamedTuple):
    rows: Int64  # (n,) their numbers in the whole
    offsets: Int64  # (n + 1,)
    values: np.ndarray  # four bytes to an entry


def in_order(parts: Sequence[SomeRows], count: int) -> tuple[Int32, Int64]:
    """Gives the values of `count` rows, to be viewed as their own type, and their offsets."""
    lengths = np.zeros(count, np.int64)
    for part in parts:
        lengths[part.rows] = np.diff(part.offsets)
    offsets = offsets_of(lengths)
    values = np.empty(offsets[-1], np.int32)
    for part in parts:
        starts = offsets[part.rows]
        copy_runs(part.values.ravel().view(np.int32), part.offsets, values, starts, lengths[part.rows])
    return values, offsets


@kernel
def copy_runs(values: Int32, starts: Int64, copy: Int32, places: Int64, lengths: Int64) -> None:
    for run, length in enumerate(lengths):
        for k in range(0, 3 * LINE, LINE):
            prefetch(values, starts[min(run + AHEAD, len(lengths) - 1)] + k)
        start, place = starts[run], places[run]
        for k in range(length):
            copy[uint64(place + k)] = values[uint64(start + k)]
