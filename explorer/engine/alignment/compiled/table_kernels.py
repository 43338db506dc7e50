"""These kernels move numbers between sparse tables and the cells of sentence pairs, with no hashing.

The work goes source word by source word, through one dense row of scratch. A *segment* is a run of cells
that belong to one source word: (where its columns start, where its values start, its length).
"""

from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.compiled.lanes import mix, prefetch
from explorer.engine.alignment.words import LEVELS
from explorer.engine.arrays import Float32, Float64, Int32, Int64
from explorer.engine.kernels import float32, kernel, uint32, uint64

COLUMNS, VALUES, LENGTH = range(3)  # the fields of a segment
LINE = 16  # numbers in a cache line
AHEAD = 6  # Segments lie all over memory, so each is fetched this long before its turn.


class WordFactors(NamedTuple):
    """These are one language's, laid out so that one fetch serves both directions."""

    factors: Float32  # (words, LEVELS + 1, directions)
    ids: Int32  # (words, LEVELS)


class RowLoader(NamedTuple):
    """A loader spreads out the discounted counts of one source word, its stem and its root."""

    tables: tuple[tuple[Int64, Int32, Float32], ...]  # each level's offsets, columns and counts
    discount: float
    dense: Float32  # (LEVELS, target words)
    loaded: Int32  # (LEVELS,) the row that each level holds, or -1


@kernel
def list_segments(source_offsets: Int64, target_offsets: Int64, segments: Int32) -> None:
    """Gives each source token of some pairs its row of the pair's matrix."""
    cell = 0
    for pair in range(len(source_offsets) - 1):
        start, length = target_offsets[pair], target_offsets[pair + 1] - target_offsets[pair]
        for token in range(source_offsets[pair], source_offsets[pair + 1]):
            segments[token, COLUMNS], segments[token, VALUES], segments[token, LENGTH] = start, cell, length
            cell += length


@kernel
def group_segments(rows: Int32, segments: Int32, offsets: Int64, grouped: Int32) -> None:
    """Sorts by row, by counting. `offsets` (rows + 2,) starts as zeros, with one entry to spare."""
    for row in rows:
        offsets[row + 2] += 1
    for row in range(2, len(offsets)):
        offsets[row] += offsets[row - 1]
    for segment, row in enumerate(rows):
        for field in range(3):
            grouped[offsets[row + 1], field] = segments[segment, field]
        offsets[row + 1] += 1


@kernel
def load_rows(loader: RowLoader, ids: Int32) -> None:
    """Loads a row at each level, given their (LEVELS,) ids."""
    tables, discount, dense, loaded = loader
    for level in range(LEVELS):
        (offsets, listed, counts), row, old = tables[level], ids[level], loaded[level]
        if row != old:
            line = dense[level]
            for entry in range(offsets[max(old, 0)], offsets[old + 1]):
                line[uint32(listed[uint64(entry)])] = 0
            for entry in range(offsets[row], offsets[row + 1]):
                count = counts[uint64(entry)]
                kept = count * (count / (count + float32(discount))) if discount else count
                line[uint32(listed[uint64(entry)])] = kept
            loaded[level] = row


@kernel
def t_of(
    dense: Float32, sources: WordFactors, word: int, targets: WordFactors, other: int
) -> tuple[np.float32, np.float32]:
    """Gives t both ways: Σ over levels of count × source factor × target factor; one last level counts 1."""
    stem, root = uint32(targets.ids[other, 1]), uint32(targets.ids[other, 2])
    return mix(  # type: ignore[no-any-return]
        dense[0, other], dense[1, stem], dense[2, root], sources.factors, word, targets.factors, other
    )


@kernel
def look_up(
    groups: Int64,
    segments: Int32,
    columns: Int32,
    order: Int64,
    sources: WordFactors,
    targets: WordFactors,
    loader: RowLoader,
    forward: Float32,
    reverse: Float32,
) -> None:
    """Fills cells with t. `order` keeps the words of a stem together, so that its row is loaded once."""
    for word in order:
        if groups[word] == groups[word + 1]:
            continue
        load_rows(loader, sources.ids[word])
        for segment in range(groups[word], groups[word + 1]):
            coming = segments[min(segment + AHEAD, len(segments) - 1)]
            for k in range(0, 3 * LINE, LINE):
                prefetch(columns, coming[COLUMNS] + k)
                prefetch(forward, coming[VALUES] + k)
                prefetch(reverse, coming[VALUES] + k)
            token, cell = segments[segment, COLUMNS], segments[segment, VALUES]
            for k in range(segments[segment, LENGTH]):
                other = uint32(columns[uint64(token + k)])
                both = t_of(loader.dense, sources, word, targets, other)
                forward[uint64(cell + k)], reverse[uint64(cell + k)] = both


@kernel
def add_up(
    groups: Int64,
    segments: Int32,
    columns: Int32,
    values: Float32,
    least: float,
    table_offsets: Int64,
    table_columns: Int32,
    table_counts: Float32,
    dense: Float32,
) -> None:
    """Sums the segments' values that exceed `least` into a new table, whose arrays have an entry to spare."""
    size = 0
    for row in range(len(table_offsets) - 1):
        for segment in range(groups[row], groups[row + 1]):
            coming = segments[min(segment + AHEAD, len(segments) - 1)]
            for k in range(0, 4 * LINE, LINE):
                prefetch(columns, coming[COLUMNS] + k)
                prefetch(values, coming[VALUES] + k)
            given, counts = columns[segments[segment, COLUMNS] :], values[segments[segment, VALUES] :]
            for k in range(segments[segment, LENGTH]):
                if counts[k] > least:
                    column = uint32(given[k])
                    table_columns[size] = column
                    size += dense[column] == 0  # No branch: it could not be predicted.
                    dense[column] += counts[k]
        table_offsets[row + 1] = size
        for entry in range(table_offsets[row], size):
            column = uint32(table_columns[entry])
            table_counts[entry] = dense[column]
            dense[column] = 0


@kernel
def add_margins(offsets: Int64, columns: Int32, counts: Float32, by_row: Float64, by_column: Float64) -> None:
    for row in range(len(by_row)):
        total = 0.0
        for entry in range(offsets[row], offsets[row + 1]):
            total += counts[uint64(entry)]
            by_column[uint32(columns[uint64(entry)])] += counts[uint64(entry)]
        by_row[row] = total
