"""Heuristic extraction takes every box that is consistent with the links (Koehn, Och and Marcu 2003)."""

from collections.abc import Sequence
from math import inf

from explorer.engine.alignment.links.links import Links
from explorer.engine.corpus.text import Bitext
from explorer.engine.phrases.boxes import LinkedPair, PhraseBox, PhrasePair, all_boxes
from explorer.engine.phrases.compiled.inventory import take_inventory
from explorer.engine.phrases.compiled.occurrences import BoxFinder, reaches_of
from explorer.engine.phrases.compiled.scoring import score_phrases
from explorer.engine.phrases.compiled.token_links import TokenLinks
from explorer.engine.phrases.scores import PhraseScores, score_boxes
from explorer.engine.phrases.table import PhraseTable
from explorer.engine.steps import Progress, Steps, as_part

MAX_LENGTH = 7
_BYTES_A_BOX = 30  # at the peak, if nearly every box is a new pair
_TASK = "Extracting phrases"


def consistent_boxes(pair: LinkedPair, max_length: int = MAX_LENGTH) -> list[PhraseBox]:
    """Lists the boxes that hold a link and that no link leaves. Unlinked words may lie at their edges."""
    return [
        box
        for box in all_boxes(pair)
        if box.length <= max_length and box.links_inside(pair.links) and not box.links_leaving(pair.links)
    ]


def extract(pairs: Sequence[LinkedPair], max_length: int = MAX_LENGTH) -> dict[PhrasePair, PhraseScores]:
    """Makes the table of a few sentence pairs, in which each consistent box counts once."""
    return score_boxes(pairs, [dict.fromkeys(consistent_boxes(pair, max_length), 1.0) for pair in pairs])


def extract_phrases(
    bitext: Bitext, links: Links, max_length: int = MAX_LENGTH, memory: float = inf
) -> Steps[PhraseTable]:
    """Does what `extract` does for a whole corpus, or refuses if that needs more than `memory` bytes."""
    yield Progress(_TASK, 0)
    finder = BoxFinder(TokenLinks.of(bitext, links), reaches_of(bitext, max_length))
    boxes = finder.count(_BYTES_A_BOX, memory)
    shards = finder.shards((yield from as_part(take_inventory(bitext.target, max_length), _TASK, 0.1, 0.2)))
    return (yield from as_part(score_phrases(finder.links, shards, boxes), _TASK, 0.2, 1))
