"""Finds where a span of the source's words lands in the target."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.engine.alignment.links.links import Cell
from explorer.engine.alignment.settings import DEFAULT_THRESHOLD
from explorer.engine.arrays import Bool, Float32, Int64

LEAST = 0.15  # the probability that a landing's first and last words need
SURE = 0.7  # from which a word is taken in even if it translates nothing new
GAP = 0.1  # the most that a word costs for being unlinked
RIVAL = 0.5  # what it costs for being linked outside the span


@dataclass(frozen=True, eq=False)
class LinkedWords:
    source: Sequence[str]
    target: Sequence[str]
    links: Float32  # (source, target) probabilities
    regions: Int64 | None = None  # (target + 1,) of the gaps. A landing starts and stops in the same region.

    @cached_property
    def is_word(self) -> list[Bool]:
        """Marks each side's tokens that are not punctuation."""
        sides = self.source, self.target
        return [np.array([any(map(str.isalnum, word)) for word in side], bool) for side in sides]

    def landings(self, spans: Sequence[range], room: range | None = None) -> list[range]:
        """Lands spans apart from one another, the surest first. One that finds no words is empty."""
        free = np.array([room is None or j in room for j in range(len(self.target))], bool)
        found, best = [range(0)] * len(spans), self.links.max(axis=1, initial=0)
        for n in sorted((n for n, span in enumerate(spans) if span), key=lambda n: -best[spans[n]].mean()):
            found[n] = self._landing(spans[n], free)
            free[found[n]] = False
        return found

    def outside(self, span: range) -> Float32:
        """Gives each target word's best probability with a source word that is not in the span."""
        return np.asarray(np.delete(self.links, span, axis=0).max(axis=0, initial=0))

    def _landing(self, span: range, free: Bool) -> range:
        """Chooses the free words that translate most of the span, and least of anything else."""
        own, outside = self.links[span], self.outside(span)
        inside = own.max(axis=0)
        gains = np.where(free, np.maximum(inside - SURE, -GAP) - RIVAL * outside, -np.inf)
        may_end = (inside >= LEAST) & (self.is_word[1] | ~self.is_word[0][span].all())
        best, found = -np.inf, range(0)
        for start in np.flatnonzero(may_end & free).tolist():
            scores = gains[start:].cumsum() + np.maximum.accumulate(own[:, start:], axis=1).sum(axis=0)
            scores[~may_end[start:]] = -np.inf
            if self.regions is not None:
                scores[self.regions[start + 1 :] != self.regions[start]] = -np.inf
            if scores.max() > best:
                best, found = scores.max(), range(start, start + int(scores.argmax()) + 1)
        return found

    def gap(self, position: int, gaps: Sequence[int]) -> int:
        """Chooses the target's gap that fewest links cross, for the gap before a source word."""
        moved = self.links[position:].sum(axis=0) - self.links[:position].sum(axis=0)
        return gaps[int(np.append(0, moved.cumsum())[list(gaps)].argmin())]


def overruled(probabilities: Float32, links: Iterable[Cell]) -> Float32:
    """Makes 1 or 0 of the cells in which a term, a correction or another rule has overruled the model."""
    linked = np.zeros_like(probabilities)
    for cell in links:
        linked[cell] = 1
    return np.where(linked == (probabilities >= DEFAULT_THRESHOLD), probabilities, linked)


def carried_labels(labels: Sequence[str], words: LinkedWords) -> tuple[list[str], list[range]]:
    """Gives the target's BIO labels, and the source's entities that found no words. It reads BIOES too."""
    spans: list[range] = []
    for n, label in enumerate(labels):
        if n and label[0] in "IEL" and labels[n - 1][0] in "BI" and labels[n - 1][1:] == label[1:]:
            spans[-1] = range(spans[-1].start, n + 1)
        elif label != "O":
            spans.append(range(n, n + 1))
    carried, landings = ["O"] * len(words.target), words.landings(spans)
    for span, landing in zip(spans, landings, strict=True):
        for j in landing:
            carried[j] = "IB"[j == landing.start] + labels[span.start][1:]
    return carried, [span for span, landing in zip(spans, landings, strict=True) if not landing]
