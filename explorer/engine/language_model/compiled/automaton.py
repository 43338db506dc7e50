"""Looks words up as `LanguageModel.look_up` does, going from state to state.

A state is the number of the longest n-gram just read that the next word can depend on.
"""

from functools import partial
from itertools import pairwise
from math import log
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from explorer.engine.arrays import Bool, Float32, Float64, Int32, Int64
from explorer.engine.kernels import int64, kernel, uint64
from explorer.engine.language_model.model import NO_CONTEXT, LanguageModel
from explorer.engine.parallel import in_parallel

Records = NDArray[Any]

TRANSITION = np.dtype([("log_probability", np.float32), ("state", np.int32)])
# One for each possible state: what it costs to forget its oldest word, the state that remains, and its first
# transition. `followers` has a bit set for each word that extends it, which spares most searches that fail.
FALLBACK = np.dtype(
    [("backoff", np.float32), ("state", np.int32), ("first", np.int32), ("followers", np.uint32)]
)

_LN_10 = log(10)
_PART = 1 << 17  # n-grams


class Automaton(NamedTuple):
    last_words: Int32  # (n-grams,) those that extend a state lie together, in order
    transitions: Records  # TRANSITION (n-grams,)
    fallbacks: Records  # FALLBACK (n-grams up to the last state + 1,)


_AUTOMATA: WeakKeyDictionary[LanguageModel, Automaton] = WeakKeyDictionary()


def automaton_of(model: LanguageModel) -> Automaton:
    """Builds a model's tables on first use, and keeps them as long as the model."""
    if model not in _AUTOMATA:
        is_state = model.backoffs != 0
        is_state[model.contexts[model.offsets[1] :]] = True
        longest = model.offsets[max(model.order - 1, 1)]
        fallbacks = np.zeros((len(is_state) if is_state[longest:].any() else longest) + 1, FALLBACK)
        automaton = Automaton(model.words, np.empty(len(model.words), TRANSITION), fallbacks)
        _find_followers(automaton, model.contexts)
        link = partial(_link, automaton, model.contexts, model.log_probabilities, model.backoffs, is_state)
        for first, stop in pairwise(model.offsets.tolist()):  # An order needs only the shorter ones.
            parts = ((start, min(start + _PART, stop)) for start in range(first, stop, _PART))
            list(in_parallel(link, parts))
        _AUTOMATA[model] = automaton
    return _AUTOMATA[model]


def score_phrases(model: LanguageModel, words: Int64, offsets: Int64) -> Float64:
    """Gives ln p (phrases,) of each run of word ids, with nothing before it."""
    scores = np.empty(len(offsets) - 1)
    _score_phrases(automaton_of(model), words, offsets, scores)
    return scores


@kernel
def advance(automaton: Automaton, state: int, word: int) -> tuple[float, int]:
    """Gives log10 p(word | state), and the next state."""
    last_words, transitions, fallbacks = automaton
    backoff, found = 0.0, word
    while state != NO_CONTEXT:
        here = fallbacks[uint64(state)]
        if here.followers >> (word & 31) & 1:
            first = int64(here.first)
            left = fallbacks[uint64(state + 1)].first - first
            while left > 1:  # Bisects without a branch, which could not be predicted.
                half = left >> 1
                first, left = first + half * (last_words[uint64(first + half)] <= word), left - half
            if last_words[uint64(first)] == word:
                found = first
                break
        backoff, state = backoff + here.backoff, int64(here.state)
    return backoff + transitions[uint64(found)].log_probability, int64(transitions[uint64(found)].state)


@kernel
def read_words(automaton: Automaton, words: Int64, first: int, last: int, state: int) -> tuple[float, int]:
    """Gives ln p(words[first:last] | state), and the state after them."""
    total = 0.0
    for n in range(first, last):
        log_probability, state = advance(automaton, state, words[n])
        total += log_probability
    return total * _LN_10, state


@kernel
def _score_phrases(automaton: Automaton, words: Int64, offsets: Int64, out: Float64) -> None:
    for n in range(len(out)):
        out[n] = read_words(automaton, words, offsets[n], offsets[n + 1], int64(NO_CONTEXT))[0]


@kernel
def _find_followers(automaton: Automaton, contexts: Int32) -> None:
    (last_words, _, fallbacks), ngram = automaton, 0
    while ngram < len(contexts) and contexts[ngram] == NO_CONTEXT:
        ngram += 1
    for state in range(len(fallbacks)):
        fallbacks[state].first = ngram
        while ngram < len(contexts) and contexts[ngram] == state:
            fallbacks[state].followers |= 1 << (last_words[ngram] & 31)
            ngram += 1


@kernel
def _link(
    automaton: Automaton,
    contexts: Int32,
    log_probabilities: Float32,
    backoffs: Float32,
    is_state: Bool,
    part: tuple[int, int],
) -> None:
    """Fills in a range of n-grams, once all shorter ones are done."""
    last_words, transitions, fallbacks = automaton
    for ngram in range(part[0], part[1]):
        shorter = context = int64(contexts[ngram])
        if context != NO_CONTEXT:
            shorter = advance(automaton, int64(fallbacks[context].state), int64(last_words[ngram]))[1]
        if ngram < len(fallbacks):
            fallbacks[ngram].backoff, fallbacks[ngram].state = backoffs[ngram], shorter
        transitions[ngram].log_probability = log_probabilities[ngram]
        transitions[ngram].state = ngram if is_state[ngram] else shorter
