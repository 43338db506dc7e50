"""The questions and the network follow their definitions, and the decoder gains by them."""

from collections import Counter
from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.alignment.links.links import Links
from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.decoding.refinements.source_context import SOURCE_CONTEXT
from explorer.engine.phrases.compiled.context_kernels import learn_all
from explorer.engine.phrases.compiled.token_links import TokenLinks
from explorer.engine.phrases.context.network import EDGE, RARE, REACH, UNIT, WIDTH, ContextWeights, learn
from explorer.engine.phrases.context.questions import CHOICE, MOST_ANSWERS, NOT_ASKED, ask
from explorer.engine.phrases.context.training import learn_context
from explorer.engine.steps import drain
from explorer.project.phrases import HEURISTIC_TABLE
from explorer.project.state import Project
from explorer.project.translation import TRANSLATOR, decoder_of
from tests.engine.phrases.reference import linked_pairs


def token_links(pairs):
    sources, targets, links = zip(*pairs, strict=True)
    return TokenLinks.of(Bitext(Text.of(sources), Text.of(targets)), Links.of(links))


def answers_in_words(source, target, links):
    linked, previous = {j for _, j in links}, -1
    for i, word in enumerate(source):
        if not (partners := [j for each, j in links if each == i]):
            yield (word,) if links else None, None, None
            continue
        first, last = partners[0], partners[-1]
        lead_in = target[first - 1] if first and first - 1 not in linked else ""
        is_apart = previous > last or any(previous < j < first for j in linked)
        yield (word, target[first], target[last]), lead_in, is_apart
        previous = last


@given(st.lists(linked_pairs(5, letters=("ab", "xyz")), min_size=1, max_size=8))
def test_the_links_answer_as_defined(pairs):
    questions, _ = ask(links := token_links(pairs))
    expected = [each for pair in pairs for each in answers_in_words(*pair)]
    counts = Counter(choice for choice, _, _ in expected if choice)
    numbers = {}
    for word, (choice, lead_in, is_apart), found in zip(
        links.source.text.ids, expected, questions.answers.tolist(), strict=True
    ):
        assert [each == NOT_ASKED for each in found] == [each is None for each in (choice, lead_in, is_apart)]
        if choice:
            rivals = [n for each, n in counts.items() if each[0] == choice[0]]
            share = (counts[choice] if counts[choice] > 1 else rivals.count(1)) / sum(rivals)
            assert np.exp(questions.log_priors[questions.offsets[word] + found[0]]) == pytest.approx(share)
        if lead_in is not None:
            assert numbers.setdefault(lead_in, found[1]) == found[1] and bool(found[1]) == bool(lead_in)
            assert found[2] == is_apart
    assert len(set(numbers.values())) == len(numbers)


def test_the_rarest_of_many_answers_are_one():
    pairs = [(["a"], [f"de{n}", f"x{n}"], [(0, 1)]) for n in range(30) for _ in range(2 + (n < 15))]
    questions, _ = ask(token_links(pairs))
    assert np.diff(questions.offsets).tolist() == [MOST_ANSWERS, MOST_ANSWERS, 2]
    assert np.exp(questions.log_priors[:MOST_ANSWERS]) == pytest.approx([3 / 75] * 15 + [30 / 75])


def random_lesson(seed, words):
    random, offsets = np.random.default_rng(seed), np.array([0, 1, 4, 4 + MOST_ANSWERS, 6 + MOST_ANSWERS])
    inputs, parts = (random.normal(0, 0.3, (*shape, WIDTH)).astype(np.float32) for shape in ((5, 7), (9,)))
    parts_of = random.integers(0, 9, (offsets[-1], 3), np.int32)
    weights = ContextWeights(inputs, parts, parts_of, offsets, -random.random(offsets[-1], np.float32))
    asked = random.integers(0, 4, (words, 3))
    answers = np.where(random.random(asked.shape) < 0.2, NOT_ASKED, random.integers(np.diff(offsets)[asked]))
    return weights, random.integers(0, 5, (words, 7), np.int32), asked, answers.astype(np.uint8)


