from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

from explorer.engine.alignment.links.corrections import Correction, as_gold
from explorer.engine.alignment.links.evaluation import evaluate
from explorer.engine.alignment.second_pass.features import FEATURES
from explorer.engine.alignment.second_pass.network import SecondPass
from explorer.engine.alignment.second_pass.reasons import PairDecision
from explorer.engine.alignment.second_pass.teaching import (
    Examples,
    fit,
    guard,
    held_out,
    learning_curve,
    teach,
)
from explorer.engine.alignment.settings import MIN_THRESHOLD, AlignmentSettings
from explorer.engine.alignment.training import link_pairs
from explorer.engine.alignment.words import DISTANCES, Expressions
from explorer.engine.arrays import offsets_of
from explorer.engine.corpus.text import Text
from explorer.engine.encoder.similarities import Similarities
from explorer.engine.steps import drain
from tests.engine.alignment.conventions import particle_pairs
from tests.engine.alignment.reference import corpora, sample_pairs, trained

PAIRS, RIGHT = particle_pairs()


@cache
def sample():
    return trained(sample_pairs(), AlignmentSettings())


@cache
def particles():
    bitext, alignment = trained(PAIRS, AlignmentSettings())
    return bitext, SecondPass(alignment.model)


def check_kernel(model, bitext, pair, is_taught, is_encoded):
    random, sizes = np.random.default_rng(pair), bitext.source.lengths * bitext.target.lengths
    source, target = bitext.source.words(pair), bitext.target.words(pair)
    names = [*FEATURES, "constant", f"pair\t{source[0]}\t{target[0]}", f"source.linked\t{source[-1]}"]
    names += [f"target.joins_next\t{target[0]}", f"source.joins_previous\t{source[-1]}"]
    alike = Similarities("", random.integers(110, 200, sizes.sum(), np.uint8), offsets_of(sizes))
    taught = {name: random.normal(0, 0.3) for name in names if is_taught}
    second = SecondPass(model, taught, alike if is_encoded else None)
    found = drain(link_pairs(second, bitext, [pair])).matrix(pair, (len(source), len(target)))
    decision = PairDecision(second, bitext, pair)
    for cell in np.ndindex(found.shape):
        plain = decision.verdict(cell).probability
        assert found[cell] == pytest.approx(plain, abs=2e-3 if found[cell] else MIN_THRESHOLD + 2e-3)


@given(corpora(), st.sampled_from(["ibm1", "ibm2", "hmm"]), st.booleans(), st.booleans())
def test_the_kernel_equals_the_plain_form(pairs, kind, is_taught, is_encoded):
    bitext, alignment = trained(pairs, AlignmentSettings(kind))
    check_kernel(alignment.model, bitext, 0, is_taught, is_encoded)


@pytest.mark.parametrize("pair", range(12))
def test_it_does_on_prose_too(pair):
    bitext, alignment = sample()
    check_kernel(alignment.model, bitext, pair, pair % 2, pair % 3 == 2)


@given(st.lists(st.lists(st.sampled_from("abc"), max_size=9), min_size=1).filter(any))
def test_cohesion_is_with_the_commonest_follower_within_a_sentence(sentences):
    text = Text.of(sentences)
    found = Expressions.of(text)
    for row, distance in enumerate(DISTANCES):
        met = Counter(
            both for n in range(len(text)) for both in zip(text[n], text[n][distance:], strict=False)
        )
        for word, frequency in enumerate(text.frequencies):
            count, other = max(((n, b) for (a, b), n in met.items() if a == word), default=(0, 0))
            expected = max(count - 2, 0) / (frequency * text.frequencies[other]) ** 0.5
            assert found.cohesion[row, word] == pytest.approx(expected)
            assert found.followers[row, word] == (other if expected else -1)


