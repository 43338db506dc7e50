"""These functions show where a number came from, by working it out again.

Iteration k does its E-step with model k − 1, and its M-step makes model k.
"""

from dataclasses import dataclass

import numpy as np

from explorer.engine.alignment.compiled.blocks import blocks_of, over_blocks
from explorer.engine.alignment.compiled.e_step import contributions
from explorer.engine.alignment.history import History
from explorer.engine.alignment.lexicon import estimate_for
from explorer.engine.alignment.links.corrections import Gold
from explorer.engine.alignment.links.evaluation import Accuracy, accuracy_at
from explorer.engine.alignment.links.links import Cell
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.posteriors import Posteriors
from explorer.engine.alignment.second_pass.network import SecondPass
from explorer.engine.alignment.settings import NULL, Direction
from explorer.engine.alignment.training import link_pairs
from explorer.engine.steps import Progress, Steps


@dataclass(frozen=True)
class Arithmetic:
    """This is one cell's way through an iteration.

    In the E-step, share = t × weight / normaliser.
    In the M-step, relative = (count − discount) / total, and new_t = own_weight × relative + borrowed.
    """

    t: float
    weight: float  # 1 in IBM 1; otherwise what the position or the context says for this partner
    normaliser: float
    share: float
    other_share: float  # in the other direction
    pair_count: float  # what this cell adds: its share or, under agreement, the product of the two
    count: float  # of this word pair in the whole corpus
    discount: float
    total: float  # of the given word
    relative: float
    own_weight: float  # 1 in the papers' models
    borrowed: float  # from stems, spelling and frequency
    new_t: float


def arithmetic(found: Posteriors, after: Model, cell: Cell, direction: Direction) -> Arithmetic:
    """Works out a cell, whose given position may be NULL, from an E-step and the model that follows it."""
    step, i, j = found.steps[direction], cell[direction], cell[1 - direction]
    given = NULL if i == NULL else int(found.sentences[direction][i])
    estimate = estimate_for(after, direction, given, found.sentences[1 - direction][[j]])
    return Arithmetic(
        t=step.t.item(i + 1, j),
        weight=step.weight.item(i + 1, j),
        normaliser=step.normaliser.item(j),
        share=step.posterior.item(i + 1, j),
        other_share=1.0 if i == NULL else found.links[1 - direction].item(cell),
        pair_count=step.posterior.item(0, j) if i == NULL else found.counts[direction].item(cell),
        count=estimate.counts.item(-1),
        discount=(estimate.counts - estimate.discounted).item(-1),
        total=estimate.totals.item(-1),
        relative=estimate.relative.item(-1),
        own_weight=estimate.own_weight.item(-1),
        borrowed=estimate.borrowed.item(-1),
        new_t=estimate.t.item(-1),
    )


def contributors(
    history: History, words: tuple[int, int], iteration: int, direction: Direction, most: int = 20
) -> Steps[list[tuple[int, float]]]:
    """Finds the pairs that gave a source and a target word most of their count, each with what it gave.

    The given word may be NULL.
    """
    model, bitext, holds = (yield from history.after(iteration - 1)), history.bitext, history.trained.copy()
    for text, word in zip((bitext.source, bitext.target), words, strict=True):
        if word != NULL:
            holds &= np.bincount(text.sentences_of(np.flatnonzero(text.ids == word)), minlength=len(text)) > 0
    blocks, given = blocks_of(bitext, np.flatnonzero(holds), model.words, history.corrections), holds - 1.0
    parts = over_blocks(lambda block: contributions(model, block, words, direction), blocks, None)
    for done, (block, part) in enumerate(zip(blocks, parts, strict=True), 1):
        given[block.pairs] = part
        yield Progress("Finding where the count came from", done / len(blocks))
    return [(int(n), float(given[n])) for n in np.argsort(-given, kind="stable")[:most] if holds[n]]


def accuracy_by_iteration(history: History, gold: Gold, threshold: float) -> Steps[list[Accuracy]]:
    """Scores the links that each model would give the gold pairs."""

    def score(model: Model) -> Steps[Accuracy]:
        alignment = yield from link_pairs(SecondPass(model), history.bitext, gold.pairs)
        return accuracy_at(alignment, gold, threshold)

    return (yield from history.each(score, "Scoring the iterations"))
