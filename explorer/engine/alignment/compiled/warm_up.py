"""IBM 1 under agreement is counted source word by source word, so that only the counts worth keeping exist.

Every two words that meet get a count, and most are pruned at once. A cell's count is the product of its two
t's, which depend on its words alone, and of its two tokens' *scales*: one over each normaliser. So one pass
over the blocks finds the scales, and one over the source words makes each row whole, pools it and prunes it.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.compiled.blocks import CellLayout, PairBlock, over_blocks
from explorer.engine.alignment.compiled.count_table import CountTable
from explorer.engine.alignment.compiled.e_step import row_loader, translation_probabilities
from explorer.engine.alignment.compiled.lanes import LANES, first, load, prefetch, spread, store, total
from explorer.engine.alignment.compiled.m_step import BlockCounts, Level
from explorer.engine.alignment.compiled.rows import SomeRows, in_order
from explorer.engine.alignment.compiled.spelling import are_close, bonus, similarity
from explorer.engine.alignment.compiled.table_kernels import (
    AHEAD,
    LINE,
    RowLoader,
    WordFactors,
    load_rows,
    t_of,
)
from explorer.engine.alignment.memory import block_size
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.models.refinements.counts import LEAST_SHARE
from explorer.engine.alignment.settings import Direction
from explorer.engine.alignment.words import LEVELS
from explorer.engine.arrays import Float32, Float64, Int32, Int64, offsets_of
from explorer.engine.kernels import float32, float64, kernel, uint32, uint64
from explorer.engine.parallel import in_parallel
from explorer.engine.steps import Progress, Steps


class SourceTokens(NamedTuple):
    """These are the source tokens, grouped by word, and the target sentences that they meet."""

    groups: Int64  # (source words + 1,)
    pairs: Int32  # (source tokens,)
    scales: Float32  # (source tokens,)
    cells: Int64  # (source words,) how many each has
    target_offsets: Int64  # (pairs + 1,)
    target_ids: Int32  # (target tokens,)
    target_scales: Float32  # (target tokens,)


class Spellings(NamedTuple):
    """This is what the bonus for spelling needs of each word of one language."""

    bigrams: Int64
    letters: Int32
    weights: Float64


class OpenRows(NamedTuple):
    """These are the rows of one word, its stem and its root, while they are added up, and the closed ones."""

    sums: Float64  # (LEVELS, target words)
    listed: Int32  # (LEVELS, target words + 1) the columns that have a sum
    sizes: Int64  # (LEVELS,) of those lists
    columns: Int32  # (LEVELS, room) of the closed rows, end to end
    counts: Float32  # (LEVELS, room)
    kept: Int64  # (LEVELS,) how much of the room is taken


class Margins(NamedTuple):
    """These are the rows' lengths and totals, as they are found, and the columns' totals, known before."""

    lengths: Int64  # (LEVELS, source words)
    by_row: Float32  # (LEVELS, source words)
    by_column: Float32  # (LEVELS, target words)


def count_by_word(
    model: Model, blocks: Sequence[PairBlock], threads: int | None
) -> Steps[tuple[BlockCounts, list[list[Level]]]]:
    """Gives what `count_by_block` gives, in less time and far less memory."""
    source, target = model.words
    counts, occurrences, by_column = yield from _find_scales(model, blocks, threads)
    pooled = [np.bincount(ids, by_column, len(target)) for ids in target.levels]
    margins = Margins(
        np.zeros(source.levels.shape, np.int64),
        np.zeros(source.levels.shape, np.float32),
        np.array(pooled, np.float32),
    )
    margins.by_column[1:] *= model.settings.back_off
    shares, parts = _shares(model, occurrences.cells), []
    for part in in_parallel(partial(_rows_of, model, occurrences, margins), shares, threads):
        parts.append(part)
        yield Progress("Counting", (1 + len(parts) / len(shares)) / 2)
    del occurrences

    levels = []
    for level in range(LEVELS):
        height, width = source.size(level), target.size(level)
        (columns, offsets), (values, _) = (in_order([p.pop(0) for p in parts], height) for _ in range(2))
        table = CountTable(offsets, columns, values.view(np.float32), width)
        levels.append(Level(table, (margins.by_row[level, :height], margins.by_column[level, :width])))
    return counts, [levels]


def _find_scales(
    model: Model, blocks: Sequence[PairBlock], threads: int | None
) -> Steps[tuple[BlockCounts, SourceTokens, Float64]]:
    """Also gives NULL's counts with the likelihood, and each target word's total count."""
    source, target = blocks[0].corpus.source, blocks[0].corpus.target
    groups = offsets_of(model.words[0].frequencies)
    found = SourceTokens(
        groups,
        np.empty(groups[-1], np.int32),
        np.empty(groups[-1], np.float32),
        np.zeros(len(groups) - 1, np.int64),
        target.offsets,
        target.ids,
        np.empty(len(target.ids), np.float32),
    )
    places, counts, by_column = groups.copy(), BlockCounts.none(model.words), np.zeros(len(model.words[1]))
    for n, (part, scales, totals) in enumerate(over_blocks(partial(_scales_of, model), blocks, threads)):
        _note_scales(blocks[n].pairs, source.offsets, source.ids, scales[0], scales[1], places, found)
        counts.add(part)
        by_column += totals
        yield Progress("Counting", (n + 1) / len(blocks) / 2)
    return counts, found, by_column


def _scales_of(model: Model, block: PairBlock) -> tuple[BlockCounts, list[Float32], Float64]:
    """Gives each direction's (produced tokens,) scales, and what the block adds to each target word."""
    counts, scales = BlockCounts.none(model.words), []
    null = [model.factors.null[d].take(block.sides[1 - d].ids) for d in Direction]
    sums = [np.append(each, np.zeros(LANES, np.float32)) for each in null]
    agreed = np.zeros_like(sums[0])
    forward, reverse = translation_probabilities(model, block)
    _sum_pairs(forward, reverse, block.layout(Direction.FORWARD), sums[0], sums[1], agreed)
    for d in Direction:
        given, produced, normalisers = block.sides[d], block.sides[1 - d], sums[d][:-LANES]
        scales.append(np.reciprocal(normalisers))
        counts.null[d] += np.bincount(produced.ids, null[d] * scales[d], len(counts.null[d]))
        choices = (produced.lengths * np.log(given.lengths + model.settings.null)).sum()
        counts.log_likelihoods[d] = np.log(normalisers).sum(dtype=np.float64) - choices
    totals = np.bincount(block.sides[1].ids, agreed[:-LANES] * scales[0], len(model.words[1]))
    return counts, scales, totals.astype(np.float64)


