"""Does what `network.learn` does, for many words in turn. A vector is two sets of lanes: low and high."""

from math import exp

import numpy as np

from explorer.engine.alignment.compiled.lanes import LANES, load, prefetch, spread, store, total
from explorer.engine.arrays import Float32, Float64, Int32, Int64, UInt8
from explorer.engine.kernels import float32, kernel
from explorer.engine.phrases.context.network import NEGLIGIBLE, WIDTH, ContextWeights
from explorer.engine.phrases.context.questions import MOST_ANSWERS, NOT_ASKED

_AHEAD = 2  # words


def learn_all(weights: ContextWeights, windows: Int32, asked: Int64, answers: UInt8, rate: float) -> None:
    vectors = np.empty((MOST_ANSWERS + 1) * WIDTH, np.float32)
    flat = weights._replace(inputs=weights.inputs.reshape(-1), parts=weights.parts.reshape(-1))
    _learn_all(flat, windows, asked, answers, rate, vectors[:WIDTH], vectors[WIDTH:], np.empty(MOST_ANSWERS))


@kernel
def _learn_all(
    weights: ContextWeights,
    windows: Int32,
    asked: Int64,
    answers: UInt8,
    rate: float,
    hidden: Float32,
    outputs: Float32,
    odds: Float64,
) -> None:
    inputs, parts, parts_of, offsets, log_priors = weights
    places = windows.shape[1]
    for word in range(len(windows)):
        low, high, coming = spread(0), spread(0), min(word + _AHEAD, len(windows) - 1)
        for place in range(places):
            start = (windows[coming, place] * places + place) * WIDTH
            prefetch(inputs, start)
            prefetch(inputs, start + LANES)
            start = (windows[word, place] * places + place) * WIDTH
            low, high = low + load(inputs, start), high + load(inputs, start + LANES)
        store(hidden, 0, low)
        store(hidden, LANES, high)
        for n in range(WIDTH):
            hidden[n] /= float32(1) + abs(hidden[n])
        low, high, back_low, back_high = load(hidden, 0), load(hidden, LANES), spread(0), spread(0)

        for n in range(asked.shape[1]):
            first = offsets[asked[word, n]]
            count, whole = 0 if answers[word, n] == NOT_ASKED else offsets[asked[word, n] + 1] - first, 0.0
            for answer in range(count):
                out_low, out_high = spread(0), spread(0)
                for part in parts_of[first + answer]:
                    out_low += load(parts, part * WIDTH)
                    out_high += load(parts, part * WIDTH + LANES)
                store(outputs, answer * WIDTH, out_low)
                store(outputs, answer * WIDTH + LANES, out_high)
                odds[answer] = log_priors[first + answer] + total(out_low * low + out_high * high)
            for answer in range(count):
                odds[answer] = exp(odds[answer])
                whole += odds[answer]
            for answer in range(count):
                error = (answer == answers[word, n]) - odds[answer] / whole
                if abs(error) >= NEGLIGIBLE:
                    step = spread(rate * error)
                    back_low += step * load(outputs, answer * WIDTH)
                    back_high += step * load(outputs, answer * WIDTH + LANES)
                    for part in parts_of[first + answer]:
                        store(parts, part * WIDTH, load(parts, part * WIDTH) + step * low)
                        store(parts, part * WIDTH + LANES, load(parts, part * WIDTH + LANES) + step * high)

        for n in range(WIDTH):
            slope = float32(1) - abs(hidden[n])
            hidden[n] = slope * slope
        low, high = back_low * load(hidden, 0), back_high * load(hidden, LANES)
        for place in range(places):
            start = (windows[word, place] * places + place) * WIDTH
            store(inputs, start, load(inputs, start) + low)
            store(inputs, start + LANES, load(inputs, start + LANES) + high)
