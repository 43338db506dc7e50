"""Training with the kernels equals the plain forms, for every model and switch."""

import os
import subprocess
import sys
from dataclasses import replace
from functools import cache
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.alignment.lexicon import estimate_of
from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.alignment.models.em import id_pairs, scheduled_em, uniform_t
from explorer.engine.alignment.models.ibm1 import EStep
from explorer.engine.alignment.models.refinements.evidence import tempered
from explorer.engine.alignment.models.refinements.refined_em import refined_em
from explorer.engine.alignment.posteriors import posteriors
from explorer.engine.alignment.settings import (
    MIN_THRESHOLD,
    NULL,
    AlignmentSettings,
    Direction,
    Kind,
)
from explorer.engine.alignment.training import train
from explorer.engine.steps import drain
from explorer.engine.switches import refinements_of
from tests.engine.alignment.reference import HOUSES, corpora, sample_pairs, trained

REFINEMENTS = [each.name for each in refinements_of(AlignmentSettings)]
TESTED_APART = (
    "constraints",
    "one_to_many",
    "teaching",
    "evidence",
)  # They need corrections, or come after EM.
kinds = st.sampled_from(get_args(Kind))
any_settings = st.builds(
    AlignmentSettings, kinds, st.integers(1, 2), st.booleans(), **dict.fromkeys(REFINEMENTS, st.booleans())
)


def check_equal(alignment, bitext, direction, iterations):
    ids = [words.levels[0] for words in alignment.model.words]
    tokens = (bitext.target, bitext.source)[direction].lengths[alignment.trained].sum()
    for k, plain in enumerate(iterations):
        t = estimate_of(alignment.models[k + 1], direction, ids[direction], ids[1 - direction]).t
        assert np.abs(t - plain.after.t).max() < 2e-4
        assert -np.log(alignment.perplexity[k, direction]) == pytest.approx(
            plain.log_likelihood / tokens, abs=2e-4
        )
    last = posteriors(alignment.models[-2], bitext, 0, alignment.models.constraint_on(0)).steps[direction]
    np.testing.assert_allclose(last.posterior, iterations[-1].e_steps[0].posterior, atol=2e-4)


def check_refined(pairs, settings):
    bitext, alignment = trained(pairs, settings)
    for direction, iterations in zip(Direction, refined_em(bitext, settings), strict=True):
        check_equal(alignment, bitext, direction, iterations)
    return alignment


@given(corpora(longest=12), kinds, st.booleans(), st.sampled_from(Direction))
def test_the_papers_models(pairs, kind, null, direction):
    settings = AlignmentSettings.textbook(kind, 3, null)
    bitext, alignment = trained(pairs, settings)
    t = uniform_t(*(len(alignment.model.words[side]) for side in (direction, 1 - direction)))
    check_equal(alignment, bitext, direction, scheduled_em(id_pairs(bitext, direction), t, settings))


@given(corpora(), any_settings, st.data())
def test_any_switches_without_and_with_corrections(pairs, settings, data):
    cells = st.lists(st.tuples(*(st.integers(0, len(side.split()) - 1) for side in pairs[0])), max_size=4)
    corrections = (Correction(0, tuple(data.draw(cells)), tuple(data.draw(cells))),)
    bitext = (free := check_refined(pairs, settings)).bitext
    alignment = drain(train(bitext, settings, corrections=corrections))
    if not settings.constraints:
        assert np.array_equal(alignment.perplexity, free.perplexity)
        return
    for direction, iterations in zip(Direction, refined_em(bitext, settings, corrections), strict=True):
        check_equal(alignment, bitext, direction, iterations)
    unconstrained = posteriors(alignment.unconstrained or alignment.model, bitext, 0)
    assert np.array_equal(unconstrained.combined, posteriors(free.model, bitext, 0).combined)


SWITCHED = [*sample_pairs()[:6], ("the nation of nations", "la nation des nations")] * 2


@cache
def last_perplexity(settings):
    return trained(SWITCHED, settings)[1].perplexity[-1]


@pytest.mark.parametrize("switch", [name for name in REFINEMENTS if name not in TESTED_APART])
def test_each_switch_does_something_by_itself_and_among_the_others(switch):
    for settings in (AlignmentSettings.textbook("hmm", 2), AlignmentSettings(iterations=2)):
        changed = check_refined(SWITCHED, replace(settings, **{switch: not getattr(settings, switch)}))
        assert changed.perplexity[-1] != pytest.approx(last_perplexity(settings), rel=1e-5)


@given(corpora(longest=45), any_settings)
def test_a_pair_laid_open_has_the_links_that_training_found(pairs, settings):
    bitext, alignment = trained(pairs, replace(settings, one_to_many=False))
    found = posteriors(alignment.model, bitext, 0)
    kept = np.zeros_like(found.combined)
    kept[tuple(alignment.candidates.select([0]).cells.T)] = alignment.probabilities[
        : len(alignment.candidates[0])
    ]
    expected = tempered(found.combined, found.trust) if settings.evidence else found.combined
    assert np.abs(expected - kept)[kept > 0].max(initial=0) < 1e-4
    assert found.combined[kept == 0].max(initial=0) < MIN_THRESHOLD + 1e-4
    for direction, links in zip(Direction, (alignment.forward, alignment.reverse), strict=True):
        step, picked = found.steps[direction], {cell[1 - direction]: cell[direction] for cell in links[0]}
        assert len(picked) == len(links[0])
        for j, i in enumerate(EStep.viterbi(step)):  # Rounding may settle a near tie either way.
            assert step.posterior[picked.get(j, NULL) + 1, j] == pytest.approx(
                step.posterior[i + 1, j], rel=1e-4
            )


def test_the_kernels_also_run_uncompiled():
    program = (
        "from explorer.engine.alignment.settings import AlignmentSettings\n"
        "from tests.engine.alignment.reference import HOUSES, trained\n"
        "print(list(trained(HOUSES, AlignmentSettings())[1].links()))"
    )
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed.strip() == str(list(trained(HOUSES, AlignmentSettings())[1].links()))
