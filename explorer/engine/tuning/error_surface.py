"""The error surface is the corpus score at every step γ along a line through the weights (Och 2003).

The score changes only where some sentence's winner does, so it is a step function, and can be had exactly.
"""

from dataclasses import dataclass

import numpy as np

from explorer.engine.arrays import Float64, Int64, offsets_of
from explorer.engine.tuning.envelope import upper_envelope
from explorer.engine.tuning.pool import Point, Pool

SAME = 1e-9  # Breakpoints this close, for their size, are one breakpoint and its rounding error.


@dataclass(frozen=True, eq=False)
class ErrorSurface:
    """The corpus score is scores[n] between edges[n] and edges[n + 1]. The rest is its working."""

    edges: Float64  # (intervals + 1,) from -∞ to ∞
    scores: Float64  # (intervals,)
    origin: Point  # Its model scores are the lines' intercepts.
    slopes: Float64  # (candidates,)
    starts: Float64  # (segments,) the sentences' envelopes, one after another
    winners: Int64  # (segments,)
    offsets: Int64  # (sentences + 1,) where each envelope begins

    def envelope(self, sentence: int) -> tuple[Float64, Int64]:
        """Gives (segments + 1,) edges from -∞ to ∞, and (segments,) the winner between each two."""
        segments = slice(self.offsets[sentence], self.offsets[sentence + 1])
        return np.append(self.starts[segments], np.inf), self.winners[segments]

    def winners_at(self, step: float) -> Int64:
        """Reads the (sentences,) winners off the envelopes, without weighing any candidate again."""
        if step == 0:
            return self.origin.winners
        passed = np.add.reduceat(self.starts <= step, self.offsets[:-1], dtype=np.int64)
        return self.winners[self.offsets[:-1] + passed - 1]

    def flips(self, edge: int) -> tuple[Int64, Int64, Int64]:
        """Gives the sentences whose winner changes at edges[edge], their old winners and their new ones."""
        segments = np.flatnonzero((self.starts >= self.edges[edge]) & (self.starts < self.edges[edge + 1]))
        sentences = np.searchsorted(self.offsets, segments, side="right") - 1
        return sentences, self.winners[segments - 1], self.winners[segments]


def error_surface(pool: Pool, origin: Point, direction: Float64) -> ErrorSurface:
    """Finds each sentence's envelope along origin + γ·direction, and passes their breakpoints in order."""
    intercepts, slopes = origin.model_scores, pool.weigh(direction)
    lists = [pool.candidates(sentence) for sentence in range(len(pool))]
    envelopes = [upper_envelope(intercepts[own], slopes[own]) for own in lists]
    starts = np.concatenate([envelope.starts for envelope in envelopes])
    winners = np.concatenate([own[envelope.winners] for own, envelope in zip(lists, envelopes, strict=True)])
    offsets = offsets_of([len(envelope.starts) for envelope in envelopes])

    # At a breakpoint, one sentence's old winner takes its statistics out of the sum, and the new puts its in.
    breakpoints = starts.argsort()[len(pool) :]  # Each sentence's first start is -∞, and is none.
    changes = pool.statistics[winners[breakpoints]] - pool.statistics[winners[breakpoints - 1]]
    leftmost = pool.statistics[winners[offsets[:-1]]].sum(axis=0)
    totals = np.cumsum(np.vstack((leftmost, changes)), axis=0)

    # Where breakpoints coincide, there is no interval between them.
    edges = np.concatenate(([-np.inf], starts[breakpoints], [np.inf]))
    is_interval = np.diff(edges) >= SAME * (np.abs(edges[1:]) + 1e-3)
    edges, totals = np.append(-np.inf, edges[1:][is_interval]), totals[is_interval]
    return ErrorSurface(edges, pool.metric.scores(totals), origin, slopes, starts, winners, offsets)
