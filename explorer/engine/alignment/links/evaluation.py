"""Links are scored against gold, by Och and Ney's alignment error rate, compared, and classified."""

from dataclasses import dataclass
from enum import IntFlag

import numpy as np

from explorer.engine.alignment.alignment import Alignment
from explorer.engine.alignment.links.corrections import Gold
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.links.symmetrize import LinkKind
from explorer.engine.arrays import Float64, UInt8
from explorer.engine.corpus.text import Bitext


class Case(IntFlag):
    """These are the classic ways in which a translation is not word for word."""

    REORDERING = 1  # two links cross
    ONE_TO_MANY = 2  # a word has several links
    DROPPED = 4  # a source word has none
    INSERTED = 8  # a target word has none


@dataclass(frozen=True)
class Accuracy:
    precision: float  # the share of the links that are sure or possible
    recall: float  # the share of the sure links that were found
    aer: float


def evaluate(links: Links, gold: Gold) -> Accuracy:
    """Scores the links of a whole corpus on the pairs that have gold."""
    return _accuracy(links.select(gold.pairs), gold)


def accuracy_at(alignment: Alignment, gold: Gold, threshold: float, kind: LinkKind = "posterior") -> Accuracy:
    """Scores a rule for links. It looks only at the gold pairs, so it can follow a slider."""
    return _accuracy(alignment.links(kind, threshold, gold.pairs), gold)


def disagreement(a: Links, b: Links) -> Float64:
    """Measures the share of two alignments' links that the other lacks: (pairs,)."""
    both = a.lengths + b.lengths
    shares: Float64 = (both - 2 * a.where(a.shared_with(b)).lengths) / np.maximum(both, 1)
    return shares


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


def _accuracy(links: Links, gold: Gold) -> Accuracy:
    is_sure = links.shared_with(gold.sure)
    sure, possible = int(is_sure.sum()), int((is_sure | links.shared_with(gold.possible)).sum())
    found, wanted = len(links.cells), len(gold.sure.cells)
    return Accuracy(
        possible / found if found else 1.0,
        sure / wanted if wanted else 1.0,
        1 - (sure + possible) / (found + wanted) if found + wanted else 0.0,
    )
