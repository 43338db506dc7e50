"""Made-up candidates, whose features say something about their quality."""

import numpy as np

from explorer.engine.arrays import offsets_of
from explorer.engine.steps import drain
from explorer.engine.tuning.metrics import Metric, Scorer
from explorer.engine.tuning.nbest import NBestLists
from explorer.engine.tuning.pool import merge


def made_up(seed, sentences=8, candidates=12, features=4, metric=Metric.BLEU, whole=False):
    """Lists and their scorer. Whole-numbered features give many ties and parallel lines."""
    random = np.random.default_rng(seed)
    references = random.integers(30, size=(sentences, 8))
    texts, rows = [], []
    for reference in np.repeat(references, candidates, axis=0):
        wrong = random.random(8) < random.random() * 0.7
        texts.append(" ".join(map(str, np.where(wrong, 99, reference)[: random.integers(5, 9)])))
        rows.append(random.normal(size=features) - wrong.sum() * 0.5 * np.cos(np.arange(features)))
    values = np.round(rows) if whole else np.array(rows)
    lists = NBestLists(texts, values, offsets_of([candidates] * sentences))
    return lists, Scorer(metric, [[" ".join(map(str, row)) for row in references]], True)


def made_up_pool(seed, **options):
    lists, scorer = made_up(seed, **options)
    return drain(merge(None, lists, scorer)), scorer
