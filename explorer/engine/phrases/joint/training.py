"""Training runs the joint model's EM on a whole corpus, and keeps its table and its best tilings."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

import numpy as np

from explorer.engine.arrays import Float32, blocks, offsets_of
from explorer.engine.phrases.compiled.candidates import Candidates, find_candidates
from explorer.engine.phrases.compiled.occurrences import Occurrences
from explorer.engine.phrases.compiled.scoring import score_phrases
from explorer.engine.phrases.compiled.tilings import JointParameters, corpus_e_step
from explorer.engine.phrases.confident import ConfidentLinks
from explorer.engine.phrases.constraints import Constraints
from explorer.engine.phrases.joint.first_counts import log_tilings
from explorer.engine.phrases.joint.history import Tilings
from explorer.engine.phrases.joint.m_step import estimate_d
from explorer.engine.phrases.joint.settings import SMALLEST_COUNT, JointSettings
from explorer.engine.phrases.table import PhraseTable
from explorer.engine.steps import Steps, as_part

_TASK = "Training the joint model"


@dataclass(frozen=True, eq=False)
class JointModel:
    table: PhraseTable
    history: tuple[Tilings, ...]  # the greedy tilings under the first counts, then those of each iteration
    constraints: Constraints


def train_joint(
    confident: ConfidentLinks, constraints: Constraints, settings: JointSettings, memory: float = inf
) -> Steps[JointModel]:
    """Does what `joint_em` does for a whole corpus, or refuses if that needs more than `memory` bytes."""
    found, history = yield from as_part(_em(confident, constraints, settings, memory), _TASK, 0, 0.9)
    lexical = settings.lexical_weights and constraints.linked
    scoring = score_phrases(confident.tokens, [lambda: found], len(found.boxes), lexical)
    return JointModel((yield from as_part(scoring, _TASK, 0.9, 1)), history, constraints)


def recover_parameters(
    confident: ConfidentLinks, constraints: Constraints, settings: JointSettings
) -> Steps[list[JointParameters]]:
    """Runs EM again for the t and d of each step, which are too large to keep with a model."""
    parameters: list[JointParameters] = []
    steps = _em(confident, constraints, settings, inf, parameters.append)
    yield from as_part(steps, "Retracing the joint model's EM", 0, 1)
    return parameters


def _em(
    confident: ConfidentLinks,
    constraints: Constraints,
    settings: JointSettings,
    memory: float,
    observe: Callable[[JointParameters], object] = lambda parameters: None,
) -> Steps[tuple[Occurrences, tuple[Tilings, ...]]]:
    """Gives the counted boxes of the table, and each step's best tilings. The first step does not climb."""
    candidates = yield from as_part(find_candidates(confident, constraints, memory), _TASK, 0, 0.15)
    first, prior = yield from _first_and_prior_counts(confident, candidates, constraints.linked)
    found, counts = candidates.found, (1 - settings.prior) * first + settings.prior * prior
    distortion, history = settings.first_distortion(), []
    marks = np.linspace(0.15, 1, settings.iterations + 2).tolist()
    for step in range(settings.iterations + 1):
        t = found.totals(counts)
        with np.errstate(divide="ignore"):
            observe(parameters := JointParameters(candidates, np.log(t / (t.sum() or 1)), distortion))
        tiling = corpus_e_step(parameters, climbing=step > 0)
        tilings, expected, position_counts = yield from as_part(tiling, _TASK, marks[step], marks[step + 1])
        history.append(tilings)
        if step:
            counts = (1 - settings.prior) * expected + settings.prior * prior
            distortion = estimate_d(position_counts, settings.diagonal)
    return found.keeping(found.totals(counts) >= SMALLEST_COUNT, counts), tuple(history)


def _first_and_prior_counts(
    confident: ConfidentLinks, candidates: Candidates, linked: bool
) -> Steps[tuple[Float32, Float32]]:
    """Gives two (occurrences,) arrays. A model without links has its first counts for a prior."""
    boxes, lengths, source = candidates.found.boxes, candidates.lengths, confident.tokens.source
    log_n = log_tilings(int(lengths.max(initial=0)))
    links_before = offsets_of(np.bincount(source.positions, minlength=len(source.text.ids)))
    pairs = np.arange(len(lengths), dtype=np.int32).repeat(np.diff(candidates.offsets))
    first, prior = np.empty((2, len(boxes)), np.float32)
    for block in blocks(len(boxes)):
        yield None
        (n, m), (a, b, c, d) = lengths[pairs[block]].T, boxes[block].T
        first[block] = np.exp(log_n[n - (b - a), m - (d - c)] - log_n[n, m])
        prior[block] = np.minimum((links_before[b] - links_before[a]) / np.minimum(b - a, d - c), 1)
    return first, prior if linked else first
