"""A hypothesis is a whole translation, as options in target order. A mutation turns it into a neighbour."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from explorer.engine.decoding.lattice import Lattice
from explorer.engine.decoding.processing import Analysis, Segment, Word, words_of


class Mutation(NamedTuple):
    """Replaces a hypothesis's segments from start to stop by new options."""

    kind: str
    start: int
    stop: int
    options: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """Covers each source unit once. An option in its place here is a segment."""

    lattice: Lattice
    options: tuple[int, ...] = ()  # their numbers in the lattice, in target order
    locked: frozenset[int] = frozenset()  # the options that no mutation may replace

    def mutated(self, mutation: Mutation) -> "Hypothesis":
        options = (*self.options[: mutation.start], *mutation.options, *self.options[mutation.stop :])
        return Hypothesis(self.lattice, options, self.locked)

    def units(self, options: Sequence[int]) -> list[int]:
        """Lists the source units that some options cover, in source order."""
        return sorted(unit for option in options for unit in self.lattice.span(option))

    @property
    def analysis(self) -> Analysis:
        return self.lattice.analysis

    @cached_property
    def segments(self) -> tuple[Segment, ...]:
        """Gives the options in order. A deletion has no words, and an insertion no source."""
        free = self.lattice.segment
        return tuple(replace(free(n), locked=True) if n in self.locked else free(n) for n in self.options)

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return words_of(self.segments)

    @cached_property
    def text(self) -> str:
        return " ".join(word for segment in self.segments for word in segment.words)

    @property
    def word_ids(self) -> list[int]:
        """Gives the words as the language model numbers them."""
        return [word for option in self.options for word in self.lattice.ids_of(option)]
