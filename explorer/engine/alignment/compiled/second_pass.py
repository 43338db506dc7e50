"""This kernel does `second_pass/features.py` and the network for a block, on the considered cells alone."""

from math import log
from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.compiled.blocks import CellValues, PairBlock
from explorer.engine.alignment.compiled.e_step import expect, translation_probabilities
from explorer.engine.alignment.compiled.lanes import LANES, load, spread, store
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.second_pass.features import (
    ENCODED_OF_A_WORD,
    OF_A_WORD,
    REACH,
    TRAITS,
    WITHOUT_ENCODER,
    Openings,
)
from explorer.engine.alignment.second_pass.network import DOUBT, SecondPass
from explorer.engine.arrays import Float32, Float64, Int32, Int64
from explorer.engine.encoder.similarities import guided
from explorer.engine.kernels import float32, float64, kernel, uint64

_WORD, _ENCODED_WORD = len(OF_A_WORD), len(ENCODED_OF_A_WORD)
_CELL, _COMMON = 2 * _WORD, _WORD - TRAITS
_ZERO, _ONE = np.float32(0), np.float32(1)
_OUTSIDE = np.float32(2)  # as the links of a word beyond the sentence, which is neither free nor available


class FirstPass(NamedTuple):
    """This is what the second pass is given of a block."""

    both: list[CellValues]  # each direction's posteriors
    log_likelihoods: Float64  # (2,)
    t_products: Float32  # (cells,) of the two directions
    similarities: Float32  # (cells,), or none

    @staticmethod
    def of(second: SecondPass, block: PairBlock) -> "FirstPass":
        both = translation_probabilities(second.model, block)
        t_products, alike = both[0].cells * both[1].cells, np.zeros(0, np.float32)
        if second.similarities:
            alike = second.similarities.of(block.pairs)
            for t in both:
                t.cells[:-LANES], t.null[:] = guided(t.cells[:-LANES], alike), guided(t.null)
        return FirstPass(both, expect(second.model, block, both), t_products, alike)


class BlockSide(NamedTuple):
    """These are the tokens of one side of a block."""

    offsets: Int64  # (pairs + 1,)
    ids: Int32  # (tokens,)
    picks: Float32  # (cells,)
    null: Float32  # (tokens,)
    cohesion: Float32  # (tokens, REACH)
    traits: Float32  # (words, TRAITS)
    habits: Float32  # (words, HABITS)
    linked: Float32  # scratch, padded by REACH: the sum of each word's posteriors
    best: Float32  # scratch: each word's greatest similarity


Sides = tuple[BlockSide, BlockSide]
Arrays = tuple[Float32, ...]
Both = tuple[np.float32, np.float32]


def decide(
    second: SecondPass, block: PairBlock, first: FirstPass, openings: Openings | None = None
) -> tuple[Int32, Links, Float32, Float32]:
    """Gives the considered cells, also as links, and their log-odds. With `openings`, their features too."""

    def described(side: int) -> BlockSide:
        text, picks, words = block.sides[side], first.both[1 - side], second.model.words[side]
        by_word = words.cohesion(text.ids), second.model.traits[side], second.habits[side]
        scratch = np.zeros((2, text.lengths.max() + 2 * REACH), np.float32)
        return BlockSide._make((text.offsets, text.ids, picks.cells, picks.null, *by_word, *scratch))

    network, size, room = second.network, len(second.names), block.offsets[-1]
    weights = openings or second.openings, network.hidden, network.output, network.direct + second.by_feature
    largest = np.prod([text.lengths + 2 * REACH for text in block.sides], axis=0).max()
    scratch = tuple(np.ones(n, np.float32) for n in (largest, largest, largest, size + 1, LANES))
    cells, log_odds = np.empty(room, np.int32), np.empty(room, np.float32)
    features = np.empty((room, size if openings else 0), np.float32)
    numbers = first.t_products, first.similarities, *(np.ravel(each).astype(np.float32) for each in weights)
    found = _decide((described(0), described(1)), numbers, scratch, cells, (log_odds, features))
    links, log_odds = block.links_at(cells[:found]), log_odds[:found]
    if second.taught:
        log_odds += second.pair_weights(*block.words_at(links))
    return cells[:found], links, log_odds, features[:found]


@kernel
def _decide(sides: Sides, numbers: Arrays, scratch: Arrays, cells: Int32, results: Arrays) -> int:
    """Fills the cells and the results, and says how many are considered."""
    (source, target), (p, alike, excess, x, units), (log_odds, features) = sides, scratch, results
    t_products, similarities, least, hidden, output, direct = numbers
    start = found = 0
    for pair in range(len(source.offsets) - 1):
        n = source.offsets[pair + 1] - source.offsets[pair]
        m = target.offsets[pair + 1] - target.offsets[pair]
        row = m + 2 * REACH
        _lay_out(sides, similarities, start, n, m, scratch)
        for i in range(n):
            _open_row(sides, p, i, m, start, least, excess)
            for j in range(m):
                if excess[uint64(j)] < 0:
                    continue
                at, cell = (i + REACH) * row + REACH + j, start + j
                forward, reverse = _get(target.picks, cell), _get(source.picks, cell)
                z = _describe_word(source, pair, i, (reverse, forward), p, at, row, x[:_WORD])
                z += _describe_word(target, pair, j, (forward, reverse), p, at, 1, x[_WORD:])
                _describe_cell(p, at, row, _get(t_products, cell), x)
                if len(similarities):
                    _describe_likeness(alike, at, row, (source.best[i], target.best[j]), x[WITHOUT_ENCODER:])
                believed = float32(DOUBT) + float32(1 - 2 * DOUBT) * _get(p, at)
                added = _network(hidden, output, direct, x, units)
                cells[found], log_odds[found] = cell, z + log(float64(believed / (_ONE - believed))) + added
                for k in range(features.shape[1]):
                    features[found, k] = x[k]
                found += 1
            start += m
    return found


