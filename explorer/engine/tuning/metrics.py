"""BLEU, chrF and TER, equal to sacrebleu's when it ignores case, as statistics that add up over sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_zh import TokenizerZh

from explorer.engine.arrays import Float64, Int32, Int64, offsets_of
from explorer.engine.corpus.text import Text, Vocabulary
from explorer.engine.errors import InputError
from explorer.engine.tuning import formulas
from explorer.engine.tuning.edits import count_edits
from explorer.engine.tuning.ngrams import clipped_matches

_13A, _ZH = Tokenizer13a(), TokenizerZh()
_UNSPACED = ("ja", "th", "lo", "km", "my")


class Metric(Enum):
    BLEU = "BLEU"
    CHRF = "chrF"
    TER = "TER"

    @property
    def sign(self) -> int:
        """Times a score, higher is better."""
        return -1 if self is Metric.TER else 1

    @property
    def formula(self) -> int:
        return {"BLEU": formulas.BLEU, "chrF": formulas.CHRF, "TER": formulas.TER}[self.value]

    def score(self, statistics: Int32) -> float:
        """The corpus score, from (sentences, statistics)."""
        return float(self.scores(statistics.sum(axis=0, keepdims=True))[0])

    def scores(self, totals: ArrayLike, of_sentences: bool = False) -> Float64:
        """A score for each row. A sentence's BLEU leaves out the orders that it is too short for."""
        totals = np.ascontiguousarray(totals, np.float64)
        formula = formulas.SENTENCE_BLEU if of_sentences and self is Metric.BLEU else self.formula
        scores = np.empty(len(totals))
        formulas.score_rows(formula, totals, scores)
        return scores


@dataclass(frozen=True, eq=False)
class Scorer:
    metric: Metric
    references: list[list[str]]  # (references, sentences)
    tokenized: bool
    language: str = ""  # a base code; raw text without spaces is scored by its characters

    def __len__(self) -> int:
        return len(self.references[0])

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
        if self.tokenized or self.metric is Metric.TER:
            return Text.of(map(str.split, lowered))
        if self.language == "zh":
            return Text.of(_ZH(line).split() for line in lowered)
        # 13a never looks across a space, so each distinct run between spaces is tokenised only once.
        runs = Text.of(map(str.split, lowered))
        words = runs.vocabulary.words
        split = Text.of(words if self.language in _UNSPACED else (_13A(run).split() for run in words))
        pieces = split.select(runs.ids)
        return Text(pieces.vocabulary, pieces.ids, pieces.offsets[runs.offsets])

    def _bleu(self, text: Text, sentences: Int64) -> Int64:
        matches = clipped_matches(text, sentences, self._references, self._rows, formulas.BLEU_ORDER)
        # The reference that is closest in length counts, and the shorter of two that are as close.
        lengths = np.sort(self._references.lengths[self._rows])[sentences]
        closest = lengths[np.arange(len(text)), np.abs(lengths - text.lengths[:, None]).argmin(axis=1)]
        return np.column_stack((matches, _ngrams(text.lengths, formulas.BLEU_ORDER), closest))

    def _chrf(self, text: Text, sentences: Int64) -> Int64:
        each = []
        for rows in np.ascontiguousarray(self._rows.T):
            matches = clipped_matches(
                text, sentences, self._references, rows.reshape(-1, 1), formulas.CHRF_ORDER
            )
            wanted = _ngrams(self._references.lengths[rows[sentences]], formulas.CHRF_ORDER)
            each.append(
                np.hstack((matches, _ngrams(text.lengths, formulas.CHRF_ORDER) * (wanted > 0), wanted))
            )
        best = np.argmax([self.metric.scores(statistics) for statistics in each], axis=0)
        return np.asarray(np.stack(each)[best, np.arange(len(text))])

    def _ter(self, text: Text, sentences: Int64) -> Int64:
        edits = np.min(
            [count_edits(text, self._references, rows[sentences]) for rows in self._rows.T], axis=0
        )
        # Edits over the mean length, with both multiplied by the number of references to keep them whole.
        lengths = self._references.lengths[self._rows].sum(axis=1)
        return np.column_stack((edits * len(self.references), lengths[sentences]))


def _ngrams(lengths: Int64, order: int) -> Int64:
    """(texts, order) how many n-grams texts of these lengths have."""
    return np.asarray(np.maximum(lengths[:, None] - np.arange(order), 0))
