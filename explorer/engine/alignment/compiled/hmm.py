"""These kernels do the forward-backward of `models/hmm.py` for sixteen pairs at once, one in each lane.

The start is at position START, and given word i at FIRST + i; the empty positions on both sides spare the
loops from checking their bounds. Long jumps fall off geometrically, so one running sum serves for all of
them, and the time is linear in the cells.
"""

from math import log
from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.compiled.blocks import CellValues
from explorer.engine.alignment.compiled.ibm import CompiledIbm1
from explorer.engine.alignment.compiled.lanes import LANES, aligned, first, load, spread, store, transpose
from explorer.engine.alignment.models.hmm import NULL_PROBABILITY
from explorer.engine.alignment.models.jumps import BUCKETS, DECAY, REACH, STRAY
from explorer.engine.alignment.models.refinements.word_order import RefinedHmm, refined_jumps
from explorer.engine.alignment.settings import MAX_LENGTH
from explorer.engine.alignment.words import JUMP_CLASSES
from explorer.engine.arrays import Float32, Float64, Int32, Int64
from explorer.engine.kernels import boolean, float32, int64, kernel, uint64

START = REACH + 1
FIRST = START + 1
_TAILS = np.cumsum([0, *DECAY ** np.arange(MAX_LENGTH)]).astype(np.float32)  # of k long jumps together


class CompiledHmm(CompiledIbm1):
    @staticmethod
    def shape(longest: int) -> tuple[int, int]:
        return JUMP_CLASSES, BUCKETS

    def maximised(self) -> Float32:
        return refined_jumps(self.distortion.astype(np.float64), self.mixture).astype(np.float32)

    def plain(self, given_length: int, produced_length: int) -> RefinedHmm:
        return RefinedHmm(self.null, self.distortion.astype(np.float64), mixture=self.mixture)

    def expect(self, values: CellValues, given: Int32, counts: Float32) -> float:
        running = np.insert(self.distortion, 0, 0, axis=1).cumsum(axis=1, dtype=np.float64)
        by_word = self.mixture.link_rates, self.mixture.given.jump_classes
        chain = Chain(NULL_PROBABILITY * self.null, given, *by_word, self.distortion, running)
        return _expect(values, chain, counts, Trellis.of(values))


class Chain(NamedTuple):
    """These are the HMM's parameters, besides t."""

    null_probability: float
    ids: Int32  # (given tokens,)
    link_rates: Float64  # (given words,)
    classes: Int32  # (given words,)
    jumps: Float32  # (JUMP_CLASSES, BUCKETS), of which class 0 is the start's
    running: Float64  # (JUMP_CLASSES, BUCKETS + 1) their sums, up to each bucket


