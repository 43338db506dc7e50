"""The parameters of both directions after some iteration, kept as the counts that they come from.

With smoothing, t(produced | given) is a mixture. The word's own counts weigh more the more often it was
seen; the rest goes to the counts of its stem, to the words spelt like it, and to every word by frequency.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.engine.alignment.places import are_places
from explorer.engine.alignment.settings import AlignmentSettings, Direction, Kind
from explorer.engine.alignment.table import Table
from explorer.engine.alignment.table_kernels import FACTORS, LEVELS
from explorer.engine.alignment.words import Words
from explorer.engine.arrays import Float32, Float64, Int32
from explorer.engine.corpus.text import Vocabulary

NULL_PROBABILITY = 0.2  # in the HMM
STRENGTHS = (30.0, 8.0, 3.0)  # at each level, the frequency at which its own counts get half the weight
DISCOUNT = 1.5  # a decided count c is believed in the proportion c / (c + DISCOUNT)
NULL_STRENGTH = 300.0  # in counts; in a small corpus, NULL gives words by their frequency
SPELLING = 1.0  # the weight of a word spelt the same, in sightings
UNSEEN_SPELLING = 0.2  # and its share of t for a word that was never seen
CLOSED_VOCABULARY = 200  # words in both languages; at this size, strengths and the discount are halved
FLOOR = 1e-12  # so that no sentence is impossible


@dataclass(frozen=True, eq=False)
class Mixture:
    """t = Σ over levels of count × given factor × produced factor, where one last level counts 1."""

    given: Float32  # (levels + 1, given words)
    produced: Float32  # (levels + 1, produced words)
    own: Float64  # (given words,) the weight of a word's own counts
    spelling: Float32  # (given words,) the weight of a look-alike
    null: Float32  # (produced words,) t(word | NULL)
    null_strength: float
    fertility: Float32  # (given words,) how often each is linked at all; the HMM multiplies its t by this


@dataclass(frozen=True, eq=False)
class Estimates:
    """One direction's parameters."""

    tables: tuple[Table, ...]  # counts of word pairs and, with smoothing, of ever shorter stems
    totals: tuple[Float32, ...]  # (given words or stems,) for each table, before anything was dropped from it
    null_counts: Float32  # (produced words,)
    places: Float32  # the HMM's (jump classes, BUCKETS), or Model 2's positions


