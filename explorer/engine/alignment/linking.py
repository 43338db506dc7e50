"""The last pass over a block: its links, their probabilities, and a score for each pair."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.alignment.block import Block
from explorer.engine.alignment.expectation import Expectation, combine, expect_both
from explorer.engine.alignment.link_kernels import locate_cells, pick_partners
from explorer.engine.alignment.links import Links
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.settings import MIN_THRESHOLD, Direction
from explorer.engine.arrays import Float32, Float64, Int32, Int64


@dataclass(frozen=True, eq=False)
class Linked:
    directions: list[Links]
    candidates: Links
    probabilities: Float32  # (candidates,)
    scores: Float32  # (pairs,)
    log_likelihoods: Float64  # (2,)


def link(model: Model, block: Block) -> Linked:
    both = expect_both(model, block)
    picked = [partners(block, direction, both[direction]) for direction in Direction]
    combined = combine(both[0].links, both[1].links)[: block.offsets[-1]]
    cells = np.flatnonzero(combined >= MIN_THRESHOLD)
    candidates, probabilities = _links_at(block, cells), combined[cells]
    source, target = block.sides
    scores = (
        np.bincount(candidates.pairs, probabilities**2, len(source)) * 2 / (source.lengths + target.lengths)
    )
    return Linked(
        [_links_at(block, np.sort(each[each >= 0]).astype(np.int64)) for each in picked],
        candidates,
        probabilities,
        scores.astype(np.float32),
        np.array([each.log_likelihoods.sum() for each in both]),
    )


def partners(block: Block, direction: Direction, expectation: Expectation) -> Int32:
    """(produced tokens,) the likeliest cell of each, or -1 for NULL."""
    picked = np.empty(len(expectation.null), np.int32)
    pick_partners(expectation.links, *block.layout(direction), expectation.null, picked)
    return picked


def _links_at(block: Block, cells: Int64) -> Links:
    links = Links(np.empty((len(cells), 2), np.int16), np.zeros_like(block.offsets))
    locate_cells(cells, block.offsets, block.sides[1].lengths, links.cells, links.offsets)
    return links
