"""What the statistical checks share: each judges a pair by counts from all the other pairs.

Evidence is a log likelihood ratio, of a fault against a good pair. It is added to PRIOR.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.engine.alignment.links.links import Links
from explorer.engine.arrays import Bool, Float32, Float64, Int32, Int64
from explorer.engine.checks.faults import log_odds_of
from explorer.engine.corpus.corpus import Side
from explorer.engine.corpus.kinds import TokenKind, kind_of
from explorer.engine.corpus.text import Text

PRIOR = log_odds_of(0.003)  # of each kind of fault
_BLOCK = 1000  # pairs


class Sentences:
    """One side of some pairs, none empty. Arrays are (tokens,) unless they say otherwise."""

    def __init__(self, side: Side, rows: list[int]) -> None:
        self.side, self.rows = side, rows  # Pair n here is rows[n] in the corpus.
        self.tokens, self.words = side.tokens.select(rows), side.words.select(rows)  # as written, and folded
        self.pairs = np.arange(len(rows), dtype=np.int32).repeat(self.tokens.lengths)
        kinds = np.array(list(map(kind_of, self.tokens.vocabulary.words)), object)
        self.is_word: Bool = (kinds == TokenKind.WORD)[self.tokens.ids]
        self.is_punctuation: Bool = (kinds == TokenKind.PUNCTUATION)[self.tokens.ids]
        self._groups: dict[Text, list[tuple[slice, Int32]]] = {}  # kept for `elsewhere`

    @cached_property
    def is_full_word(self) -> Bool:
        """A single letter is not, but a Chinese character is."""
        is_full = [len(word) > 1 or word >= "\u2e80" for word in self.tokens.vocabulary.words]
        return self.is_word & np.array(is_full, np.bool_)[self.tokens.ids]

    @cached_property
    def sizes(self) -> Float64:
        """(pairs,) characters, without the spaces."""
        return self.total(np.array(list(map(len, self.tokens.vocabulary.words)), np.int32)[self.tokens.ids])

    def total(self, values: Bool | Int32 | Float32) -> Float64:
        """Sums values over each pair's tokens."""
        return np.add.reduceat(values, self.tokens.offsets[:-1], dtype=np.float32).astype(np.float64)

    def elsewhere(self, text: Text, counted: Bool) -> Float32:
        """Counts, for each token, the counted tokens in all the other pairs that `text` spells alike."""
        if text not in self._groups:
            blocks = ((at, np.unique(keys, return_inverse=True)[1]) for at, keys in _keyed(text, text.ids))
            self._groups[text] = [(at, groups.astype(np.int32)) for at, groups in blocks]
        counts = np.bincount(text.ids[counted], minlength=len(text.vocabulary)).astype(np.float32)[text.ids]
        for tokens, groups in self._groups[text]:
            counts[tokens] -= np.bincount(groups, counted[tokens])[groups]
        return counts

    def positions(self, pair: int, chosen: Bool) -> tuple[int, ...]:
        start, stop = self.tokens.offsets[pair : pair + 2]
        return tuple(np.flatnonzero(chosen[start:stop]).tolist())


Sides = Sequence[Sentences]  # the source and the target


def is_in_other(text: Text, other: Text) -> Bool:
    """Tells for each token whether the other side of its pair has the same word."""
    ids = other.vocabulary.encode(text.vocabulary.words)[text.ids]
    found = []
    for (_, wanted), (_, there) in zip(_keyed(text, ids), _keyed(other, other.ids), strict=True):
        there.sort()
        found.append(there.take(there.searchsorted(wanted), mode="clip") == wanted)
    return np.concatenate(found)


def _keyed(text: Text, ids: Int32) -> Iterator[tuple[slice, Int64]]:
    """Yields tokens with keys of their pairs and ids, a few pairs at a time to save memory."""
    for first in range(0, len(text), _BLOCK):
        offsets = text.offsets[first : first + _BLOCK + 1]
        tokens = slice(offsets[0], offsets[-1])
        yield tokens, (np.arange(len(offsets) - 1) << 32).repeat(np.diff(offsets)) + ids[tokens]


def link_ends(sides: Sides, links: Links) -> Int32:
    """Gives the places of the links' ends among the tokens of each side: (2, links)."""
    starts = np.array([side.tokens.offsets[:-1] for side in sides], np.int32)
    return starts.repeat(links.lengths, axis=1) + links.cells.T


def smoothed(hits: NDArray[Any], count: NDArray[Any], usual: Float32 | float, weight: float) -> Float32:
    """Estimates a rate from few cases, as if `weight` more cases had shown the usual rate."""
    return np.asarray((hits + weight * usual) / (count + weight))


def rate_by(groups: Int32, hits: Bool, counted: Bool, usual: float) -> Float32:
    """Gives each token the rate of hits among the counted tokens of its group."""
    sums = (np.bincount(groups[each], minlength=groups.max() + 1) for each in (hits & counted, counted))
    return smoothed(next(sums), next(sums), usual, 10).astype(np.float32)[groups]
