"""EM for the joint model runs from candidates through first counts, E-steps and M-steps to a table.

This is the whole method on a few short sentence pairs. `training.py` does the same for a corpus.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log

from explorer.engine.phrases.boxes import LinkedPair, PhrasePair
from explorer.engine.phrases.constraints import Constraints, count_frequencies, rules_for, thin_out
from explorer.engine.phrases.joint.distortion import DistortionTable
from explorer.engine.phrases.joint.e_step import JointEStep, e_step
from explorer.engine.phrases.joint.first_counts import first_counts
from explorer.engine.phrases.joint.m_step import count_positions, estimate_d, estimate_t
from explorer.engine.phrases.joint.settings import SMALLEST_COUNT, JointSettings
from explorer.engine.phrases.joint.tiling import TilingModel
from explorer.engine.phrases.scores import BoxCounts, PhraseScores, count_phrase_pairs, score_boxes


@dataclass(frozen=True)
class JointIteration:
    """An iteration has the parameters that it started from, and each sentence pair's E-step under them."""

    t: dict[PhrasePair, float]
    distortion: DistortionTable
    steps: list[JointEStep]


def joint_em(
    pairs: Sequence[LinkedPair], constraints: Constraints, settings: JointSettings
) -> tuple[list[JointIteration], dict[PhrasePair, PhraseScores]]:
    """Returns the iterations and the table. The pairs' links are their confident ones."""
    seen = count_frequencies(pairs, constraints)
    candidates = [thin_out(pair, rules_for(pair, constraints, seen))[-1].boxes for pair in pairs]
    counts: BoxCounts = list(map(first_counts, pairs, candidates))
    refined = settings.refiner(pairs, counts, constraints.linked)  # The papers' method changes nothing.

    distortion, iterations = settings.first_distortion(), []
    for _ in range(settings.iterations):
        t = estimate_t(count_phrase_pairs(pairs, refined(counts)))
        steps = []
        for pair, boxes in zip(pairs, candidates, strict=True):
            log_t = {box: log(p) if (p := t[box.phrases(pair)]) else -inf for box in boxes}
            steps.append(e_step(TilingModel(pair.lengths, log_t, distortion)))
        iterations.append(JointIteration(t, distortion, steps))
        counts = [{box: step.shares.get(box, 0) for box in step.model.log_t} for step in steps]
        distortion = estimate_d(count_positions(steps, distortion), distortion.diagonal)

    counts = refined(counts)
    totals = count_phrase_pairs(pairs, counts)
    kept = [
        {box: count for box, count in own.items() if totals[box.phrases(pair)] >= SMALLEST_COUNT}
        for pair, own in zip(pairs, counts, strict=True)
    ]
    # Lexical weights are defined only for boxes that no link leaves.
    return iterations, score_boxes(pairs, kept, lexical=settings.lexical_weights and constraints.linked)
