"""IBM 1 under agreement is counted source word by source word, so that only the counts worth keeping exist.

Every two words that meet get a count, and most are pruned at once. A cell's count is the product of its two
t's, which depend on its words alone, and of its two tokens' *scales*: one over each normaliser. So one pass
over the blocks finds the scales, and one over the source words makes each row whole, pools it and prunes it.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.compiled.blocks import CellValues, PairBlock, over_blocks
from explorer.engine.alignment.compiled.count_table import Arrays, CountTable, SomeRows, add_together, group
from explorer.engine.alignment.compiled.e_step import translation_probabilities
from explorer.engine.alignment.compiled.ibm import log_choices
from explorer.engine.alignment.compiled.lanes import AHEAD, LANES, first, load, prefetch, spread, store, total
from explorer.engine.alignment.compiled.look_up import RowLoader, load_rows, t_of
from explorer.engine.alignment.compiled.m_step import Counted, Sums, pool_and_prune
from explorer.engine.alignment.compiled.spelling import are_close, similarity
from explorer.engine.alignment.memory import block_size
from explorer.engine.alignment.model import Model
from explorer.engine.alignment.models.refinements import spelling
from explorer.engine.alignment.settings import Direction
from explorer.engine.alignment.words import LEVELS
from explorer.engine.arrays import Float32, Float64, Int32, Int64, offsets_of, select_rows
from explorer.engine.kernels import float32, float64, kernel, uint32, uint64
from explorer.engine.parallel import in_parallel
from explorer.engine.steps import Progress, Steps

_TOKEN = np.dtype([("pair", np.int32), ("scale", np.float32)])
_bonus = kernel(spelling.bonus)

Spellings = tuple[
    tuple[Int64, Int32, Float64], ...
]  # each side's words' bigrams, letters, and weight for spelling


class Tokens(NamedTuple):
    """These are the source tokens, grouped by word, and the target sentences that they meet."""

    groups: Int64  # (source words + 1,)
    source: np.ndarray  # (source tokens,) of _TOKEN
    target_offsets: Int64  # (pairs + 1,)
    target_ids: Int32  # (target tokens,)
    target_scales: Float32  # (target tokens,)


def count_by_word(model: Model, blocks: list[PairBlock], threads: int | None) -> Steps[Counted]:
    """Gives what `count_by_block` gives, in less time and far less memory."""
    source, target, groups = model.words[0], blocks[0].corpus.target, offsets_of(model.words[0].frequencies)
    scales = np.empty(len(target.ids), np.float32)
    tokens = Tokens(groups, np.empty(groups[-1], _TOKEN), target.offsets, target.ids, scales)
    places, cells, sums = groups.copy(), np.zeros(len(source), np.int64), None
    scaled = over_blocks(partial(_scale, model, scales), blocks, threads)
    for done, (more, ids, found, more_cells) in enumerate(scaled, 1):
        group(ids, found, places, tokens.source)
        sums, cells = more.plus(sums), cells + more_cells
        yield Progress("Counting", done / len(blocks) / 2)
    assert sums

    shares, parts = _shares(model, cells), [list[SomeRows]() for _ in range(LEVELS)]
    by_row = [np.zeros(source.size(level), np.float32) for level in range(LEVELS)]
    count = partial(_rows_of, model, tokens, cells, sums.column_totals(model, 0))
    for done, (levels, totals) in enumerate(in_parallel(count, shares, threads), 1):
        for level, part in enumerate(levels):
            parts[level].append(part)
            by_row[level][part.rows] = totals[level]
        yield Progress("Counting", (1 + done / len(shares)) / 2)
    del count, tokens, scales
    return sums.with_tables(model, [list(map(add_together, parts, map(len, by_row)))], by_row)


def _scale(model: Model, target_scales: Float32, block: PairBlock) -> tuple[Sums, Int32, np.ndarray, Int64]:
    """Notes the target tokens' scales. Gives the source tokens with theirs, and each source word's cells."""
    both, (source, target) = translation_probabilities(model, block), block.sides
    null, log_likelihoods = [], []
    sums = [np.append(each.null, np.zeros(LANES, np.float32)) for each in both]
    _sum_pairs(both[0], both[1].cells, sums[0], sums[1], agreed := np.zeros_like(sums[0]))
    scales = [np.reciprocal(each[:-LANES]) for each in sums]
    for d, values in enumerate(both):
        null.append(np.bincount(block.sides[1 - d].ids, values.null * scales[d], len(model.words[1 - d])))
        log_sums = np.log(sums[d][:-LANES]).sum(dtype=np.float64)
        log_likelihoods.append(log_sums - log_choices(values, model.settings.null))
    by_column = np.bincount(target.ids, agreed[:-LANES] * scales[0], len(model.words[1]))
    target_scales[select_rows(block.corpus.target.offsets, block.pairs)[0]] = scales[0]
    tokens = np.empty(len(source.ids), _TOKEN)
    tokens["pair"], tokens["scale"] = block.pairs.repeat(source.lengths), scales[1]
    cells = np.bincount(source.ids, block.segments["length"], len(model.words[0])).astype(np.int64)
    found = np.array(log_likelihoods), np.zeros((2, 0, 0), np.float32), *null, by_column[None]
    return Sums._make(found), source.ids, tokens, cells


def _shares(model: Model, cells: Int64) -> list[Int64]:
    """Cuts the source words into shares of about equal work, with all the words of a root together."""
    (source, target), order = model.words, model.words[0].by_stem
    work = offsets_of((np.minimum(cells, len(target)) + cells // 4)[order])
    roots = np.flatnonzero(np.diff(source.levels[-1, order], prepend=-1))
    size = block_size(int(cells.sum())) // 4 + 1
    return np.split(order, roots[1:][np.diff(work[roots] // size) > 0])


def _rows_of(
    model: Model, tokens: Tokens, cells: Int64, by_column: list[Float32], words: Int64
) -> tuple[list[SomeRows], list[Float32]]:
    width, loader = len(model.words[1]), model.row_loader(Direction.FORWARD)
    table = CountTable.with_room(len(words), width, np.minimum(cells[words], width).sum() + 1)
    spellings = tuple((each.given.bigrams, each.given.letters, each.spelling) for each in model.mixtures)
    _count_rows(words, tokens, loader, spellings, table.arrays, np.zeros(width))
    table.release_room()
    return pool_and_prune(model, SomeRows(words, table), by_column)


@kernel
def _sum_pairs(
    forward: CellValues, reverse: Float32, columns: Float32, rows: Float32, agreed: Float32
) -> None:
    """Adds forward t to its target token in `columns`, and reverse t to its source token in `rows`.

    A target token's `agreed` becomes the sum of its cells' counts, but for its own scale.
    """
    cells, _, offsets, source, target, _ = forward
    for pair in range(len(offsets) - 1):
        cell, start, m = offsets[pair], target[pair], target[pair + 1] - target[pair]
        for token in range(source[pair], source[pair + 1]):
            lanes = spread(0)
            for j in range(0, m, LANES):
                lanes += first(load(reverse, cell + j), m - j, spread(0))
            rows[token] += total(lanes)
            scale = spread(float32(1) / rows[token])
            for j in range(0, m, LANES):
                t = first(load(cells, cell + j), m - j, spread(0))
                store(columns, start + j, load(columns, start + j) + t)
                store(agreed, start + j, load(agreed, start + j) + t * (load(reverse, cell + j) * scale))
            cell += m


@kernel
def _count_rows(
    words: Int64, tokens: Tokens, loader: RowLoader, spellings: Spellings, table: Arrays, sums: Float64
) -> None:
    """Fills a table with a row for each word. `sums` (target words,) is scratch."""
    (bigrams, letters, weights), (other_bigrams, other_letters, other_weights) = spellings
    offsets, columns, counts = table
    for row, word in enumerate(words):
        offsets[row + 1] = _add_scales(tokens, word, sums, columns, offsets[row])
        load_rows(loader, word)
        own = bigrams[word]
        for entry in range(offsets[row], offsets[row + 1]):
            other = uint32(columns[uint64(entry)])
            forward, reverse = t_of(loader, word, other)
            if are_close(own, other_bigrams[other]):
                alike = similarity(letters[word], other_letters[other])
                forward += float32(_bonus(weights[word], alike))
                reverse += float32(_bonus(other_weights[other], alike))
            counts[uint64(entry)], sums[other] = sums[other] * forward * reverse, 0


@kernel
def _add_scales(tokens: Tokens, word: int, sums: Float64, listed: Int32, size: int) -> int:
    """Sums the products of the two scales over a word's cells, by target word, and lists those words."""
    groups, source, offsets, ids, scales = tokens
    for n in range(groups[word], groups[word + 1]):
        prefetch(offsets, source[min(n + 2 * AHEAD, len(source) - 1)]["pair"])
        coming = offsets[source[min(n + AHEAD, len(source) - 1)]["pair"]]
        for k in range(0, 3 * LANES, LANES):
            prefetch(ids, coming + k)
            prefetch(scales, coming + k)
        pair, scale = source[n]["pair"], float64(source[n]["scale"])
        for token in range(offsets[pair], offsets[pair + 1]):
            listed[uint64(size)] = other = uint32(ids[uint64(token)])
            size += sums[other] == 0
            sums[other] += scale * scales[uint64(token)]
    return size
