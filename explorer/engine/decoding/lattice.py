"""All the options for one sentence, with their features. Nothing here depends on the weights."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.engine.arrays import Bool, Float32, Int64, offsets_of
from explorer.engine.decoding.features import DELETIONS, INSERTIONS, PHRASES, WORDS
from explorer.engine.decoding.options import Option, Options, Origin
from explorer.engine.decoding.processing import Analysis, Segment
from explorer.engine.decoding.scoring import FIXED, FLUENCY, TO_PREVIOUS, guess_fluency
from explorer.engine.language_model.model import SENTENCE_END, LanguageModel

EDGES = 2  # The first two options are the sentence's opening and closing.
_USUAL_ORIENTATIONS = np.log([0.7, 0.05, 0.25] * 2)  # for options that bring none of their own


@dataclass(frozen=True, eq=False)
class Lattice:
    analysis: Analysis
    columns: dict[str, int]  # of each feature
    language_model: LanguageModel
    spans: Int64  # (options, 2)
    offsets: Int64  # (options + 1,) into the words
    words: list[str]
    word_ids: Int64  # the language model's
    features: Float32  # (options, columns); fluency is a guess, and orientations count only where they occur
    origins: tuple[tuple[int, Callable[[int], Origin]], ...]  # each batch's first option, and its origins
    offered: int  # The search chooses among this many options. Later ones are the user's.

    @staticmethod
    def empty(analysis: Analysis, columns: dict[str, int], language_model: LanguageModel) -> "Lattice":
        size = len(analysis.units)
        spans, offsets = np.array([(-1, 0), (size, size + 1)]), np.array([0, 0, 1])
        features = np.zeros((EDGES, len(columns)), np.float32)
        ids = np.array([SENTENCE_END])
        return Lattice(analysis, columns, language_model, spans, offsets, [""], ids, features, (), EDGES)

    def __len__(self) -> int:
        return len(self.spans)

    def extended(self, batches: Sequence[Options], offered: bool = True) -> "Lattice":
        words = [word for batch in batches for word in batch.targets.vocabulary.decode(batch.targets.ids)]
        word_ids = np.concatenate((self.word_ids, *(self.language_model.ids_of(b.targets) for b in batches)))
        spans = np.concatenate((self.spans, *(batch.spans for batch in batches)))
        lengths = np.concatenate((np.diff(self.offsets), *(batch.targets.lengths for batch in batches)))
        offsets = offsets_of(lengths)

        features = np.zeros((len(spans), len(self.columns)), np.float32)
        features[: len(self)] = self.features
        features[len(self) :, TO_PREVIOUS:FIXED] = _USUAL_ORIENTATIONS
        origins, first = list(self.origins), len(self)
        for batch in batches:
            features[first : first + len(batch), [self.columns[name] for name in batch.names]] = (
                batch.features
            )
            origins.append((first, batch.origin))
            first += len(batch)
        sourced, worded = spans[EDGES:, 1] > spans[EDGES:, 0], lengths[EDGES:] > 0
        counts = {WORDS: lengths[EDGES:], PHRASES: sourced & worded, INSERTIONS: ~sourced, DELETIONS: ~worded}
        for feature, count in counts.items():
            features[EDGES:, self.columns[feature.name]] = count
        guesses = np.empty(len(spans))
        guess_fluency(*self.language_model.automaton, word_ids, offsets, guesses)
        features[:, FLUENCY] = guesses
        return replace(
            self,
            spans=spans,
            offsets=offsets,
            words=self.words + words,
            word_ids=word_ids,
            features=features,
            origins=tuple(origins),
            offered=len(spans) if offered else self.offered,
        )

    @cached_property
    def is_deletion(self) -> Bool:
        return np.equal(self.offsets[1:], self.offsets[:-1])

    def words_of(self, option: int) -> list[str]:
        return self.words[self.offsets[option] : self.offsets[option + 1]]

    def segment(self, number: int) -> Segment:
        if number not in self._segments:
            start, end = self.spans[number].tolist()
            values = self.features[number].tolist()
            features = {name: values[n] for name, n in self.columns.items() if n >= FIXED and values[n]}
            first, origin = self.origins[bisect_right(self.origins, number, key=lambda batch: batch[0]) - 1]
            option = Option(start, end, tuple(self.words_of(number)), features, origin(number - first))
            source = sorted({position for unit in self.analysis.units[start:end] for position in unit.source})
            self._segments[number] = Segment(option, tuple(source))
        return self._segments[number]

    @cached_property
    def _segments(self) -> dict[int, Segment]:
        return {}
