"""A model knows each word's frequency, stem, letters and neighbours, apart from its translations."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int32, Int64
from explorer.engine.corpus.text import UNKNOWN, Text, Vocabulary

PREFIXES = (5, 3)  # the lengths of the stem and the root that a word backs off to
LEVELS = 1 + len(PREFIXES)  # words, stems and roots
LETTERS = 16  # of a word that are compared
JUMP_CLASSES = 256  # the start, the rare words, and one for each frequent word

VARIED = 100  # the effective number of words from which a text counts as varied; prose has several hundred

DISTANCES = (1, 2)  # between the words of an expression
CHANCE = 2  # So many meetings of two words say nothing.

_ACCENTS = re.compile("[\u0300-\u036f]")


@dataclass(frozen=True, eq=False)
class Expressions:
    """A fixed expression, such as "projet de loi", is words that seldom come without one another.

    This holds each word's commonest follower, next to it and next but one.
    """

    followers: Int32  # (DISTANCES, words), or UNKNOWN
    cohesion: Float32  # (DISTANCES, words) their meetings, over the geometric mean of their frequencies

    @staticmethod
    def of(text: Text) -> "Expressions":
        size = len(text.vocabulary)
        best = np.array([_commonest_followers(text, distance) for distance in DISTANCES])
        meetings, followers = np.divmod(best, size)
        both = text.frequencies * text.frequencies[followers].astype(np.float64)
        cohesion = (meetings / np.sqrt(np.maximum(both, 1))).astype(np.float32)
        return Expressions(np.where(meetings, followers, UNKNOWN).astype(np.int32), cohesion)

    def select(self, ids: Int32) -> "Expressions":
        """Keeps some words, numbered anew. One that is UNKNOWN is in no expression."""
        new_ids = np.full(self.followers.shape[1] + 1, UNKNOWN, np.int32)
        new_ids[ids], new_ids[UNKNOWN] = np.arange(len(ids)), UNKNOWN
        followers = np.where(ids == UNKNOWN, np.int32(UNKNOWN), new_ids[self.followers[:, ids]])
        return Expressions(followers, self.cohesion[:, ids] * (ids != UNKNOWN))


@dataclass(frozen=True, eq=False)
class Usage:
    """This is how one language's words were used in all the pairs trained on."""

    frequencies: list[Int64]  # for each level, of its words, stems or roots
    tokens: int
    words: int  # different ones
    variety: float  # 1 for prose, and near 0 where a few words come again and again


