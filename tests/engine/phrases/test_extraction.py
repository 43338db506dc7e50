from collections import Counter, defaultdict
from math import prod
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.errors import InputError
from explorer.engine.phrases import occurrences
from explorer.engine.phrases.extraction import extract_phrases
from explorer.engine.phrases.lexical import lexical_factors
from explorer.engine.phrases.table import LEX_SOURCE, LEX_TARGET, P_SOURCE, P_TARGET
from explorer.engine.steps import drain
from tests.engine.phrases.reference import (
    all_boxes,
    arrays_of,
    corpora,
    entries_of,
    is_consistent,
    links_inside,
    phrases_in,
)


def extract(pairs, max_length=7):
    return drain(extract_phrases(*arrays_of(pairs), max_length))


def brute_force(pairs, max_length):
    """Each phrase pair's inner links, once for every occurrence."""
    found = defaultdict(list)
    for source, target, links in pairs:
        for box in all_boxes(source, target):
            phrases = phrases_in(box, source, target)
            if is_consistent(box, links) and max(map(len, phrases)) <= max_length:
                found[phrases].append(links_inside(box, links))
    return found


def lexical_weight(pairs, phrases, inner, side):
    counts = Counter()
    for *words, links in pairs:
        counts.update((words[side][link[side]], words[1 - side][link[1 - side]]) for link in links)
        for each in (0, 1) if links else ():
            unlinked = [w for n, w in enumerate(words[each]) if all(link[each] != n for link in links)]
            counts.update((word, None) if each == side else (None, word) for word in unlinked)

    def w(word, other):
        return counts[word, other] / sum(n for (_, each), n in counts.items() if each == other)

    return prod(
        mean(
            [w(word, phrases[1 - side][link[1 - side]]) for link in inner if link[side] == n]
            or [w(word, None)]
        )
        for n, word in enumerate(phrases[side])
    )


@given(corpora, st.integers(1, 7))
def test_pairs_counts_and_probabilities_equal_brute_force(pairs, max_length):
    table, expected = extract(pairs, max_length), brute_force(pairs, max_length)
    entries = entries_of(table)
    assert len(table) == len(expected) and entries.keys() == expected.keys()
    for phrases, entry in entries.items():
        assert table.counts[entry] == len(expected[phrases])
        for side, column in enumerate((P_TARGET, P_SOURCE)):
            total = sum(len(seen) for other, seen in expected.items() if other[side] == phrases[side])
            assert table.scores[entry, column] == pytest.approx(len(expected[phrases]) / total)


@given(corpora)
def test_lexical_weights_are_those_of_the_best_linked_occurrence(pairs):
    table, expected = extract(pairs, 3), brute_force(pairs, 3)
    for phrases, entry in entries_of(table).items():
        inner = table.links[entry]
        weights = [lexical_weight(pairs, phrases, inner, side) for side in (0, 1)]
        assert table.scores[entry, [LEX_SOURCE, LEX_TARGET]] == pytest.approx(weights, rel=1e-5)
        rivals = [prod(lexical_weight(pairs, phrases, x, side) for side in (0, 1)) for x in expected[phrases]]
        assert prod(weights) == pytest.approx(max(rivals), rel=1e-4)
        for side in (0, 1):
            factors = lexical_factors(table.link_counts, side, table.phrases(entry), inner)
            assert prod(factor.value for factor in factors) == pytest.approx(weights[side])
        pair, i, j = table.examples[entry]
        box = (i, i + len(phrases[0]), j, j + len(phrases[1]))
        assert phrases_in(box, *pairs[pair][:2]) == phrases and links_inside(box, pairs[pair][2]) == inner


@given(corpora, st.lists(st.sampled_from("abcq"), max_size=8))
def test_every_span_of_a_sentence_is_found(pairs, sentence):
    table = extract(pairs, 4)
    known = {tuple(table.source.words(n)): n for n in range(len(table.source))}
    spans = table.spans(table.source.vocabulary.encode(sentence))
    for (start, extra), phrase in np.ndenumerate(spans):
        fits = start + extra < len(sentence)
        assert phrase == (known.get(tuple(sentence[start : start + extra + 1]), -1) if fits else -1)
    assert all(table.find(*phrases) == entry for phrases, entry in entries_of(table).items())
    assert table.find(["a"], ["q"]) is None and table.find([], ["x"]) is None


def test_orientations_look_past_unlinked_words():
    source, target = ["the", "red", "car", "does", "stop"], ["la", "voiture", "rouge", "freine"]
    table = extract([(source, target, [(0, 0), (1, 2), (2, 1), (4, 3)])] * 2)

    def kinds(source, target):
        counts = table.orientations[table.find(source.split(), target.split())]
        assert counts.sum() == 4
        return [("monotone", "swapped", "apart")[kind] for kind in counts.argmax(axis=1)]

    assert kinds("the", "la") == ["monotone", "apart"]
    assert kinds("car", "voiture") == ["apart", "swapped"]
    assert kinds("red", "rouge") == ["swapped", "apart"]
    assert kinds("red car", "voiture rouge") == ["monotone", "monotone"]
    assert kinds("stop", "freine") == ["apart", "monotone"]


def test_blocks_do_not_change_the_table(monkeypatch):
    pairs = [
        (list("abcab"), list("xyzx"), [(0, 0), (1, 2), (4, 3)]),
        (list("ab"), list("xz"), [(0, 0), (1, 1)]),
    ]
    whole = extract(pairs)
    monkeypatch.setattr(occurrences, "_BLOCK", 3)
    cut = extract(pairs)
    for field in ("scores", "counts", "orientations", "examples", "target_ids"):
        assert np.array_equal(getattr(whole, field), getattr(cut, field))
    assert list(whole.links) == list(cut.links)


def test_what_would_not_fit_in_memory_is_refused():
    with pytest.raises(InputError, match=r"holds 3 occurrences.*About 33% of them would fit"):
        drain(extract_phrases(*arrays_of([("ab", "xy", [(0, 0), (1, 1)])]), memory=200))
