"""Pairs are classified by the classic ways in which a translation is not word for word."""

from enum import IntFlag

import numpy as np

from explorer.engine.alignment.links.links import Links
from explorer.engine.arrays import UInt8
from explorer.engine.corpus.text import Bitext


class Case(IntFlag):
    REORDERING = 1  # two links cross
    ONE_TO_MANY = 2  # a word has several links
    DROPPED = 4  # a source word has none
    INSERTED = 8  # a target word has none


def classic_cases(links: Links, bitext: Bitext) -> UInt8:
    """Finds the cases of each pair: (pairs,). A pair with no links at all has none."""
    pairs, cases, target = links.pairs, np.zeros(len(links), np.uint8), links.tokens(1, bitext.target)
    # Links are sorted, so if any two cross, then so do two neighbours.
    cases[pairs[1:][target[1:] < target[:-1]]] |= Case.REORDERING.value
    for side, (text, unlinked) in enumerate(((bitext.source, Case.DROPPED), (bitext.target, Case.INSERTED))):
        tokens = links.tokens(side, text)
        fertility = np.bincount(tokens, minlength=len(text.ids))
        cases[pairs[fertility[tokens] > 1]] |= Case.ONE_TO_MANY.value
        cases[text.sentences_of(np.flatnonzero(fertility == 0))] |= unlinked.value
    cases[links.lengths == 0] = 0
    return cases
