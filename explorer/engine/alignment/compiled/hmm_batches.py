"""This kernel packs a block's pairs into lanes for the HMM, and unpacks what forward-backward finds."""

from math import log

from explorer.engine.alignment.compiled.blocks import CellLayout
from explorer.engine.alignment.compiled.hmm import (
    FIRST,
    START,
    Trellis,
    backward,
    count_jumps,
    fill_jumps,
    forward,
)
from explorer.engine.alignment.compiled.lanes import LANES, first, load, spread, store, transpose
from explorer.engine.alignment.models.jumps import BUCKETS, STRAY
from explorer.engine.arrays import Float32, Float64, Int32, Int64
from explorer.engine.kernels import boolean, int64, kernel, uint64


@kernel
def _fill(array: Float32, size: int, value: float) -> None:
    lanes = spread(value)
    for start in range(0, size, LANES):
        store(array, start, lanes)


@kernel
def _move_cells(
    cells: Float32,
    cell_offsets: Int64,
    target_offsets: Int64,
    pairs: range,
    steps: tuple[int, int],
    lanes: Float32,
    trellis: Trellis,
    packing: bool,
) -> None:
    """Copies the pairs' matrices into the trellis, or back. `steps` are its strides, by row and column.

    A tile holds sixteen cells of one row of each pair, and is transposed to make each pair a lane.
    """
    tile, (starts, stops, widths), widest, rows = trellis.tile, trellis.matrices, 0, 0
    for lane in range(LANES):
        pair = min(pairs.start + lane, pairs.stop - 1)
        starts[lane] = cell_offsets[pair]
        stops[lane] = cell_offsets[pair + 1] if pair == pairs.start + lane else 0
        widths[lane] = target_offsets[pair + 1] - target_offsets[pair]
        widest, rows = max(widest, widths[lane]), max(rows, (stops[lane] - starts[lane]) // widths[lane])
    for row in range(rows):
        for column in range(0, widest, LANES):
            entry, columns = FIRST * LANES + row * steps[0] + column * steps[1], min(LANES, widest - column)
            if not packing:
                for k in range(columns):
                    store(tile, k * LANES, load(lanes, entry + k * steps[1]))
                transpose(tile)
            for lane in range(LANES):
                cell = starts[lane] + row * widths[lane] + column
                count = (widths[lane] - column) * (cell < stops[lane])
                cell = min(cell, stops[lane])
                if packing:
                    store(tile, lane * LANES, first(load(cells, cell), count, spread(0)))
                else:
                    store(cells, cell, first(load(tile, lane * LANES), count, load(cells, cell)))
            if packing:
                transpose(tile)
                for k in range(columns):
                    store(lanes, entry + k * steps[1], load(tile, k * LANES))


@kernel
def expect_hmm(
    cells: Float32,
    layout: CellLayout,
    null: Float32,
    null_probability: float,
    link_rates: Float32,
    classes: Int32,
    by_class: Float32,
    tails: Float32,
    jump_counts: Float32,
    counting: bool,
    log_likelihoods: Float64,
    trellis: Trellis,
) -> None:
    """Turns t into posteriors, in `cells` and in `null` (produced tokens,), and may count the jumps.

    `link_rates` and `classes` are by given token.
    """
    cell_offsets, given_offsets, produced_offsets, given_rows = layout
    emission, alpha, predicted = trellis.emission, trellis.alpha, trellis.predicted
    jumps, taken, null_emission = trellis.jumps, trellis.taken, trellis.null_emission
    scales, linked = trellis.scales, trellis.linked
    target_offsets, decay = produced_offsets if given_rows else given_offsets, tails[2] - tails[1]
    for batch in range(0, len(log_likelihoods), LANES):
        pairs = range(batch, min(batch + LANES, len(log_likelihoods)))
        steps = positions = int64(0)  # Given a bare literal, numba would compile each callee twice.
        for pair in pairs:
            steps = max(steps, produced_offsets[pair + 1] - produced_offsets[pair] + 1)
            positions = max(positions, given_offsets[pair + 1] - given_offsets[pair] + 2 * FIRST)
        size = positions * LANES
        for array, length, value in (
            (emission, steps * size, 0.0),
            (alpha, (steps + 1) * size, 0.0),
            (jumps, size * BUCKETS, 0.0),
            (taken, size * BUCKETS, 0.0),
            (linked, size, 1.0),
            (trellis.stray, LANES, 0.0),
            (null_emission, steps * LANES, 1.0),  # A lane that has finished just waits.
        ):
            _fill(array, length, value)
        store(alpha, START * LANES, spread(1))
        strides = (LANES, size) if given_rows else (size, LANES)
        _move_cells(cells, cell_offsets, target_offsets, pairs, strides, emission, trellis, boolean(True))
        for lane, pair in enumerate(pairs):
            start, stop = given_offsets[pair], given_offsets[pair + 1]
            nulls = null[produced_offsets[pair] : produced_offsets[pair + 1]]
            fill_jumps(classes[start:stop], by_class, tails, jumps, lane)
            trellis.stray[lane] = STRAY / (stop - start + 1)
            for i in range(stop - start):
                linked[(FIRST + i) * LANES + lane] = link_rates[start + i] * (1 - null_probability)
            for j in range(len(nulls)):
                null_emission[j * LANES + lane] = nulls[j] * null_probability
            null_emission[len(nulls) * LANES + lane] = 0
            emission[len(nulls) * size + (FIRST + stop - start) * LANES + lane] = 1

        forward(steps, positions, decay, trellis)
        backward(steps, positions, decay, trellis)
        _move_cells(cells, cell_offsets, target_offsets, pairs, strides, predicted, trellis, boolean(False))
        if counting:
            count_jumps(steps, positions, trellis)

        for lane, pair in enumerate(pairs):
            given = classes[given_offsets[pair] : given_offsets[pair + 1]]
            nulls = null[produced_offsets[pair] : produced_offsets[pair + 1]]
            product = 1.0
            for j in range(len(nulls) + 1):
                product *= float(scales[j * LANES + lane])
                if not 1e-200 < product < 1e200 or j == len(nulls):
                    log_likelihoods[pair] -= log(product)
                    product = 1.0
            for j in range(len(nulls)):
                nulls[j] = null_emission[j * LANES + lane]
            for i in range(-1, len(given) if counting else -1):
                counts = jump_counts[given[i] if i >= 0 else 0]
                for bucket in range(BUCKETS):
                    counts[bucket] += taken[uint64(((FIRST + i) * BUCKETS + bucket) * LANES + lane)]
