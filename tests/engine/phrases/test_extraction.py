from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine import arrays
from explorer.engine.errors import InputError
from explorer.engine.phrases.boxes import LinkedPair, PhraseBox
from explorer.engine.phrases.compiled import occurrences, scoring
from explorer.engine.phrases.extraction import consistent_boxes, extract, extract_phrases
from explorer.engine.phrases.lexical import lexical_factors, link_ratio
from explorer.engine.phrases.table import LEX_SOURCE, LEX_TARGET
from explorer.engine.steps import drain
from tests.engine.phrases.reference import arrays_of, assert_same_table, corpora, entries_of


def table_of(pairs, max_length=7):
    return drain(extract_phrases(*arrays_of(pairs), max_length))


def test_the_boxes_of_a_pair_with_a_swap_and_an_unlinked_word():
    pair = LinkedPair("abc", "xyzw", [(0, 0), (1, 2), (2, 1)])
    found = ["-".join(map("".join, box.phrases(pair))) for box in consistent_boxes(pair)]
    assert found == ["a-x", "abc-xyz", "abc-xyzw", "b-z", "b-zw", "bc-yz", "bc-yzw", "c-y"]
    assert len(consistent_boxes(pair, max_length=2)) == 5


def test_scores_worked_out_by_hand():
    pairs = [
        LinkedPair("ab", "xy", [(0, 0), (1, 0)]),
        LinkedPair("a", "z", [(0, 0)]),
        LinkedPair("b", "xw", [(0, 0)]),
    ]
    scores = extract(pairs)[("a", "b"), ("x", "y")]
    assert (scores.count, scores.p_target, scores.p_source) == (1, 1 / 2, 1)
    assert scores.lex_source == pytest.approx(1 / 3 * 2 / 3)  # w(a|x) w(b|x)
    assert scores.lex_target == pytest.approx((1 / 2 + 1) / 2 * 1 / 2)  # mean of w(x|a), w(x|b); w(y|NULL)


@given(corpora, st.integers(1, 7), st.text("abcq", max_size=8))
def test_the_table_equals_the_plain_one(pairs, max_length, sentence):
    table = table_of(pairs, max_length)
    assert_same_table(table, extract(pairs, max_length))
    assert_each_entry_keeps_the_links_behind_its_lexical_weights(table, pairs)
    assert_every_span_is_found(table, list(sentence))
    assert_a_phrases_tally_is_the_sum_of_its_pairs(table)


def assert_each_entry_keeps_the_links_behind_its_lexical_weights(table, pairs):
    w, scores = link_ratio(pairs), table.scores[:]
    for phrases, entry in entries_of(table).items():
        links = table.links[entry]
        for side, column in enumerate((LEX_SOURCE, LEX_TARGET)):
            factors = lexical_factors(w, side, phrases, links)
            assert lexical_factors(table.word_weight, side, phrases, links) == factors
            assert scores[entry, column] == pytest.approx(prod(f.value for f in factors), rel=1e-5)
        linked = sum(len(set(ends)) for ends in zip(*links, strict=True))
        assert table.unlinked_words(np.array([entry])) == sum(map(len, phrases)) - linked
        pair, i, j = table.examples[entry]
        box = PhraseBox(range(i, i + len(phrases[0])), range(j, j + len(phrases[1])))
        assert box.phrases(pairs[pair]) == phrases and box.links_inside(pairs[pair].links) == links


def assert_every_span_is_found(table, sentence):
    sources = [table.words(entry)[0] for entry in range(len(table))]
    spans = table.spans(table.source.vocabulary.encode(sentence))
    for start, extra in np.ndindex(spans.shape[:2]):
        phrase = sentence[start : start + extra + 1] if start + extra < len(sentence) else None
        assert [*range(*spans[start, extra])] == [e for e, source in enumerate(sources) if source == phrase]
    assert all(table.find(*phrases) == entry for phrases, entry in entries_of(table).items())
    assert table.find(["a"], ["q"]) is None and table.find([], ["x"]) is None


def assert_a_phrases_tally_is_the_sum_of_its_pairs(table):
    entries = np.arange(len(table))
    for side, tallies in enumerate((table.source_tallies, table.target_tallies)):
        phrases = [table.words(entry)[side] for entry in entries]
        same = np.array([[a == b for a in phrases] for b in phrases]).reshape(len(table), len(table))
        assert np.array_equal(tallies.orientations(entries), same @ table.pair_tallies.orientations(entries))


def test_orientations_look_past_unlinked_words():
    source, target = ["the", "red", "car", "does", "stop"], ["la", "voiture", "rouge", "freine"]
    table = table_of([(source, target, [(0, 0), (1, 2), (2, 1), (4, 3)])] * 2)

    def kinds(source, target):
        counts = table.pair_tallies.orientations(
            np.array([table.find(source.split(), target.split())])
        ).reshape(2, 3)
        assert counts.sum() == 4
        return [("monotone", "swapped", "apart")[kind] for kind in counts.argmax(axis=1)]

    assert kinds("the", "la") == ["monotone", "apart"]
    assert kinds("car", "voiture") == ["apart", "swapped"]
    assert kinds("red", "rouge") == ["swapped", "apart"]
    assert kinds("red car", "voiture rouge") == ["monotone", "monotone"]
    assert kinds("stop", "freine") == ["apart", "monotone"]


@given(corpora)
def test_shards_and_blocks_do_not_change_the_table(pairs):
    def columns(table):
        names = "scores", "counts", "source_counts", "target_counts", "examples"
        orientations = table.pair_tallies.orientations(np.arange(len(table))).tolist()
        return [np.asarray(getattr(table, name)).tolist() for name in names], orientations, list(table.links)

    whole = columns(table_of(pairs))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(arrays, "_BLOCK", 3)
        patch.setattr(occurrences, "_TOKENS_A_SHARD", 1)
        patch.setattr(occurrences, "_USUAL_ROOM", 1)
        patch.setattr(scoring, "_FEWEST_PHRASES", 2)
        assert columns(table_of(pairs)) == whole


def test_a_column_is_indexed_like_an_array():
    table = table_of([("abc", "xyz", [(0, 0), (2, 1)]), ("a", "z", [(0, 0)])])
    whole = np.asarray(table.scores)
    for index in (1, -1, (2, 3), np.s_[1:4, 2], np.s_[::-2], [3, 0], [], [[0], [1]], table.counts > 0):
        assert np.array_equal(table.scores[index], whole[index])


def test_what_would_not_fit_in_memory_is_refused():
    with pytest.raises(InputError, match=r"holds 3 occurrences.*About 33% of them would fit"):
        drain(extract_phrases(*arrays_of([("ab", "xy", [(0, 0), (1, 1)])]), memory=30))
