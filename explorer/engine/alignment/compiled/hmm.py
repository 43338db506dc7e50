"""These kernels do the forward-backward of `models/hmm.py` for sixteen pairs at once, one in each lane.

The start is at position START, and given word i at FIRST + i; the empty positions on both sides spare the
loops from checking their bounds. Long jumps fall off geometrically, so one running sum serves for all of
them, and the time is linear in the cells.
"""

from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.compiled.lanes import LANES, aligned, load, spread, store
from explorer.engine.alignment.models.jumps import BUCKETS, REACH, STRAY
from explorer.engine.arrays import Float32, Int32, Int64
from explorer.engine.kernels import float32, kernel, uint64

START = REACH + 1
FIRST = START + 1


class Trellis(NamedTuple):
    """A trellis is the scratch for one batch. Each array is flat, with the lane as a further, last axis."""

    emission: Float32  # (steps, positions); `backward` multiplies it by all that follows
    alpha: Float32  # (steps + 1, positions)
    predicted: Float32  # (steps, positions); `backward` turns it into the posteriors
    jumps: Float32  # (positions, BUCKETS) p(jump | position)
    taken: Float32  # (positions, BUCKETS) the expected number of each jump
    null_emission: Float32  # (steps,); `backward` turns it into NULL's posteriors
    scales: Float32  # (steps,) one over each normaliser
    linked: Float32  # (positions,) the probability of not picking NULL, times the link rate
    long_jumps: Float32  # (positions,) running sums
    beta: Float32  # (positions,) at the current step
    stray: Float32  # () the probability of a stray jump to any one position
    tile: Float32  # (LANES,)
    matrices: tuple[Int64, Int64, Int64]  # () each pair's first cell, the cell after its last, and its width


def trellis_for(given_length: int, produced_length: int) -> Trellis:
    """Makes room for pairs of up to these lengths."""
    positions, steps = given_length + 2 * FIRST, produced_length + 2
    arrays = *aligned(3, steps * positions), *aligned(8, max(steps, positions * BUCKETS)), *aligned(1, LANES)
    return Trellis._make((*arrays, tuple(np.empty((3, LANES), np.int64))))


@kernel
def fill_jumps(classes: Int32, by_class: Float32, tails: Float32, jumps: Float32, lane: int) -> None:
    """Sets one lane of `jumps`. An end bucket gets the probability of its shortest jump.

    Class 0 is the start's. tails[k] is the weight of k long jumps together, of which the first weighs 1.
    """
    n = len(classes)
    for i in range(-1, n):
        row = by_class[classes[i] if i >= 0 else 0]
        first, last = max(0, START - i), min(BUCKETS - 1, START + n - i)
        total = float32(0)
        for bucket in range(BUCKETS):  # A loop of fixed length is unrolled, and has no branch to mispredict.
            total += row[bucket] if first <= bucket <= last else float32(0)
        scale = float32(1 - STRAY) / total
        entry = (FIRST + i) * BUCKETS * LANES + lane
        for bucket in range(BUCKETS):
            jumps[uint64(entry + bucket * LANES)] = row[bucket] * (
                scale if first <= bucket <= last else float32(0)
            )
        jumps[entry] /= tails[max(1, i - REACH)]
        jumps[entry + (BUCKETS - 1) * LANES] /= tails[max(1, n - i - REACH)]


