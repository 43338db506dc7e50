"""The pool holds the candidates of all rounds, merged, each with its features and sufficient statistics."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from explorer.engine.arrays import Float64, Int32, Int64, offsets_of
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, Steps
from explorer.engine.tuning.compiled.weighing import find_winners, weigh
from explorer.engine.tuning.metrics import Metric, Scorer
from explorer.engine.tuning.nbest import NBestLists

_TEXTS_A_STEP = 8000


@dataclass(frozen=True, eq=False)
class Point:
    """A point in weight space comes with what it makes of a pool."""

    weights: Float64  # (features,)
    model_scores: Float64  # (candidates,)
    winners: Int64  # (sentences,)
    score: float


@dataclass(frozen=True, eq=False)
class Pool:
    """A sentence's candidates are in the order of their arrival, and the earlier wins a tie."""

    metric: Metric
    texts: list[str]  # (candidates,)
    features: Float64  # (features, candidates)
    statistics: Int32  # (candidates, statistics)
    offsets: Int64  # (sentences + 1,)
    sizes: Int64  # (sentences,) how many of each sentence's candidates take part

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def sentences(self) -> Int64:
        """(candidates,) the sentence that each one translates."""
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def candidates(self, sentence: int) -> Int64:
        return np.arange(self.offsets[sentence], self.offsets[sentence] + self.sizes[sentence])

    def earlier(self, sizes: Int64) -> "Pool":
        """Gives the pool as it was when it had these sizes."""
        return replace(self, sizes=sizes)

    def has_same_candidates(self, other: "Pool") -> bool:
        arrays = (self.features, other.features), (self.offsets, other.offsets)
        return self.texts == other.texts and all(np.array_equal(*both) for both in arrays)

    def select(self, sentences: list[int]) -> "Pool":
        """Gives the pool of only these sentences, and only their candidates that take part."""
        sizes = self.sizes[sentences]
        offsets = offsets_of(sizes)
        rows = np.arange(offsets[-1]) + np.repeat(self.offsets[sentences] - offsets[:-1], sizes)
        texts, features = [self.texts[row] for row in rows.tolist()], self.features.take(rows, axis=1)
        return Pool(self.metric, texts, features, self.statistics[rows], offsets, sizes)

    def scored_by(self, scorer: Scorer) -> Steps["Pool"]:
        """Gives the same candidates the statistics of another metric or other references."""
        statistics = yield from _statistics(scorer, self.texts, self.sentences, np.arange(len(self.texts)))
        return replace(self, metric=scorer.metric, statistics=np.concatenate(statistics))

    def weigh(self, weights: Float64) -> Float64:
        """Gives the (candidates,) model scores, weights · features."""
        scores = np.empty(len(self.texts))
        weigh(self.features, np.ascontiguousarray(weights, np.float64), scores)
        return scores

    def at(self, weights: Float64) -> Point:
        """Finds the candidates that win under these weights, and their corpus score."""
        model_scores, winners = self.weigh(weights), np.empty(len(self), np.int64)
        find_winners(model_scores, self.offsets, self.sizes, winners)
        return Point(weights, model_scores, winners, self.metric.score(self.statistics[winners]))


def merge(pool: Pool | None, lists: NBestLists, scorer: Scorer) -> Steps[Pool]:
    """Adds the candidates that are new. Only a text that is new to its sentence has to be scored."""
    if len(lists.offsets) - 1 != len(scorer):
        raise InputError(f"There are {len(lists.offsets) - 1:,} n-best lists and {len(scorer):,} references.")
    texts, features, sentences = lists.texts, lists.features.T, lists.sentences
    if pool:
        texts, features = pool.texts + texts, np.hstack((pool.features, features))
        sentences = np.concatenate((pool.sentences, sentences))
    known = len(pool.texts) if pool else 0

    keys = _mixed(np.fromiter(map(hash, texts), np.int64, len(texts)), sentences)
    _, first_with_text, text_of = np.unique(keys, return_index=True, return_inverse=True)
    unscored = np.sort(first_with_text[first_with_text >= known])
    parts = [pool.statistics] if pool else []
    parts += yield from _statistics(scorer, texts, sentences, unscored)
    scored_as = np.arange(len(texts))
    scored_as[unscored] = known + np.arange(len(unscored))

    # One text may be reached in several ways, and each way is a line of its own.
    for values in features:
        keys = _mixed(keys, (values + 0.0).view(np.int64))  # Adding zero turns -0.0 into 0.0.
    kept = np.sort(np.unique(keys, return_index=True)[1])
    kept = kept[np.argsort(sentences[kept], kind="stable")]
    sizes = np.bincount(sentences[kept], minlength=len(scorer))
    statistics = np.concatenate(parts)[scored_as[first_with_text[text_of[kept]]]]
    kept_texts = [texts[row] for row in kept.tolist()]
    return Pool(scorer.metric, kept_texts, features.take(kept, axis=1), statistics, offsets_of(sizes), sizes)


def _statistics(scorer: Scorer, texts: list[str], sentences: Int64, rows: Int64) -> Steps[list[Int32]]:
    parts = []
    for start in range(0, len(rows), _TEXTS_A_STEP):
        yield Progress("Scoring candidates", start / len(rows))
        some = rows[start : start + _TEXTS_A_STEP]
        parts.append(scorer.statistics([texts[row] for row in some.tolist()], sentences[some]))
    return parts


def _mixed(keys: Int64, values: Int64) -> Int64:
    """Hashes more values into 64-bit keys."""
    mixed: NDArray[np.uint64] = (keys ^ values).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(32)
    return mixed.view(np.int64)
