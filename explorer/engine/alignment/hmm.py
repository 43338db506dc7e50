"""The HMM's E-step: forward-backward, after Vogel, Ney and Tillmann, with Och and Ney's NULL.

Each produced word picks a given word, by a jump from the last one picked. A word that picks NULL leaves the
position as it was. The chain starts before the first given word, and a final jump must land after the last.

Sixteen pairs of about the same shape go through together, one in each lane. Every array here is flat, with
the lane as its last axis. Place START is the start, and given word i is at START + 1 + i; the empty places
on both sides spare the loops from checking their bounds.
"""

from math import log

from numba import float32, uint64

from explorer.engine.alignment.lanes import LANES, load, spread, store
from explorer.engine.arrays import Float32, Float64, Int32, Int64
from explorer.engine.kernels import inner_kernel

# A row of jumps holds: all longer jumps back, the widths from -REACH to REACH, and all longer jumps ahead.
REACH = 6
BUCKETS = 2 * REACH + 3
START = REACH + 1


@inner_kernel
def fill_weights(classes: Int32, jumps: Float32, tails: Float32, weights: Float32, lane: int) -> None:
    """Sets (places, BUCKETS, LANES) to p(jump | place); in the end buckets, that of their shortest jump.

    Class 0 is the start's. tails[k] is the weight of k long jumps together, of which the first weighs 1.
    """
    n = len(classes)
    for i in range(-1, n):
        row = jumps[classes[i] if i >= 0 else 0]
        first, last = max(0, START - i), min(BUCKETS - 1, START + n - i)
        total = float32(0)
        for bucket in range(first, last + 1):
            total += row[bucket]
        entry = (START + 1 + i) * BUCKETS * LANES + lane
        for bucket in range(first, last + 1):
            weights[uint64(entry + bucket * LANES)] = row[bucket] / total
        weights[entry] /= tails[max(1, i - REACH)]
        weights[entry + (BUCKETS - 1) * LANES] /= tails[max(1, n - i - REACH)]


@inner_kernel
def _forward(steps: int, places: int, decay: float, scratch: Float32, rows: Float32) -> None:
    """states[j] is where the chain stands before word j, and arrivals[j] where it would jump to."""
    emissions, states, arrivals = scratch[0], scratch[1], scratch[2]
    weights, stays, scales, behind, linked = rows[0], rows[2], rows[3], rows[4], rows[7]
    size, low, high = places * LANES, START * LANES, (places - START) * LANES
    for j in range(steps):
        row, far = j * size, spread(0)
        for place in range(high - LANES, low - LANES, -LANES):
            origin = place + START * LANES
            far = far * spread(decay) + load(states, row + origin) * load(weights, origin * BUCKETS)
            store(behind, place, far)
        far, stay = spread(0), load(stays, j * LANES)
        likelihood = stay
        for place in range(low, high, LANES):
            origin = place - START * LANES
            weight = load(weights, origin * BUCKETS + (BUCKETS - 1) * LANES)
            far = far * spread(decay) + load(states, row + origin) * weight
            arrival = load(behind, place)
            for bucket in range(1, BUCKETS - 1):
                origin = place + (START - bucket) * LANES
                arrival += load(states, row + origin) * load(weights, origin * BUCKETS + bucket * LANES)
            emission = load(emissions, row + place) * load(linked, place)
            store(emissions, row + place, emission)
            store(arrivals, row + place, arrival + far)
            likelihood += (arrival + far) * emission
        scale = spread(1) / likelihood
        store(scales, j * LANES, scale)
        for place in range(row + low, row + high, LANES):
            state = load(arrivals, place) * load(emissions, place) + load(states, place) * stay
            store(states, place + size, state * scale)


@inner_kernel
def _backward(steps: int, places: int, decay: float, scratch: Float32, rows: Float32) -> None:
    """Turns arrivals and stays into posteriors, and sums each jump's expected count over its weight."""
    emissions, states, arrivals = scratch[0], scratch[1], scratch[2]
    weights, sums, stays, scales, ahead, beta, onward = (
        rows[0],
        rows[1],
        rows[2],
        rows[3],
        rows[4],
        rows[5],
        rows[6],
    )
    size, low, high = places * LANES, START * LANES, (places - START) * LANES
    for place in range(0, size, LANES):
        store(beta, place, spread(1))
        store(onward, place, spread(0))
    for j in range(steps - 1, -1, -1):
        row, far, unlinked = j * size, spread(0), spread(0)
        scale = load(scales, j * LANES)
        stay = load(stays, j * LANES) * scale
        for place in range(high - LANES, low - LANES, -LANES):
            rest = load(emissions, row + place) * load(beta, place) * scale
            store(onward, place, rest)
            store(arrivals, row + place, load(arrivals, row + place) * rest)
            far = far * spread(decay) + load(onward, place + START * LANES)
            store(ahead, place, far)
        far = spread(0)
        for place in range(low, high, LANES):
            state, entry = load(states, row + place), place * BUCKETS
            far = far * spread(decay) + load(onward, place - START * LANES)
            before = load(beta, place) * stay
            unlinked += state * before
            for bucket in range(BUCKETS):
                rest = load(onward, place + (bucket - START) * LANES)
                rest = far if bucket == 0 else load(ahead, place) if bucket == BUCKETS - 1 else rest
                before += load(weights, entry + bucket * LANES) * rest
                store(sums, entry + bucket * LANES, load(sums, entry + bucket * LANES) + state * rest)
            store(beta, place, before)
        store(stays, j * LANES, unlinked)


