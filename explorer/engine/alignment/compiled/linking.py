"""The last pass over a block reads its links, their probabilities and its pair scores off the posteriors."""

from typing import NamedTuple

import numpy as np

from explorer.engine.alignment.compiled.blocks import CellValues, PairBlock
from explorer.engine.alignment.compiled.second_pass import FirstPass, decide
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.models.ibm1 import CLEARLY
from explorer.engine.alignment.models.refinements import agreement, evidence
from explorer.engine.alignment.second_pass.network import SecondPass, logistic, values_at
from explorer.engine.alignment.settings import DEFAULT_THRESHOLD, MIN_THRESHOLD
from explorer.engine.arrays import Bool, Float32, Float64, Int32
from explorer.engine.kernels import float32, kernel, uint64

KNOWN = 0.03  # In a pair's score, a link whose words have this t counts half.
SHORTEST_COPY = 4  # words; a name or a number may rightly stay as it is


class Linked(NamedTuple):
    """This is what an `Alignment` keeps of one block."""

    forward: Links
    reverse: Links
    candidates: Links
    probabilities: Float32  # (candidates,)
    scores: Float32  # (pairs,)
    log_likelihoods: Float64  # (2,)
    guesses: int  # links that little but word order speaks for


# One pair that was left out
UNLINKED = Linked._make(
    (*[Links.of([[]])] * 3, np.zeros(0, np.float32), np.zeros(1, np.float32), np.zeros(2), 0)
)


def link(second: SecondPass, block: PairBlock) -> Linked:
    first, longer = FirstPass.of(second, block), np.maximum(*(text.lengths for text in block.sides))
    forward, reverse = (each.cells[: block.offsets[-1]] for each in first.both)
    cells = np.flatnonzero(agreement.agreed(forward, reverse) >= MIN_THRESHOLD**2).astype(np.int32)
    links, probabilities = block.links_at(cells), agreement.combined(forward[cells], reverse[cells])

    def share_of_longer(weights: Float32 | Float64) -> Float64:
        return np.bincount(links.pairs, weights, len(links)) / longer

    # A pair's score is how much of it both directions link to a known translation.
    t = np.sqrt(first.t_products[cells])
    scores = share_of_longer(probabilities**2 * t / (t + KNOWN)).astype(np.float32) * ~_is_copy(block)
    if second.doubts:
        anchored = share_of_longer(probabilities * _support(block, cells, links, t))
    if not second.is_idle:
        cells, links, log_odds, _ = decide(second, block, first)
        likely = (probabilities := logistic(log_odds)) >= MIN_THRESHOLD
        cells, links, probabilities = cells[likely], links.where(likely), probabilities[likely]
    guesses = 0
    if second.doubts:
        support = _support(block, cells, links, np.sqrt(first.t_products[cells]))
        trust = evidence.trust(support, anchored[links.pairs], block.words[0].usage.tokens)
        probabilities = evidence.tempered(probabilities, trust)
        guesses = int(np.count_nonzero((trust < 0.5) & (probabilities >= DEFAULT_THRESHOLD)))
    if second.doubts_teaching:
        probabilities = evidence.tempered(probabilities, evidence.TAUGHT_TRUST)
    partners = _partners(block, first.both[0]), _partners(block, first.both[1])
    return Linked(*partners, links, probabilities, scores, first.log_likelihoods, guesses)


def _partners(block: PairBlock, posteriors: CellValues) -> Links:
    """Links each produced token to its likeliest partner, unless that is NULL."""
    picked = np.empty(len(posteriors.null), np.int32)
    return block.links_at(np.sort(picked[: _pick(posteriors, picked)]))


def _support(block: PairBlock, cells: Int32, links: Links, t: Float32) -> Float32:
    """Does `evidence.support` for some rising cells of the block, which are also given as links."""
    (alike_cells, kinds, similarities, _), (source, target) = block.look_alikes, block.words_at(links)
    alike = values_at(alike_cells, similarities[kinds], cells)
    return evidence.support(t, block.words[0].frequencies[source], block.words[1].frequencies[target], alike)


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
def _pick(posteriors: CellValues, picked: Int32) -> int:
    """Lists the cells, and says how many there are."""
    (cells, null, offsets, given, produced, given_rows), size = posteriors, 0
    for pair in range(len(offsets) - 1):
        n, m = given[pair + 1] - given[pair], produced[pair + 1] - produced[pair]
        given_step, produced_step = (m, 1) if given_rows else (1, n)
        for j in range(m):
            cell, best, most = offsets[pair] + j * produced_step + n * given_step, 0, float32(0)
            for _ in range(n):  # Backwards, so that the first of equals wins, with no branch.
                cell -= given_step
                best = cell if cells[uint64(cell)] * float32(CLEARLY) >= most else best
                most = max(most, cells[uint64(cell)])
            picked[size] = best
            size += null[produced[pair] + j] <= most * CLEARLY
    return size
