"""Runs the climb of `greedy` as a search: by the kernels, from several glosses, and with our refinements."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, zip_longest

import numpy as np

from explorer.engine.arrays import Float64, Int64
from explorer.engine.decoding.carrying.restoring import is_reordered, order_bound
from explorer.engine.decoding.compiled.search import CompiledSearch, GreedyClimb, mutations_of
from explorer.engine.decoding.compiled.varying import variations
from explorer.engine.decoding.gloss import GLOSS, likeliest_options, longest_phrases, word_by_word
from explorer.engine.decoding.hypothesis import Hypothesis, Mutation
from explorer.engine.decoding.mutations import mutations
from explorer.engine.decoding.processing import words_of
from explorer.engine.decoding.refinements.rephrasing import KINDS, REPHRASE, Rephraser
from explorer.engine.decoding.search import Route, Search
from explorer.engine.switches import Switch

SEVERAL_STARTS = Switch(
    "several starts", "Climbs from a word-by-word gloss too, and keeps the better result."
)


@dataclass(eq=False)
class GreedySearch(Search):
    switches = (*KINDS, SEVERAL_STARTS)
    refinements = (REPHRASE, SEVERAL_STARTS)

    def __post_init__(self) -> None:
        self.compiled = CompiledSearch(self.lattice, self.weights, self.off)
        likelihood = np.einsum("of,f->o", self.lattice.features, self.likelihood)
        likeliest = likeliest_options(self.lattice, likelihood)
        self._words, phrases = word_by_word(self.lattice, likeliest), longest_phrases(self.lattice, likeliest)
        # The different glosses by name, simplest first, since each may lead to another peak.
        self.glosses = {} if SEVERAL_STARTS.name in self.off else {"word by word": self._words}
        if not self.glosses or phrases.options != self._words.options:
            self.glosses["longest phrases"] = phrases

    def route(self) -> Route:
        (name, winner), *_ = (climbs := self._climbs()).items()
        peaks = {name: each.score for name, each in climbs.items()}
        return Route(GLOSS, name, winner.start, list(mutations_of(winner.mutations)), peaks)

    def best(self) -> Hypothesis:
        return next(iter(self._climbs().values())).end

    def onward(self, start: Hypothesis, is_allowed: Callable[[Hypothesis], bool]) -> Iterator[Mutation]:
        """Climbs on. Where the best mutation is not allowed, it takes the best that is."""

        def gaining(current: Hypothesis) -> Iterator[Mutation]:
            yield from mutations_of(self.compiled.climb(current, most_steps=1).mutations)
            others = self.compiled.neighbours(current)
            yield from mutations_of(others[others["gain"] > self.compiled.rounding])

        while allowed := next((each for each in gaining(start) if is_allowed(start.mutated(each))), None):
            start = start.mutated(allowed)
            yield allowed

    def rivals(self, hypothesis: Hypothesis) -> Iterator[Mutation]:
        return mutations_of(self.compiled.neighbours(hypothesis, always_rephrases=False))

    def candidates(self, trials: Float64, size: int) -> tuple[Int64, Float64]:
        """Lists the climbs' ends and starts, the sets of mutations that gain in a trial, and single ones.

        The hypotheses that a climb visits would not do, since they are near-copies of one translation.
        """
        climbs = self._climbs().values()
        paths = variations(self.compiled, [c.end for c in climbs] + [c.start for c in climbs], trials, size)
        return paths, self.compiled.features(paths)

    def work(self) -> int:
        """Counts the hypotheses that the plain form scores in all climbs, with rephrasing's partial ones."""
        rephraser, count = Rephraser(self.lattice, self.weights, self.off), 0
        for each in self._climbs().values():
            taken = list(mutations_of(each.mutations))
            visited = accumulate(taken, Hypothesis.mutated, initial=each.start)
            for current, best in zip_longest(visited, taken):
                simple = list(mutations(current, rephraser.choices))
                is_stuck = best not in simple and REPHRASE.name not in self.off
                count += len(simple) + (len(list(rephraser(current))) if is_stuck else 0)
        return count + rephraser.work

    def _climbs(self) -> dict[str, GreedyClimb]:
        """Climbs from each gloss, and puts the winner first. Of equals, the simplest gloss wins."""
        climbs = {name: self.compiled.climb(gloss) for name, gloss in self.glosses.items()}
        top = max(each.score for each in climbs.values()) - self.compiled.rounding
        ranked = sorted(climbs.items(), key=lambda each: each[1].score < top)
        return self._in_order(ranked[0][1].end) or dict(ranked)

    def _in_order(self, best: Hypothesis) -> dict[str, GreedyClimb]:
        """Climbs again if %s has crossed %d, with every other one of them locked so that none can."""
        typed, gloss = best.analysis.typed, self._words
        bound = order_bound(typed) if typed and len(typed.carried) > 1 else []
        if len(bound) < 2 or not is_reordered(words_of(best.segments, with_links=True), bound):
            return {}
        locked = frozenset(n for n in gloss.options if set(self.lattice.segment(n).source) & set(bound[1::2]))
        held = self.compiled.climb(replace(gloss, locked=locked))
        return {"word by word, with placeholders held in order": held}
