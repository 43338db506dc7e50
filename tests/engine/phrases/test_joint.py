import random
from collections import Counter
from dataclasses import astuple, replace
from math import exp, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.phrases import tiling
from explorer.engine.phrases.constraints import Constraints, count_survivors, find_candidates
from explorer.engine.phrases.joint import FIRST_DISTORTION, JointSettings, first_counts, train_joint
from explorer.engine.phrases.occurrences import take_inventories
from explorer.engine.phrases.stirling import log_tilings
from explorer.engine.phrases.table import LEX_SOURCE, LEX_TARGET, P_TARGET
from explorer.engine.phrases.tiling import OFFSETS, expect
from explorer.engine.phrases.tiling_kernels import FLOOR
from explorer.engine.steps import drain
from tests.engine.phrases.reference import (
    all_tilings,
    confident_of,
    constraints,
    corpora,
    entries_of,
    linked_pairs,
    phrases_in,
    survivors,
)

FREE = Constraints(linked=False, min_phrase_count=1)


def candidates_of(confident, rules):
    inventories = drain(take_inventories(confident.bitext, rules.max_length))
    return drain(find_candidates(confident, rules, inventories))


def local_boxes(bitext, candidates):
    """(pair, box) for each occurrence."""
    pairs = np.arange(len(bitext)).repeat(np.diff(candidates.offsets))
    corners = np.column_stack((bitext.source.offsets[pairs], bitext.target.offsets[pairs])).repeat(2, axis=1)
    return list(zip(pairs.tolist(), map(tuple, (candidates.found.boxes - corners).tolist()), strict=True))


def offsets_in(box, n, m):
    return [j - int((box[0] + box[1]) / 2 * m / n + 1e-9) for j in range(box[2], box[3])]


def log_probability(boxes, t, d, n, m):
    return sum(
        log(max(t.get(box, 0), exp(FLOOR * (box[1] - box[0] + box[3] - box[2]))))
        + sum(log(d[offset]) for offset in offsets_in(box, n, m))
        for box in boxes
    )


def are_neighbours(one, other):
    """A break, a merge, or two concepts dealt afresh."""
    return len(one - other) <= 2 and len(other - one) <= 2


def boxes_of(concepts):
    return frozenset((c.source.start, c.source.stop, c.target.start, c.target.stop) for c in concepts)


def e_step(pairs, rules, seed):
    """An E-step under random parameters, and for each pair the score of every tiling."""
    confident = confident_of(pairs)
    candidates = candidates_of(confident, rules)
    t = np.random.default_rng(seed).random(len(candidates.found.phrases)) ** 4 / 10
    expected = drain(expect(confident.bitext, candidates, t, FIRST_DISTORTION, True))
    where = local_boxes(confident.bitext, candidates)
    d = dict(zip(OFFSETS.tolist(), FIRST_DISTORTION, strict=True))
    scores = []
    for number, (source, target, _) in enumerate(pairs):
        own = {
            box: t[e]
            for (pair, box), e in zip(where, candidates.found.entries, strict=True)
            if pair == number
        }
        size = len(source), len(target)
        scores.append({each: log_probability(each, own, d, *size) for each in all_tilings(*size)})
    return expected, where, scores


def test_the_numbers_of_tilings():
    n = np.exp(log_tilings(5))
    assert [n[0, 0], n[0, 3], n[2, 2], n[3, 2], n[3, 3], n[5, 5]] == pytest.approx([1, 0, 3, 7, 25, 6721])
    assert np.isfinite(log_tilings(120)[1:, 1:]).all()


def test_first_counts():
    confident = confident_of([("abc", "xyz", [(0, 0), (2, 2)])])
    candidates = candidates_of(confident, replace(FREE, linked=True))
    counts = zip(*drain(first_counts(confident, candidates, True)), strict=True)
    found = {
        box: both for (_, box), both in zip(local_boxes(confident.bitext, candidates), counts, strict=True)
    }
    assert found[0, 1, 0, 1] == pytest.approx((3 / 25, 1))
    assert found[0, 2, 0, 2] == pytest.approx((1 / 25, 1 / 2))
    assert found[0, 3, 0, 3] == pytest.approx((1 / 25, 2 / 3))


@given(corpora, constraints)
def test_candidates_and_funnel_equal_brute_force(pairs, rules):
    confident, stages = confident_of(pairs), survivors(pairs, rules)
    assert sorted(local_boxes(confident.bitext, candidates_of(confident, rules))) == sorted(stages[-1])
    funnel = drain(
        count_survivors(confident, rules, drain(take_inventories(confident.bitext, rules.max_length)))
    )
    distinct = {phrases_in(box, *pairs[pair][:2]) for pair, box in stages[-1]}
    assert astuple(funnel) == (*map(len, stages), len(distinct))


@given(st.lists(linked_pairs(5, 1), min_size=1, max_size=3), constraints, st.integers(0, 99))
def test_the_e_step_counts_a_summit_and_its_neighbours(pairs, rules, seed):
    expected, where, scores = e_step(pairs, rules, seed)
    counts, distortion = Counter(), Counter()
    for pair, score in enumerate(scores):
        summit = boxes_of(expected.tilings[pair])
        assert expected.tilings.scores[pair] == pytest.approx(score[summit])
        visited = {each: exp(s - score[summit]) for each, s in score.items() if are_neighbours(each, summit)}
        assert max(visited.values()) < 1 + 1e-6
        for each, weight in visited.items():
            for box in each:
                counts[pair, box] += weight / sum(visited.values())
                for offset in offsets_in(box, *map(len, pairs[pair][:2])):
                    distortion[offset] += weight / sum(visited.values())
        for concept in expected.tilings[pair]:
            assert concept.share == pytest.approx(counts[pair, *boxes_of([concept])], abs=1e-5)
    assert expected.counts.tolist() == pytest.approx([counts[each] for each in where], abs=1e-5)
    assert expected.distortion_counts == pytest.approx([distortion[each] for each in OFFSETS], abs=1e-4)


