"""Sentences as one flat array of word ids."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.arrays import Int32, Int64, select_rows

UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: list[str]

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: id_ for id_, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def encode(self, words: Iterable[str]) -> Int32:
        """Ids, with UNKNOWN for words that are not here."""
        return np.array([self.index.get(word, UNKNOWN) for word in words], np.int32)

    def decode(self, ids: ArrayLike) -> list[str]:
        return [self.words[id_] for id_ in np.asarray(ids).tolist()]


@dataclass(frozen=True, eq=False)
class Text:
    vocabulary: Vocabulary
    ids: Int32  # (tokens,)
    offsets: Int64  # (sentences + 1,)

    @staticmethod
    def of(sentences: Iterable[Iterable[str]]) -> "Text":
        """Numbers the words in order of first appearance."""
        index: dict[str, int] = defaultdict(count().__next__)
        ids, offsets = array("i"), array("q", [0])
        for sentence in sentences:
            ids.extend(map(index.__getitem__, sentence))
            offsets.append(len(ids))
        return Text(Vocabulary(list(index)), np.asarray(ids, np.int32), np.asarray(offsets, np.int64))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, sentence: int) -> Int32:
        return self.ids[self.offsets[sentence] : self.offsets[sentence + 1]]

    def words(self, sentence: int) -> list[str]:
        return self.vocabulary.decode(self[sentence])

    @cached_property
    def lengths(self) -> Int64:
        return np.diff(self.offsets)

    @cached_property
    def frequencies(self) -> Int64:
        """(vocabulary,) how often each word occurs."""
        return np.bincount(self.ids, minlength=len(self.vocabulary))

    def sentences_of(self, tokens: Int64) -> Int64:
        """The sentence that each position in `ids` lies in."""
        return np.searchsorted(self.offsets, tokens, "right") - 1

    def mapped(self, change: Callable[[str], str]) -> "Text":
        """The same text with every word changed; words that become equal share an id."""
        changed = Text.of([map(change, self.vocabulary.words)])
        is_same = changed.vocabulary.words == self.vocabulary.words  # Then the memory is saved.
        return self if is_same else Text(changed.vocabulary, changed.ids[self.ids], self.offsets)

    def select(self, sentences: ArrayLike) -> "Text":
        positions, offsets = select_rows(self.offsets, sentences)
        return Text(self.vocabulary, self.ids[positions], offsets)


@dataclass(frozen=True, eq=False)
class Bitext:
    """Sentence n of the target translates sentence n of the source."""

    source: Text
    target: Text

    def __len__(self) -> int:
        return len(self.source)

    def select(self, pairs: ArrayLike) -> "Bitext":
        return Bitext(self.source.select(pairs), self.target.select(pairs))
