"""A box is a span of a sentence with a span of its translation. Every phrase model chooses among boxes."""

from collections.abc import Iterable, Sequence
from itertools import combinations, product
from typing import NamedTuple

from explorer.engine.alignment.links.links import Cell

Phrase = tuple[str, ...]
PhrasePair = tuple[Phrase, Phrase]  # source, target


class LinkedPair(NamedTuple):
    """A sentence pair comes with links (i, j), from source word i to target word j."""

    source: Sequence[str]
    target: Sequence[str]
    links: Sequence[Cell] = ()

    @property
    def lengths(self) -> tuple[int, int]:
        return len(self.source), len(self.target)


class PhraseBox(NamedTuple):
    """A box covers these positions of the two sentences."""

    source: range
    target: range

    @staticmethod
    def of(source_start: int, source_stop: int, target_start: int, target_stop: int) -> "PhraseBox":
        return PhraseBox(range(source_start, source_stop), range(target_start, target_stop))

    @property
    def length(self) -> int:
        """A box is as long as its longer side."""
        return max(len(self.source), len(self.target))

    @property
    def words(self) -> int:
        return len(self.source) + len(self.target)

    def phrases(self, pair: LinkedPair) -> PhrasePair:
        return tuple(pair.source[i] for i in self.source), tuple(pair.target[j] for j in self.target)

    def links_inside(self, links: Iterable[Cell]) -> list[Cell]:
        """Lists the links that the box holds, counting from its own corner."""
        inside = [(i, j) for i, j in links if i in self.source and j in self.target]
        return [(i - self.source.start, j - self.target.start) for i, j in inside]

    def links_leaving(self, links: Iterable[Cell]) -> list[Cell]:
        """Lists the links that tie a word of the box to a word outside it."""
        return [(i, j) for i, j in links if (i in self.source) != (j in self.target)]


def all_boxes(pair: LinkedPair) -> list[PhraseBox]:
    """Pairs every source span with every target span, which makes about (l m)² / 4 boxes."""
    spans = ([range(*ends) for ends in combinations(range(length + 1), 2)] for length in pair.lengths)
    return [PhraseBox(source, target) for source, target in product(*spans)]
