"""The exact error surface along one line through the weights (Och 2003)."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Float64, Int64
from explorer.engine.tuning.lines import sweep, trace_envelopes
from explorer.engine.tuning.pool import Pool


@dataclass(frozen=True, eq=False)
class Point:
    """Weights, and what they make of a pool."""

    weights: Float64  # (features,)
    model_scores: Float64  # (candidates,)
    winners: Int64  # (sentences,)
    score: float

    @staticmethod
    def at(pool: Pool, weights: Float64) -> "Point":
        model_scores = pool.weigh(weights)
        winners = pool.winners(model_scores)
        return Point(weights, model_scores, winners, pool.metric.score(pool.statistics[winners]))


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    score: float

    def inside(self, margin: float) -> float:
        """The middle or, where one side is unbounded, a margin past the other."""
        if math.isinf(self.low):
            return 0.0 if math.isinf(self.high) else self.high - margin
        return self.low + margin if math.isinf(self.high) else (self.low + self.high) / 2


@dataclass(frozen=True, eq=False)
class Surface:
    """Who wins, and with what corpus score, under the weights origin + γ·direction for every γ."""

    pool: Pool
    origin: Point
    direction: Float64  # (features,)
    slopes: Float64  # (candidates,)
    # The segments of every sentence's upper envelope, from left to right. Each first one starts at -∞.
    starts: Float64  # (segments,)
    winners: Int64  # (segments,)
    offsets: Int64  # (sentences + 1,)
    # The step function.
    edges: Float64  # (intervals + 1,) from -∞ to ∞
    scores: Float64  # (intervals,)

    @staticmethod
    def along(pool: Pool, origin: Point, direction: Float64) -> "Surface":
        slopes = pool.weigh(direction)
        starts, winners = np.empty(len(slopes)), np.empty(len(slopes), np.int64)
        offsets, kept = np.zeros(len(pool) + 1, np.int64), np.empty(len(slopes), np.int64)
        heights, tops = origin.model_scores, origin.winners
        trace_envelopes(slopes, heights, pool.offsets, pool.sizes, tops, kept, starts, winners, offsets)
        starts, winners = starts[: offsets[-1]], winners[: offsets[-1]]
        edges, scores = np.empty(len(starts) + 1), np.empty(len(starts))
        totals = np.zeros(pool.statistics.shape[1])
        count = sweep(
            pool.metric.formula, pool.statistics, starts, winners, starts.argsort(), totals, edges, scores
        )
        return Surface(
            pool, origin, direction, slopes, starts, winners, offsets, edges[: count + 1], scores[:count]
        )

    def best(self) -> Interval:
        """The stretch with the best score; of several, the nearest to the origin."""
        merits = self.pool.metric.sign * self.scores
        tops = np.flatnonzero(merits == merits.max())
        first = last = int(tops[np.maximum(self.edges[tops], -self.edges[tops + 1]).argmin()])
        while first > 0 and merits[first - 1] == merits[last]:
            first -= 1
        while last + 1 < len(merits) and merits[last + 1] == merits[first]:
            last += 1
        return Interval(float(self.edges[first]), float(self.edges[last + 1]), float(self.scores[first]))

    def envelope(self, sentence: int) -> tuple[Float64, Int64]:
        """(segments + 1,) edges from -∞ to ∞, and (segments,) the winner between each two."""
        segments = slice(self.offsets[sentence], self.offsets[sentence + 1])
        return np.append(self.starts[segments], np.inf), self.winners[segments]

    def winners_at(self, step: float) -> Int64:
        """(sentences,) without weighing any candidate again."""
        if step == 0:
            return self.origin.winners
        passed = np.add.reduceat(self.starts <= step, self.offsets[:-1], dtype=np.int64)
        return self.winners[self.offsets[:-1] + passed - 1]

    def flips(self, edge: int) -> tuple[Int64, Int64, Int64]:
        """The sentences whose winner changes at edges[edge], their old winners and their new ones."""
        segments = np.flatnonzero((self.starts >= self.edges[edge]) & (self.starts < self.edges[edge + 1]))
        sentences = np.searchsorted(self.offsets, segments, side="right") - 1
        return sentences, self.winners[segments - 1], self.winners[segments]
