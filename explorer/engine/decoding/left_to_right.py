"""Scores a translation while it is built from left to right, and estimates what the rest will add."""

from collections.abc import Hashable, Iterator
from functools import cache
from math import inf, log
from typing import NamedTuple

from explorer.engine.decoding.features import FLUENCY, LANGUAGE_MODEL, ORIENTATIONS
from explorer.engine.decoding.lattice import CLOSING, OPENING, Lattice
from explorer.engine.decoding.mutations import SWAP
from explorer.engine.decoding.refinements.likely_options import choices_of, option_scores
from explorer.engine.decoding.refinements.reordering import order_features
from explorer.engine.decoding.refinements.sparse_counts import CLASS_FLUENCY
from explorer.engine.decoding.scoring import ByFeature
from explorer.engine.language_model.model import SENTENCE_START, WordIds
from explorer.engine.language_model.word_classes import BOUNDARY

Units = tuple[int, ...]  # source positions, in order
History = tuple[WordIds, tuple[int, int]]  # the language model's state, and the classes of the last two words


class Partial(NamedTuple):
    """A partial translation: the first options of a hypothesis."""

    left: Units  # still to translate
    options: tuple[int, ...] = ()
    history: History = (SENTENCE_START,), (BOUNDARY, BOUNDARY)
    previous: int = OPENING  # the last option with a source
    inserted: int = 0
    score: float = 0.0
    promise: float = 0.0  # the score, and an estimate for what is left


class PartialScorer:
    """Gives the same scores as `scoring`. It sums in the kernels' order, so that both break ties alike."""

    def __init__(self, lattice: Lattice, weights: ByFeature, off: frozenset[str]) -> None:
        self.lattice, self.weights, self.choices = lattice, weights, choices_of(lattice, weights, off)
        self.own, self.estimates = (each.tolist() for each in option_scores(self.lattice, weights))
        self._alone = (self.lattice.features[:, FLUENCY] * weights[LANGUAGE_MODEL.name]).tolist()
        self.placed, self._read, self.ahead = cache(self._place), cache(self._fluency), cache(self._ahead)
        self._is_lexicalised = any(weights.get(feature.name) for feature in ORIENTATIONS)

    def extended(self, old: Partial, option: int) -> Partial:
        span = self.lattice.span(option)
        fluency, history = self._read(old.history, option)
        score = old.score + (self.placed(old.previous, option) + fluency)
        left, previous = tuple(n for n in old.left if n not in span), option if span else old.previous
        inserted, promise = old.inserted + (not span), score + self.ahead(left, previous)
        return Partial(left, (*old.options, option), history, previous, inserted, score, promise)

    def next_spans(self, left: Units) -> Iterator[range]:
        """Yields the spans that may be translated next. With swapping off, they go in source order."""
        for n in range(len(left[:1] if SWAP.name in self.choices.off else left)):
            yield from self._first_spans(left[n:])

    def state(self, partial: Partial) -> Hashable:
        """Gives all that the rest of a translation's score depends on."""
        words, classes = partial.history
        last = partial.previous if self._is_lexicalised else self.lattice.span(partial.previous).stop
        by_class = self.weights.get(CLASS_FLUENCY.name) and classes
        return partial.left, words, by_class, last

    def _first_spans(self, left: Units) -> Iterator[range]:
        for n, unit in enumerate(left):
            if unit != left[0] + n:
                return
            if self.choices.options(span := range(left[0], unit + 1)):
                yield span

    def _ahead(self, left: Units, previous: int) -> float:
        """Estimates what some units will add: taken in order, by their best options, out of context."""
        if not left:
            return self.placed(previous, CLOSING)
        ways = ((self.choices.options(span)[0], left[len(span) :]) for span in self._first_spans(left))
        scores = (self.placed(previous, n) + self._alone[n] + self.ahead(rest, n) for n, rest in ways)
        return max(scores, default=-inf)

    def _place(self, previous: int, option: int) -> float:
        features = order_features(self.lattice, previous, option) if self.lattice.span(option) else {}
        score: float = self.own[option]
        for name, value in features.items():
            score += self.weights.get(name, 0) * value
        return score

    def _fluency(self, history: History, option: int) -> tuple[float, History]:
        lattice, (words, classes), ids, fluency = self.lattice, history, self.lattice.ids_of(option), 0.0
        for word in ids:
            fluency += lattice.look_up(words, word).log_probability
            words = lattice.language_model.state_after((*words, word))
        by_class = self.weights.get(CLASS_FLUENCY.name, 0) * sum(lattice.classes.gains_of(ids, classes))
        score = self.weights[LANGUAGE_MODEL.name] * (fluency * log(10)) + by_class
        return score, (words, lattice.classes.history_after(ids, classes))
