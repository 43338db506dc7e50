"""These kernels work out t from a model's tables, source word by source word, through dense rows of scratch.

A mixture is folded for them, so that t = Σ over levels of count × source factor × target factor. The last
level is that of any word at all, and its count is 1.
"""

from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.compiled.count_table import Arrays, RowSegments
from explorer.engine.alignment.compiled.lanes import AHEAD, LANES, mix, prefetch
from explorer.engine.alignment.models.refinements.refined_m_step import Mixture
from explorer.engine.alignment.words import LEVELS
from explorer.engine.arrays import Float32, Int32, Int64
from explorer.engine.kernels import float32, kernel, uint32, uint64


class WordFactors(NamedTuple):
    """These are one language's, laid out so that one fetch serves both directions."""

    factors: Float32  # (words, LEVELS + 1, directions)
    ids: Int32  # (words, LEVELS)

    @staticmethod
    def of(side: int, mixtures: list[Mixture]) -> "WordFactors":
        own, opposite = mixtures[side], mixtures[1 - side]  # in which its words are given, and produced
        factors = np.empty((len(own.given), len(own.weights), 2), np.float32)
        factors[:, :, side] = np.vstack((own.weights[:-1] / np.maximum(own.totals, 1e-30), own.weights[-1])).T
        factors[:, :, 1 - side] = np.vstack((own.given.shares[:-1], opposite.base)).T
        return WordFactors(factors, np.ascontiguousarray(own.given.levels.T))


class RowLoader(NamedTuple):
    """A loader spreads out the discounted counts of one source word, its stem and its root."""

    tables: tuple[Arrays, ...]  # of each level
    discount: float
    sources: WordFactors
    targets: WordFactors
    dense: Float32  # (LEVELS, target words)
    loaded: Int32  # (LEVELS,) the row that each level holds, or -1


@kernel
def load_rows(loader: RowLoader, word: int) -> None:
    tables, discount, sources, _, dense, loaded = loader
    for level in range(LEVELS):
        (offsets, listed, counts), row, old = tables[level], sources.ids[word, level], loaded[level]
        if row != old:
            line, loaded[level] = dense[level], row
            for entry in range(offsets[max(old, 0)], offsets[old + 1]):
                line[uint32(listed[uint64(entry)])] = 0
            for entry in range(offsets[row], offsets[row + 1]):
                count = counts[uint64(entry)]
                kept = count * (count / (count + float32(discount))) if discount else count
                line[uint32(listed[uint64(entry)])] = kept


@kernel
def t_of(loader: RowLoader, word: int, other: int) -> tuple[np.float32, np.float32]:
    """Gives t both ways, for the source word that is loaded and a target word."""
    _, _, sources, targets, dense, _ = loader
    counts = dense[0, other], dense[1, uint32(targets.ids[other, 1])], dense[2, uint32(targets.ids[other, 2])]
    return mix(*counts, sources.factors, word, targets.factors, other)  # type: ignore[no-any-return]


@kernel
def look_up(rows: RowSegments, order: Int64, loader: RowLoader, forward: Float32, reverse: Float32) -> None:
    """Fills cells with t. `order` keeps the words of a stem together, so that its row is loaded once."""
    groups, segments, columns = rows
    for row, word in enumerate(order):
        if groups[row] < groups[row + 1]:
            load_rows(loader, word)
        for n in range(groups[row], groups[row + 1]):
            coming = segments[min(n + AHEAD, len(segments) - 1)]
            for k in range(0, 3 * LANES, LANES):
                prefetch(columns, coming["column"] + k)
                prefetch(forward, coming["value"] + k)
                prefetch(reverse, coming["value"] + k)
            token, cell = segments[n]["column"], segments[n]["value"]
            for k in range(segments[n]["length"]):
                other = uint32(columns[uint64(token + k)])
                forward[uint64(cell + k)], reverse[uint64(cell + k)] = t_of(loader, word, other)
