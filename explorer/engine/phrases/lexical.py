"""Lexical weights: how well the words of a phrase pair translate each other (Koehn, Och and Marcu 2003)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.arrays import Float64, Int32, Int64
from explorer.engine.phrases.token_links import LinkedText, TokenLinks

NULL = -1


@dataclass(frozen=True, eq=False)
class LinkCounts:
    """How often two words are linked. A word without a link counts as linked to NULL."""

    words: Int32  # (word pairs, 2) source and target word, sorted
    counts: Int64  # (word pairs,)

    def between(self, side: int, words: ArrayLike, given: ArrayLike) -> Int64:
        """The links of one side's words (0 source, 1 target) with the other's. Each pair must occur."""
        keys = _keys(given, words) if side else _keys(words, given)
        return self.counts[np.searchsorted(self._keys, keys)]

    def total(self, side: int, given: ArrayLike) -> Int64:
        """All links of the `given` words with any word of this side."""
        return np.asarray(self._totals[1 - side][np.asarray(given) + 1])

    def weight(self, side: int, words: ArrayLike, given: ArrayLike) -> Float64:
        """w(word | given)."""
        return self.between(side, words, given) / self.total(side, given)

    @cached_property
    def _keys(self) -> Int64:
        return _keys(self.words[:, 0], self.words[:, 1])

    @cached_property
    def _totals(self) -> list[Int64]:
        return [np.bincount(words + 1, self.counts).astype(np.int64) for words in self.words.T]


@dataclass(frozen=True)
class Factor:
    """One word's part in a lexical weight: the mean of count / total over the words that it is linked to."""

    word: int
    terms: tuple[tuple[int, int, int], ...]  # the other word or NULL, count, total
    value: float


def count_links(links: TokenLinks) -> LinkCounts:
    source, target = links.source, links.target
    keys = (
        _keys(source.text.ids[source.positions], target.text.ids[target.positions]),
        _keys(source.text.ids[_unlinked(source)], NULL),
        _keys(NULL, target.text.ids[_unlinked(target)]),
    )
    distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
    return LinkCounts(np.column_stack(np.divmod(distinct, 1 << 32)).astype(np.int32) - 1, counts)


def running_log_weights(links: TokenLinks, counts: LinkCounts, side: int) -> Float64:
    """(tokens + 1,) running sums of the log factors of one side's words.

    No link leaves a phrase pair, so a word has the same factor in every pair that holds it, and a pair's
    log weight is the difference of two sums.
    """
    own, other = (links.target, links.source) if side else (links.source, links.target)
    words, size = own.text.ids, len(own.text.ids)
    weights = counts.weight(side, words[own.positions], other.text.ids[own.partners])
    partners = np.bincount(own.positions, minlength=size)
    factors = np.where(partners, np.bincount(own.positions, weights, size) / np.maximum(partners, 1), 1.0)
    unlinked = _unlinked(own)
    factors[unlinked] = counts.weight(side, words[unlinked], np.full(len(unlinked), NULL))
    return np.concatenate(([0.0], np.cumsum(np.log(factors))))


def lexical_factors(
    counts: LinkCounts, side: int, phrases: tuple[Int32, Int32], links: list[tuple[int, int]]
) -> list[Factor]:
    """The arithmetic behind one side's weight in one phrase pair, which is the product of the values."""
    factors = []
    for position, word in enumerate(phrases[side].tolist()):
        given = [int(phrases[1 - side][link[1 - side]]) for link in links if link[side] == position] or [NULL]
        terms = zip(
            given, counts.between(side, word, given).tolist(), counts.total(side, given).tolist(), strict=True
        )
        factors.append(Factor(word, tuple(terms), float(counts.weight(side, word, given).mean())))
    return factors


def _unlinked(side: LinkedText) -> Int64:
    """A pair with no link at all was left out of training, and says nothing about NULL."""
    return np.flatnonzero((side.ends[:-1, 1] < 0) & (side.neighbours >= 0).any(axis=1))


def _keys(source: ArrayLike, target: ArrayLike) -> Int64:
    return np.asarray(((np.asarray(source, np.int64) + 1) << 32) + np.asarray(target, np.int64) + 1)