@dataclass(frozen=True, eq=False)
class Model:
    settings: AlignmentSettings
    kind: Kind  # of the E-step that these parameters are for
    words: tuple[Words, Words]
    estimates: tuple[Estimates, Estimates]  # under agreement, their tables are the same
    decided: bool = False  # the counts are a smoothed HMM's, so that they can be read as numbers of links
    exact: bool = True  # False where small counts were dropped to keep the history small

    def __post_init__(self) -> None:
        """Kernels check no bounds, so a model from a file must fit together before one sees it."""
        sizes = [tuple(words.size(level) for words in self.words) for level in range(LEVELS)]
        for direction, each in enumerate(self.estimates):
            if not (
                [table.shape for table in each.tables] == sizes
                and all(table.is_sound() for table in each.tables)
                and [len(totals) for totals in each.totals] == [size[direction] for size in sizes]
                and len(each.null_counts) == sizes[0][1 - direction]
                and are_places(self.kind, each.places)
                and self.words[direction].is_sound()
            ):
                raise ValueError("The parts of the alignment model do not fit together.")

    @property
    def vocabularies(self) -> tuple[Vocabulary, Vocabulary]:
        return self.words[0].vocabulary, self.words[1].vocabulary

    @property
    def null_probability(self) -> float:
        return NULL_PROBABILITY * self.settings.null

    @property
    def discount(self) -> float:
        return DISCOUNT * self.decided * self._openness

    @cached_property
    def mixtures(self) -> tuple[Mixture, Mixture]:
        return self._mixture(Direction.FORWARD), self._mixture(Direction.REVERSE)

    @cached_property
    def factors(self) -> tuple[NDArray[np.void], NDArray[np.void]]:
        """For each side, what the look-up needs of each word, in one place."""
        source, target = (np.empty(len(words), FACTORS) for words in self.words)
        forward, reverse = self.mixtures
        source["forward"], target["forward"] = forward.given.T, forward.produced.T
        target["reverse"], source["reverse"] = reverse.given.T, reverse.produced.T
        source["ids"], target["ids"] = (words.levels.T for words in self.words)
        return source, target

    def spelling_bonus(self, direction: Direction, given: Int32, similarities: Float32) -> Float32:
        return self.mixtures[direction].spelling[given] * (2 * similarities - 1) ** 2

    def extended(self, source: Vocabulary, target: Vocabulary) -> "Model":
        """The same model, with ids for the words that it has not seen."""
        words = self.words[0].extended(source), self.words[1].extended(target)

        def extend(direction: Direction) -> Estimates:
            old = self.estimates[direction]
            shapes = [(words[0].size(level), words[1].size(level)) for level in range(len(old.tables))]
            return Estimates(
                tuple(table.widened(*shape) for table, shape in zip(old.tables, shapes, strict=True)),
                tuple(_padded(t, shape[direction]) for t, shape in zip(old.totals, shapes, strict=True)),
                _padded(old.null_counts, len(words[1 - direction])),
                old.places,
            )

        return replace(self, words=words, estimates=(extend(Direction.FORWARD), extend(Direction.REVERSE)))

    @cached_property
    def _openness(self) -> float:
        """Near 0 for a blackboard corpus, where little is unseen and every count tells."""
        size = sum(np.count_nonzero(words.frequencies) for words in self.words)
        return float(size / (size + CLOSED_VOCABULARY))

    def _mixture(self, direction: Direction) -> Mixture:
        given, produced, estimates = (
            self.words[direction],
            self.words[1 - direction],
            self.estimates[direction],
        )
        smoothing = self.settings.smoothing
        seen = np.maximum(produced.frequencies, 0.5)
        base = (
            seen / produced.frequencies.sum()
            if smoothing
            else np.full(len(produced), 1 / np.count_nonzero(produced.frequencies))
        )

        spelling = smoothing * np.where(
            given.frequencies, SPELLING / (given.frequencies + STRENGTHS[0]), UNSEEN_SPELLING
        )
        left = 1 - spelling  # the weight that no level has taken yet
        given_factors, produced_factors, weights = [], [], []
        for level, totals in enumerate(estimates.totals):
            ids, total = given.levels[level], totals[given.levels[level]]
            frequency = np.bincount(ids, given.frequencies)[ids]
            weight = (
                left
                * (total > 0)
                * (frequency / (frequency + STRENGTHS[level] * self._openness) if smoothing else 1)
            )
            left = left - weight
            weights.append(weight)
            given_factors.append(weight / np.maximum(total, 1e-30))
            ids = produced.levels[level]
            produced_factors.append(seen / np.maximum(np.bincount(ids, produced.frequencies)[ids], seen))

        null_total = float(estimates.null_counts.sum(dtype=np.float64))
        null_strength = smoothing * (NULL_STRENGTH + 0.1 * null_total) if null_total else 1.0
        null = (estimates.null_counts + null_strength * base) / (null_total + null_strength) + FLOOR
        fertility = (estimates.totals[0] + 2.4) / (
            given.frequencies + 3
        )  # as if seen three more times, at 0.8
        return Mixture(
            np.array([*given_factors, left + FLOOR], np.float32),
            np.array([*produced_factors, base], np.float32),
            weights[0],
            spelling.astype(np.float32),
            (null * self.settings.null).astype(np.float32),
            null_strength,
            (np.minimum(fertility, 1) if self.decided else np.ones(len(given))).astype(np.float32),
        )


def _padded(values: Float32, length: int) -> Float32:
    return np.pad(values, (0, length - len(values)))
