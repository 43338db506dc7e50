"""A lattice numbers all the options for one sentence, with their features. It has no weights."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from explorer.engine.arrays import Bool, Float32, Float64, Int64, offsets_of, select_rows
from explorer.engine.decoding.features import FIXED, FLUENCY, TO_PREVIOUS
from explorer.engine.decoding.processing import Analysis, Option, Options, Origin, Segment
from explorer.engine.language_model.compiled.automaton import score_phrases
from explorer.engine.language_model.model import SENTENCE_END, LanguageModel, WordIds, WordScore
from explorer.engine.language_model.word_classes import ClassModel

EDGES = 2  # The first two options stand for the sentence's opening and closing.
OPENING, CLOSING = range(EDGES)
_EDGES = Options.of(Option(0, 0, words, {}, Origin("word")) for words in ((), ("",)))
_USUAL_ORIENTATIONS = np.log([0.7, 0.05, 0.25] * 2)  # for options that bring none of their own

Further = tuple[Callable[[Any], Mapping[str, float]], ...]  # refinements' features, of a whole Hypothesis


@dataclass(frozen=True, eq=False)
class Lattice:
    analysis: Analysis
    columns: dict[str, int]  # of each feature
    language_model: LanguageModel
    classes: ClassModel
    further_features: Further
    batches: tuple[Options, ...]  # as the sources supplied them
    rows: Int64  # (options, 2) each one's batch, and its row there
    spans: Int64  # (options, 2) the start and end of the source units that each translates
    offsets: Int64  # (options + 1,) into the words
    word_ids: Int64  # (words,) the language model's
    features: Float32  # (options, columns); fluency is a guess, and orientations count only where they occur
    offered: int = EDGES  # The search chooses among this many options. Later ones are the user's.
    _segments: dict[int, Segment] = field(default_factory=dict, init=False)

    @staticmethod
    def empty(
        analysis: Analysis, columns: dict[str, int], model: LanguageModel, classes: ClassModel, more: Further
    ) -> "Lattice":
        size, features = len(analysis.units), np.zeros((EDGES, len(columns)), np.float32)
        rows, spans = np.array([(0, OPENING), (0, CLOSING)]), np.array([(-1, 0), (size, size + 1)])
        words = _EDGES.targets.offsets, np.array([SENTENCE_END])
        return Lattice(analysis, columns, model, classes, more, (_EDGES,), rows, spans, *words, features)

    def __len__(self) -> int:
        return len(self.spans)

    def extended(self, batches: Sequence[Options]) -> "Lattice":
        """Adds options, and works out the features that count their words and phrases."""
        word_ids = np.concatenate((self.word_ids, *(self.language_model.ids_of(b.targets) for b in batches)))
        spans = np.concatenate((self.spans, *(batch.spans for batch in batches)))
        lengths = np.concatenate((np.diff(self.offsets), *(batch.targets.lengths for batch in batches)))
        offsets, rows = offsets_of(lengths), np.zeros_like(spans)
        features, first = np.zeros((len(spans), len(self.columns)), np.float32), len(self)
        features[:first], rows[:first] = self.features, self.rows
        features[first:, TO_PREVIOUS:FIXED] = _USUAL_ORIENTATIONS
        for n, batch in enumerate(batches, len(self.batches)):
            own, first = slice(first, first + len(batch)), first + len(batch)
            features[own, [self.columns[name] for name in batch.names]] = batch.features
            rows[own, 0], rows[own, 1] = n, np.arange(len(batch))
        sourced, worded = spans[:, 1] > spans[:, 0], lengths > 0
        counts = {"words": lengths, "phrases": sourced & worded, "insertions": ~sourced, "deletions": ~worded}
        for name, count in counts.items():
            features[EDGES:, self.columns[name]] = count[EDGES:]
        features[:, FLUENCY] = score_phrases(self.language_model, word_ids, offsets)
        grown = replace(self, batches=(*self.batches, *batches), rows=rows, spans=spans, offered=len(spans))
        return replace(grown, offsets=offsets, word_ids=word_ids, features=features)

    def cut(self, analyses: Sequence[Analysis]) -> Iterator["Lattice"]:
        """Gives the lattices of sentences that were looked up as one, with a spare unit after each."""
        (starts, ends), first = self.spans.T.copy(), 0
        is_shared = starts == ends  # Every sentence has the insertions and the edges.
        is_shared[:EDGES] = True
        shared = self.columns, self.language_model, self.classes, self.further_features, self.batches
        for analysis in analyses:
            size = len(analysis.units)
            kept = np.flatnonzero(is_shared | ((starts >= first) & (ends <= first + size)))
            rows, spans = self.rows.take(kept, axis=0), self.spans.take(kept, axis=0)
            spans -= first * ~is_shared[kept, None]
            spans[CLOSING], first = (size, size + 1), first + size + 1
            words, offsets = select_rows(self.offsets, kept)
            word_ids, features = self.word_ids[words], self.features.take(kept, axis=0)
            yield Lattice(analysis, *shared, rows, spans, offsets, word_ids, features, len(kept))

    @cached_property
    def is_deletion(self) -> Bool:
        return np.equal(self.offsets[1:], self.offsets[:-1])

    @cached_property
    def look_up(self) -> Callable[[WordIds, int], WordScore]:
        """The language model's look-up, remembered: a sentence's hypotheses share most of their n-grams."""
        return cache(self.language_model.look_up)

    @property
    def deletions(self) -> list[int]:
        return [n for n in range(EDGES, self.offered) if self.is_deletion[n]]

    def by_column(self, weights: Mapping[str, float]) -> Float64:
        """Arranges weights (columns,) like the features."""
        return np.array([weights.get(name, 0.0) for name in self.columns], np.float64)

    @cached_property
    def span(self) -> Callable[[int], range]:
        """Gives the source units that an option translates. An insertion has none."""
        return list(map(range, *self.spans.T.tolist())).__getitem__

    @cached_property
    def ids_of(self) -> Callable[[int], list[int]]:
        """Gives an option's words as the language model numbers them."""
        ids = self.word_ids.tolist()
        return [ids[first:last] for first, last in pairwise(self.offsets.tolist())].__getitem__

    def words_of(self, option: int) -> list[str]:
        batch, row = self.rows.item(option, 0), self.rows.item(option, 1)
        return self.batches[batch].targets.words(row)

    def segment(self, number: int) -> Segment:
        if number not in self._segments:
            (start, end), (batch, row) = self.spans[number].tolist(), self.rows[number].tolist()
            words, origin = tuple(self.words_of(number)), self.batches[batch].origin(row)
            values = self.features[number].tolist()
            features = {name: values[n] for name, n in self.columns.items() if n >= FIXED and values[n]}
            source = sorted({position for unit in self.analysis.units[start:end] for position in unit.source})
            self._segments[number] = Segment(start, end, words, features, origin, tuple(source))
        return self._segments[number]
