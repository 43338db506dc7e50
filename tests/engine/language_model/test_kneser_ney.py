from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.corpus.text import Text
from explorer.engine.language_model.automaton import advance
from explorer.engine.language_model.kneser_ney import discounts, estimate
from explorer.engine.language_model.model import SENTENCE_START
from explorer.engine.steps import drain
from tests.engine.language_model.reference import KneserNey

sentences = st.lists(st.sampled_from("abcde"), max_size=7)


def zipfian(count, seed):
    random = np.random.default_rng(seed)
    return [[f"w{n % 60}" for n in random.zipf(1.4, random.integers(1, 9))] for _ in range(count)]


@given(st.lists(sentences, max_size=12), st.integers(1, 5), st.lists(st.sampled_from("abcdez"), max_size=8))
def test_scores_follow_the_definition_on_tiny_and_repetitive_text(text, order, sentence):
    model = drain(estimate(Text.of(text), order))
    assert model.score(sentence) == pytest.approx(KneserNey(text, order).score(sentence), abs=1e-4)


def test_scores_follow_the_definition_with_estimated_discounts():
    text = zipfian(400, 0)
    model, reference = drain(estimate(Text.of(text), 3)), KneserNey(text, 3)
    assert reference.discounts(2) != [0, 0.5, 1, 1.5] != reference.discounts(3)
    for sentence in text[:5] + zipfian(10, 1):
        assert model.score(sentence) == pytest.approx(reference.score(sentence), abs=1e-4)


@given(st.lists(sentences, min_size=1, max_size=12), sentences)
def test_the_next_word_has_a_distribution(text, history):
    model, state = drain(estimate(Text.of(text))), SENTENCE_START
    for word in model.encode(history).tolist():
        _, state = advance(*model.automaton, state, word)
    total = sum(10 ** advance(*model.automaton, state, word)[0] for word in range(model.offsets[1]))
    assert total == pytest.approx(1, abs=1e-5)


def test_discounts_are_chen_and_goodmans():
    counts = np.repeat([1, 2, 3, 4, 9], [20, 10, 4, 2, 3])
    assert discounts(counts) == pytest.approx([0, 0.5, 1.4, 2])


def test_entropy_foretells_the_score_of_new_text():
    model, new = drain(estimate(Text.of(zipfian(3000, 0)))), zipfian(1000, 1)
    measured = -log(10) * sum(map(model.score, new)) / sum(len(sentence) + 1 for sentence in new)
    assert model.entropy == pytest.approx(measured, rel=0.03)


def test_a_word_spelt_like_a_marker_is_an_ordinary_word():
    marked, plain = (drain(estimate(Text.of([["a", word, "b"], ["a"]]))) for word in ("</s>", "x"))
    assert marked.score(["a", "</s>"]) == plain.score(["a", "x"])
