"""Scores one word at a time. A state is the longest n-gram just read that the next word can depend on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.engine.arrays import Bool, Float32, Int32
from explorer.engine.kernels import kernel

Records = NDArray[Any]

NO_CONTEXT = -1
# An open-addressing hash table of n-grams. Its size is a power of two, and key 0 marks a free slot.
TRANSITION = np.dtype([("key", np.int64), ("log_probability", np.float32), ("state", np.int32)])
# One for each n-gram: what it costs to forget its oldest word, and the state that remains.
# `followers` has a bit set for each word that extends it, which spares most searches that would fail.
FALLBACK = np.dtype([("backoff", np.float32), ("state", np.int32), ("followers", np.int64)])

_MULTIPLIER = 0x2545F4914F6CDD1D

# Adding 0 below widens an int32, so that each kernel is compiled for one type only.


@kernel
def scramble(key: int) -> int:
    mixed = key * _MULTIPLIER
    return mixed ^ (mixed >> 32)


@kernel
def _find(transitions: Records, key: int) -> int:
    slot = scramble(key) & (len(transitions) - 1)
    while transitions[slot].key != key and transitions[slot].key != 0:
        slot = (slot + 1) & (len(transitions) - 1)
    return slot


@kernel
def advance(transitions: Records, fallbacks: Records, state: int, word: int) -> tuple[float, int]:
    """log10 p(word | state), and the next state."""
    backoff = 0.0
    while True:
        if state == NO_CONTEXT or fallbacks[state].followers >> (word & 63) & 1:
            found = transitions[_find(transitions, ((state + 2) << 31) + word)]
            if found.key != 0:
                return backoff + found.log_probability, found.state + 0
        backoff += fallbacks[state].backoff
        state = fallbacks[state].state + 0


@kernel
def add_ngrams(
    transitions: Records,
    fallbacks: Records,
    contexts: Int32,
    words: Int32,
    log_probabilities: Float32,
    is_state: Bool,
) -> None:
    """Shorter n-grams must come first."""
    for ngram in range(len(words)):
        context, word = contexts[ngram] + 0, words[ngram] + 0
        shorter = context
        if context != NO_CONTEXT:
            fallbacks[context].followers |= 1 << (word & 63)
            shorter = advance(transitions, fallbacks, fallbacks[context].state + 0, word)[1]
        fallbacks[ngram].state = shorter
        key = ((context + 2) << 31) + word
        transition = transitions[_find(transitions, key)]
        transition.key = key
        transition.log_probability = log_probabilities[ngram]
        transition.state = ngram if is_state[ngram] else shorter
