"""A model's jumps and positions, as distributions to look at."""

import numpy as np

from explorer.engine.alignment.hmm import BUCKETS, START, STRAY, fill_weights
from explorer.engine.alignment.ibm import visit_positions
from explorer.engine.alignment.lanes import LANES
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.places import DECAY, TAILS, WIDTHS, longest_in
from explorer.engine.alignment.settings import Direction
from explorer.engine.arrays import Float32, Int32, Int64, offsets_of


def jump_distribution(model: Model, direction: Direction) -> tuple[Int64, Float32]:
    """An HMM's jump widths and their probabilities, over all words. The two ends hold all longer jumps."""
    counts = model.estimates[direction].places[1:].sum(axis=0)
    return WIDTHS, counts / counts.sum()


def transition_matrix(jumps: Float32, classes: Int32) -> Float32:
    """(n + 1, n + 1) p(jump) from the start or one of n words, to one of those words or the end."""
    states = np.arange(len(classes) + 1)
    weights = np.zeros((START + len(states), BUCKETS, LANES), np.float32)
    fill_weights(classes, jumps, TAILS, weights.ravel(), 0)
    widths = states[None, :] - (states[:, None] - 1)
    tabled = np.clip(widths, WIDTHS[0], WIDTHS[-1])
    matrix: Float32 = weights[START + states[:, None], tabled - WIDTHS[0], 0] * DECAY ** np.abs(
        widths - tabled
    )
    return matrix + STRAY / len(states)


def position_distribution(
    model: Model, direction: Direction, source_length: int, target_length: int
) -> Float32:
    """(source length, target length) IBM 1's or 2's probability of each partner; the rest is NULL's."""
    shape = source_length, target_length
    given, produced = shape[direction], shape[1 - direction]
    if model.kind != "ibm2":
        return np.full(shape, 1 / (given + model.settings.null), np.float32)
    cells, places = np.ones(shape, np.float32), model.estimates[direction].places
    layout = (
        offsets_of([cells.size]),
        offsets_of([given]),
        offsets_of([produced]),
        direction == Direction.FORWARD,
    )
    visit_positions(cells.ravel(), layout, np.ones(produced, np.float32), places, longest_in(places), False)
    return cells
