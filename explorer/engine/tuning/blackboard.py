"""A blackboard is a tuning problem small enough to do by hand: two features, and a few short lists.

The error is a count, as in Och's criterion, so the corpus's is the plain sum of its sentences'.
"""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Float64, Int64, offsets_of
from explorer.engine.tuning.error_surface import error_surface
from explorer.engine.tuning.metrics import Metric, Scorer
from explorer.engine.tuning.pool import Pool


@dataclass(frozen=True)
class BoardCandidate:
    text: str
    features: tuple[float, ...]  # (2,)


@dataclass(frozen=True)
class BoardSentence:
    source: str
    reference: str
    candidates: tuple[BoardCandidate, ...]  # at least one


@dataclass(frozen=True)
class TuningBoard:
    features: tuple[str, ...]  # (2,) their titles
    weights: tuple[float, ...]  # (2,) where the search starts
    sentences: tuple[BoardSentence, ...]

    def pool(self) -> Pool:
        """Scores by TER, which is the count of errors over a constant, the references' length."""
        sizes = np.array([len(sentence.candidates) for sentence in self.sentences])
        candidates = [each for sentence in self.sentences for each in sentence.candidates]
        texts = [each.text for each in candidates]
        scorer = Scorer(Metric.TER, [[sentence.reference for sentence in self.sentences]], tokenized=True)
        statistics = scorer.statistics(texts, np.repeat(np.arange(len(sizes)), sizes))
        features = np.array([each.features for each in candidates], np.float64).T.copy()
        return Pool(Metric.TER, texts, features, statistics, offsets_of(sizes), sizes)


def errors_of(pool: Pool, scores: Float64) -> Int64:
    """Turns the corpus's TER scores back into counts of words to add, drop, change or move."""
    return np.asarray(np.rint(scores * pool.statistics[pool.offsets[:-1], 1].sum() / 100), np.int64)


def error_map(pool: Pool) -> tuple[Float64, Int64]:
    """Gives the error over both weights: (wedges + 1,) rising angles once around, and each wedge's count.

    Scaling both weights changes no winner, so two lines, above and below the origin, meet every wedge.
    """
    angles, errors = [], []
    for side, turned in ((1.0, 0.0), (-1.0, np.pi)):
        surface = error_surface(pool, pool.at(np.array([0.0, side])), np.array([-side, 0.0]))
        angles.append(turned + np.arctan2(1.0, -surface.edges[:-1]))
        errors.append(errors_of(pool, surface.scores))
    starts, counts = np.concatenate(angles), np.concatenate(errors)
    is_new = counts != np.roll(counts, 1)
    is_new[0] |= not is_new.any()
    return np.append(starts[is_new], starts[is_new][0] + 2 * np.pi), counts[is_new]
