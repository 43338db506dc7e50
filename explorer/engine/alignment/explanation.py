"""Where a number came from. Iteration k does its E-step with model k − 1, and its M-step makes model k."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.alignment.alignment import Alignment
from explorer.engine.alignment.block import blocks_of
from explorer.engine.alignment.expectation import expect_both, fractional_counts
from explorer.engine.alignment.lexicon import probabilities_of
from explorer.engine.alignment.links import Cell
from explorer.engine.alignment.posteriors import posteriors
from explorer.engine.alignment.settings import Direction
from explorer.engine.arrays import Int64
from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.steps import Progress, Steps


@dataclass(frozen=True)
class Arithmetic:
    """share = t × weight / normaliser, and new_t = (count + strength × backoff) / (total + strength)."""

    t: float
    weight: float  # 1 in IBM 1; otherwise what the position or the context says for this partner
    normaliser: float
    share: float
    other_share: float  # in the other direction
    pair_count: float  # what this cell adds: its share or, under agreement, the product of the two
    count: float  # of this word pair in the whole corpus
    total: float  # of the given word
    backoff: float  # the estimate from stems, spelling and frequency
    strength: float  # 0 without smoothing
    new_t: float


def arithmetic(
    alignment: Alignment, bitext: Bitext, pair: int, cell: Cell, iteration: int, direction: Direction
) -> Arithmetic:
    before, after = posteriors(alignment.models[iteration - 1], bitext, pair), alignment.models[iteration]
    place, word = cell[direction], cell[1 - direction]
    t, shares = (
        np.append(matrix[direction].take(word, axis=1 - direction), null[direction][word]).astype(np.float64)
        for matrix, null in ((before.t, before.t_null), (before.links, before.null))
    )
    # A share over its t is the weight, up to the normaliser. Scaled to sum to one, IBM 2's are its positions.
    weights = np.divide(shares, t, out=np.zeros_like(t), where=t > 0)
    weights = np.ones_like(t) if before.model.kind == "ibm1" else weights / weights.sum()

    ids = int(bitext.source[pair][cell[0]]), int(bitext.target[pair][cell[1]])
    given, produced = ids[direction], ids[1 - direction]
    partners, counts = after.estimates[direction].tables[0].line(direction, given)
    count, total = (
        float(counts[partners == produced].sum()),
        float(after.estimates[direction].totals[0][given]),
    )
    new_t = float(probabilities_of(after, direction, given, np.array([produced], np.int32))[0])
    own = float(after.mixtures[direction].own[given])
    strength = total * (1 - own) / own if own else 1.0
    return Arithmetic(
        float(t[place]),
        float(weights[place]),
        float(t @ weights),
        float(shares[place]),
        float(before.links[1 - direction][cell]),
        float(before.counts[direction][cell]),
        count,
        total,
        max(0.0, (new_t * (total + strength) - count) / strength) if strength else 0.0,
        strength,
        new_t,
    )


def contributors(
    alignment: Alignment,
    bitext: Bitext,
    source_word: int,
    target_word: int,
    iteration: int,
    direction: Direction,
    most: int = 20,
) -> Steps[list[tuple[int, float]]]:
    """The pairs that gave a word pair most of its count in an iteration, each with what it gave."""
    model = alignment.models[iteration - 1]
    pairs = np.intersect1d(
        _sentences_with(bitext.source, source_word), _sentences_with(bitext.target, target_word)
    )
    pairs = pairs[alignment.used[pairs]]
    blocks, parts = blocks_of(bitext, pairs, model.words), [np.zeros(0)]
    for done, block in enumerate(blocks):
        yield Progress("Finding where the count came from", done / len(blocks))
        counts = fractional_counts(model, *(each.links for each in expect_both(model, block)))[-direction]
        source, target = block.sides
        is_source = (source.ids == source_word).repeat(block.segments[:, 2])
        cells = np.flatnonzero(is_source)
        owners = np.searchsorted(block.offsets, cells, "right") - 1
        tokens = target.offsets[owners] + (cells - block.offsets[owners]) % target.lengths[owners]
        parts.append(np.bincount(owners, counts[cells] * (target.ids[tokens] == target_word), len(source)))
    given = np.concatenate(parts)
    return [(int(pairs[n]), float(given[n])) for n in np.argsort(-given, kind="stable")[:most]]


def _sentences_with(text: Text, word: int) -> Int64:
    return np.searchsorted(text.offsets, np.flatnonzero(text.ids == word), "right") - 1
