"""The line search against brute force, in exact fractions."""

from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.steps import drain
from explorer.engine.tuning.compiled.envelopes import traced_surface
from explorer.engine.tuning.error_surface import error_surface
from explorer.engine.tuning.line_search import Interval, best_interval
from explorer.engine.tuning.metrics import Metric, Scorer
from explorer.engine.tuning.nbest import NBestLists
from explorer.engine.tuning.pool import merge
from tests.engine.tuning.pools import made_up_pool

vectors = st.lists(st.integers(-3, 3), min_size=4, max_size=4).map(lambda values: np.array(values, float))


@given(st.integers(0, 999), st.sampled_from(Metric), st.booleans(), vectors, vectors)
def test_envelopes_and_steps_agree_with_trying_every_crossing(seed, metric, whole, weights, direction):
    pool, scorer = made_up_pool(seed, sentences=3, candidates=8, metric=metric, whole=whole)
    surface = error_surface(pool, pool.at(weights), direction)
    heights, slopes = ([Fraction(x) for x in vector @ pool.features] for vector in (weights, direction))
    lists = [pool.candidates(sentence) for sentence in range(3)]
    pairs = [(a, b) for own in lists for a, b in combinations(own, 2) if slopes[a] != slopes[b]]
    crossings = sorted({(heights[a] - heights[b]) / (slopes[b] - slopes[a]) for a, b in pairs} | {-1e9, 1e9})
    scores, previous, changes = [], None, 0
    for low, high in pairwise(map(Fraction, crossings)):
        if high - low < 1e-7:
            continue
        at = (low + high) / 2
        winners = [max(own, key=lambda n: heights[n] + at * slopes[n]) for own in lists]
        for sentence, winner in enumerate(winners):
            edges, segments = surface.envelope(sentence)
            assert segments[np.searchsorted(edges, float(at)) - 1] == winner
        interval = np.searchsorted(surface.edges, float(at)) - 1
        if winners != previous:
            changes += 1
            scores.append(scorer.corpus_score([pool.texts[winner] for winner in winners]))
            if previous:
                flipped = [(s, previous[s], winners[s]) for s in range(3) if previous[s] != winners[s]]
                assert list(zip(*surface.flips(interval), strict=True)) == flipped
        assert surface.scores[interval] == pytest.approx(scores[-1])
        previous = winners
    assert len(surface.scores) == changes
    assert best_interval(surface, metric.sign).score == pytest.approx(
        max(scores, key=lambda score: metric.sign * score)
    )


@given(st.integers(0, 999), st.sampled_from(Metric), st.booleans(), st.integers(1, 30), vectors, vectors)
def test_the_compiled_surface_equals_the_plain_one(seed, metric, whole, candidates, weights, direction):
    pool, _ = made_up_pool(seed, candidates=candidates, metric=metric, whole=whole)
    pool = pool.earlier(np.maximum(pool.sizes - seed % 3, 1))
    worked, traced = (form(pool, pool.at(weights), direction) for form in (error_surface, traced_surface))
    for part in ("starts", "winners", "offsets", "edges", "scores"):
        assert np.array_equal(getattr(worked, part), getattr(traced, part))


def surface_of(*lines):
    """One sentence, from each candidate's text, height and slope."""
    features = np.array([line[1:] for line in lines], float)
    lists = NBestLists([line[0] for line in lines], features, np.array([0, len(lines)]))
    pool = drain(merge(None, lists, Scorer(Metric.TER, [["a b"]], True)))
    return error_surface(pool, pool.at(np.array([1.0, 0.0])), np.array([0.0, 1.0]))


def test_of_parallel_lines_the_higher_wins_and_of_equal_ones_the_first():
    surface = surface_of(("low", 0, 1), ("high", 2, 1), ("twin", 2, 1), ("flat", 1, 0))
    edges, winners = surface.envelope(0)
    assert (edges.tolist(), winners.tolist()) == ([-np.inf, -1, np.inf], [3, 1])


def test_a_line_that_only_touches_the_envelope_never_wins():
    assert surface_of(("a b", 0, 0), ("x", 0, -1), ("y", 0, 1)).envelope(0)[1].tolist() == [1, 2]


def test_the_best_interval_joins_equal_neighbours_and_is_the_nearest():
    surface = surface_of(("a b", -9, -1), ("x", 0, 0), ("a b", -1, 1), ("A B", -3, 2), ("y", -7, 3))
    assert best_interval(surface, -1) == Interval(1, 4, 0)
    assert [Interval(*ends, 0).inside(0.5) for ends in ((1, 4), (1, np.inf), (-np.inf, 1))] == [2.5, 1.5, 0.5]
