import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise, permutations, product
from math import exp, log, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine import parallel
from explorer.engine.phrases.boxes import LinkedPair, PhraseBox, all_boxes
from explorer.engine.phrases.compiled import tilings as compiled
from explorer.engine.phrases.constraints import Constraints
from explorer.engine.phrases.joint.distortion import first_distortion
from explorer.engine.phrases.joint.e_step import NEGLIGIBLE, e_step
from explorer.engine.phrases.joint.em import joint_em
from explorer.engine.phrases.joint.first_counts import first_counts, log_tilings
from explorer.engine.phrases.joint.history import concepts_of
from explorer.engine.phrases.joint.m_step import count_positions
from explorer.engine.phrases.joint.moves import moves_from
from explorer.engine.phrases.joint.prior import prior_counts
from explorer.engine.phrases.joint.settings import UNREFINED, JointSettings
from explorer.engine.phrases.joint.tiling import TilingModel
from explorer.engine.phrases.joint.training import recover_parameters, train_joint
from explorer.engine.phrases.table import LEX_SOURCE, LEX_TARGET
from explorer.engine.steps import drain
from tests.engine.phrases.reference import (
    assert_same_table,
    confident_of,
    constraints,
    corpora,
    entries_of,
    linked_pairs,
    stages_of,
)

FREE = Constraints(linked=False, min_phrase_count=1)
switches = st.builds(JointSettings, st.just(2), st.booleans(), st.sampled_from([0, 0.3]), st.booleans())


def box(a, b, c, d):
    return PhraseBox(range(a, b), range(c, d))


@cache
def all_tilings(n, m):
    """Every way to cut both sentences into as many phrases, and to pair them off."""

    def cuts(length, k):
        return [list(pairwise((0, *inner, length))) for inner in combinations(range(1, length), k - 1)]

    return [
        frozenset(box(*a, *b) for a, b in zip(source, order, strict=True))
        for k in range(1, min(n, m) + 1)
        for source, target in product(cuts(n, k), cuts(m, k))
        for order in permutations(target)
    ]


def random_model(pair, rules, rng):
    """A model with random t, and the probability of every tiling under it, multiplied out."""
    t = {each: rng.random() ** 4 / 10 for each in stages_of([pair], rules)[0][-1]}
    (n, m), scale = pair.lengths, sum(1 / (4 + k**2) for k in range(-250, 251))

    @cache
    def probability(concept):
        centre = int((concept.source.start + concept.source.stop) / 2 * m / n + 1e-9)
        d = prod(1 / (4 + (j - centre) ** 2) / scale for j in concept.target)
        return max(t.get(concept, 0), 1e-6**concept.words) * d

    model = TilingModel((n, m), {each: log(p) for each, p in t.items()}, first_distortion(diagonal=True))
    return model, {tiling: prod(map(probability, tiling)) for tiling in all_tilings(n, m)}


def test_the_numbers_of_tilings():
    n = np.exp(log_tilings(5))
    assert [n[0, 0], n[0, 3], n[2, 2], n[3, 2], n[3, 3], n[5, 5]] == pytest.approx([1, 0, 3, 7, 25, 6721])
    assert np.isfinite(log_tilings(120)[1:, 1:]).all()


def test_first_and_prior_counts():
    pair, boxes = LinkedPair("abc", "xyz", [(0, 0), (2, 2)]), [box(0, n, 0, n) for n in (1, 2, 3)]
    assert list(first_counts(pair, boxes).values()) == pytest.approx([3 / 25, 1 / 25, 1 / 25])
    assert list(prior_counts(pair, boxes).values()) == pytest.approx([1, 1 / 2, 2 / 3])


def test_moves_are_named_as_in_the_paper():
    model = TilingModel((3, 3), {}, first_distortion(diagonal=False))
    kinds = {move.new: move.kind for move in moves_from(model, [box(0, 1, 0, 1), box(1, 3, 1, 3)])}
    assert kinds[box(0, 1, 1, 3), box(1, 3, 0, 1)] == "swap"
    assert Counter(kinds.values()) == {"break": 2, "merge": 1, "swap": 1, "move words": 6}


