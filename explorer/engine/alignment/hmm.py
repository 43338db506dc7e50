"""The HMM's E-step: forward-backward, after Vogel, Ney and Tillmann, with Och and Ney's NULL.

Each produced word picks one of the n given words, by a jump from the last one picked. A word that picks NULL
leaves the position as it was. State n stands for both ends of the sentence: as a row of the transitions it is
the place before the first word, and as a column the place after the last, which a final jump must reach.
"""

from math import log

from numba import float32, uint64

from explorer.engine.alignment.lanes import LANES, first, load, padded, spread, store, total, weighted_rows
from explorer.engine.arrays import Float32, Float64, Int32, Int64
from explorer.engine.kernels import inner_kernel

# A row of jumps holds: all longer jumps back, the widths from -BACK to AHEAD, and all longer jumps ahead.
BACK = 7
AHEAD = LANES - BACK - 1
BUCKETS = LANES + 2
MARGIN = LANES  # on each side of a row of transitions, for lanes that hang over its ends


@inner_kernel
def fill_transitions(classes: Int32, jumps: Float32, transitions: Float32, stride: int) -> None:
    """Row i, from transitions[i·stride + MARGIN], is p(next position | position i). Class 0 is the start's."""
    n = len(classes)
    for i in range(n + 1):
        position, bucket = (i, classes[i] * BUCKETS) if i < n else (-1, 0)
        far_back, far_ahead = position - BACK, n - position - AHEAD  # how many places each end bucket covers
        near = first(load(jumps, bucket + 1), n + 1 - far_back)
        near += first(near, -far_back) * spread(-1)
        back = jumps[bucket] if far_back > 0 else float32(0)
        ahead = jumps[bucket + BUCKETS - 1] if far_ahead > 0 else float32(0)
        scale = float32(1) / (total(near) + back + ahead)
        row = i * stride + MARGIN
        for k in range(0, far_back, LANES):
            store(transitions, row + k, spread(back * scale / float32(far_back)))
        store(transitions, row + far_back, near * spread(scale))
        for k in range(far_back + LANES, n + 1, LANES):
            store(transitions, row + k, spread(ahead * scale / float32(far_ahead)))


@inner_kernel
def expect_hmm(
    cells: Float32,
    cell_offsets: Int64,
    given_offsets: Int64,
    produced_offsets: Int64,
    given_rows: bool,
    null: Float32,
    null_probability: float,
    classes: Int32,
    jumps: Float32,
    jump_counts: Float32,
    log_likelihoods: Float64,
    scratch: Float32,
) -> None:
    """Turns t into posteriors, in `cells` and in `null` (produced tokens,), and counts the jumps.

    `given_rows` says that the given words are the rows of each pair's cells. `scratch` has seven long rows.
    """
    transitions, transposed, emissions, states = scratch[0], scratch[1], scratch[2], scratch[3]
    arrivals, beta, scales = scratch[4], scratch[5], scratch[6]
    linked = float32(1 - null_probability)
    for pair in range(len(log_likelihoods)):
        given = classes[given_offsets[pair] : given_offsets[pair + 1]]
        nulls = null[produced_offsets[pair] : produced_offsets[pair + 1]]
        matrix = cells[cell_offsets[pair] : cell_offsets[pair + 1]]
        n, steps = len(given), len(nulls)
        given_step, produced_step = (steps, 1) if given_rows else (1, n)
        width = padded(n + 1)
        stride = width + 2 * MARGIN

        fill_transitions(given, jumps, transitions, stride)
        for j in range(steps + 1):
            store(emissions, (j + 1) * width - LANES, spread(0))
        for j in range(steps):
            for i in range(n):
                emissions[uint64(j * width + i)] = matrix[uint64(j * produced_step + i * given_step)] * linked
        for k in range(0, width, LANES):
            store(emissions, steps * width + k, spread(0))
            store(states, k, spread(0))
            store(beta, k, spread(1))
        emissions[steps * width + n] = states[n] = 1
        for i in range(n + 1):
            for k in range(n + 1):
                transposed[uint64(k * width + i)] = transitions[uint64(i * stride + MARGIN + k)]

        # Forward. Row j of `states` is where the chain stands before word j, given the words so far.
        log_likelihood, product = 0.0, 1.0
        for j in range(steps + 1):
            row = j * width
            stay = float32(nulls[j] * null_probability if j < steps else 0)
            mass = spread(0)
            for k in range(0, width, LANES):
                arrival = weighted_rows(states, row, 1, transitions, MARGIN + k, stride, n + 1)
                store(arrivals, row + k, arrival)
                mass += arrival * load(emissions, row + k)
            likelihood = total(mass) + stay
            scales[j] = float32(1) / likelihood
            for k in range(row, row + width, LANES):
                state = load(arrivals, k) * load(emissions, k) + load(states, k) * spread(stay)
                store(states, k + width, state * spread(scales[j]))
            product *= likelihood
            if product < 1e-200:
                log_likelihood, product = log_likelihood + log(product), 1.0
        log_likelihoods[pair] = log_likelihood + log(product)

        # Backward. Each emission is multiplied by all that follows it, and each arrival becomes a posterior.
        for j in range(steps, -1, -1):
            row = j * width
            stay = float32(nulls[j] * null_probability * scales[j] if j < steps else 0)
            mass = spread(0)
            for k in range(0, width, LANES):
                onward = load(emissions, row + k) * load(beta, k) * spread(scales[j])
                store(emissions, row + k, onward)
                store(arrivals, row + k, load(arrivals, row + k) * onward)
                mass += load(states, row + k) * load(beta, k)
            for k in range(0, width, LANES):
                onward = weighted_rows(emissions, row, 1, transposed, k, width, n + 1)
                store(beta, k, first(onward + load(beta, k) * spread(stay), n + 1 - k))
            if j < steps:
                nulls[j] = total(mass) * stay
        for j in range(steps):
            for i in range(n):
                matrix[uint64(j * produced_step + i * given_step)] = arrivals[uint64(j * width + i)]

        # The expected number of each transition takes the place of its probability, and joins its bucket.
        for i in range(n + 1):
            position, bucket = (i, given[i] * BUCKETS) if i < n else (-1, 0)
            row = i * stride + MARGIN
            back = ahead = spread(0)
            for k in range(0, width, LANES):
                count = weighted_rows(states, i, width, emissions, k, width, steps + 1)
                count = count * load(transitions, row + k)
                store(transitions, row + k, count)
                back += first(count, position - BACK - k)
                ahead += count + first(count, position + AHEAD + 1 - k) * spread(-1)
            store(transitions, row - LANES, spread(0))
            store(transitions, row + width, spread(0))
            jump_counts[bucket] += total(back)
            jump_counts[bucket + BUCKETS - 1] += total(ahead)
        for i in range(n + 1):
            position, bucket = (i, given[i] * BUCKETS) if i < n else (-1, 0)
            near = load(transitions, i * stride + MARGIN + position - BACK)
            store(jump_counts, bucket + 1, load(jump_counts, bucket + 1) + near)
