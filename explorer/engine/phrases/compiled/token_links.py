"""Links are renumbered from the start of the text, so that all pairs are handled at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.alignment.links.links import Links
from explorer.engine.arrays import Int32
from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.phrases.boxes import LinkedPair

_FAR = np.iinfo(np.int32).max


@dataclass(frozen=True, eq=False)
class LinkedText:
    """This is one side of the corpus with its end of each link."""

    text: Text
    positions: Int32  # (links,) on this side
    partners: Int32  # (links,) on the other

    @cached_property
    def ends(self) -> Int32:
        """Gives (tokens + 1, 2) each word's first and last partner. The last is -1 for none; so is row -1."""
        first = np.full(len(self.text.ids) + 1, _FAR, np.int32)
        last = np.full_like(first, -1)
        first[-1] = -1
        np.minimum.at(first, self.positions, self.partners)
        np.maximum.at(last, self.positions, self.partners)
        return np.column_stack((first, last))

    @cached_property
    def neighbours(self) -> Int32:
        """Gives (tokens, 2) the nearest linked word before and after each word in its sentence, or -1."""
        linked = self.ends[:-1, 1] >= 0
        places = np.append(np.flatnonzero(linked), -1).astype(np.int32)
        seen = np.cumsum(linked)
        before, after = places[seen - linked - 1], places[seen]
        before[before < np.repeat(self.text.offsets[:-1], self.text.lengths)] = -1
        after[after >= np.repeat(self.text.offsets[1:], self.text.lengths)] = -1
        return np.column_stack((before, after))


@dataclass(frozen=True, eq=False)
class TokenLinks:
    source: LinkedText
    target: LinkedText
    links: Links  # the same, pair by pair

    @staticmethod
    def of(bitext: Bitext, links: Links) -> "TokenLinks":
        i = bitext.source.offsets[:-1].astype(np.int32).repeat(links.lengths) + links.cells[:, 0]
        j = bitext.target.offsets[:-1].astype(np.int32).repeat(links.lengths) + links.cells[:, 1]
        return TokenLinks(LinkedText(bitext.source, i, j), LinkedText(bitext.target, j, i), links)

    @property
    def ends(self) -> tuple[Int32, Int32]:
        return self.source.ends, self.target.ends

    def linked_pair(self, pair: int) -> LinkedPair:
        return LinkedPair(self.source.text.words(pair), self.target.text.words(pair), self.links[pair])