@given(linked_pairs(5, 1), constraints, st.integers(0, 99))
def test_the_e_step_climbs_to_a_summit_and_visits_exactly_its_neighbours(pair, rules, seed):
    model, p = random_model(pair, rules, random.Random(seed))
    step = e_step(model)
    summit = frozenset(step.summit.boxes)
    gained = sum(move.gain for moves in step.climb for move in moves)
    assert log(p[summit]) == pytest.approx(log(p[frozenset(step.greedy)]) + gained)
    near = {each: p[each] for each in p if len(each - summit) <= 2 and len(summit - each) <= 2}
    assert max(near.values()) < p[summit] * (1 + 1e-6)
    near = {each: value for each, value in near.items() if value >= p[summit] * exp(NEGLIGIBLE)}
    total = sum(near.values())
    assert len(step.visited) == len(near)
    for each in step.visited:
        own = near[frozenset(each.boxes)]
        assert (each.log_probability, each.posterior) == pytest.approx((log(own), own / total))
    for concept, share in step.shares.items():
        assert share == pytest.approx(sum(near[each] for each in near if concept in each) / total)
        assert share == pytest.approx(sum(each.posterior for each in step.holding(concept)))


def test_climbing_comes_close_to_full_enumeration():
    rng, found, agreed, truth = random.Random(0), 0, 0, 0
    for _ in range(100):
        n, m = rng.randint(2, 5), rng.randint(2, 5)
        links = zip(rng.sample(range(n), 2), rng.sample(range(m), 2), strict=True)
        pair = LinkedPair(rng.choices("abcde", k=n), rng.choices("vwxyz", k=m), sorted(links))
        model, p = random_model(pair, Constraints(max_length=3, min_phrase_count=1), rng)
        step, total = e_step(model), sum(p.values())
        found += step.summit.log_probability > log(max(p.values())) - 1e-6
        for concept in model.log_t:
            exact = sum(p[each] for each in p if concept in each) / total
            agreed, truth = agreed + min(exact, step.shares.get(concept, 0)), truth + exact
    assert found >= 90 and agreed >= 0.9 * truth


def test_the_papers_em_equals_exact_em_where_every_tiling_is_visited():
    pairs = [LinkedPair(*pair) for pair in (("ab", "xy"), ("ac", "zx"), ("dc", "wz"), ("a", "xy"))]
    counts = Counter({(("a",), ("x", "y")): 1})
    for pair, each in product(pairs[:3], all_boxes(pairs[0])):
        counts[each.phrases(pair)] += (len(each.source) == len(each.target)) / 3
    moved = Counter()
    for _ in range(3):
        t, counts = {phrases: count / counts.total() for phrases, count in counts.items()}, Counter()
        before, moved = moved, Counter()
        for pair in pairs:
            p, places = {}, {}
            for tiling in all_tilings(*pair.lengths):
                places[tiling] = [(np.mean(each.source), j) for each in tiling for j in each.target]
                d = [(before[c, j] + 1 / 250) / (before[c, 0] + before[c, 1] + 1) for c, j in places[tiling]]
                p[tiling] = prod(t[each.phrases(pair)] for each in tiling) * prod(d)
            for tiling in p:
                for each in tiling:
                    counts[each.phrases(pair)] += p[tiling] / sum(p.values())
                moved.update(dict.fromkeys(places[tiling], p[tiling] / sum(p.values())))

    _, table = joint_em(pairs, FREE, UNREFINED)
    kept = {phrases: count for phrases, count in counts.items() if count >= 0.01}
    assert {phrases: scores.count for phrases, scores in table.items()} == pytest.approx(kept, 1e-4)
    total = sum(count for (source, _), count in kept.items() if source == ("a",))
    assert table[("a",), ("x", "y")].p_target == pytest.approx(1 / total, 1e-4)


