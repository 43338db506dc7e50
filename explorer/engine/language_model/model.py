"""A back-off n-gram model, as an ARPA file describes one, and how a word's probability is looked up."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import unescape
from itertools import repeat
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from explorer.engine.arrays import Float32, Float64, Int32, Int64
from explorer.engine.corpus.text import Text, Vocabulary
from explorer.engine.corpus.tokenizer import fold
from explorer.engine.language_model.word_classes import ClassModel
from explorer.engine.steps import Progress, Steps

# These ids come before the vocabulary's, so that "<s>" in a user's text is a word like any other.
UNKNOWN_WORD, SENTENCE_START, SENTENCE_END = range(3)
MARKERS = ("<unk>", "<s>", "</s>")
NO_CONTEXT = -1  # the number of the empty n-gram
NEVER = -99.0  # ARPA's logarithm of zero
UNMEASURED_ENTROPY = 4.0  # stands in for that of another tool's model, until it is estimated

WordIds = tuple[int, ...]


class Backoff(NamedTuple):
    """A context that the model knows, but never saw before this word."""

    context: WordIds
    log_weight: float  # base 10


class WordScore(NamedTuple):
    """Where one word's probability comes from."""

    backoffs: tuple[Backoff, ...]  # longest first
    ngram: WordIds  # the longest that the model has; it ends in the word
    ngram_log_probability: float  # base 10
    log_probability: float  # the n-gram's, plus the back-offs


@dataclass(frozen=True, eq=False)
class LanguageModel:
    """N-grams are numbered in order of their context and then their word, so a unigram's number is its id."""

    vocabulary: Vocabulary  # word n has the id n + len(MARKERS)
    offsets: Int64  # (order + 1,) where the n-grams of each length start
    contexts: Int32  # (n-grams,) the n-gram of all words but the last, or NO_CONTEXT
    words: Int32  # (n-grams,) the last word
    log_probabilities: Float32  # (n-grams,) base 10
    backoffs: Float32  # (n-grams,) base 10
    entropy: float = UNMEASURED_ENTROPY  # nats a word on new text
    classes: ClassModel | None = None  # learnt from the same text

    @property
    def order(self) -> int:
        return len(self.offsets) - 1

    def encode(self, words: Iterable[str]) -> Int64:
        return np.fromiter(map(self._ids.get, map(fold, words), repeat(UNKNOWN_WORD)), np.int64)

    def ids_of(self, text: Text) -> Int64:
        """Encodes a text's words, looking each vocabulary up only once."""
        if text.vocabulary not in self._vocabularies:
            self._vocabularies[text.vocabulary] = self.encode(text.vocabulary.words)
        return self._vocabularies[text.vocabulary][text.ids]

    def decode(self, ids: Iterable[int]) -> list[str]:
        return [MARKERS[n] if n < len(MARKERS) else self.vocabulary.words[n - len(MARKERS)] for n in ids]

    def look_up(self, history: WordIds, word: int) -> WordScore:
        """Finds p(word | history), forgetting the history's oldest word until the model has the n-gram."""
        backoffs = []
        while (found := self._find((*history, word))) is None:
            if (context := self._find(history)) is not None:
                backoffs.append(Backoff(history, float(self.backoffs[context])))
            history = history[1:]
        own = float(self.log_probabilities[found])
        total = sum(backoff.log_weight for backoff in backoffs) + own
        return WordScore(tuple(backoffs), (*history, word), own, total)

    def predictions(self, words: Sequence[int]) -> list[tuple[WordIds, int]]:
        """Lists what a sentence asks of `look_up`: each word, and then the end, with its history."""
        ids, context = (SENTENCE_START, *words, SENTENCE_END), self.order - 1
        return [(ids[max(0, n - context) : n], ids[n]) for n in range(1, len(ids))]

    def score(self, words: Iterable[str]) -> float:
        """Gives log10 of a whole sentence's probability."""
        predictions = self.predictions(self.encode(words).tolist())
        return sum(self.look_up(history, word).log_probability for history, word in predictions)

    def log_distribution(self, history: WordIds) -> Float64:
        """Gives log10 p(word | history) for every word id (words,)."""
        logarithms = self.log_probabilities[: self.offsets[1]].astype(np.float64)
        for start in reversed(range(len(history))):
            if (context := self._find(history[start:])) is not None:
                logarithms += self.backoffs[context]
                seen = slice((longer := self._extensions(context)).start, longer.stop)
                logarithms[self.words[seen]] = self.log_probabilities[seen]
        return logarithms

    def state_after(self, history: WordIds) -> WordIds:
        """Shortens a history to the words that a later probability can depend on."""
        while history and not (
            (ngram := self._find(history)) is not None and (self.backoffs[ngram] or self._extensions(ngram))
        ):
            history = history[1:]
        return history

    def _find(self, words: WordIds) -> int | None:
        """Gives an n-gram's number, if the model has it."""
        ngram = words[0]
        for word in words[1:]:
            longer = self._extensions(ngram)
            ngram = bisect_left(self.words, word, longer.start, longer.stop)
            if ngram == longer.stop or self.words[ngram] != word:
                return None
        return ngram

    def _extensions(self, ngram: int) -> range:
        """Gives the numbers of the n-grams that add a word to this one."""
        return range(*self.contexts.searchsorted(np.array([ngram, ngram + 1], self.contexts.dtype)).tolist())

    @cached_property
    def _vocabularies(self) -> WeakKeyDictionary[Vocabulary, Int64]:
        return WeakKeyDictionary()

    @cached_property
    def _ids(self) -> dict[str, int]:
        """A ready model may have capitals, or Moses's escapes. A word stands for its likeliest spelling."""
        first = len(MARKERS)
        rising = np.argsort(self.log_probabilities[first : self.offsets[1]], kind="stable")
        ids = {fold(self.vocabulary.words[n]): n + first for n in rising.tolist()}
        return {unescape(word): n for word, n in ids.items() if "&" in word and ";" in word} | ids


def between_markers(ids: Int64, offsets: Int64) -> Int64:
    """Runs the sentences that have words together (tokens + 2 × sentences,), each with its start and end."""
    bounds = np.unique(offsets)
    return np.insert(ids, bounds.repeat(2), np.tile((SENTENCE_END, SENTENCE_START), len(bounds)))[1:-1]


_DRAWN = 2000  # to draw, which leaves an error of about 0.1 nats


def own_entropy(model: LanguageModel) -> Steps[float]:
    """Estimates the entropy in nats with no text at hand, as its mean surprise at words drawn from it."""
    random, surprise = np.random.default_rng(0), 0.0
    history: WordIds = (SENTENCE_START,)
    for n in range(_DRAWN):
        if n % 100 == 0:
            yield Progress("Sampling the language model", n / _DRAWN)
        logarithms = model.log_distribution(history)
        probabilities = 10 ** (logarithms - logarithms.max())  # in proportion; a file's need not sum to 1
        rising = np.cumsum(probabilities)
        word = int(rising.searchsorted(random.random() * rising[-1]))
        surprise -= np.log(probabilities[word] / rising[-1])
        history = (SENTENCE_START,) if word == SENTENCE_END else model.state_after((*history, word))
    return float(surprise / _DRAWN)
