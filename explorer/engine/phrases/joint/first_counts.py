"""A concept's first count is the share of all tilings that hold it, which Stirling numbers approximate."""

from collections.abc import Iterable
from functools import lru_cache
from math import exp

import numpy as np

from explorer.engine.arrays import Float64
from explorer.engine.phrases.boxes import LinkedPair, PhraseBox


def first_counts(pair: LinkedPair, candidates: Iterable[PhraseBox]) -> dict[PhraseBox, float]:
    """Gives a box of a by b words, in sentences of l and m, the count N(l - a, m - b) / N(l, m).

    The tilings that hold the box are the tilings of the words that it leaves over.
    """
    n, m = pair.lengths
    log_n = log_tilings(max(n, m))
    return {box: exp(log_n[n - len(box.source), m - len(box.target)] - log_n[n, m]) for box in candidates}


@lru_cache(16)
def log_tilings(longest: int) -> Float64:
    """Tabulates log N(l, m), where N(l, m) = Σ k! S(l, k) S(m, k), as (longest + 1, longest + 1).

    N counts the ways to pair off groups of words, contiguous or not, so it only approximates the tilings.
    """
    with np.errstate(divide="ignore"):
        log_k = np.log(np.arange(longest + 1))
    stirling = np.full((longest + 1, longest + 1), -np.inf)  # log S(n, k), of the second kind
    stirling[0, 0] = 0
    for n in range(1, longest + 1):
        stirling[n, 1:] = np.logaddexp(log_k[1:] + stirling[n - 1, 1:], stirling[n - 1, :-1])
    log_factorial = np.concatenate(([0.0], np.cumsum(log_k[1:])))
    return np.array([np.logaddexp.reduce(log_factorial + row + stirling, axis=1) for row in stirling])
