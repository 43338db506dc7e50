from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.arrays import offsets_of
from explorer.engine.steps import drain
from explorer.engine.tuning.error_surface import error_surface
from explorer.engine.tuning.loop import Tuner
from explorer.engine.tuning.metrics import Metric, Scorer
from explorer.engine.tuning.nbest import NBestLists
from explorer.engine.tuning.optimiser import optimise as plain_optimise
from explorer.engine.tuning.pool import merge
from explorer.engine.tuning.refinements import refined_optimise as optimise
from explorer.engine.tuning.refinements.cross_validation import cross_validate, paired_gain
from explorer.engine.tuning.refinements.directions import FeatureSpread
from explorer.engine.tuning.refinements.smoothed_error import expected_merit, sharpness_for, smoothed_move
from explorer.engine.tuning.refinements.stopping import best_round
from explorer.engine.tuning.run import Round, Run
from explorer.engine.tuning.settings import CAUTIOUS, OCH, THOROUGH
from tests.engine.tuning.pools import made_up, made_up_pool

settings = st.builds(
    replace,
    st.just(OCH),
    random_directions=st.integers(0, 2),
    restarts=st.integers(0, 2),
    scaled_directions=st.booleans(),
)
QUICK = replace(THOROUGH, restarts=2, random_directions=2)
FREE = np.zeros(4, bool)


def rescored(pool, scorer, weights):
    scores = np.array(weights) @ pool.features
    winners = [max(pool.candidates(sentence), key=scores.__getitem__) for sentence in range(len(pool))]
    return scorer.corpus_score([pool.texts[winner] for winner in winners])


@given(st.integers(0, 999), st.sampled_from(Metric), settings, st.booleans())
def test_every_step_taken_gains_what_it_says(seed, metric, settings, lock):
    pool, scorer = made_up_pool(seed, metric=metric)
    start = np.array([1.0, -2.0, 0.5, 0.5])
    ascent = drain(optimise(pool, start, np.array([False, lock, False, False]), replace(settings, seed=seed)))
    assert metric.sign * (ascent.end.score - pool.at(start).score) >= 0
    for before, search in pairwise((ascent, *ascent.searches)):
        if search.step:
            assert metric.sign * (search.score - before.score) > 0
            assert search.score == pytest.approx(rescored(pool, scorer, search.weights))
            came_from = np.array(search.weights) - search.step * np.array(search.direction)
            assert came_from == pytest.approx(
                before.weights, abs=1e-6 * abs(search.step)
            )  # No other has moved.
        else:
            assert (search.weights, search.score) == (before.weights, before.score)
    result = ascent.result(np.array([False, lock, False, False]))
    assert result[1] == -2 if lock else np.abs(result).sum() == pytest.approx(4)


@given(st.integers(0, 999), st.sampled_from(Metric))
def test_with_every_refinement_off_it_is_the_plain_optimiser(seed, metric):
    pool, _ = made_up_pool(seed, metric=metric)
    plain = drain(plain_optimise(pool, np.ones(4), range(4)))
    assert drain(optimise(pool, np.ones(4), FREE, replace(OCH, restarts=0))) == plain
    best = drain(optimise(pool, np.ones(4), FREE, OCH))
    assert (best.outdone or best).searches == plain.searches
    assert metric.sign * (best.end.score - plain.end.score) >= 0
    assert [search.feature for search in plain.searches] == [0, 1, 2, 3] * (plain.end.sweep + 1)
    assert all(search.score == search.best for search in plain.searches)


def test_the_smoothed_fit_heads_for_a_point_that_no_nearby_one_betters():
    pool, _ = made_up_pool(6, sentences=40)
    spread = FeatureSpread.of(pool, FREE)
    sharpness = sharpness_for(pool, np.ones(4), spread)

    def net(move):
        return expected_merit(pool, sharpness * (1 + move))[0] - 2 * 4 / 40 * sharpness**2 * move @ move

    move = smoothed_move(pool, np.ones(4), spread)
    assert net(move) > net(0 * move) + 1
    assert all(net(move) > net(move + nudge) for nudge in 0.05 * np.vstack((np.eye(4), -np.eye(4))))


