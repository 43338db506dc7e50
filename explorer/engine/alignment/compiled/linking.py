"""The last pass over a block reads its links, their probabilities and its pair scores off the posteriors."""

from dataclasses import dataclass

import numpy as np

from explorer.engine.alignment.compiled.blocks import CellLayout, PairBlock
from explorer.engine.alignment.compiled.e_step import BlockPosteriors, expect, translation_probabilities
from explorer.engine.alignment.compiled.second_pass import Decided, decide
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.models.ibm1 import CLEARLY
from explorer.engine.alignment.models.refinements import agreement, evidence
from explorer.engine.alignment.second_pass.features import Openings
from explorer.engine.alignment.second_pass.scoring import SecondPass
from explorer.engine.alignment.settings import DEFAULT_THRESHOLD, MIN_THRESHOLD, Direction
from explorer.engine.arrays import Bool, Float32, Float64, Int16, Int32, Int64
from explorer.engine.kernels import float32, kernel, uint64

KNOWN = 0.03  # In a pair's score, a link whose words have this t counts half.
SHORTEST_COPY = 4  # words; a name or a number may rightly stay as it is


@dataclass(frozen=True, eq=False)
class Linked:
    """This is what an `Alignment` keeps of one block."""

    directions: list[Links]
    candidates: Links
    probabilities: Float32  # (candidates,)
    scores: Float32  # (pairs,)
    log_likelihoods: Float64  # (2,)
    guesses: int  # links that little but word order speaks for


def link(second: SecondPass, block: PairBlock) -> Linked:
    both, t_products, similarities = _first_pass(second, block)
    picked = [_partners(block, direction, both[direction]) for direction in Direction]
    combined = agreement.combined(both[0].links, both[1].links)[: block.offsets[-1]]
    cells = np.flatnonzero(combined >= MIN_THRESHOLD)
    candidates, probabilities = _links_at(block, cells), combined[cells]
    del combined
    scores = _scores(block, candidates, probabilities, np.sqrt(t_products[cells])) * ~_is_copy(block)
    if second.doubts:
        supported = probabilities * _support(block, cells, candidates, t_products)
        anchored = np.bincount(candidates.pairs, supported, len(candidates)) / _longer(block)
    if not second.is_idle:
        decided = decide(second, block, both, t_products, similarities)
        candidates = _links_at(block, cells := decided.cells.astype(np.int64))
        if second.taught:
            decided.log_odds[:] += second.pair_weights(*_words_at(block, candidates).astype(np.int64).T)
        probabilities = (1 + np.tanh(decided.log_odds / 2)) / 2
        likely = probabilities >= MIN_THRESHOLD
        candidates, probabilities, cells = candidates.where(likely), probabilities[likely], cells[likely]
    guesses = 0
    if second.doubts:
        support, tokens = _support(block, cells, candidates, t_products), block.words[0].frequencies.sum()
        trust = evidence.trust(support, anchored[candidates.pairs], tokens)
        probabilities = evidence.tempered(probabilities, trust)
        guesses = int(np.count_nonzero((trust < 0.5) & (probabilities >= DEFAULT_THRESHOLD)))
    if second.doubts_teaching:
        probabilities = evidence.tempered(probabilities, evidence.TAUGHT_TRUST)
    return Linked(
        [_links_at(block, np.sort(each[each >= 0]).astype(np.int64)) for each in picked],
        candidates,
        probabilities,
        scores,
        np.array([each.log_likelihoods.sum() for each in both]),
        guesses,
    )


def study(second: SecondPass, block: PairBlock, openings: Openings) -> tuple[Decided, Links, Int32]:
    """Finds the considered cells with their features, their positions, and their (cells, 2) words."""
    decided = decide(second, block, *_first_pass(second, block), openings)
    cells = _links_at(block, decided.cells.astype(np.int64))
    words = _words_at(block, cells)
    decided.log_odds[:] += second.pair_weights(*words.astype(np.int64).T)
    return decided, cells, words


