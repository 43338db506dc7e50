"""A count table holds the counts of the word pairs that have any, as a sparse matrix.

Tables are added up with no hashing: row by row, through one dense row of scratch.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.compiled.lanes import AHEAD, LANES, prefetch
from explorer.engine.arrays import Bool, Float32, Float64, Int32, Int64, offsets_of, ranges
from explorer.engine.corpus.text import UNKNOWN
from explorer.engine.kernels import kernel, uint32, uint64

# A run of values that belong to one row: where its columns start, where its values start, and how many
SEGMENT = np.dtype([("column", np.int32), ("value", np.int32), ("length", np.int32)])
Arrays = tuple[Int64, Int32, Float32]  # a table's offsets, columns and counts
_SAME = np.zeros(0, np.int32)  # as the new columns, where they stay as they are


@dataclass(frozen=True, eq=False)
class CountTable:
    """Rows are source words and columns target words, in either direction. A row is in no order."""

    offsets: Int64  # (rows + 1,)
    columns: Int32  # (entries,)
    counts: Float32  # (entries,)
    width: int

    @staticmethod
    def with_room(height: int, width: int, entries: int = 0) -> "CountTable":
        """Makes an empty table, for a kernel to fill."""
        arrays = np.zeros(height + 1, np.int64), np.empty(entries, np.int32), np.empty(entries, np.float32)
        return CountTable(*arrays, width)

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.offsets) - 1, self.width

    @property
    def arrays(self) -> Arrays:
        return self.offsets, self.columns, self.counts

    def is_sound(self) -> bool:
        return bool(
            self.columns.shape == self.counts.shape == (self.offsets[-1],)
            and np.diff(self.offsets, prepend=0).min() >= 0
            and self.columns.view(np.uint32).max(initial=0) < self.width
        )

    def ids(self, side: int) -> Int32:
        """Lists each entry's source word for side 0, or its target word for side 1."""
        rows = np.arange(self.shape[0], dtype=np.int32)
        return self.columns if side else rows.repeat(np.diff(self.offsets))

    def line(self, side: int, word: int) -> tuple[Int32, Float32]:
        """Gives a source word's row or a target word's column: the other side's words, and the counts."""
        if side == 0:
            row = slice(self.offsets[word], self.offsets[word + 1])
            return self.columns[row], self.counts[row]
        entries = np.flatnonzero(self.columns == word)
        return (np.searchsorted(self.offsets, entries, "right") - 1).astype(np.int32), self.counts[entries]

    def dense(self, rows: Int32, columns: Int32) -> Float64:
        """Looks up the counts of some source words with some target words: (rows, columns)."""
        distinct, places = np.unique(columns, return_inverse=True)
        part, found = self.part(rows, distinct), np.zeros((len(rows), len(distinct)))
        found[part.ids(0), part.columns] = part.counts
        return found[:, places]

    def where(self, kept: Bool) -> "CountTable":
        entries = np.flatnonzero(kept)
        offsets = np.searchsorted(entries, self.offsets)
        return CountTable(offsets, self.columns[entries], self.counts[entries], self.width)

    def part(self, rows: Int32, columns: Int32) -> "CountTable":
        """Keeps some rows and distinct columns, numbered anew. One that is UNKNOWN is empty."""
        new_ids = np.full(self.width + 1, UNKNOWN, np.int32)
        new_ids[columns] = np.arange(len(columns))
        entries, offsets = ranges(*(self.offsets[rows + n] * (rows != UNKNOWN) for n in (0, 1)))
        part = CountTable(offsets, new_ids[self.columns[entries]], self.counts[entries], len(columns))
        return part.where(part.columns != UNKNOWN)

    def added_up(self, rows: Int64, height: int, width: int, columns: Int32 = _SAME) -> "CountTable":
        """Sums the counts into a new table, given each row's row there, and maybe each column's column."""
        segments = np.empty(len(rows), SEGMENT)
        segments["column"] = segments["value"] = self.offsets[:-1]
        segments["length"] = np.diff(self.offsets)
        grouped = RowSegments.of(rows.astype(np.int32), segments, self.columns, height)
        return grouped.add_up(self.counts, width, 0.0, columns)

    def prune(self, least: float, by_column: Float32) -> Float32:
        """Drops the counts up to `least` of both their row's total and their column's. Gives the rows'."""
        by_row = np.empty(self.shape[0], np.float32)
        _prune(*self.arrays, least, by_row, by_column)
        self.release_room()
        return by_row

    def release_room(self) -> None:
        for array in (self.columns, self.counts):
            array.resize(self.offsets[-1], refcheck=False)


