"""High-confidence links come from both alignments, identical words and dictionaries (Birch et al. 2006)."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from enum import IntFlag
from functools import cached_property
from itertools import product

from explorer.engine.alignment.links.links import Cell, Links
from explorer.engine.arrays import Bool, UInt8
from explorer.engine.corpus.text import Bitext
from explorer.engine.phrases.boxes import LinkedPair
from explorer.engine.phrases.compiled.token_links import TokenLinks


class LinkSource(IntFlag):
    INTERSECTION = 1
    IDENTICAL = 2
    DICTIONARY = 4
    CORRECTION = 8


@dataclass(frozen=True)
class LinkSources:
    """Each source of links can be switched off, except the user's corrections."""

    intersection: bool = True
    identical: bool = True
    dictionary: bool = True


def confident_links(
    pair: LinkedPair, dictionary: Container[tuple[str, str]], on: LinkSources, corrected: bool = False
) -> dict[Cell, LinkSource]:
    """Finds one pair's confident links, each with all the sources that vouch for it.

    `pair.links` is the intersection of the two alignments. In a corrected pair it is the user's links, to
    which nothing is added.
    """
    first = LinkSource.CORRECTION if corrected else LinkSource.INTERSECTION
    links = dict.fromkeys(pair.links if corrected or on.intersection else (), first)
    cells = {(i, j): (s, t) for (i, s), (j, t) in product(enumerate(pair.source), enumerate(pair.target))}
    matches = {
        LinkSource.IDENTICAL: [cell for cell, (s, t) in cells.items() if on.identical and s == t],
        LinkSource.DICTIONARY: [cell for cell in cells if on.dictionary and cells[cell] in dictionary],
    }
    for source, matching in matches.items():
        links |= {cell: links[cell] | source for cell in matching if cell in links}
        if not corrected:
            links |= dict.fromkeys(_unambiguous(pair, matching, list(links)), source)
    return links


def _unambiguous(pair: LinkedPair, matches: list[Cell], links: list[Cell]) -> list[Cell]:
    """Keeps the matches between unlinked words that have no other such match."""
    # Languages punctuate differently, so marks are trusted only where they end both sentences.
    end = len(pair.source) - 1, len(pair.target) - 1
    trusted = [(i, j) for i, j in matches if is_word(pair.source[i]) or (i, j) == end]
    free = [(i, j) for i, j in trusted if all(i != row and j != column for row, column in links)]
    rows, columns = Counter(i for i, _ in free), Counter(j for _, j in free)
    return [(i, j) for i, j in free if rows[i] == columns[j] == 1]


def is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


@dataclass(frozen=True, eq=False)
class ConfidentLinks:
    """These are the confident links of a whole corpus."""

    bitext: Bitext
    links: Links
    sources: UInt8  # (links,) LinkSource flags
    used: Bool  # (pairs,) False for those that are left out of training

    @cached_property
    def tokens(self) -> TokenLinks:
        return TokenLinks.of(self.bitext, self.links)

    def of_pair(self, pair: int) -> dict[Cell, LinkSource]:
        flags = self.sources[self.links.offsets[pair] : self.links.offsets[pair + 1]].tolist()
        return dict(zip(self.links[pair], map(LinkSource, flags), strict=True))
