"""This kernel does `second_pass/features.py` and the network for a block, on the considered cells alone."""

from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.compiled.blocks import PairBlock
from explorer.engine.alignment.compiled.e_step import BlockPosteriors
from explorer.engine.alignment.compiled.lanes import LANES, load, spread, store
from explorer.engine.alignment.second_pass.features import (
    ENCODED_OF_A_WORD,
    OF_A_CELL,
    OF_A_WORD,
    REACH,
    TRAITS,
    WITHOUT_ENCODER,
    Openings,
    traits_along,
)
from explorer.engine.alignment.second_pass.network import DOUBT
from explorer.engine.alignment.second_pass.scoring import SecondPass
from explorer.engine.arrays import Float32, Int32, Int64
from explorer.engine.kernels import float32, float64, kernel, uint64

_WORD, _ENCODED_WORD = len(OF_A_WORD), len(ENCODED_OF_A_WORD)
_CELL, _COMMON = WITHOUT_ENCODER - len(OF_A_CELL), _WORD - TRAITS
_USUALLY_CONSIDERED = 8  # at most, cells for each token; a block with more is done again
_ZERO, _ONE = np.float32(0), np.float32(1)
_OUTSIDE = np.float32(2)  # as the links of a word beyond the sentence, which is neither free nor available


@dataclass(frozen=True, eq=False)
class Decided:
    cells: Int32  # (considered,) rising cells of the block
    log_odds: Float32  # (considered,)
    features: Float32  # (considered, features), if they were asked for


class BlockSide(NamedTuple):
    """These are the tokens of one side of a block."""

    offsets: Int64  # (pairs + 1,)
    picks: Float32  # (cells,)
    null: Float32  # (tokens,)
    traits: Float32  # (tokens, TRAITS + 2)
    habits: Float32  # (tokens, HABITS), or no rows
    linked: Float32  # scratch, padded by REACH: the sum of each word's posteriors
    best: Float32  # scratch: each word's greatest similarity


def decide(
    second: SecondPass,
    block: PairBlock,
    both: list[BlockPosteriors],
    t_products: Float32,
    similarities: Float32,
    openings: Openings | None = None,
) -> Decided:
    """Scores the considered cells. Given `openings` of its own, it also keeps their features."""
    sides = [
        BlockSide(
            text.offsets,
            both[1 - side].links,
            both[1 - side].null,
            traits_along(second.model, side, text.ids),
            second.habits[side].take(text.ids[: None if second.taught else 0], axis=0),
            *np.zeros((2, text.lengths.max() + 2 * REACH), np.float32),
        )
        for side, text in enumerate(block.sides)
    ]
    network, size, least = second.network, len(second.names), openings or second.openings
    weights = network.hidden.ravel(), network.output, network.direct + second.taught_features
    largest = np.max(np.prod([text.lengths + 2 * REACH for text in block.sides], axis=0))
    room, found = -1, _USUALLY_CONSIDERED * len(block.sides[1].ids)
    while found > room:
        room = found
        cells, log_odds = np.empty(room, np.int32), np.empty(room, np.float32)
        features = np.empty((room if openings else 0, size), np.float32)
        found = _decide(
            (sides[0], sides[1]),
            t_products,
            similarities,
            (np.float32(least.posteriors), np.float32(least.beside)),
            tuple(each.astype(np.float32) for each in weights),
            tuple(np.ones(n, np.float32) for n in (largest, largest, largest, size + 1, LANES)),
            (cells, log_odds, features),
        )
    return Decided(cells[:found], log_odds[:found], features[:found])


