"""The E-step, on one block: look up t, then turn it into posteriors and fractional counts."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.alignment.block import Block
from explorer.engine.alignment.hmm import BUCKETS, START, expect_hmm
from explorer.engine.alignment.ibm import share_out, visit_positions
from explorer.engine.alignment.lanes import LANES, aligned
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.places import TAILS, longest_in
from explorer.engine.alignment.settings import MAX_LENGTH, Direction
from explorer.engine.alignment.table_kernels import mix_levels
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
    levels = len(model.estimates[0].tables)
    counts = np.empty((levels, block.room), np.float32)
    counts[:, -LANES:] = 0
    probabilities = []
    for direction, mixture in zip(Direction, model.mixtures, strict=True):
        if direction == Direction.FORWARD or not model.settings.agreement:
            for level, table in enumerate(model.estimates[direction].tables):
                block.grouped(level).look_up(table, model.discount, counts[level])
        source, target = (mixture.given, mixture.produced)[:: -1 if direction else 1]
        tokens = block.sides[0].ids, np.pad(block.sides[1].ids, (0, LANES))
        t = np.zeros(block.room, np.float32)
        mix_levels(block.segments, counts, source.take(tokens[0], axis=1), target.take(tokens[1], axis=1), t)
        if model.settings.smoothing:
            cells, words, similarities = block.look_alikes
            t[cells] += model.spelling_bonus(direction, words[:, direction], similarities)
        probabilities.append(t)
    return probabilities


def expect(model: Model, block: Block, direction: Direction, t: Float32) -> Expectation:
    """The posteriors take the place of t."""
    given, produced = block.sides[direction], block.sides[1 - direction]
    null = model.mixtures[direction].null.take(produced.ids)
    places = model.estimates[direction].places
    counts, log_likelihoods = np.zeros_like(places), np.zeros(len(given))
    cells = t, *block.layout(direction), null
    if model.kind == "hmm":
        places_, steps = given.lengths.max() + 2 + 2 * START, produced.lengths.max() + 2
        scratch = aligned(3, steps * places_), aligned(8, max(steps, places_ * BUCKETS))
        classes = model.words[direction].jump_classes.take(given.ids)
        jumps = model.mixtures[direction].fertility.take(given.ids), classes, places, TAILS, counts
        expect_hmm(*cells, block.by_shape, model.null_probability, *jumps, log_likelihoods, *scratch)
    elif model.kind == "ibm2":
        visit_positions(*cells, places, longest_in(places), False)
        share_out(*cells, log_likelihoods, np.zeros(MAX_LENGTH + LANES, np.float32))
        visit_positions(*cells, counts, longest_in(places), True)
    else:
        share_out(*cells, log_likelihoods, np.zeros(MAX_LENGTH + LANES, np.float32))
        log_likelihoods -= produced.lengths * np.log(given.lengths + model.settings.null)
    return Expectation(t, null, log_likelihoods, counts)


def expect_both(model: Model, block: Block) -> tuple[Expectation, Expectation]:
    forward, reverse = translation_probabilities(model, block)
    return expect(model, block, Direction.FORWARD, forward), expect(model, block, Direction.REVERSE, reverse)


def fractional_counts(model: Model, forward: Float32, reverse: Float32) -> list[Float32]:
    """What the M-step receives: each direction's own posteriors, or for both their product."""
    return [forward * reverse] if model.settings.agreement else [forward, reverse]


def combine(forward: Float32, reverse: Float32) -> Float32:
    return np.sqrt(forward * reverse)
