"""The lexicon reads a model's t word by word. A given word may be NULL."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.engine.alignment.model import Model
from explorer.engine.alignment.models.refinements.refined_m_step import Estimate
from explorer.engine.alignment.settings import NULL, Direction
from explorer.engine.arrays import Float32, Int32, Int64, offsets_of


@dataclass(frozen=True, eq=False)
class WordTable:
    offsets: Int64  # (given words + 1,)
    words: Int32  # (entries,) the produced words, likeliest first
    probabilities: Float32  # (entries,)
    null: Float32  # (produced words,) t(word | NULL)


def word_table(model: Model, direction: Direction, minimum: float = 1e-4) -> WordTable:
    """Lists each word's counts over its total. In the papers' models, that is t."""
    table = model.estimates[direction].tables[0]
    given = table.ids(direction)
    probabilities = table.counts / np.bincount(given, table.counts).astype(np.float32)[given]
    kept = np.flatnonzero(probabilities >= minimum)
    produced = table.ids(1 - direction)
    kept = kept[np.lexsort((produced[kept], -probabilities[kept], given[kept]))]
    offsets = offsets_of(np.bincount(given[kept], minlength=table.shape[direction]))
    return WordTable(offsets, produced[kept], probabilities[kept], model.mixtures[direction].null_t)


def translations(model: Model, direction: Direction, word: int, most: int = 20) -> list[tuple[int, float]]:
    """Lists the words that `word` has counts with, and t for each, likeliest first."""
    counted = model.estimates[direction]
    if word == NULL:
        counts = counted.null_counts[ids := np.flatnonzero(counted.null_counts).astype(np.int32)]
    else:
        ids, counts = counted.tables[0].line(direction, word)
    ids = ids[np.lexsort((ids, -counts))[: 4 * most]]
    t = probabilities_of(model, direction, word, ids)
    return [(int(ids[n]), float(t[n])) for n in np.argsort(-t, kind="stable")[:most]]


def convergence(
    models: Sequence[Model], direction: Direction, word: int, most: int = 8, wanted: Sequence[int] = ()
) -> tuple[Int32, Float32]:
    """Follows any wanted translations, and those that lead last or first: (n,) ids and (models, n) t."""
    last, first = ([*dict(translations(m, direction, word, most))] for m in (models[-1], models[:2][-1]))
    ids = np.array(list(dict.fromkeys([*wanted, *last[: most - most // 4], *first, *last]))[:most], np.int32)
    return ids, np.array([probabilities_of(model, direction, word, ids) for model in models])


def estimate_of(model: Model, direction: Direction, given: Int32, produced: Int32) -> Estimate:
    """Works out t from the model's counts, for NULL and some given words: (given + 1, produced)."""
    source, target = (produced, given) if direction else (given, produced)
    counts = [
        table.dense(model.words[0].levels[level, source], model.words[1].levels[level, target])
        for level, table in enumerate(model.estimates[direction].tables)
    ]
    return model.mixtures[direction].estimate([c.T if direction else c for c in counts], given, produced)


def estimate_for(model: Model, direction: Direction, word: int, produced: Int32) -> Estimate:
    """Does the same for one word or for NULL, whose row is the last."""
    return estimate_of(model, direction, np.array([] if word == NULL else [word], np.int32), produced)


def probabilities_of(model: Model, direction: Direction, word: int, produced: Int32) -> Float32:
    """Gives t(produced | word) for (n,) produced words."""
    return np.asarray(estimate_for(model, direction, word, produced).t[-1], np.float32)
