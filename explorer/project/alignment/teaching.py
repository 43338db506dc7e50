"""The stages in which corrections and the encoder change a trained alignment, without putting it out of date.

TEACHING takes a moment whatever the corpus's size, and serves the pairs in view. TAUGHT_ALIGNMENT follows,
with every pair linked again.
"""

from dataclasses import replace

import numpy as np

from explorer.engine.alignment.alignment import Alignment
from explorer.engine.alignment.second_pass.teaching import learning_curve, teaching_values
from explorer.engine.arrays import Int64
from explorer.engine.encoder.similarities import Similarities, word_similarities
from explorer.engine.steps import Steps
from explorer.project.aligner import AlignedCorpus, Aligner
from explorer.project.alignment.encoder import DEFAULT_ENCODER, load_encoder
from explorer.project.alignment.model import ALIGNMENT, CORRECTIONS, EXCLUDED, LINKED_TERMS, RETRAININGS
from explorer.project.state import Input, Project, Slot, Stage

# The switch is apart from the name, so that the similarities stay good while it is off.
USES_ENCODER: Input[bool] = Input("uses_encoder", bool, False)
ENCODER: Input[str] = Input("encoder", str, DEFAULT_ENCODER)


def _encode(project: Project) -> Steps[Similarities]:
    return (yield from word_similarities((yield from load_encoder(project[ENCODER])), project.corpus))


SIMILARITIES: Stage[Similarities] = Stage(
    "similarities", Similarities, "encoder's similarities", lambda _: [ENCODER], _encode
)


def _teaching_needs(project: Project) -> list[Slot]:
    encoded = [SIMILARITIES] if project[USES_ENCODER] else []
    return [ALIGNMENT, CORRECTIONS, EXCLUDED, USES_ENCODER, *encoded]


def _untaught(project: Project) -> AlignedCorpus:
    excluded = set(project[EXCLUDED])
    return AlignedCorpus.of(project.corpus, project[ALIGNMENT]).given(
        project[SIMILARITIES] if project[USES_ENCODER] else None,
        [each for each in project[CORRECTIONS] if each.pair not in excluded],
    )


def _relink(project: Project) -> Steps[Alignment]:
    return (yield from project[TEACHING].relinked()).alignment


TEACHING: Stage[AlignedCorpus] = Stage(
    "teaching", AlignedCorpus, "second pass", _teaching_needs, lambda p: _untaught(p).taught(), derived=True
)
TAUGHT_ALIGNMENT: Stage[Alignment] = Stage(
    "taught_alignment", Alignment, "taught links", lambda _: [TEACHING], _relink, derived=True
)


def aligner_of(project: Project) -> Steps[Aligner]:
    """Gives the project's aligner, with what it was taught and the user's terms."""
    return replace((yield from project.build(TEACHING))[TEACHING].aligner, terms=project[LINKED_TERMS])


def with_encoder(project: Project, name: str) -> Project:
    return project.with_input(ENCODER, name).with_input(USES_ENCODER, True)


def most_instructive(project: Project) -> Steps[Int64]:
    """Orders the pairs that are still to be corrected, those that would teach most first."""
    project = yield from project.build(TAUGHT_ALIGNMENT)
    corrected = np.array([each.pair for each in project[CORRECTIONS]], np.int64)
    values = teaching_values(project[TAUGHT_ALIGNMENT], project.corpus.bitext, corrected)
    values[list(project[EXCLUDED])] = 0
    return np.argsort(-values, kind="stable")[: np.count_nonzero(values)]


def estimated_errors(project: Project) -> Steps[list[tuple[int, float]]]:
    """Gives (corrections, AER) points, cross-validated on the corrected pairs: none if there are none."""
    project = yield from project.build(*(s for s in _teaching_needs(project) if isinstance(s, Stage)))
    examples, teaches = _untaught(project).examples(), project[ALIGNMENT].settings.teaching
    return (yield from learning_curve(examples, 4 * teaches)) if examples else []


def would_retrain(project: Project) -> bool:
    """Tells whether EM would now be constrained by other corrections than it was."""
    alignment = project[ALIGNMENT]
    current = tuple(each for each in project[CORRECTIONS] if alignment.trained[each.pair])
    return alignment.settings.constraints and current != alignment.corrections


def for_retraining(project: Project) -> Project:
    """Puts the alignment and all that follows it out of date, if the corrections would change it."""
    if ALIGNMENT in project.products and would_retrain(project):
        return project.with_input(RETRAININGS, project[RETRAININGS] + 1)
    return project