def test_a_word_gets_the_whole_of_a_fixed_expression():
    bitext, alignment = sample()
    links, whole = alignment.links(), []
    for pair in range(len(bitext)):
        source, target = bitext.source.words(pair), bitext.target.words(pair)
        if "bill" in source and "projet de loi" in " ".join(target):
            whole.append(
                [target[j] for i, j in links[pair] if source[i] == "bill"] == ["projet", "de", "loi"]
            )
    assert len(whole) > 10 and np.mean(whole) > 0.8


def test_it_does_not_matter_which_language_is_the_source():
    swapped = trained([pair[::-1] for pair in sample_pairs()], AlignmentSettings())[1].links()
    same = [sorted((j, i) for i, j in a) == b for a, b in zip(swapped, sample()[1].links(), strict=True)]
    assert np.mean(same) > 0.99


def test_corrections_teach_a_convention_to_the_other_pairs():
    bitext, second = particles()
    taught = replace(second, taught=drain(teach(second, Examples.of(second, bitext, RIGHT[:15]))))
    before, after = (
        evaluate(drain(link_pairs(each, bitext)).links(), as_gold(RIGHT[15:])) for each in (second, taught)
    )
    assert after.aer < before.aer / 2 and taught.taught["target.joins_previous\tga"] > 0
    (none, first), *_, (all_, last) = drain(learning_curve(Examples.of(second, bitext, RIGHT[:15])))
    assert (none, all_) == (0, 15) and last < first / 2


def test_the_settings_of_an_earlier_project_teach_what_they_taught():
    bitext, alignment = trained(PAIRS, AlignmentSettings(evidence=False))
    second = SecondPass(alignment.model)
    taught = drain(teach(second, Examples.of(second, bitext, RIGHT[:15])))
    # These are what the release with format 2 gave.
    assert [taught["target.joins_previous\tga"], taught["constant"]] == pytest.approx([2.08, 1.22], abs=0.03)


@pytest.mark.parametrize("odd", [(0,), (0, 2)])
def test_what_does_not_carry_over_to_other_pairs_leaves_them_alone(odd):
    bitext, second = particles()
    links = list(drain(link_pairs(second, bitext)).links())
    # The odd pairs have everything linked to everything, and the others were right as they were.
    everything = {n: np.ndindex(len(bitext.source[n]), len(bitext.target[n])) for n in odd}
    corrections = tuple(Correction(n, tuple(everything.get(n, links[n]))) for n in range(5))
    examples = Examples.of(second, bitext, corrections)
    assert np.abs(fit(examples).features).max() > 0.1
    assert len(odd) == 1 or guard(examples, drain(held_out(examples)))[0] < 1
    taught = replace(second, taught=drain(teach(second, examples)))
    after = list(drain(link_pairs(taught, bitext)).links())
    changed = sum(len({*a} ^ {*b}) for a, b in zip(after[5:], links[5:], strict=True))
    assert changed <= 0.01 * (len(odd) - 1) * sum(map(len, links))


def test_one_correction_teaches_only_about_its_own_words():
    bitext, second = particles()
    taught = drain(teach(second, Examples.of(second, bitext, RIGHT[:1])))
    assert taught and {word for name in taught for word in name.split("\t")[1:] or [name]} <= {
        *" ".join(PAIRS[0]).split()
    }


def test_a_lesson_counts_errors_as_aer_does_and_its_gradient_is_right():
    bitext, second = particles()
    corrections = tuple(replace(each, sure=each.sure[2:], possible=each.sure[:2]) for each in RIGHT[:3])
    examples = Examples.of(second, bitext, corrections, second.openings)
    expected = evaluate(drain(link_pairs(second, bitext)).links(), as_gold(corrections)).aer
    assert examples.error_rate(examples.log_odds) == pytest.approx(expected)
    numerical = approx_fprime(examples.log_odds, lambda odds: examples.loss(odds, 0.3, 0.7)[0], 1e-6)
    np.testing.assert_allclose(examples.loss(examples.log_odds, 0.3, 0.7)[1], numerical, atol=1e-4)
