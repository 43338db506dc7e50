"""A scorer counts each translation's sufficient statistics against its references, for any metric."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from explorer.engine.arrays import Float64, Int32, Int64, offsets_of
from explorer.engine.corpus.text import Text, Vocabulary
from explorer.engine.errors import InputError
from explorer.engine.tuning.compiled.edits import count_edits
from explorer.engine.tuning.compiled.formulas import BLEU_ORDER, CHRF_ORDER
from explorer.engine.tuning.compiled.ngrams import clipped_matches
from explorer.engine.tuning.metrics.bleu import NGramMatches, match_ngrams
from explorer.engine.tuning.metrics.metric import Metric
from explorer.engine.tuning.metrics.tokenising import Tokenising, choose_tokenising, words_of


@dataclass(frozen=True, eq=False)
class Scorer:
    """Every view and command scores through this, so the same text always gets the same score."""

    metric: Metric
    references: list[list[str]]  # (references, sentences)
    tokenized: bool
    language: str = ""  # the references' code, or empty where it is not known

    def __len__(self) -> int:
        return len(self.references[0])

    @cached_property
    def tokenising(self) -> Tokenising:
        return choose_tokenising(self.references[0], self.tokenized, self.language)

    def ngram_matches(self, text: str, sentence: int) -> NGramMatches:
        """Counts BLEU's statistics for one translation by the plain form, which keeps the n-grams."""
        lines = [text, *(references[sentence] for references in self.references)]
        split = words_of(map(str.lower, lines), self.tokenising, Metric.BLEU)
        words, *wanted = (
            [split.vocabulary.words[word] for word in ids] for ids in np.split(split.ids, split.offsets[1:-1])
        )
        return match_ngrams(words, wanted)

    def corpus_score(self, lines: Sequence[str]) -> float:
        return self.metric.score(self.line_statistics(lines))

    def sentence_scores(self, lines: Sequence[str]) -> Float64:
        return self.metric.scores(self.line_statistics(lines), of_sentences=True)

    def line_statistics(self, lines: Sequence[str]) -> Int32:
        """(sentences, statistics) for one translation of each sentence."""
        if len(lines) != len(self):
            raise InputError(f"There are {len(lines):,} translations and {len(self):,} references.")
        return self.statistics(lines, np.arange(len(lines)))

    def statistics(self, texts: Sequence[str], sentences: Int64) -> Int32:
        """(texts, statistics), where texts[n] translates sentences[n]. It is quickest if they are grouped."""
        text = self._units(texts)
        if self.metric is not Metric.CHRF:
            known = self._references.vocabulary
            text = Text(known, known.encode(text.vocabulary.words)[text.ids], text.offsets)
        count = {Metric.BLEU: self._bleu, Metric.CHRF: self._chrf, Metric.TER: self._ter}[self.metric]
        return count(text, sentences).astype(np.int32)

    @cached_property
    def _references(self) -> Text:
        return self._units(list(chain.from_iterable(zip(*self.references, strict=True))))

    @cached_property
    def _rows(self) -> Int64:
        """(sentences, references) their rows in `_references`."""
        return np.arange(len(self._references)).reshape(len(self), len(self.references))

    def _units(self, lines: Sequence[str]) -> Text:
        """The words that the metric counts or, for chrF, the code points."""
        lowered = map(str.lower, lines)
        if self.metric is Metric.CHRF:
            packed = ["".join(line.split()) for line in lowered]
            points = np.frombuffer(bytearray("".join(packed), "utf-32-le", "surrogatepass"), np.int32)
            return Text(Vocabulary([]), points, offsets_of(list(map(len, packed))))
        return words_of(lowered, self.tokenising, self.metric)

    def _bleu(self, text: Text, sentences: Int64) -> Int64:
        matches = clipped_matches(text, sentences, self._references, self._rows, BLEU_ORDER)
        # The reference that is closest in length counts, and the shorter of two that are as close.
        lengths = np.sort(self._references.lengths[self._rows])[sentences]
        closest = lengths[np.arange(len(text)), np.abs(lengths - text.lengths[:, None]).argmin(axis=1)]
        return np.column_stack((matches, _ngrams(text.lengths, BLEU_ORDER), closest))

    def _chrf(self, text: Text, sentences: Int64) -> Int64:
        given, each = _ngrams(text.lengths, CHRF_ORDER), []
        for rows in np.ascontiguousarray(self._rows.T):
            matches = clipped_matches(text, sentences, self._references, rows.reshape(-1, 1), CHRF_ORDER)
            wanted = _ngrams(self._references.lengths[rows[sentences]], CHRF_ORDER)
            each.append(np.hstack((matches, given * (wanted > 0), wanted)))
        best = np.argmax([self.metric.scores(statistics) for statistics in each], axis=0)
        return np.asarray(np.stack(each)[best, np.arange(len(text))])

    def _ter(self, text: Text, sentences: Int64) -> Int64:
        edits = [count_edits(text, self._references, rows[sentences]) for rows in self._rows.T]
        # Edits over the mean length, with both multiplied by the number of references to keep them whole.
        lengths = self._references.lengths[self._rows].sum(axis=1)
        return np.column_stack((np.min(edits, axis=0) * len(edits), lengths[sentences]))


def _ngrams(lengths: Int64, order: int) -> Int64:
    """(texts, order) how many n-grams texts of these lengths have."""
    return np.asarray(np.maximum(lengths[:, None] - np.arange(order), 0))
