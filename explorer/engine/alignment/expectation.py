"""The E-step, on one block: look up t, then turn it into posteriors and fractional counts."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.alignment.block import Block
from explorer.engine.alignment.hmm import BUCKETS, FIRST
from explorer.engine.alignment.hmm_batches import expect_hmm
from explorer.engine.alignment.ibm import share_out, visit_positions
from explorer.engine.alignment.lanes import LANES, aligned
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.places import TAILS, longest_in
from explorer.engine.alignment.settings import MAX_LENGTH, Direction
from explorer.engine.alignment.table_kernels import LEVELS, look_up
from explorer.engine.arrays import Float32, Float64


@dataclass(frozen=True, eq=False)
class Expectation:
    """One direction's posteriors for a block."""

    links: Float32  # (cells,)
    null: Float32  # (produced tokens,)
    log_likelihoods: Float64  # (pairs,)
    place_counts: Float32  # shaped like the model's places


def translation_probabilities(model: Model, block: Block) -> list[Float32]:
    """(cells,) t for each direction."""
    source, target = model.words
    t = [np.empty(block.room, np.float32) for _ in Direction]
    # One look-up serves both directions if they share their counts.
    for direction in [Direction.FORWARD] if model.settings.agreement else Direction:
        tables = tuple((x.offsets, x.columns, x.counts) for x in model.estimates[direction].tables)
        scratch = np.zeros((LEVELS, len(target)), np.float32), np.full(LEVELS, -1, np.int32)
        forward = t[0] if direction == Direction.FORWARD else np.empty_like(t[0])
        words = source.by_stem, *model.factors
        look_up(*block.grouped.arrays, *words, tables, model.discount, *scratch, forward, t[1])
    for direction in Direction:
        t[direction][-LANES:] = 0
        if model.settings.smoothing:
            cells, ids, similarities = block.look_alikes
            t[direction][cells] += model.spelling_bonus(direction, ids[:, direction], similarities)
    return t


def expect(
    model: Model, block: Block, direction: Direction, t: Float32, counting: bool = False
) -> Expectation:
    """The posteriors take the place of t. Jumps and positions are counted only on request."""
    given, produced = block.sides[direction], block.sides[1 - direction]
    null = model.mixtures[direction].null.take(produced.ids)
    places = model.estimates[direction].places
    counts, log_likelihoods = np.zeros_like(places), np.zeros(len(given))
    cells = t, block.layout(direction), null
    if model.kind == "hmm":
        width, steps = given.lengths.max() + 2 * FIRST, produced.lengths.max() + 2
        scratch = aligned(3, steps * width), aligned(8, max(steps, width * BUCKETS))
        classes = model.words[direction].jump_classes.take(given.ids)
        fertility, p0 = model.fertility(direction, given.ids), model.null_probability
        expect_hmm(*cells, p0, fertility, classes, places, TAILS, counts, counting, log_likelihoods, *scratch)
    elif model.kind == "ibm2":
        visit_positions(*cells, places, longest_in(places), False)
        share_out(*cells, log_likelihoods, np.zeros(MAX_LENGTH + LANES, np.float32))
        if counting:
            visit_positions(*cells, counts, longest_in(places), True)
    else:
        share_out(*cells, log_likelihoods, np.zeros(MAX_LENGTH + LANES, np.float32))
        log_likelihoods -= produced.lengths * np.log(given.lengths + model.settings.null)
    return Expectation(t, null, log_likelihoods, counts)


def expect_both(model: Model, block: Block, counting: bool = False) -> tuple[Expectation, Expectation]:
    t = translation_probabilities(model, block)
    forward, reverse = (expect(model, block, direction, t[direction], counting) for direction in Direction)
    return forward, reverse


def fractional_counts(model: Model, forward: Float32, reverse: Float32) -> list[Float32]:
    """What the M-step receives: each direction's own posteriors, or for both their product."""
    return [forward * reverse] if model.settings.agreement else [forward, reverse]


def combine(forward: Float32, reverse: Float32) -> Float32:
    """The geometric mean."""
    combined = forward * reverse
    np.sqrt(combined, out=combined)
    return combined
