"""Scores translations, and changes to them.

A translation is a path: its options in target order, between two that stand for the sentence's edges.
"""

from math import log
from typing import NamedTuple, cast

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int64
from explorer.engine.kernels import kernel
from explorer.engine.language_model.automaton import NO_CONTEXT, Records, advance, scramble
from explorer.engine.language_model.model import SENTENCE_START

OPENING, CLOSING = range(2)  # the options at a path's ends

# The columns of a feature matrix. Those before FIXED depend on an option's neighbours.
FLUENCY, JUMPS, TO_PREVIOUS, TO_NEXT, FIXED = 0, 1, 2, 5, 8
MONOTONE, SWAPPED, DISCONTINUOUS = range(3)

# The columns of a mutation, which replaces path[START:STOP] by the COUNT options from NEW on.
KIND, START, STOP, COUNT, NEW = range(5)

_INTEGER, _REAL = np.int64, np.float64
# `first` and `last` bound its words. `score` weighs its fixed features, and `estimate` guesses the rest too.
OPTION = np.dtype(
    [(name, _INTEGER) for name in ("start", "end", "first", "last", "locked")]
    + [("score", _REAL), ("estimate", _REAL)]
)
# A place on a path: its option, and the language model's state, the last option with a source
# and the score, all before it.
PLACE = np.dtype([("option", _INTEGER), ("state", _INTEGER), ("previous", _INTEGER), ("total", _REAL)])
RECALLED = np.dtype([("key", _INTEGER), ("value", _REAL), ("state", _INTEGER)])

_LN_10 = log(10)
# A kernel that is passed a literal number is compiled once more for that number, unless it goes through this.
plain = cast("type[int]", np.int64)


class Scorer(NamedTuple):
    options: Records  # OPTION
    orientations: Float64  # (options, 6) weighted
    words: Int64  # the language model's ids
    transitions: Records
    fallbacks: Records
    recalled: Records  # RECALLED: recent language model scores, a power of two of them
    fluency_weight: float
    jump_weight: float


@kernel
def read_words(
    transitions: Records, fallbacks: Records, words: Int64, first: int, last: int, state: int
) -> tuple[float, int]:
    total = 0.0
    for n in range(first, last):
        log_probability, state = advance(transitions, fallbacks, state, words[n])
        total += log_probability
    return total * _LN_10, state


@kernel
def guess_fluency(
    transitions: Records, fallbacks: Records, words: Int64, offsets: Int64, out: Float64
) -> None:
    """Each option's language model score with nothing before it."""
    for n in range(len(out)):
        out[n] = read_words(transitions, fallbacks, words, offsets[n], offsets[n + 1], plain(NO_CONTEXT))[0]


@kernel
def fluency(scorer: Scorer, state: int, option: int) -> tuple[float, int]:
    key = ((state + 2) << 31) + option
    entry = scorer.recalled[scramble(key) & (len(scorer.recalled) - 1)]
    if entry.key != key:
        first, last = scorer.options[option].first, scorer.options[option].last
        entry.key = key
        entry.value, entry.state = read_words(
            scorer.transitions, scorer.fallbacks, scorer.words, first, last, state
        )
    return entry.value, entry.state


@kernel
def _orientation(options: Records, previous: int, option: int) -> tuple[int, int]:
    """How an option's source lies to the previous one's, and the jump between them."""
    jump = abs(options[option].start - options[previous].end)
    if jump == 0:
        return MONOTONE, jump
    return (SWAPPED if options[option].end == options[previous].start else DISCONTINUOUS), jump


@kernel
def placement(
    options: Records, orientations: Float64, jump_weight: float, previous: int, option: int
) -> tuple[float, int]:
    """What an option adds apart from fluency, and the last option with a source after it."""
    score = options[option].score
    if options[option].start == options[option].end:
        return score, previous
    kind, jump = _orientation(options, previous, option)
    return score + orientations[option, kind] + orientations[previous, 3 + kind] - jump_weight * jump, option


@kernel
def extend(scorer: Scorer, state: int, previous: int, option: int) -> tuple[float, int, int]:
    log_probability, state = fluency(scorer, state, option)
    score, previous = placement(scorer.options, scorer.orientations, scorer.jump_weight, previous, option)
    return score + scorer.fluency_weight * log_probability, state, previous


@kernel
def retrace(scorer: Scorer, path: Records, start: int, length: int) -> None:
    """Brings the places after `start` up to date. The one past the end holds the whole score."""
    for n in range(start, length):
        here, following = path[n], path[n + 1]
        score, following.state, following.previous = extend(scorer, here.state, here.previous, here.option)
        following.total = here.total + score


@kernel
def gain_of(scorer: Scorer, path: Records, length: int, mutations: Int64, row: int) -> float:
    """Rescores the new options, and those after them only until their context is as it was."""
    origin, at = path[mutations[row, START]], mutations[row, STOP]
    state, previous, total = origin.state, origin.previous, origin.total
    column, end = NEW, NEW + mutations[row, COUNT]
    while True:
        if column < end:
            option = mutations[row, column]
            column += 1
        elif at < length and (state != path[at].state or previous != path[at].previous):
            option = path[at].option
            at += 1
        else:
            return float(total - path[at].total)
        score, state, previous = extend(scorer, state, previous, option)
        total += score


@kernel
def measure(scorer: Scorer, features: Float32, paths: Int64, out: Float64) -> None:
    """Adds the features of paths (paths, places), each read up to its CLOSING, to out (paths, columns)."""
    for n in range(len(paths)):
        state, previous = plain(SENTENCE_START), paths[n, 0]
        for place in range(1, paths.shape[1]):
            option = paths[n, place]
            log_probability, state = fluency(scorer, state, option)
            out[n, FLUENCY] += log_probability
            if scorer.options[option].start != scorer.options[option].end:
                kind, jump = _orientation(scorer.options, previous, option)
                out[n, JUMPS] -= jump
                out[n, TO_PREVIOUS + kind] += features[option, TO_PREVIOUS + kind]
                out[n, TO_NEXT + kind] += features[previous, TO_NEXT + kind]
                previous = option
            if option == CLOSING:
                break
            for column in range(FIXED, out.shape[1]):
                out[n, column] += features[option, column]