def _shares(model: Model, cells: Int64) -> list[Int64]:
    """Cuts the source words into shares of about equal work, with all the words of a root together."""
    source, target = model.words
    order = source.by_stem
    work = offsets_of((np.minimum(cells, len(target)) + cells // 4)[order])
    roots = np.flatnonzero(np.diff(source.levels[-1, order], prepend=-1))
    size = block_size(int(cells.sum())) // 8 + 1
    return np.split(order, roots[1:][np.diff(work[roots] // size) > 0])


def _rows_of(model: Model, occurrences: SourceTokens, margins: Margins, words: Int64) -> list[SomeRows]:
    """Gives the columns and then the counts of some source words' rows, level after level."""
    (source, target), settings = model.words, model.settings
    room = np.minimum(occurrences.cells[words], len(target)).sum() + 1
    found = OpenRows(
        np.zeros((LEVELS, len(target))),
        np.empty((LEVELS, len(target) + 1), np.int32),
        np.zeros(LEVELS, np.int64),
        np.empty((LEVELS, room), np.int32),
        np.empty((LEVELS, room), np.float32),
        np.zeros(LEVELS, np.int64),
    )
    _count_rows(
        words,
        occurrences,
        (model.factors.source, model.factors.target),
        row_loader(model, Direction.FORWARD),
        tuple(Spellings(m.given.bigrams, m.given.letters, m.spelling) for m in model.mixtures),
        target.parents,
        LEVELS if settings.back_off else 1,
        LEAST_SHARE * settings.pruning,
        found,
        margins,
    )
    parts = []
    for level, ids in enumerate(source.levels[:, words]):
        rows = ids[np.diff(ids, prepend=-1) != 0].astype(np.int64)
        offsets = offsets_of(margins.lengths[level, rows])
        parts += [
            SomeRows(rows, offsets, x[level, : offsets[-1]].copy()) for x in (found.columns, found.counts)
        ]
    return parts


@kernel
def _sum_pairs(
    forward: Float32, reverse: Float32, layout: CellLayout, columns: Float32, rows: Float32, agreed: Float32
) -> None:
    """Adds forward t to its target token in `columns`, and reverse t to its source token in `rows`.

    A target token's `agreed` becomes the sum of its cells' counts, but for its own scale.
    """
    cell_offsets, source_offsets, target_offsets, _ = layout
    for pair in range(len(cell_offsets) - 1):
        cell, start = cell_offsets[pair], target_offsets[pair]
        m = target_offsets[pair + 1] - start
        for token in range(source_offsets[pair], source_offsets[pair + 1]):
            lanes = spread(0)
            for j in range(0, m, LANES):
                lanes += first(load(reverse, cell + j), m - j, spread(0))
            rows[token] += total(lanes)
            scale = spread(float32(1) / rows[token])
            for j in range(0, m, LANES):
                t, posterior = (
                    first(load(forward, cell + j), m - j, spread(0)),
                    load(reverse, cell + j) * scale,
                )
                store(columns, start + j, load(columns, start + j) + t)
                store(agreed, start + j, load(agreed, start + j) + t * posterior)
            cell += m


@kernel
def _note_scales(
    pairs: Int64,
    offsets: Int64,
    ids: Int32,
    forward: Float32,
    reverse: Float32,
    places: Int64,
    found: SourceTokens,
) -> None:
    """Enters a block's tokens. `places` (source words,) says where each word's next occurrence goes."""
    i = j = 0
    for pair in pairs:
        start, stop = found.target_offsets[pair], found.target_offsets[pair + 1]
        for token in range(start, stop):
            found.target_scales[token] = forward[j]
            j += 1
        for token in range(offsets[pair], offsets[pair + 1]):
            word = ids[token]
            found.pairs[places[word]], found.scales[places[word]] = pair, reverse[i]
            found.cells[word] += stop - start
            places[word] += 1
            i += 1


@kernel
def _count_rows(
    words: Int64,
    occurrences: SourceTokens,
    factors: tuple[WordFactors, WordFactors],
    loader: RowLoader,
    spellings: tuple[Spellings, ...],
    parents: tuple[Int32, ...],
    depth: int,
    least: float,
    rows: OpenRows,
    margins: Margins,
) -> None:
    (sources, targets), (own, others), sums, listed = factors, spellings, rows.sums[0], rows.listed[0]
    for n, word in enumerate(words):
        rows.sizes[0] = _add_scales(occurrences, word, sums, listed)
        load_rows(loader, sources.ids[word])
        bigrams = own.bigrams[word]
        for entry in range(rows.sizes[0]):
            other = uint32(listed[uint64(entry)])
            forward, reverse = t_of(loader.dense, sources, word, targets, other)
            if are_close(bigrams, others.bigrams[other]):
                share = bonus(similarity(own.letters[word], others.letters[other]))
                forward = float32(forward + own.weights[word] * share)
                reverse = float32(reverse + others.weights[other] * share)
            sums[other] = sums[other] * forward * reverse
        for level in range(depth):
            row = sources.ids[word, level]
            if n + 1 < len(words) and sources.ids[words[n + 1], level] == row:
                break
            if level + 1 < depth:
                _pool_row(rows, level, parents[level])
            _close_row(rows, level, row, least, margins)


@kernel
def _add_scales(occurrences: SourceTokens, word: int, sums: Float64, listed: Int32) -> int:
    """Sums the products of the two scales over a word's cells, by target word, and counts those words."""
    groups, pairs, scales, _, offsets, ids, target_scales = occurrences
    size, last = 0, len(pairs) - 1
    for n in range(groups[word], groups[word + 1]):
        prefetch(offsets, pairs[min(n + 2 * AHEAD, last)])
        coming = offsets[pairs[min(n + AHEAD, last)]]
        for k in range(0, 3 * LINE, LINE):
            prefetch(ids, coming + k)
            prefetch(target_scales, coming + k)
        scale = float64(scales[n])
        for token in range(offsets[pairs[n]], offsets[pairs[n] + 1]):
            other = uint32(ids[uint64(token)])
            listed[uint64(size)] = other
            size += sums[other] == 0
            sums[other] += scale * target_scales[uint64(token)]
    return size


@kernel
def _pool_row(rows: OpenRows, level: int, parents: Int32) -> None:
    sums, listed = rows.sums[level], rows.listed[level]
    pooled, pooled_list, size = rows.sums[level + 1], rows.listed[level + 1], rows.sizes[level + 1]
    for entry in range(rows.sizes[level]):
        column = uint32(listed[uint64(entry)])
        parent = uint32(parents[column])
        pooled_list[uint64(size)] = parent
        size += pooled[parent] == 0
        pooled[parent] += sums[column]
    rows.sizes[level + 1] = size


@kernel
def _close_row(rows: OpenRows, level: int, row: int, least: float, margins: Margins) -> None:
    """Keeps the counts that are over `least` of their row's total or their column's, and clears the row."""
    sums, listed, by_column = rows.sums[level], rows.listed[level], margins.by_column[level]
    columns, counts, kept, whole = rows.columns[level], rows.counts[level], rows.kept[level], 0.0
    for entry in range(rows.sizes[level]):
        whole += sums[uint32(listed[uint64(entry)])]
    for entry in range(rows.sizes[level]):
        column = uint32(listed[uint64(entry)])
        count, sums[column] = sums[column], 0
        columns[uint64(kept)], counts[uint64(kept)] = column, count
        kept += count > least * min(whole, float64(by_column[column]))
    margins.by_row[level, row], margins.lengths[level, row] = whole, kept - rows.kept[level]
    rows.kept[level], rows.sizes[level] = kept, 0
