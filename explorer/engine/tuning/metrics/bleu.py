"""BLEU (Papineni et al. 2002) is the mean of four n-gram precisions, with a penalty for being short.

This is the plain form, which defines it. `../compiled/` gives the same for many candidates at once.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

ORDER = 4

NGram = tuple[str, ...]


@dataclass(frozen=True)
class NGramMatches:
    """One translation's n-grams are set against its references'. Each list has a counter for n = 1 to 4."""

    words: Sequence[str]
    ngrams: list[Counter[NGram]]
    matched: list[Counter[NGram]]
    reference_length: int

    @property
    def statistics(self) -> list[int]:
        """(9,) the sufficient statistics. Those of a corpus are the sums of its sentences'."""
        return [*(counts.total() for counts in self.matched + self.ngrams), self.reference_length]

    def is_matched(self, n: int) -> list[bool]:
        """Says it of each n-gram, from left to right. Of one that is repeated too often, the first count."""
        ngrams = _ngrams(self.words, n)
        return [ngrams[:k].count(ngram) < self.matched[n - 1][ngram] for k, ngram in enumerate(ngrams)]


@dataclass(frozen=True)
class BleuSum:
    """The score is 100 × the brevity penalty × the geometric mean of the precisions."""

    precisions: list[float]  # for n = 1 to 4, or as far as the translation has n-grams
    mean_precision: float
    brevity_penalty: float

    @property
    def score(self) -> float:
        return 100 * self.brevity_penalty * self.mean_precision


def match_ngrams(words: Sequence[str], references: Sequence[Sequence[str]]) -> NGramMatches:
    """Matches each n-gram at most as often as any one reference has it."""
    ngrams, matched = [], []
    for n in range(1, ORDER + 1):
        allowed: Counter[NGram] = Counter()
        for reference in references:
            allowed |= Counter(_ngrams(reference, n))  # the greater of the two counts
        ngrams.append(Counter(_ngrams(words, n)))
        matched.append(ngrams[-1] & allowed)  # the smaller
    closest = min(sorted(map(len, references)), key=lambda length: abs(length - len(words)))
    return NGramMatches(words, ngrams, matched, closest)


def bleu(statistics: Sequence[float], of_sentence: bool = False) -> BleuSum:
    """Works out the score from a sentence's statistics, or from their sum over a corpus.

    As in sacrebleu, an order with no match counts half a match (the next a quarter, and so on), and a
    sentence's own score leaves out the orders that it is too short for.
    """
    matched, ngrams, reference_length = statistics[:ORDER], statistics[ORDER:-1], statistics[-1]
    precisions, credit = [], 1.0
    for matches, total in zip(matched, ngrams, strict=True):
        if total:
            credit /= 1 if matches else 2
            precisions.append((matches or credit) / total)
    length = ngrams[0]
    penalty = min(1.0, math.exp(1 - reference_length / length)) if length else 0.0
    if not matched[0] or (len(precisions) < ORDER and not of_sentence):
        return BleuSum(precisions, 0.0, penalty)
    return BleuSum(precisions, math.prod(precisions) ** (1 / len(precisions)), penalty)


def _ngrams(words: Sequence[str], n: int) -> list[NGram]:
    return [tuple(words[start : start + n]) for start in range(len(words) - n + 1)]