def test_a_thorough_search_ends_where_no_axis_gains_and_repeats_with_its_seed():
    pool, _ = made_up_pool(1)
    ascent = drain(optimise(pool, np.ones(4), FREE, QUICK))
    top = pool.at(np.array(ascent.end.weights))
    assert max(error_surface(pool, top, axis).scores.max() for axis in np.eye(4)) == top.score
    assert ascent == drain(optimise(pool, np.ones(4), FREE, QUICK))
    assert ascent != drain(optimise(pool, np.ones(4), FREE, replace(QUICK, seed=1)))


@pytest.mark.parametrize("settings", [QUICK, CAUTIOUS, OCH])
def test_it_starts_from_zero_and_leaves_alone_what_cannot_move(settings):
    pool, _ = made_up_pool(2, sentences=30)
    assert drain(optimise(pool, np.zeros(4), FREE, settings)).end.score > pool.at(np.zeros(4)).score
    assert drain(optimise(pool, np.ones(4), ~FREE, settings)).end.weights == (1, 1, 1, 1)
    single, _ = made_up_pool(2, candidates=1)
    assert drain(optimise(single, np.ones(4), FREE, settings)).end.weights == (1, 1, 1, 1)


@pytest.mark.parametrize("metric", Metric)
def test_the_smoothed_score_and_its_gradient(metric):
    pool, _ = made_up_pool(3, metric=metric)
    weights = np.array([0.3, -0.2, 0.1, 0.4])

    def by_definition(weights):
        shares = np.exp(weights @ pool.features).reshape(len(pool), -1)
        totals = (shares / shares.sum(axis=1, keepdims=True)).ravel() @ pool.statistics
        return metric.sign * metric.scores([totals])[0]

    merit, gradient = expected_merit(pool, weights)
    assert merit == pytest.approx(by_definition(weights))
    slopes = [(by_definition(weights + h) - by_definition(weights - h)) / 2e-5 for h in 1e-5 * np.eye(4)]
    assert gradient == pytest.approx(slopes, rel=0.01, abs=0.01)


def test_merging_keeps_each_way_to_a_text_once_and_scores_each_text_once():
    scored = []

    class Counting(Scorer):
        def statistics(self, texts, sentences):
            scored.extend(texts)
            return super().statistics(texts, sentences)

    scorer = Counting(Metric.TER, [["a", "b"]], True)
    first = NBestLists(["a", "b", "a"], np.array([[0.0], [1.0], [0.0]]), np.array([0, 2, 3]))
    second = NBestLists(["a", "a", "c", "b"], np.array([[-0.0], [2.0], [1.0], [1.0]]), np.array([0, 3, 4]))
    earlier = drain(merge(None, first, scorer))
    pool = drain(merge(earlier, second, scorer))
    assert pool.texts == ["a", "b", "a", "c", "a", "b"]
    assert pool.features.tolist() == [[0, 1, 2, 1, 0, 1]]
    assert pool.statistics[:, 0].tolist() == [0, 1, 0, 1, 1, 0]
    assert scored == ["a", "b", "a", "c", "b"]
    assert (pool.at(np.ones(1)).score, pool.earlier(earlier.sizes).at(np.ones(1)).score) == (0, 100)


def decoder_over(everything, calls):
    """An exact decoder, whose whole search space is these lists."""

    def decode(weights, size):
        yield None
        calls.append(tuple(weights))
        scores = (everything.features @ weights).reshape(len(everything.offsets) - 1, -1)
        rows = (np.argsort(-scores)[:, :size] + everything.offsets[:-1, None]).ravel()
        texts = [everything.texts[row] for row in rows]
        return NBestLists(texts, everything.features[rows], offsets_of([size] * len(scores)))

    return decode


@pytest.mark.parametrize("metric", Metric)
def test_the_loop_finds_what_the_first_lists_lack_and_keeps_the_best_decoded(metric):
    everything, scorer = made_up(4, sentences=30, candidates=60, metric=metric)
    calls, start = [], np.array([-1.0, 0.2, 0.2, 0.2])
    decode = decoder_over(everything, calls)
    run = drain(Tuner(decode, scorer, replace(CAUTIOUS, candidates=5), FREE).tune(None, start))
    assert len(calls) == len(set(calls)) > 2
    decoded = [scorer.corpus_score(drain(decode(round_.weights, 1)).firsts) for round_ in run.rounds]
    assert [round_.score for round_ in run.rounds] == decoded
    assert metric.sign * best_round(run, FREE).score == max(metric.sign * score for score in decoded)
    assert metric.sign * (best_round(run, FREE).score - run.rounds[1].ascent.end.score) > 5


