"""The constraints are applied to a whole corpus, without listing the boxes that they refuse."""

from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from explorer.engine.arrays import Bool, Int32, Int64, UInt8, offsets_of
from explorer.engine.phrases.compiled.inventory import reach_of, take_inventory
from explorer.engine.phrases.compiled.occurrences import BoxFinder, Occurrences
from explorer.engine.phrases.confident import ConfidentLinks
from explorer.engine.phrases.constraints import Constraints
from explorer.engine.phrases.joint.distortion import LONGEST_SENTENCE
from explorer.engine.steps import Progress, Steps, as_part

_TASK = "Finding candidates"
_BYTES_A_BOX = 200  # at the peak of training the joint model, if nearly every box is a new pair


class Funnel(NamedTuple):
    """A funnel counts the boxes of the corpus that reach each constraint, as `thin_out` does for a pair."""

    possible: int
    short: int
    frequent_phrases: int
    consistent: int


@dataclass(frozen=True, eq=False)
class Candidates:
    found: Occurrences
    offsets: Int64  # (pairs + 1,) each sentence pair's occurrences
    corners: Int32  # (pairs, 2) where the sentences start
    lengths: Int64  # (pairs, 2) of the sentences; 0 where the pair is left out
    funnel: Funnel


def find_candidates(confident: ConfidentLinks, rules: Constraints, memory: float = inf) -> Steps[Candidates]:
    """Lists the boxes that `thin_out` would leave in each pair."""
    texts, tiled = (confident.bitext.source, confident.bitext.target), tiled_pairs(confident)
    inventories, reaches, spans = [], [], []  # Spans are counted by sentence: all, short, and frequent.
    for side, text in enumerate(texts):
        counting = take_inventory(text, rules.max_length)
        inventories.append((yield from as_part(counting, _TASK, side / 4, (side + 1) / 4)))
        reach = _frequent_reach(
            inventories[side], confident.used.repeat(text.lengths), rules.min_phrase_count
        )
        reaches.append(reach * tiled.repeat(text.lengths))
        within = [np.diff(offsets_of(r)[text.offsets]) for r in (reach_of(text, rules.max_length), reach)]
        spans.append(np.stack((text.lengths * (text.lengths + 1) // 2, *within)) * tiled)
    finder = BoxFinder(confident.tokens, (reaches[0], reaches[1]), rules.linked)
    boxes, tokens = finder.count(_BYTES_A_BOX, memory), np.arange(len(texts[0].ids), dtype=np.int32)
    yield Progress(_TASK, 0.6)
    found = Occurrences.of(finder.starting_at(tokens, boxes), tokens, *inventories)
    if rules.min_pair_count > 1:
        is_words = np.zeros(len(found), np.bool_)
        is_words[found.entries] = (found.boxes[:, 1::2] - found.boxes[:, ::2] == 1).all(axis=1)
        found = found.keeping(is_words | (found.totals() >= rules.min_pair_count))

    starts = np.stack([text.offsets for text in texts], axis=1, dtype=np.int32)
    lengths = np.column_stack([text.lengths * tiled for text in texts])
    funnel = Funnel._make([*(spans[0] * spans[1]).sum(axis=1).tolist(), boxes])
    return Candidates(found, found.boxes[:, 0].searchsorted(starts[:, 0]), starts[:-1], lengths, funnel)


def tiled_pairs(confident: ConfidentLinks) -> Bool:
    """Marks the (pairs,) that the joint model trains on."""
    lengths = np.stack((confident.bitext.source.lengths, confident.bitext.target.lengths))
    return np.asarray(confident.used & ((lengths > 0) & (lengths <= LONGEST_SENTENCE)).all(axis=0))


def _frequent_reach(inventory: Int32, counted: Bool, least: int) -> UInt8:
    """Gives, for (tokens,), the length of the longest frequent phrase from each, and at least 1."""
    size = inventory.max(initial=0) + 2  # The last is for -1.
    is_frequent = np.bincount(inventory[(inventory >= 0) & counted[:, None]], minlength=size) >= max(least, 1)
    return np.asarray(1 + is_frequent[inventory[:, 1:]].sum(axis=1, dtype=np.uint8))
