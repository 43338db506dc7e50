"""Finds the counts behind a language model's probabilities, in the text that it was estimated from."""

import numpy as np

from explorer.engine.arrays import Int64, offsets_of
from explorer.engine.corpus.text import Text
from explorer.engine.language_model.kneser_ney import Interpolation
from explorer.engine.language_model.model import (
    MARKERS,
    SENTENCE_START,
    UNKNOWN_WORD,
    LanguageModel,
    WordIds,
    between_markers,
)


class NgramCounts:
    def __init__(self, model: LanguageModel, text: Text) -> None:
        self.model, self._ids = model, between_markers(model.ids_of(text), text.offsets)
        self._size = len(model.vocabulary) + len(MARKERS)
        self._by_word = np.argsort(self._ids, kind="stable")
        self._offsets = offsets_of(np.bincount(self._ids, minlength=self._size))
        predicted = np.flatnonzero(self._ids != SENTENCE_START)
        self._bigrams = self._distinct(predicted - 1, predicted)

    def seen(self, ngram: WordIds) -> int:
        """Counts an n-gram's occurrences."""
        return len(self._starts(ngram))

    def interpolate(self, history: WordIds, word: int) -> list[Interpolation]:
        """Gives Kneser-Ney's terms from the unigram up. The model keeps p and γ, and D follows from them."""
        model, terms, lower = self.model, [], 1 / (self._size - 1)
        for context in (history[n:] for n in range(len(history), -1, -1)):
            count, total = self._adjusted(context, word)
            unknown = model.look_up(context, UNKNOWN_WORD)  # It gets nothing but what is set free.
            gamma = next((10**b.log_weight for b in unknown.backoffs if b.context == context), 1.0)
            gamma = gamma if context else 10**unknown.log_probability / lower
            probability = 10 ** model.look_up(context, word).log_probability
            discount = count - (probability - gamma * lower) * total if count else 0.0
            ngram = tuple(model.decode((*context, word)))
            terms.append(Interpolation(ngram, count, discount, total, gamma, lower))
            lower = probability
        return terms

    def _adjusted(self, context: WordIds, word: int) -> tuple[int, int]:
        """Gives c(h w) and Σ c(h ·). Shorter n-grams are counted by the different words that precede them."""
        own = self._starts((*context, word))
        if not context:
            return self._distinct(own - 1, own), self._bigrams
        starts = self._starts(context)
        if len(context) + 1 == self.model.order or context[0] == SENTENCE_START:
            return len(own), len(starts)
        return self._distinct(own - 1, own), self._distinct(starts - 1, starts + len(context))

    def _distinct(self, first: Int64, second: Int64) -> int:
        return len(np.unique(self._ids[first] * self._size + self._ids[second]))

    def _starts(self, ngram: WordIds) -> Int64:
        rarest = min(range(len(ngram)), key=lambda n: self._offsets[ngram[n] + 1] - self._offsets[ngram[n]])
        starts = self._by_word[self._offsets[ngram[rarest]] : self._offsets[ngram[rarest] + 1]] - rarest
        starts = starts[(starts >= 0) & (starts <= len(self._ids) - len(ngram))]
        for n, word in enumerate(ngram):
            starts = starts[self._ids[starts + n] == word]
        return starts
