"""A lexical weight says how well the words of a phrase pair translate each other (Koehn et al. 2003).

A side is 0 for the source and 1 for the target.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.alignment.links.links import Cell
from explorer.engine.arrays import Float64, Int32, Int64
from explorer.engine.phrases.boxes import LinkedPair

NULL = -1  # as a word id; as a word it is None


class WordWeight(NamedTuple):
    """The weight w(word | given) is links / total."""

    given: str | None
    links: int  # between the two words, in the corpus
    total: int  # of the given word, with any word


LinkRatio = Callable[[int, str, str | None], WordWeight]  # from a side, a word of it, and the given word


@dataclass(frozen=True)
class LexicalFactor:
    """A word's factor in a lexical weight is its mean weight, given each word that it is linked to."""

    word: str
    weights: list[WordWeight]

    @property
    def value(self) -> float:
        return sum(weight.links / weight.total for weight in self.weights) / len(self.weights)


def link_ratio(pairs: Sequence[LinkedPair]) -> LinkRatio:
    """Estimates w from the links of a few pairs. A word without a link counts as linked to NULL."""
    counts: Counter[tuple[str | None, str | None]] = Counter()
    for source, target, links in pairs:
        if links:  # A pair without any was left out of training, and says nothing about NULL.
            counts.update((source[i], target[j]) for i, j in links)
            counts.update((word, None) for n, word in enumerate(source) if all(i != n for i, _ in links))
            counts.update((None, word) for n, word in enumerate(target) if all(j != n for _, j in links))

    def w(side: int, word: str, given: str | None) -> WordWeight:
        linked = {words[side]: count for words, count in counts.items() if words[1 - side] == given}
        return WordWeight(given, linked[word], sum(linked.values()))

    return w


def lexical_factors(
    w: LinkRatio, side: int, phrases: Sequence[Sequence[str]], links: Sequence[Cell]
) -> list[LexicalFactor]:
    """Lists a factor for each word of one side. Their product is that side's lexical weight."""
    factors = []
    for position, word in enumerate(phrases[side]):
        linked = [phrases[1 - side][link[1 - side]] for link in links if link[side] == position]
        weights = [w(side, word, given) for given in linked] or [w(side, word, None)]
        factors.append(LexicalFactor(word, weights))
    return factors


@dataclass(frozen=True, eq=False)
class LinkCounts:
    """These are the counts behind `link_ratio` for a whole corpus, by word id."""

    words: Int32  # (word pairs, 2) source and target word, sorted
    counts: Int64  # (word pairs,)

    def between(self, side: int, words: ArrayLike, given: ArrayLike) -> Int64:
        """Counts the links of one side's words with the given ones. Each pair must occur."""
        keys = word_pair_keys(given, words) if side else word_pair_keys(words, given)
        return self.counts[np.searchsorted(self._keys, keys)]

    def total(self, side: int, given: ArrayLike) -> Int64:
        """Counts all links of the `given` words with any word of this side."""
        return np.asarray(self._totals[1 - side][np.asarray(given) + 1])

    def weight(self, side: int, words: ArrayLike, given: ArrayLike) -> Float64:
        """Computes w(word | given) for many words at once."""
        return self.between(side, words, given) / self.total(side, given)

    @cached_property
    def _keys(self) -> Int64:
        return word_pair_keys(self.words[:, 0], self.words[:, 1])

    @cached_property
    def _totals(self) -> list[Int64]:
        return [np.bincount(words + 1, self.counts).astype(np.int64) for words in self.words.T]


def word_pair_keys(source: ArrayLike, target: ArrayLike) -> Int64:
    return np.asarray(((np.asarray(source, np.int64) + 1) << 32) + np.asarray(target, np.int64) + 1)