@dataclass(frozen=True, eq=False)
class Words:
    """These are the words of one language, by id."""

    vocabulary: Vocabulary
    frequencies: Int64  # (words,) in the pairs trained on
    levels: Int32  # (levels, words) each word's own id, its stem's and its root's
    jump_classes: Int32  # (words,)
    letters: Int32  # (words, LETTERS) without accents, padded with zeros
    bigrams: Int64  # (words,) a bit for each hashed pair of letters
    expressions: Expressions | None = None  # for the second pass
    among: Usage | None = None  # if these are only some of the words trained on

    @staticmethod
    def of(vocabulary: Vocabulary, frequencies: Int64) -> "Words":
        """Describes a vocabulary."""
        plain = list(map(_without_accents, vocabulary.words))
        stems = [Text.of([[word[:length] for word in plain]]).ids for length in PREFIXES]
        levels = np.stack([np.arange(len(plain), dtype=np.int32), *stems])

        classes, own = np.ones(len(plain), np.int32), min(JUMP_CLASSES - 2, int((frequencies > 0).sum()))
        classes[np.argsort(-frequencies, kind="stable")[:own]] = 2 + np.arange(own)

        letters = np.array(plain, f"U{LETTERS}").view(np.int32).reshape(-1, LETTERS)
        before = np.pad(letters[:, :-1], ((0, 0), (1, 0))).astype(np.int64)
        hashes = (before * 40_503 + letters) * 2_654_435_761 >> 20 & 63
        bigrams = np.bitwise_or.reduce((letters != 0).astype(np.int64) << hashes, axis=1)
        return Words(vocabulary, frequencies, levels, classes, letters, bigrams)

    def __len__(self) -> int:
        return len(self.frequencies)

    def is_sound(self) -> bool:
        size, known = len(self.vocabulary), self.expressions
        return bool(
            self.frequencies.shape == self.jump_classes.shape == self.bigrams.shape == (size,)
            and self.letters.shape == (size, LETTERS)
            and self.levels.shape == (LEVELS, size)
            and np.array_equal(self.levels[0], np.arange(size))
            and self.levels.min() >= 0
            and self.jump_classes.view(np.uint32).max() < JUMP_CLASSES
            and (not known or known.followers.shape == known.cohesion.shape == (len(DISTANCES), size))
            and (not known or ((known.followers >= UNKNOWN) & (known.followers < size)).all())
        )

    def size(self, level: int) -> int:
        return int(self.levels[level].max(initial=-1)) + 1

    @cached_property
    def parents(self) -> tuple[Int32, ...]:
        """Maps the ids of each level but the last to their ids at the next."""
        found = tuple(np.empty(self.size(level), np.int32) for level in range(LEVELS - 1))
        for level, parents in enumerate(found):
            parents[self.levels[level]] = self.levels[level + 1]
        return found

    @cached_property
    def usage(self) -> Usage:
        if self.among:
            return self.among
        pooled = [np.bincount(ids, self.frequencies).astype(np.int64) for ids in self.levels]
        shares = self.frequencies[self.frequencies > 0] / self.frequencies.sum()
        variety = min(1.0, float(np.exp(-shares @ np.log(shares))) / VARIED) ** 2
        return Usage(pooled, int(self.frequencies.sum()), len(shares), variety)

    @cached_property
    def pooled_frequencies(self) -> Int64:
        """Counts how often each word, its stem and its root were seen: (levels, words)."""
        return np.array(list(map(np.take, self.usage.frequencies, self.levels)))

    @cached_property
    def shares(self) -> Float64:
        """Gives each word's share of each level's frequency, and of all words': (levels + 1, words)."""
        seen = np.maximum(self.frequencies, 0.5)
        return np.vstack((seen / np.maximum(self.pooled_frequencies, seen), seen / self.usage.tokens))

    @cached_property
    def by_stem(self) -> Int64:
        """Orders the ids so that those of a stem are together."""
        return np.lexsort(self.levels)

    @cached_property
    def stem_ranks(self) -> Int32:
        """Gives each word's place in that order."""
        return np.argsort(self.by_stem).astype(np.int32)

    def cohesion(self, ids: Int32) -> Float32:
        """Gives each token's cohesion with the next and with the next but one: (tokens, DISTANCES)."""
        found = np.zeros((len(ids), len(DISTANCES)), np.float32)
        if known := self.expressions:
            for row, distance in enumerate(DISTANCES):
                first = ids[:-distance]
                found[:-distance, row] = known.cohesion[row].take(first)
                found[:-distance, row] *= known.followers[row].take(first) == ids[distance:]
        return found

    def only(self, vocabulary: Vocabulary) -> tuple["Words", list[Int32]]:
        """Describes some words, seen or not, as these know them. Also gives each level's old ids."""
        frequencies = at_ids(self.frequencies, words := self.vocabulary.encode(vocabulary.words))
        own = Words.of(vocabulary, frequencies)
        stems = zip(self._stems, own._stems, strict=True)
        ids = [words, *(np.array([old.get(stem, UNKNOWN) for stem in new], np.int32) for old, new in stems)]
        return replace(
            own,
            jump_classes=np.maximum(at_ids(self.jump_classes, words), 1),
            expressions=self.expressions and self.expressions.select(words),
            among=replace(self.usage, frequencies=list(map(at_ids, self.usage.frequencies, ids))),
        ), ids

    @cached_property
    def _stems(self) -> list[dict[str, int]]:
        """Gives the ids of the stems, and of the roots."""
        plain = list(map(_without_accents, self.vocabulary.words))
        levels = zip(PREFIXES, self.levels[1:].tolist(), strict=True)
        return [{word[:length]: ids[n] for n, word in enumerate(plain)} for length, ids in levels]


def at_ids(values: np.ndarray, ids: Int32) -> np.ndarray:
    """Takes some words' values, with 0 for one that is UNKNOWN."""
    return np.where(ids == UNKNOWN, 0, values[ids])


def _without_accents(word: str) -> str:
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", word))) or word


def _commonest_followers(text: Text, distance: int) -> Int64:
    """Gives each word's meetings beyond chance × the vocabulary's size + the follower: (words,)."""
    size = len(text.vocabulary)
    keys = text.ids[:-distance].astype(np.int64)
    keys *= size
    keys += text.ids[distance:]
    across = (text.offsets[:, None] - np.arange(1, distance + 1)).ravel()  # the end of a sentence
    keys[across[(across >= 0) & (across < len(keys))]] = -1
    keys.sort()
    keys = keys[np.searchsorted(keys, 0) :]
    keys = keys[CHANCE:][keys[CHANCE:] == keys[:-CHANCE]]
    last = np.flatnonzero(np.append(keys[1:] != keys[:-1], True))[: len(keys)]
    words, followers = np.divmod(keys[last], size)
    best = np.zeros(size, np.int64)
    np.maximum.at(best, words, np.diff(last, prepend=-1) * size + followers)
    return best
