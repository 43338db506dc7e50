"""Chooses a sentence pair that shows EM at work, and a phrase pair that makes a good example."""

from collections.abc import Callable
from itertools import pairwise, product

import numpy as np

from explorer.engine.phrases.boxes import LinkedPair, PhraseBox, PhrasePair
from explorer.engine.phrases.confident import ConfidentLinks, LinkSource, is_word
from explorer.engine.phrases.joint.training import JointModel
from explorer.engine.phrases.table import PhraseTable

_EXAMPLE_WORDS = 9  # on either side, which a slide can still show in large type
_WELL_LINKED = 0.7  # links for each word; a freer translation is a poor example
_MOST_CONSIDERED = 1000  # sentence pairs


def telling_pair(model: JointModel, confident: ConfidentLinks) -> int | None:
    """Finds a short, well-linked sentence pair on which EM visibly learns.

    Its tiling changes in as many iterations as can be, and ends without fillers, with a concept of several
    words and one that is still in doubt. Some link is not the aligner's. Of such pairs, it is the one whose
    worst concept is the commonest.
    """
    lengths = np.maximum(confident.bitext.source.lengths, confident.bitext.target.lengths)
    last, table, links = model.history[-1], model.table, confident.links.lengths

    def least_count(pair: int) -> float:
        words = confident.tokens.linked_pair(pair)
        entries = [table.find(*box.phrases(words)) for box in last.boxes_of(pair)]
        return min(0 if entry is None else float(table.counts[entry]) for entry in entries)

    merits: list[Callable[[int], float]] = [
        lambda pair: min(_EXAMPLE_WORDS - lengths[pair], 0),
        lambda pair: min(links[pair] / lengths[pair], _WELL_LINKED),
        lambda pair: sum(a != b for a, b in pairwise(tilings.boxes_of(pair) for tilings in model.history)),
        lambda pair: all(concept.probability for concept in last[pair]),
        lambda pair: any(min(map(len, box)) > 1 for box in last.boxes_of(pair)),
        lambda pair: any(concept.share < 0.9 for concept in last[pair]),
        lambda pair: any(LinkSource.INTERSECTION not in by for by in confident.of_pair(pair).values()),
        least_count,
    ]
    pairs = np.flatnonzero(np.diff(last.offsets))
    pairs = pairs[np.argsort(np.abs(lengths[pairs] - (_EXAMPLE_WORDS - 2)), kind="stable")[:_MOST_CONSIDERED]]
    for merit in merits:
        values = np.array(list(map(merit, pairs.tolist())), np.float64)
        pairs = pairs[values == values.max(initial=-np.inf)]
    return int(pairs[0]) if len(pairs) else None


def telling_phrases(table: PhraseTable, pair: LinkedPair) -> PhrasePair | None:
    """Finds an entry that makes a good example in a pair: frequent, and if possible of several words."""
    merits = {}
    for start, length in product(range(min(len(pair.source), 30)), (1, 2, 3)):
        rows = range(start, min(start + length, len(pair.source)))
        if partners := [j for i, j in pair.links if i in rows]:
            box = PhraseBox(rows, range(min(partners), max(partners) + 1))
            entry = table.find(*(phrases := box.phrases(pair)))
            if entry is not None and box.length <= 3 and not box.links_leaving(pair.links):
                are_words = all(is_word(word) for phrase in phrases for word in phrase)
                merits[phrases] = are_words, min(map(len, box)) > 1, table.counts[entry]
    return max(merits, key=merits.__getitem__, default=None)
