"""Works out the formula of `kneser_ney.py` for all the n-grams of one length at a time, as arrays."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.engine.arrays import Bool, Float64, Int64
from explorer.engine.corpus.text import Text
from explorer.engine.language_model.model import (
    MARKERS,
    NEVER,
    NO_CONTEXT,
    SENTENCE_END,
    SENTENCE_START,
    LanguageModel,
    between_markers,
)
from explorer.engine.steps import Progress, Steps

_TASK = "Building the language model"


@dataclass(frozen=True, eq=False)
class _Level:
    """The n-grams of one length. Contexts and suffixes are positions in the level below."""

    contexts: Int64  # (n-grams,) all words but the last
    words: Int64  # (n-grams,) the last word
    suffixes: Int64  # (n-grams,) all words but the first
    counts: Int64  # (n-grams,) occurrences
    opens_sentence: Bool  # (n-grams,)


def estimate_all(text: Text, order: int, discounts: Callable[[Int64], Float64]) -> Steps[LanguageModel]:
    """Estimates every probability and back-off weight, and the model's entropy on new text."""
    levels = yield from _count(text, order)
    # The unigrams are interpolated with a uniform distribution over every word but the start marker.
    lower = left_out = np.array([1 / (len(levels[0].words) - 1)])
    probabilities, backoffs, surprise = [], [], 0.0
    for n, level in enumerate(levels):
        yield Progress(_TASK, 0.8 + 0.2 * n / len(levels))
        counts, is_longest = level.counts, level.opens_sentence | (n + 1 == len(levels))
        if n + 1 < len(levels):  # A shorter n-gram counts the different words that come before it.
            counts = np.where(is_longest, counts, np.bincount(levels[n + 1].suffixes, minlength=len(counts)))
        taken, taken_from_fewer = discounts(counts)[np.clip([counts, counts - 1], 0, 3)]
        totals = np.bincount(level.contexts, counts, len(lower))
        spare = np.bincount(level.contexts, taken, len(lower))
        backoffs.append(_share(spare, totals))
        total, kept, shorter = totals[level.contexts], spare[level.contexts], lower[level.suffixes]
        lower = _share(counts - taken + kept * shorter, total, shorter)
        probabilities.append(lower)

        # The same with one occurrence left out, which shows how well the model predicts new text.
        shorter = np.where(counts == 1, left_out[level.suffixes], shorter)
        own = np.maximum(counts - 1, 0) - taken_from_fewer
        left_out = _share(own + (kept - taken + taken_from_fewer) * shorter, total - 1, shorter)
        surprise -= float((level.counts * np.log(left_out))[is_longest].sum())

    offsets = np.cumsum([0, *(len(level.words) for level in levels)])
    starts = [NO_CONTEXT, *offsets[:-2]]
    log_probabilities = np.log10(np.concatenate(probabilities)).astype(np.float32)
    log_probabilities[SENTENCE_START] = NEVER
    return LanguageModel(
        text.vocabulary,
        offsets,
        np.concatenate([level.contexts + starts[n] for n, level in enumerate(levels)], dtype=np.int32),
        np.concatenate([level.words for level in levels], dtype=np.int32),
        log_probabilities,
        np.log10(np.concatenate([*backoffs[1:], np.ones(len(lower))])).astype(np.float32),
        surprise / max(1, int(levels[0].counts.sum())),
    )


def _share(part: NDArray[Any], whole: NDArray[Any], otherwise: Float64 | float = 1.0) -> Float64:
    return np.where(whole > 0, part / np.maximum(whole, 1), otherwise)


def _count(text: Text, order: int) -> Steps[list[_Level]]:
    """Counts the n-grams of each length, sorted by context and then by word."""
    size = len(text.vocabulary) + len(MARKERS)
    stream = between_markers(text.ids + np.int64(len(MARKERS)), text.offsets)
    words, root = np.arange(size), np.zeros(size, np.int64)
    counts = np.bincount(stream[stream != SENTENCE_START], minlength=size)
    levels = [_Level(root, words, root, counts, words == SENTENCE_START)]
    ends, ngrams = np.arange(len(stream)), stream.copy()  # ngrams[p]: the last level's n-gram that ends at p
    for n in range(1, order):
        yield Progress(_TASK, 0.8 * (n - 1) / (order - 1))
        ends = ends[stream[ends] != SENTENCE_END] + 1
        if not len(ends):
            break
        keys = ngrams[ends - 1] * size + stream[ends]
        keys, found, counts = np.unique(keys, return_inverse=True, return_counts=True)
        suffixes = np.empty(len(keys), np.int64)
        suffixes[found] = ngrams[ends]
        contexts = keys // size
        levels.append(_Level(contexts, keys % size, suffixes, counts, levels[-1].opens_sentence[contexts]))
        ngrams[ends] = found
    return levels
