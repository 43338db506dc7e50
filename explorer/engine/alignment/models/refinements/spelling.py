"""Spelling similarity adds to t for two words that are spelt alike: names, numbers and cognates."""

from collections.abc import Sequence

import numpy as np

from explorer.engine.alignment.models.refinements.back_off import STRENGTHS
from explorer.engine.alignment.words import Words
from explorer.engine.arrays import Float32, Float64, Int32, Int64

LEAST_SIMILARITY = 0.5
UNSEEN_WEIGHT = 0.2  # for a word that was never seen, and has little else to go by


def weights(frequencies: Int64) -> Float64:
    """Gives spelling the weight of one sighting of each given word."""
    return np.where(frequencies, 1 / (frequencies + STRENGTHS[0]), UNSEEN_WEIGHT)


def bonus(weight: Float64, similarity: Float32 | Float64 | float) -> Float64:
    """Rises from nothing at the least similarity to the whole weight for identical words."""
    return weight * (np.maximum(similarity - LEAST_SIMILARITY, 0) / (1 - LEAST_SIMILARITY)) ** 2


def similarities(given: Words, produced: Words, rows: Int32, columns: Int32) -> Float64:
    """Compares some words of each language, by id: (rows, columns).

    Two words are compared only if they share a third of each one's pairs of neighbouring letters.
    """
    (rows, row_of), (columns, column_of) = (np.unique(ids, return_inverse=True) for ids in (rows, columns))
    a, b = given.bigrams[rows, None].view(np.uint64), produced.bigrams[None, columns].view(np.uint64)
    close = 3 * np.bitwise_count(a & b) >= np.maximum(np.bitwise_count(a), np.bitwise_count(b))
    found = np.zeros(close.shape)
    for i, j in np.argwhere(close):
        letters = given.letters[rows[i]], produced.letters[columns[j]]
        found[i, j] = similarity(*(each[each != 0].tolist() for each in letters))
    return found[np.ix_(row_of, column_of)]


def similarity(a: Sequence[object], b: Sequence[object]) -> float:
    """Gives the longest common subsequence over the longer length, or 0 if that is too little to tell."""
    lengths = [0] * (len(b) + 1)  # of the longest subsequence that a, so far, shares with each start of b
    for letter in a:
        before = lengths.copy()
        for k, other in enumerate(b):
            lengths[k + 1] = before[k] + 1 if letter == other else max(before[k + 1], lengths[k])
    common, longer = lengths[-1], max(len(a), len(b))
    return common / longer if common > LEAST_SIMILARITY * longer and (common > 2 or common == longer) else 0
