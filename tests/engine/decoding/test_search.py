from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.decoding.compiled.search import mutations_of
from explorer.engine.decoding.refinements.rephrasing import KINDS
from explorer.engine.decoding.story import tell
from explorer.engine.decoding.translator import MAX_TOKENS
from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from tests.benchmarks.exact_search import exact_search
from tests.engine.decoding.toys import (
    features_by_definition,
    features_of_all_paths,
    french,
    random_decoder,
    short_sentence,
)

seeds = st.integers(0, 10_000)


def score(decoder, hypothesis):
    return features_by_definition(decoder.translator, hypothesis.lattice, hypothesis.options) @ decoder.vector


def covered(hypothesis):
    return sorted(position for segment in hypothesis.segments for position in segment.source)


@given(seeds, st.integers(1, 7), st.data())
def test_incremental_gains_equal_rescoring_from_scratch(seed, length, data):
    decoder, line = random_decoder(seed, length)
    hypothesis = data.draw(st.sampled_from(tell(decoder, line).steps)).hypothesis
    before = score(decoder, hypothesis)
    mutations = decoder.search(hypothesis.lattice).compiled.neighbours(hypothesis)
    for mutation, gain in zip(mutations_of(mutations), mutations["gain"], strict=True):
        after = hypothesis.mutated(mutation)
        assert covered(after) == list(range(length))
        assert gain == pytest.approx(score(decoder, after) - before, abs=1e-6)


@given(seeds, st.integers(0, 25))
def test_remembered_gains_always_give_the_best_mutation_and_end_at_a_peak(seed, length):
    decoder, line = random_decoder(seed, length)
    story, simple = tell(decoder, line), replace(decoder, off=frozenset({"rephrase"}))

    def best_gain(decoder, hypothesis):
        return decoder.search(hypothesis.lattice).compiled.neighbours(hypothesis)["gain"].max(initial=0)

    for step in story.steps[1:]:
        best = best_gain(simple, step.before.hypothesis)
        assert step.gain == pytest.approx(
            best if best > 1e-7 else best_gain(decoder, step.before.hypothesis), abs=1e-6
        )
        assert step.gain > 0
    last = story.steps[-1]
    assert best_gain(decoder, last.hypothesis) < 1e-6
    assert last.score == pytest.approx(score(decoder, last.hypothesis), abs=1e-6)
    assert last.score == pytest.approx(max(story.starts.values()))
    assert [story.translation] == drain(decoder.translate([line]))


@pytest.mark.parametrize("seed", range(6))
def test_the_exact_search_finds_the_best_of_all_paths(seed):
    decoder, line = short_sentence(seed)
    lattice = decoder.translator.lattice(line)
    search = decoder.search(lattice)
    exact, found = exact_search(search.compiled, score(decoder, search.best()) - 1e-6)
    best = (features_of_all_paths(seed) @ decoder.vector).max()
    assert found == pytest.approx(best) == score(decoder, exact)


@given(seeds, st.sets(st.sampled_from([kind.name for kind in KINDS])))
def test_a_kind_that_is_off_is_not_done_under_another_name(seed, off):
    decoder, line = random_decoder(seed, 8)
    steps = tell(replace(decoder, off=frozenset(off)), line).steps
    assert not off & {step.kind for step in steps}
    first, last = steps[0].hypothesis.segments, steps[-1].hypothesis.segments
    if "swap" in off:
        assert [position for segment in last for position in segment.source] == list(range(8))
    if "delete" in off:
        assert {s.source for s in last if not s.words} <= {s.source for s in first if not s.words}


@pytest.mark.parametrize("weight", [0, 1e-12, 1e12])
def test_the_search_ends_under_any_weights(weight):
    decoder = french()
    weights = dict.fromkeys(decoder.translator.names, 0) | {"insertions": weight}
    assert tell(replace(decoder, weights=weights), "red cat red cat").translation.count("le") == 2 * bool(
        weight
    )


def test_long_lines_are_translated_whole_and_only_their_stories_refused():
    (long,) = drain(french().translate(["the red car " * 100]))
    assert sorted(set(long.split())) == ["la", "rouge", "voiture"]
    assert long.count("voiture") == 100
    assert drain(french().translate(["car " * (MAX_TOKENS + 1)]))[0].count("voiture") == MAX_TOKENS + 1
    with pytest.raises(InputError, match="limit is 2,000"):
        tell(french(), "a " * (MAX_TOKENS + 1))


@given(seeds, st.integers(0, 9))
def test_candidates_start_with_the_translation_and_have_true_features(seed, length):
    decoder, line = random_decoder(seed, length)
    lists = drain(decoder.nbest_lists(drain(decoder.lattices([line])), size=30))
    story, model = tell(decoder, line), decoder.translator.language_model
    assert lists.texts[0] == story.translation
    assert lists.features[0] @ decoder.vector == pytest.approx(story.steps[-1].score)
    peak = story.last.hypothesis
    neighbours = mutations_of(decoder.search(peak.lattice).compiled.neighbours(peak))
    nearest = [peak.mutated(mutation) for mutation in neighbours][:30]
    assert len({each.options for each in nearest}) <= len(lists.texts) <= 30
    assert len(lists.texts) == 30 or {each.text for each in nearest} <= set(lists.texts)
    for text, features in zip(lists.texts, lists.features, strict=True):
        named = dict(zip(decoder.translator.names, features, strict=True))
        assert named["words"] == len(text.split())
        assert named["unknown"] >= line.count("q")
        assert named["language_model"] == pytest.approx(model.score(text.split()) * np.log(10))
