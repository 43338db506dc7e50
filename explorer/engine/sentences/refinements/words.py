"""Words are evidence: those that are spelt alike, and those that the word aligner has linked.

A word's odds are its probability beside the other side of the bead, under IBM Model 1, over its probability
anywhere. A rare word whose partner is there counts much; one whose partner is missing counts against.
"""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np

from explorer.engine.alignment.settings import AlignmentSettings
from explorer.engine.alignment.training import train
from explorer.engine.arrays import Float32, Float64, Int32, Int64, offsets_of, ranges
from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.sentences.beads import Bead
from explorer.engine.steps import Steps

WORD_WEIGHT = 0.4  # Both directions count the same links, and a sentence's words are not independent.
STEM = 5  # letters

_ALIKE = 1.5  # Being spelt alike is worth so many links,
_DOUBT = 0.7  # and every word is taken to have been seen so often with no partner.
_DISCOUNT = 1.0  # A link must not be evidence for the very pair that it was learnt from.
_ENOUGH, _THINNEST = 4000, 5  # Past so many pairs only some are learnt from, but at least one in so many.
_MOST_WORDS = 120  # on a side of a pair
_DIGIT, _ACCENT = re.compile(r"\d"), re.compile("[\u0300-\u036f]")
_ALIGNER = AlignmentSettings(one_to_many=False, evidence=False)  # Only the surest links are wanted.


@dataclass(frozen=True, eq=False)
class WordLinks:
    """These are the counts of linked words in the pairs that were learnt from."""

    pairs: Int64  # (entries, 2) a source and a target word
    counts: Float64  # (entries,)
    seen: tuple[Int64 | int, Int64 | int]  # (words,) how often each occurs there


NO_LINKS = WordLinks(np.zeros((0, 2), np.int64), np.zeros(0), (0, 0))


@dataclass(frozen=True, eq=False)
class Explanations:
    """For each given word, this lists the words of the other side that it accounts for."""

    given: Text
    produced: Text
    offsets: Int64  # (given words + 1,)
    words: Int32  # (entries,)
    shares: Float32  # (entries,) p(given word | produced word)
    strengths: Float32  # (entries,) that, over p(given word)
    unexplained: Float32  # (produced words,) 1 less the sum of a word's shares


def word_odds(tables: tuple[Explanations, Explanations], bead: Bead) -> float:
    """Adds up the log odds of every word in a pair."""
    total = 0.0
    for side, table in enumerate(tables):
        given = [word for sentence in bead.side(side) for word in table.given[sentence]]
        odds = table.unexplained.astype(float)
        for word in given:
            entries = slice(table.offsets[word], table.offsets[word + 1])
            odds[table.words[entries]] += table.strengths[entries] / len(given)
        total += sum(np.log(odds[table.produced[sentence]]).sum() for sentence in bead.side(1 - side))
    return WORD_WEIGHT * total


def stem(word: str) -> str:
    """Cuts a word to its first letters, without accents. A number keeps its digits, in any script."""
    if digits := _DIGIT.findall(word):
        return "".join(str(int(each)) for each in digits)
    letters = unicodedata.normalize("NFKD", word.casefold())
    return unicodedata.normalize("NFC", _ACCENT.sub("", letters))[:STEM]


def learn_links(stems: Bitext, starts: Int64, stops: Int64) -> Steps[WordLinks]:
    """Trains the word aligner on some beads, given by their corners, and counts its links."""
    texts = stems.source, stems.target
    sizes = np.array([text.offsets[stops[:, n]] - text.offsets[starts[:, n]] for n, text in enumerate(texts)])
    usable = np.flatnonzero((sizes.min(axis=0) > 0) & (sizes.max(axis=0) <= _MOST_WORDS))
    if len(usable) < 2:
        return NO_LINKS
    usable = usable[:: min(_THINNEST, len(usable) // _ENOUGH + 1)]
    runs = (ranges(t.offsets[starts[usable, n]], t.offsets[stops[usable, n]]) for n, t in enumerate(texts))
    source, target = (Text(t.vocabulary, t.ids[at], ends) for t, (at, ends) in zip(texts, runs, strict=True))
    # A repeated pair would vouch for itself.
    distinct = list({(source[n].tobytes(), target[n].tobytes()): n for n in range(len(source))}.values())
    source, target = source.select(distinct), target.select(distinct)
    links = (yield from train(Bitext(source, target), _ALIGNER)).links()
    rows, size = links.pairs, len(target.vocabulary)
    keys = source.ids[source.offsets[rows] + links.cells[:, 0]].astype(np.int64) * size
    keys += target.ids[target.offsets[rows] + links.cells[:, 1]]
    keys, entries, counts = np.unique(keys, return_inverse=True, return_counts=True)
    sentences = np.bincount(np.unique(np.int64(len(source)) * entries + rows) // len(source))
    kept = counts * (1 - _DISCOUNT / sentences)
    pairs = np.stack(np.divmod(keys, size), axis=1)
    return WordLinks(pairs[kept > 0], kept[kept > 0], (source.frequencies, target.frequencies))


def explanations(stems: Bitext, links: WordLinks, spelling: bool) -> tuple[Explanations, Explanations]:
    """Estimates both directions' tables from the links and, with `spelling`, from equal stems."""
    texts = stems.source, stems.target
    twins = stems.target.vocabulary.encode(stems.source.vocabulary.words if spelling else [])
    alike: Int64 = np.stack((np.flatnonzero(twins >= 0), twins[twins >= 0]), axis=1)

    def table(side: int) -> Explanations:
        given, produced = texts[side], texts[1 - side]
        # A word cannot account for more occurrences than it has itself.
        room = np.minimum(1, given.frequencies[alike[:, side]] / produced.frequencies[alike[:, 1 - side]])
        pairs: Int64 = np.concatenate((links.pairs, alike))
        size = len(produced.vocabulary)
        keys, entries = np.unique(pairs[:, side] * size + pairs[:, 1 - side], return_inverse=True)
        causes, words = np.divmod(keys, size)
        counts = np.bincount(entries, np.concatenate((links.counts, _ALIKE * room)), len(keys))
        totals = np.maximum(links.seen[1 - side] - _DISCOUNT, np.zeros(size))
        totals[alike[:, 1 - side]] += _ALIKE
        shares = counts / (np.maximum(totals, np.bincount(words, counts, size)) + _DOUBT)[words]
        return Explanations(
            given,
            produced,
            offsets_of(np.bincount(causes, minlength=len(given.vocabulary))),
            words.astype(np.int32),
            shares.astype(np.float32),
            (shares * len(given.ids) / given.frequencies[causes]).astype(np.float32),
            np.maximum(1 - np.bincount(words, shares, size), 0.02).astype(np.float32),
        )

    return table(0), table(1)
