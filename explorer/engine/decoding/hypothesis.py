"""A translation as people read it, and an edit to one."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.engine.arrays import Int64
from explorer.engine.decoding.lattice import Lattice
from explorer.engine.decoding.mutations import KINDS
from explorer.engine.decoding.processing import Analysis, Segment, Word, words_of
from explorer.engine.decoding.proposals import SWAP
from explorer.engine.decoding.scoring import CLOSING, COUNT, KIND, NEW, OPENING, START, STOP


@dataclass(frozen=True)
class Edit:
    """Replaces the segments from start to stop by new options."""

    kind: str
    start: int
    stop: int
    options: tuple[int, ...]

    @staticmethod
    def of(mutation: Int64) -> "Edit":
        row = mutation.tolist()
        return Edit(KINDS[row[KIND]].name, row[START] - 1, row[STOP] - 1, tuple(row[NEW : NEW + row[COUNT]]))


@dataclass(frozen=True, eq=False)
class Hypothesis:
    lattice: Lattice
    options: tuple[int, ...] = ()  # in target order
    locked: frozenset[int] = frozenset()  # options

    @property
    def path(self) -> Int64:
        return np.array([OPENING, *self.options, CLOSING])

    @property
    def analysis(self) -> Analysis:
        return self.lattice.analysis

    @cached_property
    def segments(self) -> tuple[Segment, ...]:
        """A deleted word is a segment with no words, and an inserted one has no source."""
        segment = self.lattice.segment
        return tuple(
            replace(segment(n), locked=True) if n in self.locked else segment(n) for n in self.options
        )

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return words_of(self.segments)

    @cached_property
    def text(self) -> str:
        return " ".join(word for option in self.options for word in self.lattice.words_of(option))

    def edited(self, edit: Edit) -> "Hypothesis":
        return replace(self, options=(*self.options[: edit.start], *edit.options, *self.options[edit.stop :]))

    def describe(self, edit: Edit) -> str:
        old, new = self.options[edit.start : edit.stop], edit.options
        if not old:
            return f"+ {self._phrases(new)}"
        if not any(map(self.lattice.words_of, new)):
            return f"− {self._phrases(old)}"
        if edit.kind == KINDS[SWAP].name:
            for turn in range(1, len(old)):
                if new == old[turn:] + old[:turn]:
                    return f"{self._phrases(old[:turn], ' ')} ↔ {self._phrases(old[turn:], ' ')}"
        return f"{self._phrases(old)} → {self._phrases(new)}"

    def _phrases(self, options: tuple[int, ...], between: str = " · ") -> str:
        return between.join(" ".join(self.lattice.words_of(option)) or "∅" for option in options)