@kernel
def _lay_out(sides: Sides, similarities: Float32, start: int, n: int, m: int, scratch: Arrays) -> None:
    """Copies a pair's matrices into a frame of zeros, so that no feature has to look for the edge."""
    (source, target), (p, alike), row = sides, scratch[:2], m + 2 * REACH
    for k in range((n + 2 * REACH) * row):
        p[uint64(k)] = alike[uint64(k)] = 0
    for side, length in ((source, n), (target, m)):
        for k in range(length + 2 * REACH):
            side.linked[k], side.best[k] = _ZERO if REACH <= k < length + REACH else _OUTSIDE, -1
    for i in range(n):
        at, cell, total = (i + REACH) * row + REACH, start + i * m, _ZERO
        for j in range(m):
            p[uint64(at + j)] = np.sqrt(_get(source.picks, cell + j) * _get(target.picks, cell + j))
        for j in range(m):
            total += _get(p, at + j)
            target.linked[uint64(REACH + j)] += _get(p, at + j)
        source.linked[REACH + i] = total
        for j in range(m if len(similarities) else 0):
            alike[at + j] = value = similarities[cell + j]
            source.best[i], target.best[j] = max(source.best[i], value), max(target.best[j], value)


@kernel
def _open_row(sides: Sides, p: Float32, i: int, m: int, start: int, least: Float32, excess: Float32) -> None:
    """Finds how far each cell of a row is beyond being considered, without a branch."""
    (source, target), row, least_sum, least_beside = sides, m + 2 * REACH, least[0], least[1]
    above, own, below = _free(source, i - 1), _free(source, i), _free(source, i + 1)
    for j in range(m):
        at, cell = (i + REACH) * row + REACH + j, start + j
        down = max(max(_get(p, at + row), _get(p, at - row)), _get(p, at + 2 * row) * below)
        down = max(down, _get(p, at - 2 * row) * above) * own
        across = max(max(_get(p, at + 1), _get(p, at - 1)), _get(p, at + 2) * _free(target, j + 1))
        across = max(across, _get(p, at - 2) * _free(target, j - 1)) * _free(target, j)
        posteriors = _get(source.picks, cell) + _get(target.picks, cell)
        excess[uint64(j)] = max(posteriors - least_sum, max(down, across) - least_beside)


@kernel
def _get(values: Float32, at: int) -> np.float32:
    return values[uint64(at)]  # type: ignore[no-any-return]


@kernel
def _free(side: BlockSide, position: int) -> np.float32:
    return max(_ONE - _get(side.linked, position + REACH), _ZERO)


@kernel
def _describe_word(
    side: BlockSide, pair: int, position: int, posteriors: Both, p: Float32, at: int, step: int, x: Float32
) -> np.float32:
    """Writes a word's features, and gives what its habits add. `step` leads to its next word's cell."""
    token, length = side.offsets[pair] + position, side.offsets[pair + 1] - side.offsets[pair]
    word, (picks, picked) = uint64(side.ids[uint64(token)]), posteriors
    own, after, before = _get(p, at), _get(p, at + step), _get(p, at - step)
    x[0], x[1], x[2] = picks, np.sqrt(np.sqrt(picks)), _get(side.null, token)
    x[3], x[4], x[5] = min(_get(side.linked, position + REACH) - own, _ONE), after, before
    x[8], x[9], x[10] = _free(side, position + 1), _free(side, position - 1), after * before
    x[6], x[7] = _get(p, at + 2 * step) * x[8], _get(p, at - 2 * step) * x[9]
    expression = _ZERO
    for size in range(1, REACH + 1):
        for begin in range(max(-size, -position), min(1, length - position - size)):
            cohesion = side.cohesion[token + begin, size - 1]
            if cohesion > expression:
                most = _ZERO
                for k in range(begin, begin + size + 1):
                    most = max(most, _get(p, at + k * step))
                    available = _ONE - _get(side.linked, position + REACH + k) + _get(p, at + k * step)
                    cohesion *= max(available, _ZERO)
                expression = max(expression, cohesion * most)
    x[11] = float32(8) * expression * expression * (_ONE - own)
    x[12] = float32(3) * picks * (_ONE - picked) * max(after, before)
    for k in range(TRAITS):
        x[_COMMON + k] = side.traits[word, k]
    joining = side.habits[word, 1] * (after + x[6]) + side.habits[word, 2] * (before + x[7])
    return side.habits[word, 0] + joining  # type: ignore[no-any-return]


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
def _describe_likeness(alike: Float32, at: int, row: int, bests: Both, x: Float32) -> None:
    for first, best, step in ((0, bests[0], row), (_ENCODED_WORD, bests[1], 1)):
        x[first], x[first + 1] = min(5 * (best - alike[at]), 1.5), 2 * best
        x[first + 2], x[first + 3] = 2 * alike[at + step], 2 * alike[at - step]
    x[2 * _ENCODED_WORD], x[2 * _ENCODED_WORD + 1] = 3 * alike[at], alike[at + row + 1] + alike[at - row - 1]


@kernel
def _network(hidden: Float32, output: Float32, direct: Float32, x: Float32, units: Float32) -> np.float32:
    """Has a unit in each lane. The last of `x` is the constant."""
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
