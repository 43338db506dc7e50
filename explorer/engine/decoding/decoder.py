"""A decoder is a translator with weights and switches. It runs the search on lines of text."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import chain, islice
from typing import TypeVar

import numpy as np

from explorer.engine.arrays import Float64, offsets_of
from explorer.engine.decoding.carrying.typed import read_sentence
from explorer.engine.decoding.features import COUNTS, FIXED, ORIENTATIONS, PHRASE_SOURCE
from explorer.engine.decoding.greedy import GreedyStep, climb
from explorer.engine.decoding.greedy_search import GreedySearch
from explorer.engine.decoding.hypothesis import Hypothesis
from explorer.engine.decoding.lattice import EDGES, Lattice
from explorer.engine.decoding.mutations import mutations
from explorer.engine.decoding.refinements.likely_options import LIKELY_OPTIONS
from explorer.engine.decoding.refinements.reordering import REORDERING
from explorer.engine.decoding.refinements.rephrasing import REPHRASE, Rephraser
from explorer.engine.decoding.refinements.source_context import CONTEXT_FEATURES, SOURCE_CONTEXT
from explorer.engine.decoding.refinements.sparse_counts import DISCOUNTING, RARITY, SPARSE_FEATURES
from explorer.engine.decoding.refinements.word_parts import WORD_PARTS
from explorer.engine.decoding.search import Search
from explorer.engine.decoding.stack import StackSearch
from explorer.engine.decoding.translator import Translator
from explorer.engine.language_model.compiled.automaton import automaton_of
from explorer.engine.parallel import over_chunks
from explorer.engine.steps import Steps
from explorer.engine.switches import Switch
from explorer.engine.tuning.nbest import NBestLists

S = TypeVar("S")
T = TypeVar("T")

SEARCHES: dict[str, type[Search]] = {"greedy": GreedySearch, "stack": StackSearch}

_CHUNK = 32  # sentences
_TRIALS = 150  # random weights, under which tuning's candidates would win
_SPREAD = (0.3, 2.0)  # of those, relative to the weights
# Two threads that prepare searches would pass the GIL to and fro at every array. So one searches meanwhile.
_PREPARING = threading.Lock()
# The refinements that are features. Switched off, these weigh nothing.
_FEATURES_OF = {REORDERING: ORIENTATIONS, SOURCE_CONTEXT: CONTEXT_FEATURES, **SPARSE_FEATURES}


@dataclass(frozen=True)
class Decoder:
    translator: Translator
    weights: Mapping[str, float] = field(default_factory=dict)  # one that is missing has its default
    off: frozenset[str] = frozenset()  # the names of switches
    search_name: str = "greedy"  # one of SEARCHES

    @cached_property
    def all_weights(self) -> dict[str, float]:
        """Every feature's weight as the search uses it, in the order of the translator's names."""
        unused = {f.name for switch, some in _FEATURES_OF.items() if switch.name in self.off for f in some}
        weights = {f.name: float(self.weights.get(f.name, f.weight)) for f in self.translator.features}
        return {name: 0.0 if name in unused else weight for name, weight in weights.items()}

    @cached_property
    def vector(self) -> Float64:
        """The same weights as an array (features,)."""
        return np.array(list(self.all_weights.values()), np.float64)

    @cached_property
    def switches(self) -> tuple[Switch, ...]:
        """Lists all that can be switched off: in the score, in the search, and before and after it."""
        return *self._score_switches, *SEARCHES[self.search_name].switches, *self.translator.switches

    @cached_property
    def refinements(self) -> tuple[Switch, ...]:
        """Lists the switches that are no part of the paper's method."""
        ours = {*self._score_switches, *SEARCHES[self.search_name].refinements, WORD_PARTS}
        return tuple(s for s in self.switches if s in ours or s.name in self.translator.beyond_the_paper)

    def translate(self, lines: Sequence[str]) -> Steps[list[str]]:
        """Gives a line for each line, and translates a paragraph sentence by sentence."""
        spans = list(map(self.translator.sentences, lines))
        sentences = [line[slice(*span)] for line, some in zip(lines, spans, strict=True) for span in some]
        texts = iter((yield from self._in_chunks("Translating", self._translate, sentences)))
        return [
            self.translator.joined(line, some, list(islice(texts, len(some))))
            for line, some in zip(lines, spans, strict=True)
        ]

    def lattices(self, lines: Sequence[str]) -> Steps[list[Lattice]]:
        look_up = partial(self.translator.lattices, off=self.off)
        return self._in_chunks("Looking up translations", look_up, lines)

    def nbest_lists(self, lattices: Sequence[Lattice], size: int = 100, seed: int = 0) -> Steps[NBestLists]:
        """Lists up to `size` candidates a sentence. The decoder's own is first; others may lack capitals."""
        weights, random = self.vector, np.random.default_rng(seed)
        spread = np.geomspace(*_SPREAD, _TRIALS)[:, None] * (abs(weights) + np.median(abs(weights))) / 2
        trials = weights + spread * random.standard_normal(spread.shape)
        lists = yield from self.each("Translating", partial(self._candidates, trials, size), lattices)
        return NBestLists(
            [text for texts, _ in lists for text in texts],
            np.concatenate([np.zeros((0, len(weights))), *(features for _, features in lists)]),
            offsets_of([len(texts) for texts, _ in lists]),
        )

    def each(self, task: str, work: Callable[[S], T], items: Sequence[S]) -> Steps[list[T]]:
        """Works through sentences on all cores."""
        return self._in_chunks(task, lambda chunk: list(map(work, chunk)), items)

    def search(self, lattice: Lattice) -> Search:
        return SEARCHES[self.search_name](lattice, self.all_weights, self.off, self._likelihood)

    def plain_climb(self, start: Hypothesis) -> Iterator[GreedyStep]:
        """Climbs by the plain form, which scores every neighbour from scratch and keeps them all."""
        rephraser = Rephraser(start.lattice, self.all_weights, self.off)
        simple = partial(mutations, choices=rephraser.choices)
        return climb(start, self.all_weights, [simple] if REPHRASE.name in self.off else [simple, rephraser])

    def words_of(self, text: str) -> list[str]:
        """Puts target text that someone typed into the form that the search uses."""
        target = self.translator.target
        tokens = read_sentence(text, target.tokens(text), None).texts
        return self.translator.processing.search_form(list(map(target.classed, tokens)))

    def text_of(self, hypothesis: Hypothesis) -> str:
        return self.translator.text_of(hypothesis, self.off)

    def _in_chunks(
        self, task: str, work: Callable[[Sequence[S]], list[T]], items: Sequence[S]
    ) -> Steps[list[T]]:
        automaton_of(self.translator.language_model)  # Built here, or every thread would build it.
        chunks = yield from over_chunks(task, lambda start, stop: work(items[start:stop]), len(items), _CHUNK)
        return list(chain.from_iterable(chunks))

    def _translate(self, lines: Sequence[str]) -> list[str]:
        with _PREPARING:
            lattices = self.translator.lattices(lines, self.off)
            searches = list(map(self.search, lattices))
        return [self.text_of(best) for best in [search.best() for search in searches]]

    def _candidates(self, trials: Float64, size: int, lattice: Lattice) -> tuple[list[str], Float64]:
        paths, features = self.search(lattice).candidates(trials, size)
        best, *others = (tuple(path[path >= EDGES].tolist()) for path in paths)
        translator, typed, words_of = self.translator, lattice.analysis.typed, cache(lattice.words_of)
        if translator.processing.switches or (typed and not typed.is_plain):
            texts = [self.text_of(Hypothesis(lattice, options)) for options in others]
        else:  # With no rules to run, the words need only be joined.
            texts = [translator.target.join([*chain(*map(words_of, options))]) for options in others]
        return [self.text_of(Hypothesis(lattice, best)), *texts], features

    @cached_property
    def _likelihood(self) -> Float64:
        """A gloss goes by the sources' own features at their default weights, however the rest is tuned."""
        defaults = Decoder(self.translator, {count.name: 0 for count in COUNTS}, self.off).all_weights
        own = [defaults[name] if column >= FIXED else 0.0 for name, column in self.translator.columns.items()]
        return np.array(own)

    @property
    def _score_switches(self) -> list[Switch]:
        """Lists the refinements that depend on this system's features."""
        needs = {**_FEATURES_OF, DISCOUNTING: (RARITY,), LIKELY_OPTIONS: (PHRASE_SOURCE,)}
        return [s for s, features in needs.items() if any(f.name in self.translator.names for f in features)]
