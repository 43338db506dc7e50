"""The translation probabilities t, word by word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.engine.alignment.block import Block
from explorer.engine.alignment.expectation import translation_probabilities
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.settings import Direction
from explorer.engine.arrays import Float32, Int32, Int64, offsets_of
from explorer.engine.corpus.text import Bitext, Text


@dataclass(frozen=True, eq=False)
class WordTable:
    offsets: Int64  # (given words + 1,)
    words: Int32  # (entries,) the produced words, likeliest first
    probabilities: Float32  # (entries,)
    null: Float32  # (produced words,) t(word | NULL)


def word_table(model: Model, direction: Direction, minimum: float = 1e-4) -> WordTable:
    """Each word's counts over its total. Without smoothing, that is t."""
    estimates = model.estimates[direction]
    table = estimates.tables[0]
    given = table.ids(direction)
    probabilities = table.counts / estimates.totals[0][given]
    kept = np.flatnonzero(probabilities >= minimum)
    produced = table.ids(1 - direction)
    kept = kept[np.lexsort((produced[kept], -probabilities[kept], given[kept]))]
    offsets = offsets_of(np.bincount(given[kept], minlength=table.shape[direction]))
    return WordTable(offsets, produced[kept], probabilities[kept], model.mixtures[direction].null)


def translations(model: Model, direction: Direction, word: int, most: int = 20) -> list[tuple[int, float]]:
    """The words that `word` has counts with, and t for each, likeliest first."""
    ids = _strongest_partners(model, direction, word, 4 * most)
    t = probabilities_of(model, direction, word, ids)
    return [(int(ids[n]), float(t[n])) for n in np.argsort(-t, kind="stable")[:most]]


def convergence(
    models: Sequence[Model], direction: Direction, word: int, most: int = 8
) -> tuple[Int32, Float32]:
    """The translations that lead at the end or did at first: (n,) ids and (models, n) t."""
    last, first = (
        [id_ for id_, _ in translations(m, direction, word, most)] for m in (models[-1], models[:2][-1])
    )
    ids = np.array(list(dict.fromkeys(last[: most - most // 4] + first + last))[:most], np.int32)
    return ids, np.array([probabilities_of(model, direction, word, ids) for model in models])


def probabilities_of(model: Model, direction: Direction, word: int, produced: Int32) -> Float32:
    """(n,) t(produced | word), looked up as for a pair of these words."""
    if not len(produced):
        return np.zeros(0, np.float32)
    sides = (np.array([word], np.int32), produced)[:: -1 if direction else 1]
    source, target = (
        Text(v, ids, offsets_of([len(ids)])) for v, ids in zip(model.vocabularies, sides, strict=True)
    )
    block = Block(Bitext(source, target), np.zeros(1, np.int64), model.words)
    return translation_probabilities(model, block)[direction][: len(produced)]


def _strongest_partners(model: Model, direction: Direction, word: int, most: int) -> Int32:
    ids, counts = model.estimates[direction].tables[0].line(direction, word)
    return ids[np.lexsort((ids, -counts))[:most]]
