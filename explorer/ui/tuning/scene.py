"""The scene is the error surface along one line through the weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.arrays import Float64, Int64
from explorer.engine.tuning.compiled.envelopes import traced_surface
from explorer.engine.tuning.error_surface import ErrorSurface
from explorer.engine.tuning.line_search import Interval, best_interval
from explorer.engine.tuning.metrics import Metric
from explorer.engine.tuning.pool import Pool
from explorer.ui.pictures.numbers import number

_FRAMED = (0.05, 0.95)  # Breakpoints have long tails, which would squeeze the rest together.
_NEAR_THE_TOP = 0.15  # of the range of the scores; far from the top, the weights are absurd
_READABLE = 50  # characters in an example


@dataclass(frozen=True, eq=False)
class Course:
    """A course is a line through the weights. Along an axis, a position is that feature's weight."""

    pool: Pool
    weights: Float64
    direction: Float64
    feature: int | None
    title: str
    titles: Sequence[str]  # of the features
    came_from: float | None = None  # the step back to where a line search began
    is_to_fitted: bool = False  # The weights that were fitted lie at 1.

    @staticmethod
    def along_axis(pool: Pool, weights: Float64, titles: Sequence[str], feature: int) -> "Course":
        return Course(
            pool, weights, np.eye(1, len(weights), feature).ravel(), feature, titles[feature], titles
        )

    @property
    def zero(self) -> float:
        """The position of `weights`."""
        return -(self.came_from or 0.0) if self.feature is None else float(self.weights[self.feature])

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


@dataclass(frozen=True, eq=False)
class TuningScene:
    """Gives the error surface in positions, rather than in steps from its origin."""

    course: Course
    surface: ErrorSurface

    @property
    def pool(self) -> Pool:
        return self.course.pool

    @property
    def caption(self) -> str:
        metric = self.pool.metric.value
        return self.why_flat() or (
            f"Each candidate is a line and the highest wins, so {metric} changes only where lines cross."
        )

    @cached_property
    def edges(self) -> Float64:
        return self.surface.edges + self.course.zero

    @cached_property
    def best(self) -> Interval:
        best = best_interval(self.surface, self.pool.metric.sign)
        return Interval(best.low + self.course.zero, best.high + self.course.zero, best.score)

    @cached_property
    def example(self) -> int:
        """This sentence shows the search best: a short one, whose winner gains most in the best interval."""
        pool, start = self.pool, self.course.zero + (self.course.came_from or 0)
        before, after = self.winners_at(start), self.winners_at(self.best.inside(1e-6))
        gains = pool.metric.sign * (self.sentence_scores(after) - self.sentence_scores(before))
        lengths = np.array([len(pool.texts[winner]) for winner in after.tolist()])
        return int(
            np.lexsort((lengths, -gains, lengths > _READABLE, gains <= 0, np.diff(self.surface.offsets) < 2))[
                0
            ]
        )

    def difference(self, candidate: int, other: int) -> str:
        """Names the features that set two candidates apart most: first by slope, then by model score."""
        course, own, theirs = self.course, self.pool.features[:, candidate], self.pool.features[:, other]
        order = np.lexsort(
            [-np.abs(vector * (own - theirs)) for vector in (course.weights, course.direction)]
        )
        differing = [n for n in order if own[n] != theirs[n]][:2]
        return "; ".join(f"{course.titles[n]} {number(own[n])}, not {number(theirs[n])}" for n in differing)

    def winners_at(self, position: float) -> Int64:
        return self.surface.winners_at(position - self.course.zero)

    def envelope(self, sentence: int) -> tuple[Float64, Int64]:
        edges, winners = self.surface.envelope(sentence)
        return edges + self.course.zero, winners

    def model_scores(self, candidates: Int64, position: float | Float64) -> Float64:
        step = position - self.course.zero
        return self.surface.origin.model_scores[candidates] + step * self.surface.slopes[candidates]

    def sentence_scores(self, candidates: Int64) -> Float64:
        return self.pool.metric.scores(self.pool.statistics[candidates], of_sentences=True)

    def letters(self, sentence: int) -> dict[int, str]:
        """Names a sentence's winners, from left to right."""
        winners = self.envelope(sentence)[1].tolist()
        return {winner: chr(65 + n % 26) + "′" * (n // 26) for n, winner in enumerate(winners)}

    def frame(self, sentence: int, position: float) -> tuple[float, float]:
        """Holds the weight, the breakpoints around the summit, and the sentence's nearest ones.

        It reaches only about as far as the weights are large, so that a short drag is a small move.
        """
        course = self.course
        shown = [position, course.zero + (course.came_from or 0)]
        size = max(float(np.abs(course.weights).mean()), abs(position) * (course.feature is not None)) or 1.0
        far = 1.5 * size / float(np.abs(course.direction).max())
        if course.is_to_fitted:
            shown += [0, 1]
        elif len(self.edges) > 2:
            merits, own = self.pool.metric.sign * self.surface.scores, self.envelope(sentence)[0][1:-1]
            is_high = np.maximum(merits[1:], merits[:-1]) >= merits.max() - _NEAR_THE_TOP * np.ptp(merits)
            wanted = [
                *np.quantile(self.edges[1:-1][is_high], _FRAMED),
                *own[np.abs(own - position).argsort()[:2]],
            ]
            wanted.append(min(max(position, self.best.low), self.best.high))
            shown += np.clip(wanted, position - far, position + far).tolist()
        low, high = min(shown), max(shown)
        margin = 0.1 * (high - low) or far
        return low - margin, high + margin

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


def tuning_scene(course: Course) -> TuningScene:
    origin = course.pool.at(course.weights)
    return TuningScene(course, traced_surface(course.pool, origin, course.direction))


def opening_scene(course: Course) -> TuningScene:
    """Takes the first axis with something to gain, as Och's search would, or else the first with a step."""
    pool, weights, sign = course.pool, course.weights, course.pool.metric.sign
    origin, stepped = pool.at(weights), None
    for feature in range(len(weights)):
        along = Course.along_axis(pool, weights, course.titles, feature)
        merits = sign * traced_surface(pool, origin, along.direction).scores
        if merits.max() > sign * origin.score:
            return tuning_scene(along)
        stepped = stepped or (along if np.ptp(merits) else None)
    return tuning_scene(stepped or course)