def test_ochs_loop_goes_on_until_no_candidate_is_new():
    everything, scorer = made_up(4, sentences=30, candidates=60)
    tuner = Tuner(decoder_over(everything, []), scorer, replace(OCH, candidates=5), FREE)
    run = drain(tuner.tune(None, np.array([-1.0, 0.2, 0.2, 0.2])))
    *growth, last = np.diff([round_.sizes.sum() for round_ in run.rounds])
    assert min(growth) > 0 == last and run.rounds[-1].score == run.rounds[-1].ascent.end.score


def test_the_jackknife_gives_the_textbook_error_of_a_mean():
    edits = np.random.default_rng(0).integers(5, size=(2, 30))
    before, after = (np.column_stack((each, np.full(30, 10))) for each in edits)
    gains = 10.0 * (edits[0] - edits[1])
    assert paired_gain(Metric.TER, before, after) == pytest.approx(
        (gains.mean(), gains.std(ddof=1) / 30**0.5)
    )


def test_cross_validation_scores_each_sentence_with_weights_that_never_saw_it():
    pool, _ = made_up_pool(7, sentences=20)
    seen = []

    def fit(part):
        yield None
        seen.append((set(part.texts), np.array([-1.0, -1.0, 0, len(seen)])))
        return seen[-1][1]

    move, found = drain(cross_validate(pool, start := np.array([-1.0, 0.2, 0.2, 0.2]), fit))
    winners = []
    for sentence in range(20):
        own = pool.candidates(sentence)
        (unseen,) = [each for texts, each in seen if not {pool.texts[n] for n in own} <= texts]
        winners.append(own[((start + (found.share or 0.5) * unseen) @ pool.features[:, own]).argmax()])
    assert found.gain == pytest.approx(pool.metric.score(pool.statistics[winners]) - pool.at(start).score)
    assert move.tolist() == [-1, -1, 0, 1.5]


def test_our_method_mends_bad_weights_and_hardly_moves_good_ones():
    large, _ = made_up_pool(8, sentences=700, features=12)
    test, free = large.select(list(range(300, 700))), np.zeros(12, bool)
    good, parts = np.cos(np.arange(12)), [large.select(list(range(n, n + 30))) for n in range(0, 300, 30)]
    good = drain(optimise(large, good, free, CAUTIOUS)).result(free)

    def gains(start, settings):
        tuned = (drain(optimise(part, start, free, settings)).result(free) for part in parts)
        return np.array([test.at(weights).score - test.at(start).score for weights in tuned])

    assert gains(good, CAUTIOUS).mean() > -0.3 and gains(good, replace(OCH, restarts=0)).mean() < -1
    assert gains(np.ones(12), CAUTIOUS).mean() > gains(np.ones(12), replace(OCH, restarts=0)).mean() > 10


def test_the_lists_of_a_lines_sentences_are_joined():
    lists = NBestLists(list("aAxbcCD"), 2.0 ** np.arange(7)[:, None], np.array([0, 2, 3, 4, 7]))
    joined = lists.joined([1, 3], lambda line, texts: f"{line}{''.join(texts)}", size=5)
    assert joined.texts == ["a", "A", "1xbc", "1xbC", "1xbD"] and joined.offsets.tolist() == [0, 2, 5]
    assert joined.features.ravel().tolist() == [1, 2, 28, 44, 76]


def test_a_better_round_is_passed_over_if_it_breaks_a_lock():
    pool, _ = made_up_pool(5)
    rounds = [
        Round(None, np.array(w), s, None, pool.sizes) for w, s in (((1, 1), 9), ((2, 1), 7), ((2, 3), 5))
    ]
    run = Run(pool, tuple(rounds))
    assert [best_round(run, np.array([lock, False])) for lock in (False, True)] == rounds[:2]