class SomeRows(NamedTuple):
    """These are a part of a table's counts."""

    rows: Int64  # their numbers in the whole
    table: CountTable


def filled_rows(table: CountTable, numbers: Int64) -> SomeRows:
    """Leaves out the empty rows. `numbers` says which row of the whole each row is."""
    rows = np.flatnonzero(np.diff(table.offsets))
    return SomeRows(numbers[rows], replace(table, offsets=np.append(0, table.offsets[rows + 1])))


def add_together(parts: list[SomeRows], height: int) -> CountTable:
    """Sums the parts of a table. It empties the list on the way, to save memory."""
    rows, size = np.concatenate([part.rows for part in parts]), sum(len(part.table) for part in parts)
    stacked, row = CountTable.with_room(len(rows), parts[0].table.width, size), 0
    while parts:
        table, start = parts.pop(0).table, stacked.offsets[row]
        stacked.offsets[row : row + len(table.offsets)] = start + table.offsets
        stacked.columns[start : start + len(table)] = table.columns
        stacked.counts[start : start + len(table)] = table.counts
        row += table.shape[0]
    return stacked.added_up(rows, height, stacked.width)


class RowSegments(NamedTuple):
    """These are segments, grouped by the row of a table that each belongs to."""

    groups: Int64  # (rows + 1,)
    segments: np.ndarray  # (segments,) of SEGMENT
    columns: Int32  # that they point into

    @staticmethod
    def of(rows: Int32, segments: np.ndarray, columns: Int32, height: int) -> "RowSegments":
        groups, grouped = offsets_of(np.bincount(rows, minlength=height)), np.empty_like(segments)
        group(rows, segments, groups.copy(), grouped)
        return RowSegments(groups, grouped, columns)

    def add_up(self, values: Float32, width: int, least: float, columns: Int32 = _SAME) -> CountTable:
        """Sums the values that exceed `least`."""
        room = int(np.count_nonzero(values > least)) if least else len(values)
        table = CountTable.with_room(len(self.groups) - 1, width, room + 1)
        _add_up(self, values, least, columns, table.arrays, np.zeros(width, np.float32))
        table.release_room()
        return table


@kernel
def group(rows: Int32, items: np.ndarray, places: Int64, grouped: np.ndarray) -> None:
    """Sorts items by their rows. `places` says where each row's next one goes."""
    for n, row in enumerate(rows):
        grouped[places[row]] = items[n]
        places[row] += 1


@kernel
def _add_up(
    rows: RowSegments, values: Float32, least: float, new: Int32, table: Arrays, dense: Float32
) -> None:
    """Fills a table, whose arrays have an entry to spare."""
    (groups, segments, columns), (offsets, listed, sums), size = rows, table, 0
    for row in range(len(offsets) - 1):
        for n in range(groups[row], groups[row + 1]):
            coming = segments[min(n + AHEAD, len(segments) - 1)]
            for k in range(0, 4 * LANES, LANES):
                prefetch(columns, coming["column"] + k)
                prefetch(values, coming["value"] + k)
            given, counts = columns[segments[n]["column"] :], values[segments[n]["value"] :]
            for k in range(segments[n]["length"]):
                if counts[k] > least:
                    listed[uint64(size)] = column = uint32(new[uint32(given[k])] if len(new) else given[k])
                    size += dense[column] == 0  # No branch: it could not be predicted.
                    dense[column] += counts[k]
        offsets[row + 1] = size
        for entry in range(offsets[row], size):
            column = uint32(listed[uint64(entry)])
            sums[uint64(entry)], dense[column] = dense[column], 0


@kernel
def _prune(
    offsets: Int64, columns: Int32, counts: Float32, least: float, by_row: Float32, by_column: Float32
) -> None:
    kept = start = 0
    for row in range(len(by_row)):
        total, stop = 0.0, offsets[row + 1]
        for entry in range(start, stop):
            total += counts[uint64(entry)]
        for entry in range(start, stop):
            column, count = columns[uint64(entry)], counts[uint64(entry)]
            columns[uint64(kept)], counts[uint64(kept)] = column, count
            kept += count > least * min(total, by_column[uint32(column)])
        by_row[row], offsets[row + 1], start = total, kept, stop
