"""These kernels turn sufficient statistics into BLEU, chrF or TER, out of 100."""

import math

from explorer.engine.arrays import Float64
from explorer.engine.kernels import kernel

BLEU, SENTENCE_BLEU, CHRF, TER = range(4)

BLEU_ORDER = 4
CHRF_ORDER = 6


@kernel
def score_of(formula: int, statistics: Float64) -> float:
    if formula == CHRF:
        return _chrf(statistics)
    if formula == TER:
        edits, length = statistics[0], statistics[1]
        return float(100 * edits / length) if length > 0 else 100.0 if edits > 0 else 0.0
    return _bleu(statistics, formula == SENTENCE_BLEU)


@kernel
def score_rows(formula: int, statistics: Float64, scores: Float64) -> None:
    for row in range(len(scores)):
        scores[row] = score_of(formula, statistics[row])


@kernel
def _bleu(statistics: Float64, is_sentence: bool) -> float:
    """The statistics are the matched n-grams by order, all n-grams by order, and the reference's length."""
    length, reference_length = statistics[BLEU_ORDER], statistics[2 * BLEU_ORDER]
    if statistics[0] <= 0:
        return 0.0
    precisions, credit, orders = 1.0, 1.0, 0
    for order in range(BLEU_ORDER):
        matched, ngrams = statistics[order], statistics[BLEU_ORDER + order]
        if ngrams > 0:
            if matched <= 0:  # NIST's smoothing: half a match, then a quarter, and so on
                credit /= 2
                matched = credit
            precisions *= matched / ngrams
            orders += 1
    brevity = math.exp(1 - reference_length / length) if length < reference_length else 1.0
    if orders == BLEU_ORDER:
        return 100 * brevity * math.sqrt(math.sqrt(precisions))
    return 100 * brevity * math.pow(precisions, 1 / orders) if is_sentence else 0.0


@kernel
def _chrf(statistics: Float64) -> float:
    """The statistics are, each by order, the matched n-grams, the translation's and the reference's."""
    precision, recall, orders = 0.0, 0.0, 0
    for order in range(CHRF_ORDER):
        given, wanted = statistics[CHRF_ORDER + order], statistics[2 * CHRF_ORDER + order]
        if given > 0 and wanted > 0:
            precision += statistics[order] / given
            recall += statistics[order] / wanted
            orders += 1
    if precision <= 0:
        return 0.0
    precision, recall = precision / orders, recall / orders
    return 100 * (5 * precision * recall / (4 * precision + recall))  # Recall counts twice as much.
