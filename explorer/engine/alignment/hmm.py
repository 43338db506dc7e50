"""Forward-backward for the HMM, after Vogel, Ney and Tillmann, with Och and Ney's NULL.

Each produced word picks a given word, by a jump from the last one picked. A word that picks NULL leaves the
position as it was. The chain starts before the first given word, and a final jump must land after the last.

Sixteen pairs of about the same shape go through together, one in each lane. Every array here is flat, with
the lane as its last axis. Place START is the start, and given word i is at FIRST + i; the empty places
on both sides spare the loops from checking their bounds. Long jumps fall off geometrically, so one running
sum serves for all of them, and the time is linear in the cells.

`trellises` holds three arrays of (steps + 1, places): the emissions, the states and the arrivals.
`rows` holds the weights and the sums, (places, BUCKETS); NULL's emissions, or stays, and the scales,
(steps,); each place's chance of being linked and two rows of scratch, (places,); and a stray's weight.
"""

from numba import float32, uint64

from explorer.engine.alignment.lanes import LANES, load, spread, store
from explorer.engine.arrays import Float32, Int32
from explorer.engine.kernels import kernel

# A row of jumps holds: all longer jumps back, the widths from -REACH to REACH, and all longer jumps ahead.
REACH = 7  # count_jumps needs 2 × REACH + 1 to be a multiple of three.
BUCKETS = 2 * REACH + 3
START = REACH + 1
FIRST = START + 1
STRAY = 1e-4  # the chance of landing anywhere at all, without which a very long jump would underflow


@kernel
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
        scale = float32(1 - STRAY) / total
        entry = (FIRST + i) * BUCKETS * LANES + lane
        for bucket in range(first, last + 1):
            weights[uint64(entry + bucket * LANES)] = row[bucket] * scale
        weights[entry] /= tails[max(1, i - REACH)]
        weights[entry + (BUCKETS - 1) * LANES] /= tails[max(1, n - i - REACH)]


@kernel
def forward(steps: int, places: int, decay: float, trellises: Float32, rows: Float32) -> None:
    """states[j] is where the chain stands before word j, and arrivals[j] where it would jump to."""
    emissions, states, arrivals = trellises[0], trellises[1], trellises[2]
    weights, stays, scales, linked, behind = rows[0], rows[2], rows[3], rows[4], rows[5]
    size, low, high = places * LANES, START * LANES, (places - START) * LANES
    stray = load(rows[7], 0)
    for j in range(steps):
        row, far = j * size, spread(0)
        for place in range(high - LANES, low - LANES, -LANES):
            origin = place + START * LANES
            far = far * spread(decay) + load(states, row + origin) * load(weights, origin * BUCKETS)
            store(behind, place, far + stray)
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


@kernel
def backward(steps: int, places: int, decay: float, trellises: Float32, rows: Float32) -> None:
    """Turns arrivals and stays into posteriors, weighs emissions by what follows, and starts the sums."""
    emissions, states, arrivals = trellises[0], trellises[1], trellises[2]
    weights, sums, stays, scales, ahead, beta = rows[0], rows[1], rows[2], rows[3], rows[5], rows[6]
    size, low, high = places * LANES, START * LANES, (places - START) * LANES
    for place in range(0, size, LANES):
        store(beta, place, spread(1))
    for j in range(steps - 1, -1, -1):
        row, far, unlinked, anywhere = j * size, spread(0), spread(0), spread(0)
        scale = load(scales, j * LANES)
        stay = load(stays, j * LANES) * scale
        for place in range(high - LANES, low - LANES, -LANES):
            rest = load(emissions, row + place) * load(beta, place) * scale
            anywhere += rest
            store(emissions, row + place, rest)
            store(arrivals, row + place, load(arrivals, row + place) * rest)
            far = far * spread(decay) + load(emissions, row + place + START * LANES)
            store(ahead, place, far)
        far, anywhere = spread(0), anywhere * load(rows[7], 0)
        for place in range(low, high, LANES):
            state, entry = load(states, row + place), place * BUCKETS
            far = far * spread(decay) + load(emissions, row + place - START * LANES)
            before = load(beta, place) * stay
            unlinked += state * before
            for bucket in range(BUCKETS):
                rest = load(emissions, row + place + (bucket - START) * LANES)
                rest = far if bucket == 0 else load(ahead, place) if bucket == BUCKETS - 1 else rest
                before += load(weights, entry + bucket * LANES) * rest
            last = entry + (BUCKETS - 1) * LANES
            store(sums, entry, load(sums, entry) + state * far)
            store(sums, last, load(sums, last) + state * load(ahead, place))
            store(beta, place, before + anywhere)
        store(stays, j * LANES, unlinked)


@kernel
def count_jumps(steps: int, places: int, trellises: Float32, rows: Float32) -> None:
    """Completes the sums, so that they are the expected number of each jump from each place."""
    onward, states, weights, sums, size = trellises[0], trellises[1], rows[0], rows[1], places * LANES
    for place in range(START * LANES, size - START * LANES, LANES):
        entry = place * BUCKETS
        for bucket in range(1, BUCKETS - 1, 3):  # Three at a time, so that none waits for its last addition.
            a = b = c = spread(0)
            for row in range(place, steps * size, size):
                state, landing = load(states, row), row + (bucket - START) * LANES
                a += state * load(onward, landing)
                b += state * load(onward, landing + LANES)
                c += state * load(onward, landing + 2 * LANES)
            store(sums, entry + bucket * LANES, a)
            store(sums, entry + (bucket + 1) * LANES, b)
            store(sums, entry + (bucket + 2) * LANES, c)
        for each in range(entry, entry + BUCKETS * LANES, LANES):
            store(sums, each, load(sums, each) * load(weights, each))
