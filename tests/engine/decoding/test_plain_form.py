"""The plain form follows the definitions, and the kernels follow the plain form."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.decoding.compiled.search import CompiledSearch, mutations_of
from explorer.engine.decoding.decoder import Decoder
from explorer.engine.decoding.features import GROUPS, ORIENTATIONS, PHRASE_SOURCE, group_of, title_of
from explorer.engine.decoding.greedy import neighbour
from explorer.engine.decoding.lattice import CLOSING, OPENING
from explorer.engine.decoding.mutations import mutations
from explorer.engine.decoding.refinements.likely_options import choices_of
from explorer.engine.decoding.refinements.rephrasing import KINDS, Rephraser
from explorer.engine.decoding.scoring import scored
from explorer.engine.decoding.story import tell
from tests.engine.decoding.toys import Listed, features_by_definition, french, random_decoder, translator_of


@st.composite
def situations(draw, longest):
    """A decoder with some kinds off, and a hypothesis from one of its climbs, with some segments locked."""
    more = draw(st.sampled_from([(PHRASE_SOURCE,), ()]))  # With it, only likely options are tried.
    decoder, line = random_decoder(
        draw(st.integers(0, 10_000)), draw(st.sampled_from(range(longest, -1, -1))), more
    )
    hypothesis = draw(st.sampled_from(tell(decoder, line).steps)).hypothesis
    locked = draw(st.frozensets(st.sampled_from(hypothesis.options), max_size=1)) if line else frozenset()
    off = draw(st.frozensets(st.sampled_from([kind.name for kind in KINDS]), max_size=2))
    return replace(decoder, off=off), replace(hypothesis, locked=locked)


def kernels(decoder, hypothesis):
    return CompiledSearch(hypothesis.lattice, decoder.all_weights, decoder.off)


def as_scaled(decoder, search):
    """With the very numbers that the kernels use, so that rounding breaks a beam's ties in the same way."""
    return replace(decoder, weights={name: each / search.scale for name, each in decoder.all_weights.items()})


@given(situations(12))
def test_features_follow_their_definitions_in_both_forms(situation):
    decoder, hypothesis = situation
    lattice, plain = hypothesis.lattice, scored(hypothesis, decoder.all_weights)
    expected = features_by_definition(decoder.translator, lattice, hypothesis.options)
    assert [plain.features[name] for name in decoder.translator.names] == pytest.approx(expected)
    assert plain.score == pytest.approx(expected @ decoder.vector)
    (compiled,) = decoder.search(lattice).compiled.features(
        np.array([[OPENING, *hypothesis.options, CLOSING]])
    )
    assert compiled == pytest.approx(expected)


@given(situations(9))
def test_the_kernels_list_the_same_neighbours_with_the_same_gains(situation):
    decoder, hypothesis = situation
    lattice, search = hypothesis.lattice, kernels(decoder, hypothesis)
    weights = as_scaled(decoder, search).all_weights
    choices = choices_of(lattice, weights, decoder.off)
    plain = list(mutations(hypothesis, choices))
    if "rephrase" not in decoder.off:
        plain += Rephraser(lattice, weights, decoder.off)(hypothesis)
    compiled = search.neighbours(hypothesis)
    listed, gains = list(mutations_of(compiled)), compiled["gain"].tolist()
    assert sorted(listed) == sorted(plain) and gains == sorted(gains, reverse=True)
    current = scored(hypothesis, decoder.all_weights)
    expected = [neighbour(current, each, decoder.all_weights).gain for each in listed]
    assert gains == pytest.approx(expected, abs=1e-9)


@given(situations(8))
def test_the_kernels_climb_the_same_way(situation):
    decoder, start = situation
    search = kernels(decoder, start)
    climb, decoder = search.climb(start), as_scaled(decoder, search)
    steps = decoder.plain_climb(start)
    for mutation in mutations_of(climb.mutations):
        step = next(steps)
        if (
            mutation != step.best.mutation
        ):  # Only rounding may part them, between mutations that gain the same.
            taken = neighbour(step.current, mutation, decoder.all_weights)
            assert taken.gain == pytest.approx(step.best.gain, abs=1e-9)
            steps = decoder.plain_climb(taken.after.hypothesis)
    (peak,) = steps
    assert (peak.best, peak.current.hypothesis.options) == (None, climb.end.options)
    assert peak.current.score == pytest.approx(climb.score / search.scale)


@pytest.mark.parametrize(
    ("scores", "off", "tried"),
    [
        ((0, -1, -2, -4.4, -4.6), "", "wxy"),
        ((0, -6, -7, -8, -9), "", "wx"),
        ((0, -6, -7, -8, -9), "likely options", "wxyz"),
    ],
)
def test_only_the_best_three_options_and_those_near_the_best_are_tried(scores, off, tried):
    entries = [(["a"], [word], {"phrase_source": score}) for word, score in zip("vwxyz", scores, strict=True)]
    translator = translator_of(Listed(entries, (PHRASE_SOURCE,)), [list("vwxyz")], 1)
    decoder = Decoder(translator, {"phrase_source": 1, "language_model": 1}, frozenset({off}))
    (gloss,) = (search := decoder.search(translator.lattice("a"))).glosses.values()
    (peak,) = decoder.plain_climb(gloss)
    assert "".join(each.after.hypothesis.text for each in peak.neighbours) == tried
    compiled = search.compiled.neighbours(gloss)
    assert list(mutations_of(compiled)) == [each.mutation for each in peak.neighbours]


def test_a_climb_worked_out_by_hand():
    decoder = replace(french(), off=frozenset({"rephrase"}))
    (gloss,) = decoder.search(decoder.translator.lattice("the car")).glosses.values()
    first, peak = decoder.plain_climb(gloss)
    assert [(each.mutation.kind, each.after.hypothesis.text) for each in first.neighbours] == [
        ("retranslate", "la voiture"),
        ("retranslate", "le wagon"),
        ("insert", "le le voiture"),
        ("insert", "le le voiture"),
        ("insert", "le voiture le"),
        ("swap", "voiture le"),
    ]
    assert first.neighbours[-1].after.features["distortion"] == -(1 + 2 + 1)
    assert first.best is first.neighbours[0]
    assert (peak.current.hypothesis.text, peak.best) == ("la voiture", None)


def test_every_feature_has_a_title_of_its_own_and_a_group():
    names = random_decoder(0, 1)[0].translator.names
    assert len(set(map(title_of, names))) == len(names)
    assert set(map(group_of, names)) == set(GROUPS)
    assert list(GROUPS["Reordering"]) == [feature.name for feature in ORIENTATIONS]
    assert group_of("another_feature") == "Another feature"
