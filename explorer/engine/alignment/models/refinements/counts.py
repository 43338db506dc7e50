"""Five refinements say how far a count is believed: discount, link rate, NULL prior, pruning, thinning.

The first two apply to the HMM's counts, which are sharp enough to be read as numbers of links.
"""

from collections import defaultdict

import numpy as np

from explorer.engine.alignment.words import Words
from explorer.engine.arrays import Bool, Float64
from explorer.engine.corpus.text import Bitext

DISCOUNT = 1.5
PRIOR_SIGHTINGS, PRIOR_RATE = 3, 0.8  # as if every word had been seen three more times, and mostly linked
NULL_STRENGTH = 300.0  # in counts; so in a small corpus, NULL gives words by their frequency alone
NULL_SHARE = 0.1
LEAST_COUNT = 0.01  # of a cell, in the HMM
LEAST_SHARE = 1e-3  # of a word pair's count in its words' totals


def discounted(counts: Float64, discount: float) -> Float64:
    """Believes a count c in the proportion c / (c + discount), so that a rare word cannot collect links."""
    return counts * counts / (counts + discount) if discount else counts


def link_rates(given: Words, totals: Float64) -> Float64:
    """Estimates the share of each word's occurrences that got a link, a factor of t: (given words,)."""
    rates = np.minimum((totals + PRIOR_RATE * PRIOR_SIGHTINGS) / (given.frequencies + PRIOR_SIGHTINGS), 1)
    # Where words always come together, a low total means doubt about the partner, not the lack of one.
    return rates**given.usage.variety


def null_prior(total: float) -> float:
    """Says how many counts, shared out by frequency, join NULL's, so that it cannot take a word over."""
    return NULL_STRENGTH + NULL_SHARE * total


def pruned_cells(shares: Float64) -> Float64:
    """Drops the smallest of a pair's (l + 1, m) counts, but none of NULL's."""
    return np.vstack((shares[0], shares[1:] * (shares[1:] > LEAST_COUNT)))


def pruned_table(counts: Float64) -> Float64:
    """Drops a count of (given words, produced words) if it is a tiny share of both its row and its column."""
    smaller_total = np.minimum(counts.sum(axis=1, keepdims=True), counts.sum(axis=0, keepdims=True))
    return np.where(counts > LEAST_SHARE * smaller_total, counts, 0)


def thinned(bitext: Bitext, kept: Bool) -> Bool:
    """Keeps one in r of each pair's copies, where the rarest pair has r, so that proportions stay.

    Copies are no new evidence, but their counts would drown every prior that keeps a small corpus sensible.
    `kept` and the result are (pairs,).
    """
    source, target = bitext.source, bitext.target
    if kept[source.sentences_of(np.flatnonzero((source.frequencies == 1)[source.ids]))].any():
        return kept  # A word occurs once, so r is 1. In real text, this spares the search.
    copies = defaultdict(list)
    for pair in np.flatnonzero(kept).tolist():
        copies[source[pair].tobytes(), target[pair].tobytes()].append(pair)
    fewest, result = min(map(len, copies.values())), np.zeros_like(kept)
    for pairs in copies.values():
        result[pairs[: round(len(pairs) / fewest)]] = True
    return result
