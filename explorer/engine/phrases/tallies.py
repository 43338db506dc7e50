"""A tally says how often a phrase or a phrase pair was counted, in all and in each reordering orientation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.engine.arrays import Float32, Int64, blocks
from explorer.engine.phrases.compiled.kernels import number_rows

# A tally's columns. Orientations are to the previous and then the next phrase: monotone, swapped, apart.
COUNT, ORIENTATION_COUNTS, TALLY_WIDTH = 0, slice(1, 7), 7


@dataclass(frozen=True, eq=False)
class Tallies:
    """Each entry has a tally. Millions of entries share a few thousand, which are kept once."""

    numbers: NDArray[np.unsignedinteger[Any]]  # (entries,) each one's row, in as few bytes as will do
    rows: Float32  # (distinct tallies, TALLY_WIDTH)

    @staticmethod
    def of(rows: Float32) -> "Tallies":
        """Takes (entries, TALLY_WIDTH) rows, which are compared by their bits."""
        slots = np.full(2 << len(rows).bit_length(), -1, np.int32)
        firsts, numbers = np.empty((2, len(rows)), np.int32)
        count = number_rows(rows.view(np.int32), slots, firsts, numbers)
        return Tallies(numbers.astype(np.min_scalar_type(count)), rows[firsts[:count]])

    @staticmethod
    def joined(parts: Sequence["Tallies"]) -> "Tallies":
        whole = Tallies.of(np.concatenate([part.rows for part in parts]))
        renumbered = np.split(whole.numbers, np.cumsum([len(part.rows) for part in parts])[:-1])
        numbers = [new[part.numbers] for new, part in zip(renumbered, parts, strict=True)]
        return Tallies(np.concatenate(numbers), whole.rows)

    @staticmethod
    def of_counts(counts: Float32) -> "Tallies":
        """Makes the tallies of (entries,) whose orientations are not known."""
        distinct, numbers = np.unique(counts, return_inverse=True)
        rows = np.zeros((len(distinct), TALLY_WIDTH), np.float32)
        rows[:, COUNT] = distinct
        return Tallies(numbers.astype(np.min_scalar_type(len(rows))), rows)

    def counts(self, entries: Int64 | slice) -> Float32:
        return np.asarray(self.rows[:, COUNT][self.numbers[entries]])

    def orientations(self, entries: Int64) -> Float32:
        """Gives (entries, 6) counts."""
        return self.rows.take(self.numbers[entries], axis=0)[:, ORIENTATION_COUNTS]

    @cached_property
    def uses(self) -> Int64:
        """Counts the entries that have each of the (distinct tallies,)."""
        parts = (np.bincount(self.numbers[b], minlength=len(self.rows)) for b in blocks(len(self.numbers)))
        return sum(parts, np.zeros(len(self.rows), np.int64))

    @cached_property
    def sightings(self) -> Float32:
        """Counts the boxes behind each of the (distinct tallies,), or else takes its count."""
        boxes = self.rows[:, ORIENTATION_COUNTS].sum(axis=1) / 2
        return np.where(boxes > 0, boxes, self.rows[:, COUNT])
