"""A phrase pair's confidence is the share of its words that confident links hold, over all its occurrences.

confidence = held words / (words + DOUBT)
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explorer.engine.alignment.links.links import Cell, Links
from explorer.engine.arrays import Float32, Int32, blocks
from explorer.engine.corpus.text import Bitext
from explorer.engine.phrases.boxes import PhraseBox
from explorer.engine.phrases.compiled.kernels import count_held_words
from explorer.engine.phrases.compiled.occurrences import BoxFinder, reaches_of
from explorer.engine.phrases.compiled.token_links import TokenLinks
from explorer.engine.phrases.table import PhraseTable
from explorer.engine.steps import Progress, Steps

DOUBT = 2  # words that are added, and not held, so that one lucky occurrence proves little
_WORDS_A_STEP = 1 << 15
_BASE = 0x9E3779B97F4A7C15  # odd, so that it has an inverse modulo 2 ** 64


def holding_links(confident: TokenLinks, aligned: Links) -> TokenLinks:
    """Adds to the confident links those of the aligner that share a word with one.

    Confident links are one to one, so alone they would hold only half of "human rights" to a compound.
    """
    bitext = Bitext(confident.source.text, confident.target.text)
    others = TokenLinks.of(bitext, aligned)
    shares = confident.source.ends[others.source.positions, 1] >= 0
    shares |= confident.target.ends[others.target.positions, 1] >= 0
    return TokenLinks.of(bitext, confident.links.union(aligned.where(shares)))


def held_words(box: PhraseBox, links: Sequence[Cell]) -> int:
    """Counts the words of a box that have a link, and none that leaves it."""
    inside = [link for link in links if link[0] in box.source and link[1] in box.target]
    leaving = box.links_leaving(links)
    return sum(len({link[side] for link in inside} - {link[side] for link in leaving}) for side in (0, 1))


def confidence(held: ArrayLike, words: ArrayLike) -> Float32:
    return np.asarray(np.divide(held, np.add(words, DOUBT)), np.float32)


def count_held(boxes: Int32, holding: TokenLinks) -> Int32:
    """Does what `held_words` does for (boxes, 4) of the corpus."""
    count_held_words(boxes, holding.ends, held := np.empty(len(boxes), np.int32))
    return held


def confidences(table: PhraseTable, links: TokenLinks, holding: TokenLinks) -> Steps[Float32]:
    """Gives the (entries,) confidences. An entry occurs in each box that holds it and that fits `links`."""
    bitext = Bitext(links.source.text, links.target.text)
    hashers, keys = [], np.zeros(len(table), np.uint64)
    for n, (text, own) in enumerate(((bitext.source, table.source), (bitext.target, table.target))):
        yield Progress("Rating the phrase pairs", 0)
        codes = np.random.default_rng(n).integers(1 << 64, size=len(text.vocabulary) + 1, dtype=np.uint64)
        hashers.append(_span_hasher(codes[text.ids]))
        hash_own = _span_hasher(codes[text.vocabulary.encode(own.vocabulary.words)][own.ids])
        for block in blocks(len(table)):
            keys[block] += hash_own(table.starts[block, n], table.starts[block, n] + table.lengths[block, n])
    entries = np.argsort(keys)
    keys = np.append(keys[entries], np.iinfo(np.uint64).max)

    totals = np.zeros((2, len(keys)), np.int32)  # held words and all words, in the order of the keys
    finder, size = BoxFinder(links, reaches_of(bitext, table.longest)), len(bitext.source.ids)
    for first in range(0, size, _WORDS_A_STEP):
        yield Progress("Rating the phrase pairs", first / size)
        boxes = finder.starting_at(np.arange(first, min(first + _WORDS_A_STEP, size), dtype=np.int32))
        a, b, c, d = boxes.T
        found = hashers[0](a, b) + hashers[1](c, d)
        order = np.argsort(found)  # Searching in order is several times as fast.
        places = keys.searchsorted(found[order])
        is_entry = keys[places] == found[order]
        for total, words in zip(totals, (count_held(boxes, holding), b - a + d - c), strict=True):
            np.add.at(total, places[is_entry], words[order[is_entry]])
    rated = np.empty(len(table), np.float32)
    rated[entries] = confidence(*totals[:, :-1])
    return rated


def _span_hasher(codes: NDArray[np.uint64]) -> Callable[[Int32, Int32], NDArray[np.uint64]]:
    """Makes a function that gives spans of a text a 64-bit hash of their words' codes, from running sums."""
    powers, inverses = (np.full(len(codes), pow(_BASE, n, 1 << 64), np.uint64).cumprod() for n in (1, -1))
    sums = np.append(np.uint64(0), (codes * powers).cumsum())
    return lambda starts, stops: (sums[stops] - sums[starts]) * inverses[starts]
