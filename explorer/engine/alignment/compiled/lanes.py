"""Lanes let a kernel work on sixteen floats at a time.

Sentences are too short for the compiler's own vectorising, which would leave most of each row to a scalar
remainder. These functions say what each operation means; in a kernel, `lane_instructions.py` replaces them.
Nothing there checks bounds: arrays are contiguous, float32, and padded by their owners.
"""

from typing import Any

import numpy as np

from explorer.engine.arrays import Float32

LANES = 16  # which is also a cache line
AHEAD = 6  # Runs of numbers lie all over memory, so each is fetched this many runs before its turn.


def load(array: Float32, start: int) -> Any:
    return array[start : start + LANES].copy()


def store(array: Float32, start: int, lanes: Any) -> None:
    array[start : start + LANES] = lanes


def spread(number: Any) -> Any:
    return np.full(LANES, number, np.float32)


def first(lanes: Any, count: int, rest: Any) -> Any:
    return np.where(np.arange(LANES) < count, lanes, rest)


def transpose(tile: Float32) -> None:
    tile[:] = tile.reshape(LANES, LANES).T.flatten()


def total(lanes: Any) -> Any:
    half = len(lanes) // 2
    return total(lanes[:half] + lanes[half:]) if half else lanes[0]


def mix(a: Any, b: Any, c: Any, left: Float32, i: int, right: Float32, j: int) -> Any:
    """Sums (a, b, c, 1) × left[i] × right[j] over the first axis of those (4, 2) arrays."""
    return total(np.array([[a], [b], [c], [1]], np.float32) * left[i] * right[j])


def prefetch(array: Any, start: int) -> None:
    """Hints that this place will soon be read. It is harmless out of bounds."""


def aligned(rows: int, length: int) -> Float32:
    """Makes an uninitialised (rows, length × LANES) array, in which no lanes straddle two cache lines."""
    flat = np.empty((rows * length + 1) * LANES, np.float32)
    start = -flat.ctypes.data // flat.itemsize % LANES
    return flat[start : start + rows * length * LANES].reshape(rows, -1)
