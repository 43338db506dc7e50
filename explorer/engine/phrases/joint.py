"""The joint phrase model, trained by EM over tilings with concepts (Marcu and Wong 2002)."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np

from explorer.engine.arrays import Float32, Float64
from explorer.engine.phrases.confident import ConfidentLinks
from explorer.engine.phrases.constraints import Candidates, Constraints, find_candidates, frequent_enough
from explorer.engine.phrases.occurrences import blocks, take_inventories
from explorer.engine.phrases.scoring import score_phrases
from explorer.engine.phrases.stirling import log_tilings
from explorer.engine.phrases.table import PhraseTable
from explorer.engine.phrases.tiling import OFFSETS, Tilings, expect
from explorer.engine.steps import Steps, as_part

SMALLEST_COUNT = 0.01  # that earns a place in the table
# The distortion before training, and one word's worth of smoothing after. Its long tail allows any order.
FIRST_DISTORTION = 1 / (4 + OFFSETS**2) / (1 / (4 + OFFSETS**2)).sum()
_TASK = "Training the joint model"


@dataclass(frozen=True)
class JointSettings:
    iterations: int = 3
    prior: float = 0.3  # the share of each count that comes from the links rather than from the tilings
    lexical_weights: bool = True
    keep_rare: bool = False  # Pairs that are only too rare compete as fillers, but enter the table.


@dataclass(frozen=True, eq=False)
class JointModel:
    table: PhraseTable
    history: tuple[Tilings, ...]  # the greedy tilings under the first counts, then those of each iteration
    constraints: Constraints


def train_joint(
    confident: ConfidentLinks,
    constraints: Constraints,
    settings: JointSettings,
    threads: int | None = None,
    memory: float = inf,
) -> Steps[JointModel]:
    bitext = confident.bitext
    inventories = yield from as_part(take_inventories(bitext, constraints.max_length), _TASK, 0, 0.05)
    loose = replace(constraints, min_phrase_count=1, min_pair_count=1)
    listed = loose if settings.keep_rare and constraints.linked else constraints
    candidates = yield from as_part(
        find_candidates(confident, listed, inventories, memory), _TASK, 0.05, 0.15
    )
    found = candidates.found
    competing = frequent_enough(found, constraints, inventories)
    del inventories
    first, prior = yield from first_counts(confident, candidates, constraints.linked)

    counts, d = (1 - settings.prior) * first + settings.prior * prior, FIRST_DISTORTION
    history = []
    marks = np.linspace(0.15, 0.9, settings.iterations + 2).tolist()
    for iteration in range(settings.iterations + 1):
        t = found.totals(counts) * competing
        steps = expect(bitext, candidates, t / (t.sum() or 1), d, iteration > 0, threads)
        expected = yield from as_part(steps, _TASK, marks[iteration], marks[iteration + 1])
        history.append(expected.tilings)
        if iteration:
            counts = (1 - settings.prior) * expected.counts + settings.prior * prior
            d = _normalised(expected.distortion_counts + FIRST_DISTORTION)

    kept = found.totals(counts) >= SMALLEST_COUNT
    # Lexical weights are defined only for boxes that no link leaves.
    lexical = settings.lexical_weights and constraints.linked
    scoring = score_phrases(found.keeping(kept), confident.tokens, counts[kept[found.entries]], lexical)
    return JointModel((yield from as_part(scoring, _TASK, 0.9, 1)), tuple(history), constraints)


def first_counts(
    confident: ConfidentLinks, candidates: Candidates, linked: bool
) -> Steps[tuple[Float32, Float32]]:
    """Each occurrence's Stirling count N(l - a, m - b) / N(l, m), and its prior count.

    The prior is its links over its shorter length. A model without links has the Stirling count instead.
    """
    boxes, lengths = candidates.found.boxes, candidates.lengths
    log_n = log_tilings(int(lengths.max(initial=0)))
    pairs = np.arange(len(lengths), dtype=np.int32).repeat(np.diff(candidates.offsets))
    stirling = np.empty(len(boxes), np.float32)
    prior = np.empty_like(stirling) if linked else stirling
    for block in blocks(len(boxes)):
        yield None
        (n, m), (a, b, c, d) = lengths[pairs[block]].T, boxes[block].T
        stirling[block] = np.exp(log_n[n - (b - a), m - (d - c)] - log_n[n, m])
        if linked:
            links = confident.tokens.first_link[b] - confident.tokens.first_link[a]
            prior[block] = np.minimum(links / np.minimum(b - a, d - c), 1)
    return stirling, prior


def _normalised(counts: Float64) -> Float64:
    return counts / float(counts.sum())
