"""The E-step on a block looks up t for every cell, and turns it into posteriors and counts."""

import numpy as np

from explorer.engine.alignment.compiled.blocks import CellValues, PairBlock
from explorer.engine.alignment.compiled.lanes import LANES
from explorer.engine.alignment.compiled.look_up import look_up
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.models.refinements import constraints
from explorer.engine.alignment.settings import NULL, Direction
from explorer.engine.arrays import Float32, Float64, ranges

_UNCOUNTED = np.zeros((2, 0, 0), np.float32)


def translation_probabilities(model: Model, block: PairBlock) -> list[CellValues]:
    """Looks up each direction's t."""
    t, both = [np.empty(block.offsets[-1] + LANES, np.float32) for _ in Direction], []
    # One look-up serves both directions if they share their counts.
    for d in [Direction.FORWARD] if model.settings.agreement else Direction:
        forward = t[0] if d == Direction.FORWARD else np.empty_like(t[0])
        look_up(block.grouped, model.words[0].by_stem, model.row_loader(d), forward, t[1])
    for d in Direction:
        t[d][-LANES:], given, produced = 0, block.sides[d], block.sides[1 - d]
        if model.settings.spelling:
            cells, kinds, _, bonuses = block.look_alikes
            np.add.at(t[d], cells, bonuses[d].take(kinds))
        null = model.mixtures[d].null_t.take(produced.ids)
        both.append(CellValues(t[d], null, block.offsets, given.offsets, produced.offsets, not d))
    return both


def expect(model: Model, block: PairBlock, both: list[CellValues], counts: Float32 = _UNCOUNTED) -> Float64:
    """Overwrites t with the posteriors, and gives (2,) log-likelihoods. `counts` takes any distortions'."""
    return np.array([model.compiled(d).expect(both[d], block.sides[d].ids, counts[d]) for d in Direction])


def fractional_counts(
    model: Model, block: PairBlock, distortions: Float32 = _UNCOUNTED
) -> tuple[list[CellValues], Float64]:
    """Gives each direction's counts, which are its own posteriors or, under agreement, their product."""
    both = translation_probabilities(model, block)
    is_constrained = block.corrections and not model.is_warming_up
    for d in Direction if is_constrained else ():
        nulls = np.split(both[d].null, both[d].produced[1:-1])
        for t, null, correction in zip(block.matrices(both[d].cells), nulls, block.corrections, strict=True):
            allowed = constraints.allowed(correction, (t.shape[0], t.shape[1]), d)
            t *= allowed[1:].T if d else allowed[1:]
            null *= allowed[0]
    log_likelihoods = expect(model, block, both, distortions)
    if model.settings.agreement:
        both[1] = both[1]._replace(cells=np.multiply(both[0].cells, both[1].cells, out=both[0].cells))
    for values in both if is_constrained else ():
        for counts, correction in zip(block.matrices(values.cells), block.corrections, strict=True):
            counts[:] = constraints.counted(counts, correction)
    return both, log_likelihoods


def contributions(model: Model, block: PairBlock, words: tuple[int, int], direction: Direction) -> Float64:
    """Finds what each pair gives to the count of a source and a target word: (pairs,)."""
    counts, (source, target) = fractional_counts(model, block)[0][direction], block.sides
    if words[direction] == NULL:
        is_word = block.sides[1 - direction].ids == words[1 - direction]
        return np.add.reduceat(counts.null * is_word, counts.produced[:-1], dtype=np.float64)
    tokens = np.flatnonzero(source.ids == words[0])
    rows = block.segments[tokens]
    others, cells = (ranges(rows[start], rows[start] + rows["length"])[0] for start in ("column", "value"))
    owners, is_word = source.sentences_of(tokens).repeat(rows["length"]), target.ids[others] == words[1]
    return np.bincount(owners, counts.cells[cells] * is_word, len(source)).astype(np.float64)
