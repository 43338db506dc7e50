"""The scene is the error surface along one line through the weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.engine.arrays import Float64, Int64
from explorer.engine.tuning.compiled.envelopes import traced_surface
from explorer.engine.tuning.error_surface import ErrorSurface
from explorer.engine.tuning.line_search import Interval, best_interval
from explorer.engine.tuning.metrics import Metric
from explorer.engine.tuning.optimiser import LineSearch
from explorer.engine.tuning.pool import Pool
from explorer.project.tuning import Tuning
from explorer.ui.pictures.numbers import number

Frame = tuple[float, float]  # the first and the last position on show

_FRAMED = (0.05, 0.95)  # Breakpoints have long tails, which would squeeze the rest together.
_NEAR_THE_TOP = 0.15  # of the range of the scores; far from the top, the weights are absurd
_READABLE = 50  # characters in an example
_DIRECTIONS = {
    "random": "a random direction",
    "smoothed": "the way to the smoothed optimum",
    "validated": "the way to the fitted weights",
}


@dataclass(frozen=True, eq=False)
class Line:
    """A line runs through the weights, and has positions. Along an axis, those are that feature's weight."""

    pool: Pool
    weights: Float64
    titles: Sequence[str]  # of the features
    feature: int | None  # None where the search left the axes
    search: LineSearch | None = None  # that led along the line to these weights

    @cached_property
    def direction(self) -> Float64:
        axis = np.arange(len(self.weights)) == self.feature
        return np.array(self.search.direction if self.search else axis, np.float64)

    @property
    def title(self) -> str:
        slanting = _DIRECTIONS.get(self.search.kind) if self.search else None
        return slanting or self.titles[self.feature or 0]

    @property
    def step(self) -> float:
        """The search came this far."""
        return self.search.step if self.search else 0.0

    @property
    def zero(self) -> float:
        """The position of `weights`, at which the surface's γ is 0."""
        return self.step if self.feature is None else float(self.weights[self.feature])

    @cached_property
    def surface(self) -> ErrorSurface:
        return traced_surface(self.pool, self.pool.at(self.weights), self.direction)

    @cached_property
    def edges(self) -> Float64:
        return self.surface.edges + self.zero

    @cached_property
    def best(self) -> Interval:
        best = best_interval(self.surface, self.pool.metric.sign)
        return Interval(best.low + self.zero, best.high + self.zero, best.score)

    @property
    def caption(self) -> str:
        why = f"so {self.pool.metric.value} changes only where lines cross"
        return self.why_flat() or f"Each candidate is a line and the highest wins, {why}."

    @cached_property
    def example(self) -> int:
        """This sentence shows the search best: a short one, whose winner gains most in the best interval."""
        before, after = self.winners_at(self.zero - self.step), self.winners_at(self.best.inside(1e-6))
        gains = self.pool.metric.sign * (self.sentence_scores(after) - self.sentence_scores(before))
        lengths = np.array([len(self.pool.texts[winner]) for winner in after.tolist()])
        is_flat = np.diff(self.surface.offsets) < 2
        return int(np.lexsort((lengths, -gains, lengths > _READABLE, gains <= 0, is_flat))[0])

    def weights_at(self, position: float) -> Float64:
        weights = self.weights + (position - self.zero) * self.direction
        if self.feature is not None:
            weights[self.feature] = position
        return weights

    def position_of(self, weights: Float64) -> float | None:
        """Finds the weights on this line, or gives None if they are not on it."""
        longest = int(np.abs(self.direction).argmax())
        along = (weights[longest] - self.weights[longest]) / self.direction[longest]
        position = float(self.zero + along if self.feature is None else weights[self.feature])
        return position if np.allclose(self.weights_at(position), weights, rtol=1e-12, atol=1e-15) else None

    def difference(self, candidate: int, other: int) -> str:
        """Names the features that set two candidates apart most: first by slope, then by model score."""
        own, theirs = self.pool.features[:, candidate], self.pool.features[:, other]
        order = np.lexsort(-np.abs(np.array([self.weights, self.direction]) * (own - theirs)))
        differing = [n for n in order if own[n] != theirs[n]][:2]
        return "; ".join(f"{self.titles[n]} {number(own[n])}, not {number(theirs[n])}" for n in differing)

    def winners_at(self, position: float) -> Int64:
        return self.surface.winners_at(position - self.zero)

    def envelope(self, sentence: int, frame: Frame = (-np.inf, np.inf)) -> tuple[Float64, Int64]:
        """Gives the (segments + 1,) edges and the (segments,) winners within a frame."""
        steps, winners = self.surface.envelope(sentence)
        edges = steps + self.zero
        first, last = int(edges.searchsorted(frame[0], "right")) - 1, int(edges.searchsorted(frame[1]))
        return edges[first : last + 1].clip(*frame), winners[first:last]

    def model_scores(self, candidates: int | Int64, position: float | Float64) -> Float64:
        surface, step = self.surface, position - self.zero
        return np.asarray(surface.origin.model_scores[candidates] + step * surface.slopes[candidates])

    def sentence_scores(self, candidates: Int64 | list[int]) -> Float64:
        return self.pool.metric.scores(self.pool.statistics[candidates], of_sentences=True)

    def letters(self, sentence: int) -> dict[int, str]:
        """Names a sentence's winners, from left to right."""
        winners = self.envelope(sentence)[1].tolist()
        return {winner: chr(65 + n % 26) + "′" * (n // 26) for n, winner in enumerate(winners)}

    def frame(self, sentence: int, position: float) -> Frame:
        """Holds the weight, the breakpoints around the summit, and the sentence's nearest ones.

        It reaches only about as far as the weights are large, so that a short drag is a small move.
        """
        shown = [position, self.zero - self.step]
        size = max(float(np.abs(self.weights).mean()), abs(position) * (self.feature is not None)) or 1.0
        far = 1.5 * size / float(np.abs(self.direction).max())
        if self.search and self.search.kind in ("smoothed", "validated"):
            shown += [0, 1]  # The weights that were fitted lie at 1.
        elif len(self.edges) > 2:
            merits, own = self.pool.metric.sign * self.surface.scores, self.envelope(sentence)[0][1:-1]
            is_high = np.maximum(merits[1:], merits[:-1]) >= merits.max() - _NEAR_THE_TOP * np.ptp(merits)
            summit = np.quantile(self.edges[1:-1][is_high], _FRAMED)
            wanted = [*summit, *own[np.abs(own - position).argsort()[:2]], self.best.nearest(position)]
            shown += np.clip(wanted, position - far, position + far).tolist()
        margin = 0.1 * (max(shown) - min(shown)) or far
        return min(shown) - margin, max(shown) + margin

    def why_flat(self) -> str:
        """Says why the whole set's score is the same all along the line; empty where it is not."""
        pool, scores = self.pool, self.surface.scores
        if scores.min() < scores.max():
            return ""
        if pool.sizes.max() == 1:
            return "Flat: every sentence has only one candidate, so no weight can change a winner."
        if len(scores) == 1:
            return "Flat: each sentence's lines are parallel, so no winner changes. Try another weight."
        if pool.metric is Metric.BLEU and scores[0] == 0:
            return "Flat at zero: BLEU needs a matching word and a translation of four words. Try chrF."
        return f"Flat: winners change, but always for candidates just as good by {pool.metric.value}."

    def why_sentence_is_flat(self, sentence: int) -> str:
        winners = self.envelope(sentence)[1]
        if self.pool.sizes[sentence] == 1:
            return "Flat: it has only one candidate."
        if len(winners) == 1:
            return "Flat: its lines are parallel, so one candidate always wins."
        return "" if np.ptp(self.sentence_scores(winners)) else "Flat: all its winners score the same."


@dataclass(frozen=True, eq=False)
class Selection:
    """The pages and their panes show the weights at this position on a line, and what is chosen there."""

    tuning: Tuning
    line: Line
    position: float
    winners: Int64  # (sentences,)
    sentence: int
    candidate: int | None  # one of that sentence's
    edge: int | None  # a step of the error surface

    @property
    def winner(self) -> int:
        return int(self.winners[self.sentence])

    @property
    def chosen(self) -> int:
        return self.winner if self.candidate is None else self.candidate

    @property
    def source(self) -> str:
        """Empty for an imported list."""
        return self.tuning.sources[self.sentence] if self.tuning.sources else ""

    @property
    def score(self) -> float:
        return self.line.pool.metric.score(self.line.pool.statistics[self.winners])


def traced(line: Line, is_opening: bool) -> Line:
    """Works a line's surface out, by asking for its best point, so that the window's thread need not.

    The view opens on the first axis with something to gain, as Och's search would, or else with a step.
    """
    stepped, sign = None, line.pool.metric.sign
    for each in (replace(line, feature=n) for n in range(len(line.weights))) if is_opening else [line]:
        if sign * each.best.score > sign * each.surface.origin.score:
            return each
        stepped = stepped or (each if np.ptp(each.surface.scores) else None)
    return stepped or (traced(line, False) if is_opening else line)
