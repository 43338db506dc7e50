"""Moves numbers between sparse tables and the cells of sentence pairs, with no hashing.

The work goes source word by source word, through one dense row of scratch. A *segment* is a run of cells
that belong to one source word: (where its columns start, where its values start, its length).
"""

from numba import float32, uint32

from explorer.engine.alignment.lanes import LANES, load, spread, store
from explorer.engine.arrays import Float32, Int32, Int64
from explorer.engine.kernels import inner_kernel


@inner_kernel
def group_segments(rows: Int32, segments: Int32, offsets: Int64, grouped: Int32) -> None:
    """A counting sort by row. `offsets` (rows + 2,) starts as zeros, and ends with one entry to spare."""
    for row in rows:
        offsets[row + 2] += 1
    for row in range(2, len(offsets)):
        offsets[row] += offsets[row - 1]
    for segment, row in enumerate(rows):
        for field in range(3):
            grouped[offsets[row + 1], field] = segments[segment, field]
        offsets[row + 1] += 1


@inner_kernel
def look_up(
    groups: Int64,
    segments: Int32,
    columns: Int32,
    values: Float32,
    table_offsets: Int64,
    table_columns: Int32,
    table_counts: Float32,
    discount: float,
    dense: Float32,
) -> None:
    """Fills the segments' values from a table, each count c as c × c / (c + discount)."""
    for row in range(len(table_offsets) - 1):
        if groups[row] == groups[row + 1]:
            continue
        listed = table_columns[table_offsets[row] : table_offsets[row + 1]]
        counts = table_counts[table_offsets[row] : table_offsets[row + 1]]
        for k in range(len(listed)):
            dense[uint32(listed[k])] = (
                counts[k] * (counts[k] / (counts[k] + float32(discount))) if discount else counts[k]
            )
        for segment in range(groups[row], groups[row + 1]):
            wanted, found = columns[segments[segment, 0] :], values[segments[segment, 1] :]
            for k in range(segments[segment, 2]):
                found[k] = dense[uint32(wanted[k])]
        for k in range(len(listed)):
            dense[uint32(listed[k])] = 0


@inner_kernel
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
            given, counts = columns[segments[segment, 0] :], values[segments[segment, 1] :]
            for k in range(segments[segment, 2]):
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


@inner_kernel
def mix_levels(
    segments: Int32, counts: Float32, source_factors: Float32, target_factors: Float32, mixed: Float32
) -> None:
    """mixed = Σ over levels of count × source factor × target factor, where one last level counts 1.

    `counts` is (levels, cells) and the factors are (levels + 1, tokens). What lanes write past the end of a
    segment, the next segment overwrites.
    """
    levels = len(counts)
    for token in range(len(segments)):
        target, cell = segments[token, 0], segments[token, 1]
        for k in range(0, segments[token, 2], LANES):
            lanes = spread(source_factors[levels, token]) * load(target_factors[levels], target + k)
            for level in range(levels):
                factors = spread(source_factors[level, token]) * load(target_factors[level], target + k)
                lanes += load(counts[level], cell + k) * factors
            store(mixed, cell + k, lanes)