@kernel
def _decide(
    sides: tuple[BlockSide, BlockSide],
    t_products: Float32,
    similarities: Float32,
    least: tuple[np.float32, np.float32],
    weights: tuple[Float32, ...],
    scratch: tuple[Float32, ...],
    results: tuple[Int32, Float32, Float32],
) -> int:
    """Fills the results until they are full, and says how many cells are considered."""
    (source, target), (p, alike, excess, x, units), (cells, log_odds, features) = sides, scratch, results
    start = found = 0
    for pair in range(len(source.offsets) - 1):
        first_i, first_j = source.offsets[pair], target.offsets[pair]
        n, m = source.offsets[pair + 1] - first_i, target.offsets[pair + 1] - first_j
        row = m + 2 * REACH
        _lay_out(source, target, similarities, start, n, m, p, alike)
        for i in range(n):
            left, first = (i + REACH) * row + REACH, start + i * m
            _open_row(source, target, p, left, row, first, i, m, least, excess)
            for j in range(m):
                if excess[uint64(j)] < 0:
                    continue
                if found >= len(cells):
                    found += 1
                    continue
                at, cell = left + j, first + j
                forward, reverse = target.picks[uint64(cell)], source.picks[uint64(cell)]
                z = _describe_word(source, first_i + i, i, n, p, at, row, reverse, forward, x[:_WORD])
                z += _describe_word(target, first_j + j, j, m, p, at, 1, forward, reverse, x[_WORD:])
                _describe_cell(p, at, row, t_products[uint64(cell)], x)
                if len(similarities):
                    _describe_likeness(alike, at, row, source.best[i], target.best[j], x[WITHOUT_ENCODER:])
                believed = float32(DOUBT) + float32(1 - 2 * DOUBT) * p[uint64(at)]
                cells[found] = cell
                log_odds[found] = z + log(float64(believed / (_ONE - believed))) + _network(weights, x, units)
                for k in range(features.shape[1] if len(features) else 0):
                    features[found, k] = x[k]
                found += 1
        start += n * m
    return found


@kernel
def _lay_out(
    source: BlockSide,
    target: BlockSide,
    similarities: Float32,
    start: int,
    n: int,
    m: int,
    p: Float32,
    alike: Float32,
) -> None:
    """Copies a pair's matrices into a frame of zeros, so that no feature has to look for the edge."""
    row = m + 2 * REACH
    for k in range((n + 2 * REACH) * row):
        p[uint64(k)] = 0
    for i in range(n):
        for j in range(m):
            cell = uint64(start + i * m + j)
            p[uint64((i + REACH) * row + REACH + j)] = np.sqrt(source.picks[cell] * target.picks[cell])
    for side, length in ((source, n), (target, m)):
        for k in range(length + 2 * REACH):
            side.linked[k], side.best[k] = _ZERO if REACH <= k < length + REACH else _OUTSIDE, -1
    for i in range(REACH, n + REACH):
        total = _ZERO
        for j in range(REACH, m + REACH):
            total += p[uint64(i * row + j)]
            target.linked[uint64(j)] += p[uint64(i * row + j)]
        source.linked[i] = total
    if len(similarities):
        for k in range((n + 2 * REACH) * row):
            alike[k] = 0
        for i in range(n):
            for j in range(m):
                value = alike[(i + REACH) * row + REACH + j] = similarities[start + i * m + j]
                source.best[i], target.best[j] = max(source.best[i], value), max(target.best[j], value)


@kernel
def _open_row(
    source: BlockSide,
    target: BlockSide,
    p: Float32,
    left: int,
    row: int,
    first: int,
    i: int,
    m: int,
    least: tuple[np.float32, np.float32],
    excess: Float32,
) -> None:
    """Finds how far each cell of a row is beyond being considered, without a branch."""
    above, own, below = _free(source, i - 1), _free(source, i), _free(source, i + 1)
    for j in range(m):
        at, cell = left + j, uint64(first + j)
        down = max(max(_get(p, at + row), _get(p, at - row)), _get(p, at + 2 * row) * below)
        down = max(down, _get(p, at - 2 * row) * above) * own
        across = max(max(_get(p, at + 1), _get(p, at - 1)), _get(p, at + 2) * _free(target, j + 1))
        across = max(across, _get(p, at - 2) * _free(target, j - 1)) * _free(target, j)
        excess[uint64(j)] = max(
            source.picks[cell] + target.picks[cell] - least[0], max(down, across) - least[1]
        )


@kernel
def _get(values: Float32, at: int) -> np.float32:
    return values[uint64(at)]  # type: ignore[no-any-return]


@kernel
def _free(side: BlockSide, position: int) -> np.float32:
    return max(_ONE - _get(side.linked, position + REACH), _ZERO)


