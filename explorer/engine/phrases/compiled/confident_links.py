"""The confident links of a corpus are found thousands of pairs at a time."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from explorer.engine.alignment.links.links import Links
from explorer.engine.arrays import Bool, Int32, Int64, UInt8, offsets_of, ranges, select_rows
from explorer.engine.corpus.text import Bitext
from explorer.engine.parallel import over_chunks
from explorer.engine.phrases.compiled.token_links import TokenLinks
from explorer.engine.phrases.confident import ConfidentLinks, LinkSource, LinkSources, is_word
from explorer.engine.steps import Steps

_PAIRS_A_STEP = 2000


@dataclass(frozen=True, eq=False)
class WordPairs:
    """Each source word has a list of the target words that match it."""

    offsets: Int64  # (source vocabulary + 1,)
    targets: Int32

    @staticmethod
    def of(bitext: Bitext, pairs: Iterable[tuple[str, str]]) -> "WordPairs":
        sources, targets = bitext.source.vocabulary.index, bitext.target.vocabulary.index
        known = sorted({(sources[s], targets[t]) for s, t in pairs if s in sources and t in targets})
        ids = np.array(known, np.int32).reshape(-1, 2)
        return WordPairs(offsets_of(np.bincount(ids[:, 0], minlength=len(sources))), ids[:, 1])


def find_confident_links(
    bitext: Bitext, intersection: Links, used: Bool, corrected: Bool, dictionary: WordPairs, on: LinkSources
) -> Steps[ConfidentLinks]:
    """Does what `confident_links` does for every pair that is `used`."""
    words = bitext.source.vocabulary.words
    wordlike = np.array(list(map(is_word, words)), np.bool_)
    matchers = {}
    if on.identical:
        matchers[LinkSource.IDENTICAL] = WordPairs.of(bitext, zip(words, words, strict=True))
    if on.dictionary:
        matchers[LinkSource.DICTIONARY] = dictionary
    given = intersection.where((used & (corrected | on.intersection)).repeat(intersection.lengths))
    takes_matches = used & ~corrected

    def find(start: int, stop: int) -> tuple[Links, UInt8]:
        rows = np.arange(start, stop)
        part, links, vouched = bitext.select(rows), given.select(rows), {}
        for source, pairs in matchers.items():
            matches = _matches(part, pairs)
            is_new = _are_unambiguous(part, matches, links, wordlike) & takes_matches[start + matches.pairs]
            links = links.union(matches.where(is_new))
            vouched[source] = matches.where(matches.shared_with(links))
        first = np.where(corrected[start + links.pairs], LinkSource.CORRECTION, LinkSource.INTERSECTION)
        sources = first * links.shared_with(given.select(rows))
        sources += sum(source * links.shared_with(matches) for source, matches in vouched.items())
        return links, sources.astype(np.uint8)

    parts = yield from over_chunks("Finding confident links", find, len(bitext), _PAIRS_A_STEP)
    sources = np.concatenate([np.zeros(0, np.uint8), *(sources for _, sources in parts)])
    return ConfidentLinks(bitext, Links.joined([links for links, _ in parts]), sources, used)


def _matches(bitext: Bitext, pairs: WordPairs) -> Links:
    """Joins each source word's partners with the target words of its sentence."""
    source, target, size = bitext.source, bitext.target, np.int64(len(bitext.target.vocabulary))
    source_pairs, target_pairs = (np.arange(len(text)).repeat(text.lengths) for text in (source, target))
    order = np.argsort(keys := target_pairs * size + target.ids)
    listed, offsets = select_rows(pairs.offsets, source.ids)
    i = np.arange(len(source.ids)).repeat(np.diff(offsets))
    wanted = source_pairs[i] * size + pairs.targets[listed]
    found, offsets = ranges(*(np.searchsorted(keys[order], wanted, side) for side in ("left", "right")))
    i, j = np.divmod(np.sort(i.repeat(np.diff(offsets)) << 32 | order[found]), 1 << 32)
    cells = i - source.offsets[source_pairs[i]], j - target.offsets[target_pairs[j]]
    return Links(np.stack(cells, axis=1, dtype=np.int16), i.searchsorted(source.offsets))


def _are_unambiguous(bitext: Bitext, matches: Links, links: Links, wordlike: Bool) -> Bool:
    """Marks the matches between unlinked words that have no other such match."""
    matched, linked, after = TokenLinks.of(bitext, matches), TokenLinks.of(bitext, links), matches.pairs + 1
    i, j = matched.source.positions, matched.target.positions
    # Languages punctuate differently, so marks are trusted only where they end both sentences.
    is_end = (i + 1 == bitext.source.offsets[after]) & (j + 1 == bitext.target.offsets[after])
    is_linked = np.isin(i, linked.source.positions) | np.isin(j, linked.target.positions)
    is_free = (wordlike[bitext.source.ids[i]] | is_end) & ~is_linked
    return np.asarray(is_free & (np.bincount(i, is_free)[i] == 1) & (np.bincount(j, is_free)[j] == 1))
