"""Words that keep the same company form a class, whose trigrams generalise where those of words fail.

A class may hold feminine nouns, say, and so favour "une" before one that was never seen after it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int32, Int64, UInt8
from explorer.engine.corpus.text import Text
from explorer.engine.steps import Progress, Steps

CLASSES = 128  # at most
BOUNDARY = 0  # the class of a sentence's start and end, and of nothing else
_ROUNDS, _GROWTH = 10, 1.6
_PRIOR = 30  # the bigrams that each class borrows from the whole text
_WORDS_A_BLOCK = 4096
_DISCOUNT = 0.8


@dataclass(frozen=True, eq=False)
class ClassModel:
    of_words: UInt8  # (the language model's ids,)
    trigrams: Int32  # (different trigrams,) each as (first × size + second) × size + third
    counts: Int64  # (different trigrams,)

    @cached_property
    def size(self) -> int:
        """Is a power of two."""
        return 1 << int(self.of_words.max()).bit_length()

    @cached_property
    def gains(self) -> Float32:
        """Gives (size, size, size) ln p(third | first two) / p(third), by Kneser-Ney's smoothing.

        Their mean over the text is taken off, so that they favour no length.
        """
        size = self.size
        table = np.zeros((size, size, size), np.float32)
        table.flat[self.trigrams] = self.counts
        unigrams = (table.sum(axis=(0, 1), dtype=np.float64) + 1) / (self.counts.sum() + size)
        bigrams = _smoothed(np.count_nonzero(table, axis=0), unigrams)
        for counts in table:  # in place, since the table is large
            counts[:] = np.log(_smoothed(counts, bigrams) / unigrams)
        table -= np.dot(table.flat[self.trigrams], self.counts) / max(self.counts.sum(), 1)
        return table

    def gains_of(self, words: Sequence[int], history: tuple[int, int] = (BOUNDARY, BOUNDARY)) -> list[float]:
        """Gives each word's gain, after words of two classes."""
        classes = [*history, *self.of_words[list(words)].tolist()]
        return [self.gains.item(*classes[n : n + 3]) for n in range(len(words))]

    def history_after(self, words: Sequence[int], history: tuple[int, int]) -> tuple[int, int]:
        classes = [*history, *self.of_words[list(words)].tolist()]
        return classes[-2], classes[-1]


def one_class(words: int) -> ClassModel:
    return ClassModel(np.zeros(words, np.uint8), np.zeros(0, np.int32), np.zeros(0, np.int64))


def _smoothed(counts: Float32 | Int64, lower: Float64) -> Float64:
    """Turns each row of counts into probabilities, and spreads what the discounts free as `lower` does."""
    totals, kept = np.maximum(counts.sum(axis=1, keepdims=True), 1), np.maximum(counts - _DISCOUNT, 0)
    return np.asarray((kept + (totals - kept.sum(axis=1, keepdims=True)) * lower) / totals)


def learn_classes(text: Text) -> Steps[ClassModel]:
    """Gives a class to each id of the text's language model. Unknown words join most of the rare ones."""
    commonest = np.argsort(-text.frequencies, kind="stable")
    ranks = np.argsort(commonest).astype(np.int32) + 1
    stream = np.insert(ranks[text.ids], np.unique(text.offsets).repeat(2), 0)
    classes = yield from _cluster(stream, len(ranks) + 1)
    unknown = np.bincount(classes[len(classes) // 2 :]).argmax()
    of_words = np.append([int(unknown), BOUNDARY, BOUNDARY], classes[ranks]).astype(np.uint8)

    size, stream = 1 << int(of_words.max()).bit_length(), classes.astype(np.int32)[stream]
    keys = (stream[:-2] * size + stream[1:-1]) * size + stream[2:]
    counts = np.bincount(keys[(stream[1:-1] != BOUNDARY) | (stream[2:] != BOUNDARY)])
    trigrams = np.flatnonzero(counts)
    return ClassModel(of_words, trigrams.astype(np.int32), counts[trigrams])


def _cluster(stream: Int32, words: int) -> Steps[Int64]:
    """Moves each word to the class whose neighbours' classes best predict its own, again and again.

    Words are numbered from the commonest, after the boundary. The commonest start with a class each, and
    each round takes in more of the others.
    """
    keys, counts = np.unique(stream[:-1].astype(np.int64) * words + stream[1:], return_counts=True)
    left, right = np.divmod(keys, words)
    by_right = np.argsort(right, kind="stable")
    sides = (left, right, counts), (right[by_right], left[by_right], counts[by_right])
    classes = np.minimum(np.arange(words), CLASSES - 1)
    for done in range(_ROUNDS if words > CLASSES else 0):
        yield Progress("Sorting words into classes", done / _ROUNDS)
        pairs = np.bincount(classes[left] * CLASSES + classes[right], counts, CLASSES**2).reshape(CLASSES, -1)
        totals = pairs.sum(axis=1) + 1e-9
        borrowed = _PRIOR * totals / totals.sum()
        moving = words if done + 1 == _ROUNDS else min(words, int(2 * CLASSES * _GROWTH**done))
        before = classes.copy()
        for start in range(1, moving, _WORDS_A_BLOCK):
            size = min(_WORDS_A_BLOCK, moving - start)
            fits = np.zeros((size, CLASSES))
            for (own, other, times), table in zip(sides, (pairs, pairs.T), strict=True):
                some = slice(*own.searchsorted([start, start + size]))
                cells = (own[some] - start) * CLASSES + before[other[some]]
                company = np.bincount(cells, times[some], fits.size).reshape(size, -1)
                fits += company @ np.log((table + borrowed) / (totals[:, None] + _PRIOR)).T
            classes[start : start + size] = fits[:, 1:].argmax(axis=1) + 1
    return classes
