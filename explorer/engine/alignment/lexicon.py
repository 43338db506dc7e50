"""The translation probabilities t, word by word. A given word may be NULL."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from explorer.engine.alignment.block import Block
from explorer.engine.alignment.expectation import translation_probabilities
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.settings import NULL, Direction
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
    table = model.estimates[direction].tables[0]
    given = table.ids(direction)
    probabilities = table.counts / table.totals()[direction][given]
    kept = np.flatnonzero(probabilities >= minimum)
    produced = table.ids(1 - direction)
    kept = kept[np.lexsort((produced[kept], -probabilities[kept], given[kept]))]
    offsets = offsets_of(np.bincount(given[kept], minlength=table.shape[direction]))
    return WordTable(offsets, produced[kept], probabilities[kept], model.mixtures[direction].null)


def translations(model: Model, direction: Direction, word: int, most: int = 20) -> list[tuple[int, float]]:
    """The words that `word` has counts with, and t for each, likeliest first."""
    ids, counts = _counted(model, direction, word)
    ids = ids[np.lexsort((ids, -counts))[: 4 * most]]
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
    if word == NULL or not len(produced):
        return model.mixtures[direction].null[produced]
    sides = (np.array([word], np.int32), produced)[:: -1 if direction else 1]
    source, target = (
        Text(v, ids, offsets_of([len(ids)])) for v, ids in zip(model.vocabularies, sides, strict=True)
    )
    block = Block(Bitext(source, target), np.zeros(1, np.int64), model.words)
    return translation_probabilities(model, block)[direction][: len(produced)]


def counts_of(model: Model, direction: Direction, word: int, produced: ArrayLike) -> Float32:
    """(n,) the expected counts that the model was made from."""
    ids, counts = _counted(model, direction, word)
    dense = np.zeros(len(model.words[1 - direction]), np.float32)
    dense[ids] = counts
    return dense[np.asarray(produced, np.int64)]


def total_of(model: Model, direction: Direction, word: int) -> float:
    estimates = model.estimates[direction]
    return float(estimates.null_counts.sum() if word == NULL else estimates.totals[0][word])


def _counted(model: Model, direction: Direction, word: int) -> tuple[Int32, Float32]:
    estimates = model.estimates[direction]
    if word != NULL:
        return estimates.tables[0].line(direction, word)
    ids = np.flatnonzero(estimates.null_counts).astype(np.int32)
    return ids, estimates.null_counts[ids]