@kernel
def _describe_word(
    side: BlockSide,
    token: int,
    position: int,
    length: int,
    p: Float32,
    at: int,
    step: int,
    picks: np.float32,
    picked: np.float32,
    x: Float32,
) -> np.float32:
    """Writes a word's features, and gives what its habits add. `step` leads to its next word's cell."""
    own, after, before = _get(p, at), _get(p, at + step), _get(p, at - step)
    x[0], x[1], x[2] = picks, np.sqrt(np.sqrt(picks)), _get(side.null, token)
    x[3], x[4], x[5] = min(_get(side.linked, position + REACH) - own, _ONE), after, before
    x[8], x[9], x[10] = _free(side, position + 1), _free(side, position - 1), after * before
    x[6], x[7] = _get(p, at + 2 * step) * x[8], _get(p, at - 2 * step) * x[9]
    expression = _ZERO
    for size in range(1, REACH + 1):
        for begin in range(max(-size, -position), min(1, length - position - size)):
            cohesion = side.traits[token + begin, TRAITS + size - 1]
            if cohesion > expression:
                most = _ZERO
                for k in range(begin, begin + size + 1):
                    most = max(most, _get(p, at + k * step))
                    cohesion *= max(
                        _ONE - _get(side.linked, position + REACH + k) + _get(p, at + k * step), _ZERO
                    )
                expression = max(expression, cohesion * most)
    x[11] = float32(8) * expression * expression * (_ONE - own)
    x[12] = float32(3) * picks * (_ONE - picked) * max(after, before)
    for k in range(TRAITS):
        x[_COMMON + k] = side.traits[token, k]
    if not len(side.habits):
        return _ZERO
    joining = side.habits[token, 1] * (after + x[6]) + side.habits[token, 2] * (before + x[7])
    return side.habits[token, 0] + joining  # type: ignore[no-any-return]


@kernel
def _describe_cell(p: Float32, at: int, row: int, t_product: np.float32, x: Float32) -> None:
    x[_CELL] = _get(p, at)
    x[_CELL + 1] = float32(3) * np.sqrt(np.sqrt(x[_CELL])) * (_ONE - x[_COMMON]) * (_ONE - x[_WORD + _COMMON])
    x[_CELL + 2], x[_CELL + 3] = _get(p, at + row + 1), _get(p, at - row - 1)
    x[_CELL + 4], nearby = _get(p, at + row - 1) + _get(p, at - row + 1), _ZERO
    for step in (row + 2, 2 * row + 1, 2 * row + 2):
        nearby += _get(p, at + step) + _get(p, at - step)
    x[_CELL + 5], x[_CELL + 6] = nearby, np.sqrt(np.sqrt(np.sqrt(t_product)))


@kernel
def _describe_likeness(
    alike: Float32, at: int, row: int, source_best: np.float32, target_best: np.float32, x: Float32
) -> None:
    for first, best, step in ((0, source_best, row), (_ENCODED_WORD, target_best, 1)):
        x[first], x[first + 1] = min(5 * (best - alike[at]), 1.5), 2 * best
        x[first + 2], x[first + 3] = 2 * alike[at + step], 2 * alike[at - step]
    x[2 * _ENCODED_WORD], x[2 * _ENCODED_WORD + 1] = 3 * alike[at], alike[at + row + 1] + alike[at - row - 1]


@kernel
def _network(weights: tuple[Float32, ...], x: Float32, units: Float32) -> np.float32:
    """Has a unit in each lane. The last of `x` is the constant."""
    hidden, output, direct = weights
    even, odd, z, other = spread(0), spread(0), _ZERO, _ZERO
    for k in range(0, len(x), 2):  # Two sums run side by side. With the constant, the features are even.
        even += spread(_get(x, k)) * load(hidden, k * LANES)
        odd += spread(_get(x, k + 1)) * load(hidden, (k + 1) * LANES)
        z += _get(x, k) * _get(direct, k)
        other += _get(x, k + 1) * _get(direct, k + 1)
    store(units, 0, even + odd)
    for k in range(0, LANES, 2):
        z += max(units[k], _ZERO) * output[k]
        other += max(units[k + 1], _ZERO) * output[k + 1]
    return z + other