@kernel
def forward(steps: int, positions: int, decay: float, trellis: Trellis) -> None:
    """Fills alpha[j], where the chain stands before word j, and predicted[j], where it would jump to."""
    emission, alpha, predicted = trellis.emission, trellis.alpha, trellis.predicted
    jumps, null_emission, scales = trellis.jumps, trellis.null_emission, trellis.scales
    linked, behind = trellis.linked, trellis.long_jumps
    size, low, high = positions * LANES, START * LANES, (positions - START) * LANES
    stray = load(trellis.stray, 0)
    for j in range(steps):
        row, far = j * size, spread(0)
        for position in range(high - LANES, low - LANES, -LANES):
            origin = position + START * LANES
            far = far * spread(decay) + load(alpha, row + origin) * load(jumps, origin * BUCKETS)
            store(behind, position, far + stray)
        far, stay = spread(0), load(null_emission, j * LANES)
        likelihood = spread(0) + stay
        for position in range(low, high, LANES):
            origin = position - START * LANES
            weight = load(jumps, origin * BUCKETS + (BUCKETS - 1) * LANES)
            far = far * spread(decay) + load(alpha, row + origin) * weight
            near = load(behind, position)
            for bucket in range(1, BUCKETS - 1):
                origin = position + (START - bucket) * LANES
                near += load(alpha, row + origin) * load(jumps, origin * BUCKETS + bucket * LANES)
            emitted = load(emission, row + position) * load(linked, position)
            store(emission, row + position, emitted)
            store(predicted, row + position, near + far)
            likelihood += (near + far) * emitted
        scale = spread(1) / likelihood
        store(scales, j * LANES, scale)
        for position in range(row + low, row + high, LANES):
            state = load(predicted, position) * load(emission, position) + load(alpha, position) * stay
            store(alpha, position + size, state * scale)


@kernel
def backward(steps: int, positions: int, decay: float, trellis: Trellis) -> None:
    """Works out beta step by step, and with it the posteriors and the counts of the long jumps."""
    emission, alpha, predicted = trellis.emission, trellis.alpha, trellis.predicted
    jumps, taken, null_emission = trellis.jumps, trellis.taken, trellis.null_emission
    scales, ahead, beta = trellis.scales, trellis.long_jumps, trellis.beta
    size, low, high = positions * LANES, START * LANES, (positions - START) * LANES
    for position in range(0, size, LANES):
        store(beta, position, spread(1))
    for j in range(steps - 1, -1, -1):
        row, far, unlinked, anywhere = j * size, spread(0), spread(0), spread(0)
        scale = load(scales, j * LANES)
        stay = load(null_emission, j * LANES) * scale
        for position in range(high - LANES, low - LANES, -LANES):
            rest = load(emission, row + position) * load(beta, position) * scale
            anywhere += rest
            store(emission, row + position, rest)
            store(predicted, row + position, load(predicted, row + position) * rest)
            far = far * spread(decay) + load(emission, row + position + START * LANES)
            store(ahead, position, far)
        far, anywhere = spread(0), anywhere * load(trellis.stray, 0)
        for position in range(low, high, LANES):
            state, entry = load(alpha, row + position), position * BUCKETS
            far = far * spread(decay) + load(emission, row + position - START * LANES)
            before = load(beta, position) * stay
            unlinked += state * before
            for bucket in range(BUCKETS):
                rest = load(emission, row + position + (bucket - START) * LANES)
                rest = far if bucket == 0 else load(ahead, position) if bucket == BUCKETS - 1 else rest
                before += load(jumps, entry + bucket * LANES) * rest
            last = entry + (BUCKETS - 1) * LANES
            store(taken, entry, load(taken, entry) + state * far)
            store(taken, last, load(taken, last) + state * load(ahead, position))
            store(beta, position, before + anywhere)
        store(null_emission, j * LANES, unlinked)


@kernel
def count_jumps(steps: int, positions: int, trellis: Trellis) -> None:
    """Completes `taken`, the expected number of each jump from each position."""
    onward, alpha, jumps, taken = trellis.emission, trellis.alpha, trellis.jumps, trellis.taken
    size = positions * LANES
    for position in range(START * LANES, size - START * LANES, LANES):
        entry = position * BUCKETS
        for bucket in range(1, BUCKETS - 1, 3):  # Three at a time, so that none waits for its last addition.
            a, b, c = spread(0), spread(0), spread(0)
            for row in range(position, steps * size, size):
                state, landing = load(alpha, row), row + (bucket - START) * LANES
                a += state * load(onward, landing)
                b += state * load(onward, landing + LANES)
                c += state * load(onward, landing + 2 * LANES)
            store(taken, entry + bucket * LANES, a)
            store(taken, entry + (bucket + 1) * LANES, b)
            store(taken, entry + (bucket + 2) * LANES, c)
        for each in range(entry, entry + BUCKETS * LANES, LANES):
            store(taken, each, load(taken, each) * load(jumps, each))
