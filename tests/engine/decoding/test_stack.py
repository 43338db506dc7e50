from dataclasses import replace
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.decoding import stack
from explorer.engine.decoding.hypothesis import Hypothesis
from explorer.engine.decoding.left_to_right import PartialScorer
from explorer.engine.decoding.stack import MOST_WORDS, stack_search
from explorer.engine.decoding.story import tell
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


def searched(decoder, line, size):
    lattice = decoder.translator.lattice(line)
    return lattice, list(stack_search(PartialScorer(lattice, decoder.all_weights, decoder.off), size))


def score(decoder, lattice, options):
    return features_by_definition(decoder.translator, lattice, options) @ decoder.vector


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("off", [(), ("lexicalised reordering", "word classes")])
def test_with_no_pruning_it_finds_the_best_of_all_paths(seed, off):
    """Without those two refinements, more hypotheses are recombined."""
    decoder, line = short_sentence(seed)
    decoder = replace(decoder, off=frozenset(off))
    lattice, stacks = searched(decoder, line, inf)
    best, found = (features_of_all_paths(seed) @ decoder.vector).max(), stacks[-1].kept[0]
    assert found.promise == pytest.approx(best) == score(decoder, lattice, found.options)
    assert not any(each.pruned for each in stacks)


@pytest.mark.parametrize("seed", range(12))
def test_with_no_pruning_it_equals_the_exact_search_on_longer_sentences(seed):
    decoder, line = random_decoder(seed, 4)
    decoder = replace(decoder, off=frozenset(["lexicalised reordering"] * (seed % 2)))
    lattice, stacks = searched(decoder, line, inf)
    _, exact = exact_search(decoder.search(lattice).compiled)
    assert stacks[-1].kept[0].promise == pytest.approx(exact, abs=1e-5)


@given(seeds, st.integers(1, 7), st.integers(1, 5), st.frozensets(st.sampled_from(["insert", "swap"])))
def test_each_stack_keeps_its_best_and_the_winner_has_its_true_score(seed, length, size, off):
    decoder, line = random_decoder(seed, length)
    lattice, stacks = searched(replace(decoder, off=off), line, size)
    for words, each in enumerate(stacks):
        assert {len(kept.left) for kept in each.kept} == {length - words} and len(each.kept) <= size
        assert all(pruned.promise <= each.kept[-1].promise for pruned in each.pruned)
        assert all(lost.left == twin.left and lost.promise <= twin.promise for lost, twin in each.recombined)
    winner = stacks[-1].kept[0]
    units = [unit for option in winner.options for unit in lattice.span(option)]
    assert (units if "swap" in off else sorted(units)) == list(range(length))
    assert winner.inserted <= (0 if "insert" in off else (length + 1) // 2)
    assert winner.promise == pytest.approx(score(decoder, lattice, winner.options))


def test_stacks_worked_out_by_hand():
    lattice, (_, first, _) = searched(replace(french(), off=frozenset({"insert"})), "the car", 1)
    texts = [Hypothesis(lattice, each.options).text for each in (*first.kept, *first.pruned)]
    assert (sorted(texts), first.recombined) == (["la", "le", "voiture", "wagon"], [])


def test_it_translates_and_tells_its_story_like_any_search():
    decoder = replace(french(), search_name="stack")
    story, lists = tell(decoder, "the car"), drain(decoder.nbest_lists(drain(decoder.lattices(["the car"]))))
    assert [step.text for step in story.steps] == ["", "la", "la voiture"]
    assert drain(decoder.translate(["the car", ""])) == [*lists.texts, ""] == [story.translation, ""]
    assert lists.features[0] @ decoder.vector == pytest.approx(tell(french(), "the car").steps[-1].score)


def test_too_many_words_or_hypotheses_are_refused(monkeypatch):
    with pytest.raises(InputError, match="up to 40 words, and this has 41"):
        searched(french(), "car " * (MOST_WORDS + 1), 1)
    monkeypatch.setattr(stack, "MOST_WORK", 1000)
    assert searched(french(), "the red car " * 3, 1)
    with pytest.raises(InputError, match="limit is about 1,000"):
        searched(french(), "the red car " * 3, inf)


@given(seeds, st.integers(1, 5))
def test_the_work_of_the_climb_is_what_its_plain_form_scores(seed, length):
    decoder, line = random_decoder(seed, length)
    decoder = replace(decoder, off=frozenset({"rephrase"}))
    search = decoder.search(decoder.translator.lattice(line))
    climbs = map(decoder.plain_climb, search.glosses.values())
    assert search.work() == sum(len(step.neighbours) for climb in climbs for step in climb)