def _first_pass(second: SecondPass, block: PairBlock) -> tuple[list[BlockPosteriors], Float32, Float32]:
    """Gives each direction's posteriors, the (cells,) product of their t, and any (cells,) similarities."""
    t = translation_probabilities(second.model, block)
    t_products = t[0] * t[1]
    alike = second.similarities.of(block.pairs) if second.similarities else None
    both = [expect(second.model, block, d, t[d], similarities=alike) for d in Direction]
    return both, t_products, np.zeros(0, np.float32) if alike is None else alike


def _words_at(block: PairBlock, links: Links) -> Int32:
    pairs = links.pairs
    return np.column_stack([t.ids[t.offsets[pairs] + links.cells[:, s]] for s, t in enumerate(block.sides)])


def _partners(block: PairBlock, direction: Direction, expectation: BlockPosteriors) -> Int32:
    """Finds the likeliest cell of each produced token, or -1 for NULL."""
    picked = np.empty(len(expectation.null), np.int32)
    _pick_partners(expectation.links, block.layout(direction), expectation.null, picked)
    return picked


def _links_at(block: PairBlock, cells: Int64) -> Links:
    links = Links(np.empty((len(cells), 2), np.int16), np.zeros_like(block.offsets))
    _locate_cells(cells, block.offsets, block.sides[1].lengths, links.cells, links.offsets)
    return links


def _scores(block: PairBlock, links: Links, probabilities: Float32, t: Float32) -> Float32:
    """Measures the share of the longer sentence that both directions link to a known translation."""
    sums = np.bincount(links.pairs, probabilities**2 * t / (t + KNOWN), len(links))
    return (sums / _longer(block)).astype(np.float32)


def _longer(block: PairBlock) -> Int64:
    return np.maximum(block.sides[0].lengths, block.sides[1].lengths)


def _support(block: PairBlock, cells: Int64, links: Links, t_products: Float32) -> Float32:
    """Does `evidence.support` for some rising cells of the block, which are also given as links."""
    alike, (alike_cells, similarities) = np.zeros(len(cells), np.float32), block.look_alikes
    places = np.searchsorted(cells, alike_cells)
    found = np.append(cells, -1)[places] == alike_cells
    alike[places[found]] = similarities[found]
    source, target = (
        words.frequencies[ids] for words, ids in zip(block.words, _words_at(block, links).T, strict=True)
    )
    return evidence.support(np.sqrt(t_products[cells]), source, target, alike)


def _is_copy(block: PairBlock) -> Bool:
    """Marks the pairs that were left untranslated, which would otherwise align very well."""
    source, target = block.sides
    is_copy: Bool = (source.lengths == target.lengths) & (source.lengths >= SHORTEST_COPY)
    pairs = np.flatnonzero(is_copy)
    source, target = source.select(pairs), target.select(pairs)
    differs = (block.words[0].letters[source.ids] != block.words[1].letters[target.ids]).any(axis=1)
    is_copy[pairs[source.sentences_of(np.flatnonzero(differs))]] = False
    return is_copy


@kernel
def _pick_partners(cells: Float32, layout: CellLayout, null: Float32, picked: Int32) -> None:
    cell_offsets, given_offsets, produced_offsets, given_rows = layout
    for pair in range(len(cell_offsets) - 1):
        n, start = given_offsets[pair + 1] - given_offsets[pair], produced_offsets[pair]
        m = produced_offsets[pair + 1] - start
        given_step, produced_step = (m, 1) if given_rows else (1, n)
        for j in range(m):
            cell = cell_offsets[pair] + j * produced_step
            most = float32(0)
            for i in range(n):
                most = max(most, cells[uint64(cell + i * given_step)])
            while cells[uint64(cell)] * CLEARLY < most:
                cell += given_step
            picked[start + j] = cell if null[start + j] <= most * CLEARLY else -1


@kernel
def _locate_cells(cells: Int64, cell_offsets: Int64, widths: Int64, links: Int16, offsets: Int64) -> None:
    """Turns ascending cells of a block into (source position, target position), with each pair's offset."""
    link = 0
    for pair in range(len(widths)):
        while link < len(cells) and cells[link] < cell_offsets[pair + 1]:
            links[link, 0], links[link, 1] = divmod(cells[link] - cell_offsets[pair], widths[pair])
            link += 1
        offsets[pair + 1] = link
