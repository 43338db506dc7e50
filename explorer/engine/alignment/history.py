"""A history runs EM on a corpus, and gives the model after any iteration.

Training is deterministic, so past models are never stored. They are worked out again when they are asked
for, and kept as far as they fit in a fixed amount of memory.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import TypeVar, overload

import numpy as np

from explorer.engine.alignment.compiled.blocks import PairBlock, blocks_of, usable
from explorer.engine.alignment.compiled.m_step import count_by_block, count_densely, first_model, maximise
from explorer.engine.alignment.compiled.warm_up import count_by_word
from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.model import DirectionCounts, Model
from explorer.engine.alignment.models import MODELS
from explorer.engine.alignment.settings import AlignmentSettings
from explorer.engine.alignment.words import Expressions, Words
from explorer.engine.arrays import Bool, Float64, Int32
from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.errors import InputError
from explorer.engine.parallel import in_parallel
from explorer.engine.steps import Progress, Steps, as_part, drain

T = TypeVar("T")

BUDGET = 256_000_000  # bytes of past models
_EXCERPTS = 128  # pairs times models, at most
_SMALL = 1_000_000  # pairs of words, of which a dense table is quicker than compiling kernels
_BYTES_A_COUNT, _BYTES_A_WORD = 8, 200
_OTHER_TEXT = "The alignment was trained on other text than this. Build it again."


class History(Sequence[Model]):
    """`history[k]` is the model after k iterations. Several jobs may use it at once."""

    def __init__(
        self,
        bitext: Bitext,
        settings: AlignmentSettings,
        trained: Bool,  # (pairs,) those that give counts
        corrections: tuple[Correction, ...] = (),  # that constrain the E-step
        threads: int | None = None,
        budget: int | None = None,
    ) -> None:
        if len(trained) != len(bitext) or (trained & ~usable(bitext)).any():
            raise InputError(_OTHER_TEXT)
        self.bitext, self.settings, self.trained, self.corrections = bitext, settings, trained, corrections
        self.perplexities: dict[int, Float64] = {}  # (2,) of each model that has had its E-step
        self._threads, self._room = threads, BUDGET if budget is None else budget
        self._kept: dict[int, Model] = {}
        words = len(bitext.source.vocabulary) * len(bitext.target.vocabulary)
        is_plain = settings.is_published and not MODELS[settings.model].is_sharp
        # Training has a budget of its own, and needs the kernels for its links anyway.
        self._is_small = budget is None and is_plain and max(words, 50 * len(bitext.source.ids)) <= _SMALL
        self._latest: dict[int, Model] = {}  # one that did not fit, so that the next is one iteration away
        # The last two sets of source and target words that were asked about, with each iteration's excerpt
        self._excerpts: list[tuple[tuple[frozenset[int], frozenset[int]], dict[int, Model]]] = []

    def resume(self, model: Model, perplexity: Float64) -> None:
        """Takes over from earlier training: its last model, and its (models, 2) perplexities."""
        for text, words in zip((self.bitext.source, self.bitext.target), model.words, strict=True):
            if not np.array_equal(self._trained_part(text).frequencies, words.frequencies):
                raise InputError(_OTHER_TEXT)
        self.words, self.perplexities = model.words, dict(enumerate(perplexity))
        self._kept[len(perplexity) - 1] = model

    def lengthened(self, iterations: int) -> "History":
        """Gives a history with more iterations, which starts from this one's and adds nothing to it."""
        longer = copy(self)
        longer.settings = replace(self.settings, iterations=iterations)
        longer.perplexities, longer._kept = {**self.perplexities}, {**self._kept}
        longer._excerpts = [(words, {**found}) for words, found in self._excerpts]
        return longer

    def __len__(self) -> int:
        return self.settings.total_iterations + 1

    @overload
    def __getitem__(self, index: int) -> Model: ...
    @overload
    def __getitem__(self, index: slice) -> list[Model]: ...
    def __getitem__(self, index: int | slice) -> Model | list[Model]:
        chosen = range(len(self))[index]
        return [self[n] for n in chosen] if isinstance(chosen, range) else drain(self.after(chosen))

    def after(
        self, iteration: int, task: str = "Running EM", known: Mapping[int, Model] = {}
    ) -> Steps[Model]:
        """Gives `self[iteration]`, from the nearest model before it that is kept, or is `known`."""
        at_hand = {**self._kept, **self._latest, **known}
        start = max((n for n in at_hand if n <= iteration), default=0)
        model = at_hand.get(start) or self._keep(0, first_model(self.settings, self.words))
        for n in range(start + 1, iteration + 1):
            stretch = (n - start - 1) / (iteration - start), (n - start) / (iteration - start)
            label = f"{task}: {self.settings.label(n)}"
            counts = yield from as_part(self._count(n - 1, model), label, *stretch)
            longest = np.maximum(self.bitext.source.lengths, self.bitext.target.lengths)[self.trained].max()
            model = self._keep(n, maximise(model, counts, self.settings.kind(n), longest))
            yield Progress(label, stretch[1])
        return model

    def each(self, function: Callable[[Model], Steps[T]], task: str) -> Steps[list[T]]:
        """Applies a function to every model in turn."""
        found, last = [], dict[int, Model]()
        for n in range(len(self)):
            stretch = n / len(self), (n + 1) / len(self)
            model = yield from as_part(self.after(n, known=last), task, *stretch)
            last = {n: model}  # Another job may replace the latest.
            found.append((yield from as_part(function(model), task, stretch[1], stretch[1])))
        return found

    def about(self, pair: int) -> Steps[list[Model]]:
        """Gives every model, as far as it concerns a pair and its neighbours, which then take no time."""
        size = max(_EXCERPTS >> len(self).bit_length(), 1)  # A longer history's run lies within a shorter's.
        run = self.bitext.select(np.arange(pair - pair % size, len(self.bitext))[:size])
        return self.excerpts(run.source.ids, run.target.ids)

    def excerpts(self, source: Int32, target: Int32) -> Steps[list[Model]]:
        """Gives every model, or for one that does not fit in memory what it says of some given words."""
        words = frozenset(source.tolist()), frozenset(target.tolist())
        known = [each for each in self._excerpts if all(map(frozenset.issubset, words, each[0]))]
        (source_words, target_words), found = known[0] if known else (words, {})
        if not known:
            self._excerpts = [*self._excerpts[-1:], (words, found)]
        ids = np.fromiter(source_words, np.int32), np.fromiter(target_words, np.int32)
        last: dict[int, Model] = {}
        for n in range(len(found), len(self)):
            task = f"Running EM: {self.settings.label(n)}"
            model = yield from as_part(self.after(n, known=last), task, n / len(self), (n + 1) / len(self))
            last = {n: model}
            found[n] = model if n in self._kept else model.excerpt(*ids)
        return [found[n] for n in range(len(self))]

    def perplexity(self) -> Steps[Float64]:
        """Gives the perplexity per produced word, in each direction: (models, 2)."""
        for n in range(len(self)):
            if n not in self.perplexities:
                yield from self._count(n, (yield from self.after(n)))
        return np.array([self.perplexities[n] for n in range(len(self))])

    def constraint_on(self, pair: int) -> Correction | None:
        return next((each for each in self.corrections if each.pair == pair), None)

    @cached_property
    def words(self) -> tuple[Words, Words]:
        def describe(text: Text) -> Words:
            text, settings = self._trained_part(text), self.settings
            expressions = Expressions.of(text) if settings.one_to_many or settings.teaching else None
            return replace(Words.of(text.vocabulary, text.frequencies), expressions=expressions)

        source, target = in_parallel(describe, (self.bitext.source, self.bitext.target), self._threads)
        return source, target

    @cached_property
    def blocks(self) -> list[PairBlock]:
        return blocks_of(self.bitext, np.flatnonzero(self.trained), self.words, self.corrections)

    def _trained_part(self, text: Text) -> Text:
        return text if self.trained.all() else text.select(np.flatnonzero(self.trained))

    def note_likelihood(self, iteration: int, log_likelihoods: Float64) -> None:
        produced = [words.usage.tokens for words in self.words[::-1]]
        self.perplexities.setdefault(iteration, np.exp(-log_likelihoods / produced))

    def _count(self, iteration: int, model: Model) -> Steps[list[DirectionCounts]]:
        if self._is_small:
            counts, log_likelihoods = count_densely(model, self.bitext.select(np.flatnonzero(self.trained)))
        else:
            count = count_by_word if model.is_warming_up and self.settings.agreement else count_by_block
            counts, log_likelihoods = yield from count(model, self.blocks, self._threads)
        self.note_likelihood(iteration, log_likelihoods)
        return counts

    def _keep(self, iteration: int, model: Model) -> Model:
        tables = {table for each in model.estimates for table in each.tables}
        size = _BYTES_A_COUNT * sum(map(len, tables)) + _BYTES_A_WORD * sum(map(len, model.words))
        if iteration not in self._kept and size <= self._room:
            self._kept[iteration], self._room = model, self._room - size
        else:
            self._latest = {iteration: model}
        return model
