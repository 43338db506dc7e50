from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.corpus.text import Bitext, Text
from explorer.engine.sentences.beads import SHAPES, Bead
from explorer.engine.sentences.gale_church import gale_church
from explorer.engine.sentences.pairing import pair_prose, pinning
from explorer.engine.sentences.prose import Break, Prose, spaced
from explorer.engine.sentences.refinements.words import stem, word_odds
from explorer.engine.sentences.training import GALE_CHURCH, REFINED
from explorer.engine.steps import drain
from explorer.engine.switches import switched_on
from tests.documents import invented, made, strict_f1

PAIRS = invented(700)


def paired(source, target, settings=REFINED, vectors=None, seams=(), breaks=(None, None)):
    sides = [Prose(s, b or [Break.SENTENCE] * len(s)) for s, b in zip((source, target), breaks, strict=True)]
    words = Bitext(*(Text.of(line.lower().strip(".").split() for line in each) for each in (source, target)))
    return drain(pair_prose(sides, words, seams, settings, vectors))


def pairs_of(pairing):
    return [pairing.texts(bead) for bead in pairing.beads if bead.is_pair]


def f1(pairing, gold):
    return strict_f1([(bead.side(0), bead.side(1)) for bead in pairing.beads], gold)


@cache
def noisy():
    source, target, gold = made(PAIRS[:90])
    return paired(source, target), gold


@given(*[st.lists(st.integers(1, 300), min_size=1, max_size=8)] * 2)
def test_with_no_refinement_it_is_gale_and_churchs_method(source, target):
    found = paired(["a" * n for n in source], ["b" * n for n in target], GALE_CHURCH)
    _, distance = gale_church(source, target)
    shapes = [SHAPES.tolist().index(step) for step in np.diff(found.found.path, axis=0).tolist()]
    score = found.found.odds.sum() + found.model.priors[0, shapes].sum()
    assert -score == pytest.approx(distance[len(source), len(target)], rel=1e-5)


def test_the_kernel_for_words_equals_the_plain_form():
    evidence = noisy()[0].model.kinds["words"]
    for rows, columns in ((range(7), range(6)), (range(70, 73), range(66, 72))):
        scores = evidence(rows, columns, SHAPES)
        for i, j, k in np.ndindex(scores.shape):
            stop = rows[i], columns[j]
            if min(start := tuple(stop - SHAPES[k])) >= 0:
                expected = word_odds(evidence.args[0], Bead(start, stop)) if SHAPES[k].all() else 0
                assert scores[i, j, k] == pytest.approx(expected, abs=1e-3)


def test_learnt_words_find_what_is_missing_where_lengths_say_nothing():
    source, target = ([pair[side].ljust(150) for pair in PAIRS[:200]] for side in (0, 1))
    del source[150], target[140]

    def alone(settings):
        return [bead.start for bead in paired(source, target, settings).beads if not bead.is_pair]

    assert alone(REFINED) == [(140, 140), (150, 149)] != alone(replace(REFINED, learnt_words=False))


@pytest.mark.parametrize("name", sorted(switched_on(REFINED)))
def test_any_one_refinement_can_be_off_or_on(name):
    source, target = zip(*PAIRS[:30], strict=True)
    for settings in (replace(REFINED, **{name: False}), replace(GALE_CHURCH, **{name: True})):
        assert pairs_of(paired(list(source), list(target), settings)) == PAIRS[:30]


@pytest.mark.parametrize(("count", "passage"), [(300, 40), (700, 200)])
def test_a_preface_and_a_chapter_on_one_side_are_left_alone(count, passage):
    source, target, gold = made(PAIRS[:count], passage=passage)
    pairing = paired(source, target)
    assert not pairing.unrelated and f1(pairing, gold) > 0.95


def test_unrelated_documents_are_not_paired_unless_the_user_insists():
    source, target = [s for s, _ in PAIRS[:160]], [t for _, t in PAIRS[:80] + PAIRS[300:380]]
    pairing = paired(source, target, seams=[(80, 80)])
    assert pairing.unrelated == {1} and pairs_of(pairing) == PAIRS[:80]
    assert pairs_of(drain(replace(pairing, unrelated=frozenset()).with_pins(())))


def test_paragraphs_settle_what_lengths_leave_open():
    source, target = ["a" * 50, "a" * 20, "a" * 50], ["b" * 60, "b" * 60]
    for ends, corner in ((0, (1, 1)), (1, (2, 1))):
        breaks = [Break(n in (ends, 2)) for n in range(3)], [Break.PARAGRAPH] * 2
        assert paired(source, target, breaks=breaks).beads[0].stop == corner


def test_vectors_find_which_of_equally_long_sentences_is_missing():
    vectors = np.eye(12, dtype=np.float32)
    for missing in (2, 9):
        sides = vectors, np.delete(vectors, missing, axis=0)
        beads = paired(["a" * 40] * 12, ["b" * 40] * 11, vectors=sides).beads
        assert [bead.start[0] for bead in beads if not bead.is_pair] == [missing]


corners = st.tuples(st.integers(0, 70), st.integers(0, 70))


@given(st.lists(st.tuples(corners, st.sampled_from([(1, 1), (0, 1), (2, 0), (7, 2)])), max_size=4))
def test_any_pins_are_kept_and_every_sentence_is_in_one_bead(places):
    pairing, pins = noisy()[0], ()
    for (i, j), (a, b) in places:
        pins = pinning(pins, [last := Bead((i, j), (i + a, j + b))])
        assert last in pins
    edited = drain(pairing.with_pins(pins))
    assert {*pins} <= {*edited.beads}
    for side in (0, 1):
        assert [n for bead in edited.beads for n in bead.side(side)] == [*range(len(pairing.sides[side]))]
    assert drain(edited.with_pins(())).beads == pairing.beads


def test_a_merged_bead_splits_where_it_was_joined():
    pairing = noisy()[0]
    first, second = pairing.beads[20:22]
    assert pairing.halves(Bead(first.start, second.stop), 1, first.stop[1]) == [first, second]


def test_stems_and_joins_respect_the_script():
    assert [*map(stem, ["Expédition", "8.848", "٨٨٤٨", "한국어"])] == ["exped", "8848", "8848", "한국어"]
    assert spaced(["你好。", "再见。", "Bye.", "", "Ciao."]) == "你好。再见。 Bye. Ciao."
