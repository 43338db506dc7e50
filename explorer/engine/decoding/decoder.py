"""A translation system with its weights and switches."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from typing import TypeVar

import numpy as np

from explorer.engine.arrays import Float64, Int64
from explorer.engine.corpus.tokenizer import fold
from explorer.engine.decoding.climbing import LEAST_GAIN
from explorer.engine.decoding.features import COUNTS
from explorer.engine.decoding.glosses import LONGEST_PHRASES, WORD_BY_WORD, glosses
from explorer.engine.decoding.lattice import Lattice
from explorer.engine.decoding.mutations import SEVERAL_STARTS, kind_bits
from explorer.engine.decoding.scoring import FIXED
from explorer.engine.decoding.search import Climb, Search
from explorer.engine.decoding.translator import Translator
from explorer.engine.parallel import over_chunks
from explorer.engine.steps import Steps

Item = TypeVar("Item")
T = TypeVar("T")

_SENTENCES_A_CHUNK = 16


@dataclass(frozen=True, eq=False)
class Decoder:
    translator: Translator
    weights: Mapping[str, float] = field(default_factory=dict)  # one that is missing has its default
    off: frozenset[str] = frozenset()  # the names of switches

    @cached_property
    def vector(self) -> Float64:
        """(features,) the weights, in the order of the translator's names."""
        return np.array([self.weights.get(f.name, f.weight) for f in self.translator.features], np.float64)

    @cached_property
    def named(self) -> Int64:
        """(features,) the search's column for each of those."""
        return np.array([self.translator.columns[name] for name in self.translator.names])

    def translate(self, lines: Sequence[str]) -> Steps[list[str]]:
        return self.each("Translating", self._translate, lines)

    def lattices(self, lines: Sequence[str]) -> Steps[list[Lattice]]:
        return self.each("Looking up translations", partial(self.translator.lattice, off=self.off), lines)

    def each(self, task: str, work: Callable[[Item], T], items: Sequence[Item]) -> Steps[list[T]]:
        """Works through sentences on all cores."""
        _ = self.translator.language_model.automaton  # Built here, or every thread would build it.
        chunks = yield from over_chunks(
            task,
            lambda start, stop: [work(item) for item in items[start:stop]],
            len(items),
            _SENTENCES_A_CHUNK,
        )
        return list(chain.from_iterable(chunks))

    def search(self, lattice: Lattice, locked: Collection[int] = ()) -> Search:
        return Search(lattice, self._by_column(self.vector), kind_bits(self.off), locked)

    def glosses(self, lattice: Lattice) -> dict[str, Int64]:
        paths = glosses(lattice, np.einsum("of,f->o", lattice.features, self._gloss_weights))
        if SEVERAL_STARTS.name in self.off:
            return {LONGEST_PHRASES: paths[LONGEST_PHRASES]}
        if np.array_equal(paths[WORD_BY_WORD], paths[LONGEST_PHRASES]):
            del paths[LONGEST_PHRASES]
        return paths

    def climbs(self, search: Search) -> dict[str, Climb]:
        """The climb from each gloss. The winner is first; of equals, the one from the simplest gloss."""
        climbs = {name: search.climb(path) for name, path in self.glosses(search.lattice).items()}
        top = max(climb.score for climb in climbs.values())
        return dict(sorted(climbs.items(), key=lambda item: item[1].score < top - LEAST_GAIN))

    def words_of(self, text: str) -> list[str]:
        """Target text that someone typed, in the form that the search uses."""
        tokens = self.translator.target.split(text)
        return self.translator.processing.search_form([fold(token) for token in tokens])

    def text_of(self, lattice: Lattice, path: Int64) -> str:
        segments = [lattice.segment(option) for option in path[1:-1].tolist()]
        return self.translator.finish(lattice, segments, self.off)[1]

    def _translate(self, line: str) -> str:
        lattice = self.translator.lattice(line, self.off)
        winner, *_ = self.climbs(self.search(lattice)).values()
        return self.text_of(lattice, winner.end)

    @cached_property
    def _gloss_weights(self) -> Float64:
        """A gloss goes by the sources' own features at their default weights, however the rest is tuned."""
        weights = self._by_column(Decoder(self.translator, {count.name: 0 for count in COUNTS}).vector)
        weights[:FIXED] = 0
        return weights

    def _by_column(self, vector: Float64) -> Float64:
        weights = np.zeros(len(self.translator.columns))
        weights[self.named] = vector
        return weights