@inner_kernel
def _clear(array: Float32, size: int) -> None:
    for start in range(0, size, LANES):
        store(array, start, spread(0))


@inner_kernel
def expect_hmm(
    cells: Float32,
    cell_offsets: Int64,
    given_offsets: Int64,
    produced_offsets: Int64,
    given_rows: bool,
    null: Float32,
    order: Int64,
    null_probability: float,
    fertility: Float32,
    classes: Int32,
    jumps: Float32,
    tails: Float32,
    jump_counts: Float32,
    log_likelihoods: Float64,
    scratch: Float32,
    rows: Float32,
) -> None:
    """Turns t into posteriors, in `cells` and in `null` (produced tokens,), and counts the jumps.

    `given_rows` says that the given words are the rows of each pair's cells, and `order` lists the pairs by
    shape. `scratch` is three arrays of (steps + 1, places, LANES), and `rows` eight like the weights.
    """
    emissions, states, arrivals = scratch[0], scratch[1], scratch[2]
    weights, sums, stays, scales, linked = rows[0], rows[1], rows[2], rows[3], rows[7]
    decay = tails[2] - tails[1]
    for batch in range(0, len(order), LANES):
        pairs = order[batch : batch + LANES]
        steps = places = height = 0
        for pair in pairs:
            n, m = (
                given_offsets[pair + 1] - given_offsets[pair],
                produced_offsets[pair + 1] - produced_offsets[pair],
            )
            steps, places, height = (
                max(steps, m + 1),
                max(places, n + 2 + 2 * START),
                max(height, n if given_rows else m),
            )
        size = places * LANES
        row_step, column_step = (LANES, size) if given_rows else (size, LANES)
        _clear(emissions, steps * size)
        _clear(states, (steps + 1) * size)
        _clear(weights, size * BUCKETS)
        _clear(sums, size * BUCKETS)
        store(states, START * LANES, spread(1))
        for place in range(0, size, LANES):
            store(linked, place, spread(1))
        for j in range(steps):
            store(stays, j * LANES, spread(1))  # A lane that has finished just waits.
        for lane, pair in enumerate(pairs):
            given = classes[given_offsets[pair] : given_offsets[pair + 1]]
            nulls = null[produced_offsets[pair] : produced_offsets[pair + 1]]
            fill_weights(given, jumps, tails, weights, lane)
            for i in range(len(given)):
                linked[(START + 1 + i) * LANES + lane] = fertility[given_offsets[pair] + i] * (
                    1 - null_probability
                )
            for j in range(len(nulls)):
                stays[j * LANES + lane] = nulls[j] * null_probability
            stays[len(nulls) * LANES + lane] = 0
            emissions[len(nulls) * size + (START + 1 + len(given)) * LANES + lane] = 1

        for returning in range(2):
            if returning:
                _forward(steps, places, decay, scratch, rows)
                _backward(steps, places, decay, scratch, rows)
            for row in range(height):
                for lane, pair in enumerate(pairs):
                    offsets = produced_offsets if given_rows else given_offsets
                    width = offsets[pair + 1] - offsets[pair]
                    cell, entry = (
                        cell_offsets[pair] + row * width,
                        (START + 1) * LANES + row * row_step + lane,
                    )
                    if cell >= cell_offsets[pair + 1]:
                        continue
                    if returning:
                        for k in range(width):
                            cells[uint64(cell + k)] = arrivals[uint64(entry + k * column_step)]
                    else:
                        for k in range(width):
                            emissions[uint64(entry + k * column_step)] = cells[uint64(cell + k)]

        for entry in range(0, size * BUCKETS, LANES):
            store(sums, entry, load(sums, entry) * load(weights, entry))
        for lane, pair in enumerate(pairs):
            given = classes[given_offsets[pair] : given_offsets[pair + 1]]
            nulls = null[produced_offsets[pair] : produced_offsets[pair + 1]]
            product = 1.0
            for j in range(len(nulls) + 1):
                product *= scales[j * LANES + lane]
                if product > 1e200 or j == len(nulls):
                    log_likelihoods[pair] -= log(product)
                    product = 1.0
            for j in range(len(nulls)):
                nulls[j] = stays[j * LANES + lane]
            for i in range(-1, len(given)):
                counts = jump_counts[given[i] if i >= 0 else 0]
                for bucket in range(BUCKETS):
                    counts[bucket] += sums[uint64(((START + 1 + i) * BUCKETS + bucket) * LANES + lane)]