def test_climbing_comes_close_to_full_enumeration():
    rng = random.Random(0)
    pairs = []
    for _ in range(100):
        n, m = rng.randint(2, 5), rng.randint(2, 5)
        links = zip(rng.sample(range(n), 2), rng.sample(range(m), 2), strict=True)
        pairs.append((rng.choices("abcde", k=n), rng.choices("vwxyz", k=m), sorted(links)))
    expected, where, scores = e_step(pairs, Constraints(max_length=3, min_phrase_count=1), 0)
    found = [expected.tilings.scores[pair] > max(score.values()) - 1e-6 for pair, score in enumerate(scores)]
    exact = Counter()
    for pair, score in enumerate(scores):
        total = sum(map(exp, score.values()))
        for each, value in score.items():
            exact.update({(pair, box): exp(value) / total for box in each})
    truth = np.array([exact[each] for each in where])
    assert sum(found) >= 90
    assert np.minimum(truth, expected.counts).sum() >= 0.9 * truth.sum()


def test_em_equals_exact_em_where_every_tiling_is_visited():
    pairs = [
        (s.split(), t.split(), []) for s, t in (("a b", "x y"), ("a c", "z x"), ("d c", "w z"), ("a", "x y"))
    ]
    stirling = {(1, 1): 1 / 3, (2, 2): 1 / 3}
    counts = Counter({(("a",), ("x", "y")): 1})
    for pair, box in survivors(pairs[:3], FREE)[-1]:
        phrases = phrases_in(box, *pairs[pair][:2])
        counts[phrases] += stirling.get(tuple(map(len, phrases)), 0)
    d = first = dict(zip(OFFSETS.tolist(), FIRST_DISTORTION, strict=True))
    for _ in range(3):
        t, counts, moved = {k: v / counts.total() for k, v in counts.items()}, Counter(), Counter(first)
        for source, target, _ in pairs:
            size = len(source), len(target)
            own = {box: t[phrases_in(box, source, target)] for each in all_tilings(*size) for box in each}
            weights = {each: exp(log_probability(each, own, d, *size)) for each in all_tilings(*size)}
            for each, weight in weights.items():
                for box in each:
                    counts[phrases_in(box, source, target)] += weight / sum(weights.values())
                    for offset in offsets_in(box, *size):
                        moved[offset] += weight / sum(weights.values())
        d = {offset: count / moved.total() for offset, count in moved.items()}

    table = drain(train_joint(confident_of(pairs), FREE, JointSettings(iterations=3, prior=0))).table
    kept = {phrases: count for phrases, count in counts.items() if count >= 0.01}
    assert {phrases: table.counts[e] for phrases, e in entries_of(table).items()} == pytest.approx(kept, 1e-4)
    total = sum(count for (source, _), count in kept.items() if source == ("a",))
    assert table.scores[table.find(["a"], ["x", "y"]), P_TARGET] == pytest.approx(1 / total, 1e-4)


@given(corpora, constraints)
def test_only_candidates_enter_the_table_and_every_pair_is_tiled(pairs, rules):
    model = drain(train_joint(confident_of(pairs), rules, JointSettings(iterations=2)))
    allowed = {phrases_in(box, *pairs[pair][:2]) for pair, box in survivors(pairs, rules)[-1]}
    assert entries_of(model.table).keys() <= allowed
    assert ((model.table.scores > 0) & (model.table.scores <= 1)).all()
    assert rules.linked or (model.table.scores[:, [LEX_SOURCE, LEX_TARGET]] == 1).all()
    for tilings in model.history:
        for pair, (source, target, _) in enumerate(pairs):
            tiled = bool(source and target)
            assert sorted(i for c in tilings[pair] for i in c.source) == list(range(len(source) * tiled))
            assert sorted(j for c in tilings[pair] for j in c.target) == list(range(len(target) * tiled))


@given(corpora, constraints)
def test_rare_pairs_can_be_kept_but_do_not_compete(pairs, rules):
    rules = replace(rules, linked=True)
    model = drain(train_joint(confident_of(pairs), rules, JointSettings(iterations=1, keep_rare=True)))
    consistent = survivors(pairs, replace(rules, min_phrase_count=1, min_pair_count=1))[-1]
    sightings = {phrases: model.table.sightings[entry] for phrases, entry in entries_of(model.table).items()}
    assert sightings == Counter(phrases_in(box, *pairs[pair][:2]) for pair, box in consistent)
    allowed = survivors(pairs, rules)[-1]
    for pair in range(len(pairs)):
        for concept in model.history[-1][pair]:
            assert (concept.probability > 0) == ((pair, *boxes_of([concept])) in allowed)


def test_long_and_lopsided_pairs_and_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(tiling, "_PAIRS_A_CHUNK", 1)
    pairs = [
        ("a" * 250, "x" * 3, [(9, 1)]),
        ("b", "y" * 250, []),
        ("ab" * 126, "xy", [(0, 0)]),
        ("ab", "xy", [(0, 0)]),
    ]
    one, two = (drain(train_joint(confident_of(pairs), Constraints(), JointSettings(), n)) for n in (1, 3))
    assert np.array_equal(one.table.scores, two.table.scores)
    assert [bool(one.history[-1][pair]) for pair in range(4)] == [True, True, False, True]