@given(st.lists(linked_pairs(9), max_size=4), constraints, switches)
def test_each_compiled_e_step_equals_the_plain_one(pairs, rules, settings):
    confident = confident_of(pairs)
    history = drain(train_joint(confident, rules, settings)).history
    for number, parameters in enumerate(drain(recover_parameters(confident, rules, settings))):
        steps = [e_step(parameters.of_pair(pair), number > 0) for pair in range(len(pairs))]
        for pair, step in enumerate(steps):
            for plain, kept in zip(concepts_of(step), history[number][pair], strict=True):
                assert plain.box == kept.box
                assert (plain.probability, plain.share) == pytest.approx((kept.probability, kept.share), 1e-5)
            assert step.summit.log_probability == pytest.approx(history[number].scores[pair])
        _, expected, position_counts = drain(compiled.corpus_e_step(parameters, number > 0))
        counts = [step.shares.get(each, 0) for step in steps for each in step.model.log_t]
        assert expected.tolist() == pytest.approx(counts, abs=1e-6)
        assert np.allclose(position_counts, count_positions(steps, parameters.distortion))


@given(corpora, constraints, switches)
def test_the_first_t_equals_the_plain_one(pairs, rules, settings):
    (plain,), _ = joint_em(pairs, rules, replace(settings, iterations=1))
    parameters = drain(recover_parameters(confident_of(pairs), rules, replace(settings, iterations=0)))[0]
    for n, pair in enumerate(pairs):
        for each, log_t in parameters.of_pair(n).log_t.items():
            assert exp(log_t) == pytest.approx(plain.t.get(each.phrases(pair), 0), 1e-5)


@given(st.lists(linked_pairs(2), max_size=8), constraints, switches)
def test_training_equals_plain_em(pairs, rules, settings):
    """Pairs of two words have every tiling visited, so rounding cannot lead to different summits."""
    table = drain(train_joint(confident_of(pairs), rules, settings)).table
    assert_same_table(table, joint_em(pairs, rules, settings)[1], rel=1e-4)


@given(corpora, constraints)
def test_only_candidates_enter_the_table_and_every_pair_is_tiled(pairs, rules):
    model = drain(train_joint(confident_of(pairs), rules, JointSettings(iterations=2)))
    stages = stages_of(pairs, rules)
    assert entries_of(model.table).keys() <= {
        b.phrases(p) for n, p in enumerate(pairs) for b in stages[n][-1]
    }
    assert ((model.table.scores[:] > 0) & (model.table.scores[:] <= 1)).all()
    assert rules.linked or (model.table.scores[:, [LEX_SOURCE, LEX_TARGET]] == 1).all()
    for tilings in model.history:
        for pair, (source, target, _) in enumerate(pairs):
            tiled = bool(source and target)
            assert sorted(i for c in tilings[pair] for i in c.box.source) == list(range(len(source) * tiled))
            assert sorted(j for c in tilings[pair] for j in c.box.target) == list(range(len(target) * tiled))


@pytest.mark.parametrize("settings", [JointSettings(), UNREFINED])
def test_long_and_lopsided_pairs_and_any_number_of_threads(monkeypatch, settings):
    monkeypatch.setattr(compiled, "_PAIRS_A_CHUNK", 1)
    pairs = [
        ("a" * 250, "x" * 3, [(9, 1)]),
        ("b", "y" * 250, []),
        ("ab" * 126, "xy", [(0, 0)]),
        ("ab", "xy", [(0, 0)]),
    ]
    monkeypatch.setattr(parallel, "CORES", 1)
    one = drain(train_joint(confident_of(pairs), Constraints(), settings))
    monkeypatch.setattr(parallel, "CORES", 3)
    two = drain(train_joint(confident_of(pairs), Constraints(), settings))
    assert np.array_equal(one.table.scores, two.table.scores)
    assert [bool(one.history[-1][pair]) for pair in range(4)] == [True, True, False, True]
