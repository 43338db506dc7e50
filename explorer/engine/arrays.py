"""Array types, and the offsets that cut a flat array into rows."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Bool = NDArray[np.bool_]
UInt8 = NDArray[np.uint8]
Int16 = NDArray[np.int16]
Int32 = NDArray[np.int32]
Int64 = NDArray[np.int64]
Float32 = NDArray[np.float32]
Float64 = NDArray[np.float64]


def offsets_of(lengths: ArrayLike) -> Int64:
    """(rows,) lengths to (rows + 1,) offsets: row n is flat[offsets[n] : offsets[n + 1]]."""
    return np.concatenate((np.zeros(1, np.int64), np.cumsum(lengths, dtype=np.int64)))


def select_rows(offsets: Int64, rows: ArrayLike) -> tuple[Int64, Int64]:
    """The flat positions of some rows, in the order given, and the offsets of that selection."""
    rows = np.asarray(rows, np.int64)
    lengths = offsets[rows + 1] - offsets[rows]
    selected = offsets_of(lengths)
    return np.arange(selected[-1]) + np.repeat(offsets[rows] - selected[:-1], lengths), selected
