"""Translates a few neighbouring words afresh, with a small beam search between the words around them.

This crosses the valleys that stop simple mutations, where two choices are only good together.
"""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import takewhile
from math import inf
from typing import NamedTuple

from explorer.engine.decoding.features import DISTORTION, LANGUAGE_MODEL
from explorer.engine.decoding.hypothesis import Hypothesis, Mutation
from explorer.engine.decoding.lattice import CLOSING, Lattice
from explorer.engine.decoding.left_to_right import Partial, PartialScorer, Units
from explorer.engine.decoding.mutations import GENERATORS, MERGE, RETRANSLATE, SPLIT, SWAP
from explorer.engine.decoding.refinements.likely_options import margin_of
from explorer.engine.decoding.scoring import ByFeature
from explorer.engine.switches import Switch

WINDOW = 6  # source words
REPHRASE = Switch(
    "rephrase", f"Translates up to {WINDOW} neighbouring words afresh, when nothing simpler gains."
)
KINDS = (*GENERATORS, REPHRASE)  # of mutation, in the order in which they are tried


class BeamLimits(NamedTuple):
    width: int
    threshold: float  # A partial translation this far behind its beam's best, in log probability, is dropped.
    slack: float  # Context seldom raises an option's log probability by more than this.


def beam_limits(margin: float) -> BeamLimits:
    """Chooses a narrow beam where only likely options are tried. Word tables need the wide one."""
    return BeamLimits(10, 8.0, 3.0) if margin == inf else BeamLimits(5, 7.0, 2.0)


def windows(hypothesis: Hypothesis) -> Iterator[tuple[int, int]]:
    """Yields the longest runs of unlocked segments that cover from two to WINDOW source words."""
    options, stop = hypothesis.options, 0
    for start in range(len(options)):
        last_stop, stop = stop, max(stop, start)
        while (
            stop < len(options)
            and options[stop] not in hypothesis.locked
            and len(hypothesis.units(options[start : stop + 1])) <= WINDOW
        ):
            stop += 1
        if stop > last_stop and len(hypothesis.units(options[start:stop])) >= 2:
            yield start, stop


def simplest_kind(old: Sequence[int], new: Sequence[int]) -> Switch:
    """Names the replacing of some options by others after the simple mutation that has its shape, if any."""
    if len(old) == 1:
        return RETRANSLATE if len(new) == 1 else SPLIT
    return MERGE if len(new) == 1 else SWAP if sorted(old) == sorted(new) else REPHRASE


class Rephraser(PartialScorer):
    """Searches each window of a hypothesis, and counts the partial translations that it scores."""

    def __init__(self, lattice: Lattice, weights: ByFeature, off: frozenset[str]) -> None:
        super().__init__(lattice, weights, off)
        self._limits, self.work = beam_limits(margin_of(weights, off)), 0
        self._future = cache(self._best_estimate)

    def __call__(self, hypothesis: Hypothesis) -> Iterator[Mutation]:
        """Yields the best other translations of each window, without the segments that stay at either end."""
        for start, stop in windows(hypothesis):
            old = hypothesis.options[start:stop]
            for new in self._translate(hypothesis, start, stop):
                same_end = same_at_start(old[::-1], new[::-1])
                removed, added = old[: len(old) - same_end], new[: len(new) - same_end]
                same = same_at_start(removed, added)
                kind = simplest_kind(removed[same:], added[same:])
                if added[same:] and kind.name not in self.choices.off:
                    yield Mutation(kind.name, start + same, stop - same_end, added[same:])

    def _translate(self, hypothesis: Hypothesis, start: int, stop: int) -> list[tuple[int, ...]]:
        """Finds the best translations of a window. Beam n holds the partial ones of n of its words."""
        units = tuple(hypothesis.units(hypothesis.options[start:stop]))
        following = (*hypothesis.options, CLOSING)[stop]
        root = reduce(self.extended, hypothesis.options[:start], Partial(()))
        beams = [[Partial(units, (), root.history, root.previous)], *([] for _ in units)]
        threshold = self._limits.threshold * abs(self.weights[LANGUAGE_MODEL.name])
        for beam in beams[:-1]:
            for old in beam:
                if old.promise >= beam[0].promise - threshold:
                    for span in self.next_spans(old.left):
                        self._grow(old, span, following, beams[len(units) - len(old.left) + len(span)])
        return [finished.options for finished in beams[-1]]

    def _grow(self, old: Partial, span: range, following: int, beam: list[Partial]) -> None:
        """Offers a beam the partial translation with each of a span's options, while one may still enter."""
        fluency, distortion = abs(self.weights[LANGUAGE_MODEL.name]), self.weights[DISTORTION.name]
        ahead = self.ahead(tuple(n for n in old.left if n not in span), self.choices.options(span)[0])
        hope = old.score - distortion * abs(span.start - self.lattice.span(old.previous).stop) + ahead
        for option in self.choices.options(span):
            worst = beam[-1].promise if len(beam) == self._limits.width else -inf
            floor = max(worst, beam[0].promise - self._limits.threshold * fluency) if beam else -inf
            if hope + self.estimates[option] + self._limits.slack * fluency < floor:
                return
            new, self.work = self.extended(old, option), self.work + 1
            if not new.left:  # The words after the window depend on how it ends.
                after = self.extended(new._replace(score=0.0), following).score
                new = new._replace(promise=new.promise + (after - self.estimates[following]))
            self._admit(new, beam)

    def _ahead(self, left: Units, previous: int) -> float:
        """Estimates the rest as the kernels do, with no jump but the first."""
        jump = abs(left[0] - self.lattice.span(previous).stop) if left else 0
        return self._future(left) - self.weights[DISTORTION.name] * jump

    def _best_estimate(self, left: Units) -> float:
        ways = ((self.choices.options(span)[0], left[len(span) :]) for span in self._first_spans(left))
        return max((self.estimates[n] + self._future(rest) for n, rest in ways), default=-inf if left else 0)

    def _admit(self, new: Partial, beam: list[Partial]) -> None:
        """Keeps a beam's best in order, and only the better of two that will go on alike."""
        distinct: dict[object, Partial] = {}
        for each in sorted([*beam, new], key=lambda each: -each.promise):
            end = self.lattice.span(each.previous).stop
            distinct.setdefault((each.left, each.history, end), each)
        beam[:] = [each for each in distinct.values() if each.promise > -inf][: self._limits.width]


def same_at_start(old: Sequence[int], new: Sequence[int]) -> int:
    return sum(takewhile(bool, (a == b for a, b in zip(old, new, strict=False))))