@given(st.integers(0, 1000))
def test_the_kernel_learns_as_the_plain_form_does(seed):
    weights, windows, asked, answers = random_lesson(seed, 6)
    plain = deepcopy(weights)
    learn_all(weights, windows, asked, answers, 0.05)
    for word in zip(windows, asked, answers.tolist(), strict=True):
        learn(plain, *word, 0.05)
    assert weights.inputs == pytest.approx(plain.inputs, abs=1e-3)
    assert weights.parts == pytest.approx(plain.parts, abs=1e-3)


def log_distribution(inputs, outputs, log_priors, window):
    sums = sum(inputs[row, place] for place, row in enumerate(window))
    scores = log_priors + outputs @ (sums / (1 + abs(sums)))
    return scores - np.logaddexp.reduce(scores)


def test_a_step_follows_the_gradient(monkeypatch):
    monkeypatch.setattr("explorer.engine.phrases.context.network.NEGLIGIBLE", 0)
    weights, (window,), _, _ = random_lesson(0, 1)
    weights = weights._replace(inputs=weights.inputs.astype(float), parts=weights.parts.astype(float))

    def merit(of):
        outputs = of.parts[of.parts_of[1:4]].sum(axis=1)
        return log_distribution(of.inputs, outputs, of.log_priors[1:4], window)[2]

    moved, rate = deepcopy(weights), 1e-6
    learn(moved, window, np.array([1]), [2], rate)
    squares = sum(((new - old) ** 2).sum() for new, old in zip(moved[:2], weights[:2], strict=True))
    assert merit(moved) - merit(weights) == pytest.approx(squares / rate, rel=1e-3)


def test_a_corpus_without_links_teaches_nothing():
    model = drain(learn_context(token_links([(["a"], ["x"], [])])))
    assert model.rows.tolist() == [RARE] and model.questions.answers[0, CHOICE] == NOT_ASKED


NAMES = [a + b for a in "abcdefgh" for b in "vwxyz"]


@pytest.fixture(scope="module")
def banks():
    """Only the word three places on tells which bank is meant, and the French for it is the same."""
    random, senses = np.random.default_rng(0), {"money": "banque", "water": "rive"}
    sources, targets = [], []
    for _ in range(600):
        clue, (a, b) = random.choice(list(senses)), random.choice(NAMES, 2)
        sources.append(f"bank one{a} two{b} {clue}")
        targets.append(f"{senses[clue]} un{a} deux{b} chose")
        sources.append(f"one{a} two{b}")
        targets.append(f"un{a} deux{b}")
    for word, translation in (*(("bank", each) for each in senses.values()), *((e, "chose") for e in senses)):
        sources += [word] * 20
        targets += [translation] * 20
    return drain(Project(drain(tokenize_corpus(sources, targets, ("en", "fr"), True))).build(TRANSLATOR))


def test_a_distant_word_chooses_the_sense(banks):
    lines = [f"bank one{NAMES[n]} two{NAMES[-n]} {clue}" for n in range(20) for clue in ("money", "water")]

    def right(off):
        found = drain(decoder_of(banks, off=frozenset(off)).translate(lines))
        return sum(line.startswith(("banque", "rive")[n % 2]) for n, line in enumerate(found))

    assert right(()) >= 38 and right({SOURCE_CONTEXT.name}) < 30


def test_an_options_features_are_the_networks_probabilities_whatever_is_looked_up_with_it(banks):
    table, translator, line = banks[HEURISTIC_TABLE], banks[TRANSLATOR], "bank oneav strange water"
    model, lattice = table.context, translator.lattice(line)
    _, among_others, _ = translator.lattices(["money money", line, "bank"])
    assert np.array_equal(np.sort(lattice.features, axis=0), np.sort(among_others.features, axis=0))

    bank, one, water = table.source.vocabulary.encode(["bank", "oneav", "water"])
    window = [*[EDGE] * REACH, model.rows[bank], model.rows[one], RARE, model.rows[water]]
    possible = slice(*model.questions.offsets[bank : bank + 2])
    priors = model.questions.log_priors[possible]
    gains = log_distribution(model.inputs * UNIT, model.outputs[possible] * UNIT, priors, window) - priors
    options = [lattice.segment(n) for n in range(2, len(lattice)) if lattice.span(n) == range(1)]
    found = {each.words: each.features["context_choice"] for each in options if each.origin.kind == "phrase"}
    assert [found["banque",], found["rive",]] == pytest.approx(sorted(gains[:2]), abs=1e-4)