class Trellis(NamedTuple):
    """A trellis is the scratch for one batch. Each array of floats is flat, with the lane as a last axis."""

    emission: Float32  # (steps, positions); `_backward` multiplies it by all that follows
    alpha: Float32  # (steps + 1, positions)
    predicted: Float32  # (steps, positions); `_backward` turns it into the posteriors
    jumps: Float32  # (positions, BUCKETS) p(jump | position)
    taken: Float32  # (positions, BUCKETS) the expected number of each jump
    null_emission: Float32  # (steps,); `_backward` turns it into NULL's posteriors
    scales: Float32  # (steps,) one over each normaliser
    linked: Float32  # (positions,) the probability of not picking NULL, times the link rate
    long_jumps: Float32  # (positions,) running sums
    beta: Float32  # (positions,) at the current step
    stray: Float32  # () the probability of a stray jump to any one position
    tile: Float32  # (LANES,)
    matrices: tuple[Int64, Int64, Int64]  # (LANES,) each pair's first cell, the one after its last, its width
    rows: Int64  # (steps + 1,) where each step starts in the first three arrays
    # The lanes in use. A very long pair has a block to itself, and its other steps take the lanes to spare.
    used: int

    @staticmethod
    def of(values: CellValues) -> "Trellis":
        positions, steps = np.diff(values.given).max() + 2 * FIRST, np.diff(values.produced).max() + 2
        used = min(LANES, len(values.offsets) - 1)
        large = aligned(3, (steps // (LANES // used) + 1) * positions)
        small = aligned(8, max(steps, positions * BUCKETS))
        places = tuple(np.empty((3, LANES), np.int64)), np.empty(steps, np.int64)
        return Trellis._make((*large, *small, *aligned(1, LANES), *places, used))


@kernel
def _expect(values: CellValues, chain: Chain, jump_counts: Float32, trellis: Trellis) -> float:
    """Packs the pairs into lanes, batch by batch, and unpacks what forward-backward finds."""
    _, null, _, given, produced, _ = values
    null_emission, rows, sharing = trellis.null_emission, trellis.rows, LANES // trellis.used
    log_likelihood, product = 0.0, 1.0
    for batch in range(0, len(given) - 1, LANES):
        pairs = range(batch, min(batch + LANES, len(given) - 1))
        steps = size = int64(0)  # Given a bare literal, numba would compile each callee twice.
        for pair in pairs:
            steps = max(steps, produced[pair + 1] - produced[pair] + 1)
            size = max(size, (given[pair + 1] - given[pair] + 2 * FIRST) * LANES)
        for j in range(steps + 1):
            rows[j] = j // sharing * size + j % sharing * trellis.used
        for array, length, value in (
            (trellis.emission, (steps // sharing + 1) * size, 0.0),
            (trellis.alpha, (steps // sharing + 1) * size, 0.0),
            (trellis.jumps, size * BUCKETS, 0.0),
            (trellis.taken, size * BUCKETS, 0.0),
            (trellis.linked, size, 1.0),
            (trellis.stray, LANES, 0.0),
            (null_emission, steps * LANES, 1.0),  # A lane that has finished just waits.
        ):
            for start in range(0, length, LANES):
                store(array, start, spread(value))
        _put(trellis, trellis.alpha, int64(START * LANES), spread(1))
        _move_cells(values, pairs, trellis, boolean(True))
        for lane, pair in enumerate(pairs):
            n, m = given[pair + 1] - given[pair], produced[pair + 1] - produced[pair]
            _fill_jumps(chain, given[pair], n, trellis, lane)
            trellis.stray[lane] = STRAY / (n + 1)
            for j in range(m):
                null_emission[j * LANES + lane] = null[produced[pair] + j] * chain.null_probability
            null_emission[m * LANES + lane], trellis.emission[rows[m] + (FIRST + n) * LANES + lane] = 0, 1

        _forward(steps, size, trellis)
        _backward(steps, size, trellis)
        _move_cells(values, pairs, trellis, boolean(False))
        if len(jump_counts):
            _count_jumps(steps, size, trellis)

        for lane, pair in enumerate(pairs):
            ids, nulls = chain.ids[given[pair] : given[pair + 1]], null[produced[pair] : produced[pair + 1]]
            for j in range(len(nulls) + 1):
                product *= float(trellis.scales[j * LANES + lane])
                if not 1e-200 < product < 1e200:  # A logarithm for each word would be slow.
                    log_likelihood, product = log_likelihood - log(product), 1.0
            for j in range(len(nulls)):
                nulls[j] = null_emission[j * LANES + lane]
            for i in range(-1, len(ids) if len(jump_counts) else -1):
                counts = jump_counts[chain.classes[ids[i]] if i >= 0 else 0]
                for bucket in range(BUCKETS):
                    counts[bucket] += trellis.taken[uint64(((FIRST + i) * BUCKETS + bucket) * LANES + lane)]
    return log_likelihood - log(product)


@kernel
def _put(trellis: Trellis, array: Float32, start: int, lanes: Float32) -> None:
    """Stores only the lanes in use."""
    store(array, start, lanes if trellis.used == LANES else first(lanes, trellis.used, load(array, start)))


@kernel
def _move_cells(values: CellValues, pairs: range, trellis: Trellis, packing: bool) -> None:
    """Copies the pairs' matrices into the emissions, or back from the posteriors.

    A tile holds sixteen cells of one row of each pair, and is transposed to make each pair a lane.
    """
    cells, _, offsets, given, produced, given_rows = values
    columns, (starts, stops, widths) = produced if given_rows else given, trellis.matrices
    tile, rows, widest, height = trellis.tile, trellis.rows, 0, 0
    for lane in range(LANES):
        pair = min(pairs.start + lane, pairs.stop - 1)
        starts[lane], widths[lane] = offsets[pair], columns[pair + 1] - columns[pair]
        stops[lane] = offsets[pair + 1] if pair == pairs.start + lane else 0
        widest, height = max(widest, widths[lane]), max(height, (stops[lane] - starts[lane]) // widths[lane])
    for i in range(height):
        for column in range(0, widest, LANES):
            tiled = range(column, min(column + LANES, widest))
            if not packing:
                for j in tiled:
                    entry = rows[uint64(j)] + i * LANES if given_rows else rows[i] + j * LANES
                    store(tile, (j - column) * LANES, load(trellis.predicted, FIRST * LANES + entry))
                transpose(tile)
            for lane in range(LANES):
                cell = starts[lane] + i * widths[lane] + column
                count, cell = (widths[lane] - column) * (cell < stops[lane]), min(cell, stops[lane])
                if packing:
                    store(tile, lane * LANES, first(load(cells, cell), count, spread(0)))
                else:
                    store(cells, cell, first(load(tile, lane * LANES), count, load(cells, cell)))
            if packing:
                transpose(tile)
                for j in tiled:
                    entry = rows[uint64(j)] + i * LANES if given_rows else rows[i] + j * LANES
                    _put(trellis, trellis.emission, FIRST * LANES + entry, load(tile, (j - column) * LANES))


@kernel
def _fill_jumps(chain: Chain, start: int, n: int, trellis: Trellis, lane: int) -> None:
    """Enters the jumps of a pair's n given tokens, normalised over those that land within the sentence.

    The others can stay, since nothing is emitted where they land. An end bucket gets its shortest jump's.
    """
    for i in range(-1, n):
        kind = chain.classes[chain.ids[start + i]] if i >= 0 else 0
        within = chain.running[kind, min(BUCKETS, FIRST + n - i)] - chain.running[kind, max(0, START - i)]
        scale, entry = float32((1 - STRAY) / within), (FIRST + i) * BUCKETS * LANES + lane
        for bucket in range(BUCKETS):
            trellis.jumps[uint64(entry + bucket * LANES)] = chain.jumps[kind, bucket] * scale
        trellis.jumps[entry] /= _TAILS[max(1, i - REACH)]
        trellis.jumps[entry + (BUCKETS - 1) * LANES] /= _TAILS[max(1, n - i - REACH)]
        if i >= 0:
            rate = chain.link_rates[chain.ids[start + i]]
            trellis.linked[(FIRST + i) * LANES + lane] = rate * (1 - chain.null_probability)


@kernel
def _forward(steps: int, size: int, trellis: Trellis) -> None:
    """Fills alpha[j], where the chain stands before word j, and predicted[j], where it would jump to."""
    emission, alpha, predicted, jumps = trellis.emission, trellis.alpha, trellis.predicted, trellis.jumps
    null_emission, scales, linked = trellis.null_emission, trellis.scales, trellis.linked
    behind = trellis.long_jumps
    low, high, stray = START * LANES, size - START * LANES, load(trellis.stray, 0)
    for j in range(steps):
        row, after, far = trellis.rows[j], trellis.rows[j + 1], spread(0)
        for position in range(high - LANES, low - LANES, -LANES):
            origin = position + START * LANES
            far = far * spread(DECAY) + load(alpha, row + origin) * load(jumps, origin * BUCKETS)
            store(behind, position, far + stray)
        far, stay = spread(0), load(null_emission, j * LANES)
        likelihood = spread(0) + stay
        for position in range(low, high, LANES):
            origin = position - START * LANES
            weight = load(jumps, origin * BUCKETS + (BUCKETS - 1) * LANES)
            far = far * spread(DECAY) + load(alpha, row + origin) * weight
            near = load(behind, position)
            for bucket in range(1, BUCKETS - 1):
                origin = position + (START - bucket) * LANES
                near += load(alpha, row + origin) * load(jumps, origin * BUCKETS + bucket * LANES)
            emitted = load(emission, row + position) * load(linked, position)
            _put(trellis, emission, row + position, emitted)
            _put(trellis, predicted, row + position, near + far)
            likelihood += (near + far) * emitted
        scale = spread(1) / likelihood
        store(scales, j * LANES, scale)
        for position in range(row + low, row + high, LANES):
            state = load(predicted, position) * load(emission, position) + load(alpha, position) * stay
            _put(trellis, alpha, position - row + after, state * scale)


@kernel
def _backward(steps: int, size: int, trellis: Trellis) -> None:
    """Works out beta step by step, and with it the posteriors and the counts of the long jumps."""
    emission, alpha, predicted, jumps = trellis.emission, trellis.alpha, trellis.predicted, trellis.jumps
    null_emission, scales, taken = trellis.null_emission, trellis.scales, trellis.taken
    ahead, beta = trellis.long_jumps, trellis.beta
    low, high = START * LANES, size - START * LANES
    for position in range(0, size, LANES):
        store(beta, position, spread(1))
    for j in range(steps - 1, -1, -1):
        row, far, unlinked, anywhere = trellis.rows[j], spread(0), spread(0), spread(0)
        scale = load(scales, j * LANES)
        stay = load(null_emission, j * LANES) * scale
        for position in range(high - LANES, low - LANES, -LANES):
            rest = load(emission, row + position) * load(beta, position) * scale
            anywhere += rest
            _put(trellis, emission, row + position, rest)
            _put(trellis, predicted, row + position, load(predicted, row + position) * rest)
            far = far * spread(DECAY) + load(emission, row + position + START * LANES)
            store(ahead, position, far)
        far, anywhere = spread(0), anywhere * load(trellis.stray, 0)
        for position in range(low, high, LANES):
            state, entry = load(alpha, row + position), position * BUCKETS
            far = far * spread(DECAY) + load(emission, row + position - START * LANES)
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
def _count_jumps(steps: int, size: int, trellis: Trellis) -> None:
    """Completes `taken`, the expected number of each jump from each position."""
    onward, alpha, jumps, taken = trellis.emission, trellis.alpha, trellis.jumps, trellis.taken
    for position in range(START * LANES, size - START * LANES, LANES):
        entry = position * BUCKETS
        for bucket in range(1, BUCKETS - 1, 3):  # Three at a time, so that none waits for its last addition.
            a, b, c = spread(0), spread(0), spread(0)
            for row in trellis.rows[:steps]:
                state, landing = load(alpha, row + position), row + position + (bucket - START) * LANES
                a += state * load(onward, landing)
                b += state * load(onward, landing + LANES)
                c += state * load(onward, landing + 2 * LANES)
            store(taken, entry + bucket * LANES, a)
            store(taken, entry + (bucket + 1) * LANES, b)
            store(taken, entry + (bucket + 2) * LANES, c)
        for each in range(entry, entry + BUCKETS * LANES, LANES):
            store(taken, each, load(taken, each) * load(jumps, each))
