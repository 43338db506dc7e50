"""The plain forms, against exact values and against listing every alignment."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.alignment import history
from explorer.engine.alignment.compiled.blocks import usable
from explorer.engine.alignment.history import History
from explorer.engine.alignment.models import hmm, ibm1, ibm2
from explorer.engine.alignment.models.em import em, id_pairs, scheduled_em, starting_from, uniform_t
from explorer.engine.alignment.models.enumeration import all_alignments
from explorer.engine.alignment.models.jumps import BUCKETS, DECAY, STRAY, WIDTHS, count_jumps, transitions
from explorer.engine.alignment.posteriors import posteriors
from explorer.engine.alignment.settings import NULL, AlignmentSettings, Direction
from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from tests.engine.alignment.reference import HOUSES, TEXTBOOK, bitext_of, corpora


def run(pairs, settings, seed=None):
    bitext = bitext_of(pairs)
    t = uniform_t(len(bitext.source.vocabulary), len(bitext.target.vocabulary))
    if seed is not None:
        t = np.random.default_rng(seed).dirichlet(np.ones(t.shape[1]), len(t))
    return scheduled_em(id_pairs(bitext, Direction.FORWARD), t, settings)


def test_the_textbook_corpus_gives_the_textbook_numbers():
    first, second, third = run(TEXTBOOK, AlignmentSettings.textbook(iterations=3, null=False))
    das = 1  # Its row holds the, house, book and a.
    assert first.log_likelihood == pytest.approx(6 * np.log(1 / 4))
    assert first.after.t[das] == pytest.approx([1 / 2, 1 / 4, 1 / 4, 0])
    assert second.e_steps[1].posterior[:, 0] == pytest.approx([0, 2 / 3, 1 / 3])
    assert (second.counts[das, 0], second.counts[das].sum()) == pytest.approx((7 / 6, 11 / 6))
    assert second.after.t[das] == pytest.approx([7 / 11, 2 / 11, 2 / 11, 0])
    assert third.after.t[das] == pytest.approx([0.7479, 0.1313, 0.1208, 0], abs=5e-5)


@given(corpora(), st.sampled_from(["ibm1", "ibm2"]), st.booleans(), st.integers(0, 9))
def test_the_likelihood_never_falls_from_any_start(pairs, kind, null, seed):
    iterations = run(pairs, AlignmentSettings.textbook(kind, 3, null), seed)
    assert np.diff([each.log_likelihood for each in iterations]).min() > -1e-6
    assert iterations[-1].after.t[1:].sum(axis=1) == pytest.approx(1)


def test_ibm_1_reaches_one_likelihood_from_any_start():
    one, other = (run(HOUSES, AlignmentSettings.textbook(iterations=100), seed) for seed in (0, 1))
    assert abs(one[0].log_likelihood - other[0].log_likelihood) > 0.5
    assert one[-1].log_likelihood == pytest.approx(other[-1].log_likelihood, abs=0.01)


@pytest.mark.parametrize(("value", "message"), [(0, "Pair 3 is impossible"), (-1, "not negative")])
def test_a_start_that_cannot_work_is_refused(value, message):
    t = uniform_t(4, 4)
    t[:, 3] = value
    with pytest.raises(InputError, match=message):
        scheduled_em(id_pairs(bitext_of(TEXTBOOK), Direction.FORWARD), t, AlignmentSettings.textbook())


def test_em_runs_a_model_that_it_has_never_heard_of():
    class Monotone(ibm1.Ibm1):
        def e_step(self, t, given):
            return ibm2.e_step(t, np.eye(*t.shape, k=-1))

    pairs = id_pairs(bitext_of(TEXTBOOK), Direction.FORWARD)
    start = replace(starting_from(uniform_t(4, 4), pairs, null=False), model=Monotone())
    assert em(pairs, start, 2)[-1].after.t[1:] == pytest.approx(np.eye(4))


def check_against_listing(step, joint):
    """`joint(a)` is p(produced, a | given), from the model's definition."""
    rows, m = step.t.shape
    every = {a: joint(np.array(a)) for a in product(range(NULL, rows - 1), repeat=m)}
    total, sums = sum(every.values()), np.zeros(step.t.shape)
    for a, p in every.items():
        sums[np.add(a, 1), np.arange(m)] += p / total
        assert step.probability(a) == pytest.approx(p / total)
    assert step.log_likelihood == pytest.approx(np.log(total))
    assert step.posterior == pytest.approx(sums)
    assert step.t * step.weight / step.normaliser == pytest.approx(sums)
    assert every[tuple(step.viterbi())] == max(every.values())
    null = bool(step.posterior[0].any())
    listed = all_alignments(step.t, null, step.factors)
    assert listed.joint == pytest.approx([every[tuple(a)] for a in listed.functions - 1])
    return {a: p / total for a, p in every.items()}


@pytest.mark.parametrize("null", [True, False])
def test_the_ibm_models_equal_the_sum_over_every_alignment(null):
    t, counts = np.random.default_rng(0).random((2, 4, 3))
    t[0] *= null
    a_table, j = ibm2.estimate_positions(counts, null), np.arange(3)
    check_against_listing(ibm1.e_step(t, null), lambda a: t[a + 1, j].prod() / (3 + null) ** 3)
    check_against_listing(ibm2.e_step(t, a_table), lambda a: (t * a_table)[a + 1, j].prod())


def jump_probability(row, origin, landing, length):
    """From the definition: buckets are normalised over the sentence, and the end ones decay."""
    widths = np.arange(length + 1) - origin
    buckets = np.clip(widths, WIDTHS[0], WIDTHS[-1])
    decayed = DECAY ** np.abs(widths - buckets)
    within = decayed[landing] / decayed[buckets == buckets[landing]].sum()
    jump = row[buckets[landing] - WIDTHS[0]] / row[np.unique(buckets) - WIDTHS[0]].sum() * within
    return (1 - STRAY) * jump + STRAY / (length + 1)


@pytest.mark.parametrize(("length", "m", "p_null"), [(1, 1, 0.2), (3, 4, 0.2), (3, 3, 0), (13, 2, 0.2)])
def test_forward_backward_equals_the_sum_over_every_alignment(length, m, p_null):
    random = np.random.default_rng(length)
    t, jumps, rates = (
        random.random((length + 1, m)),
        random.random((length + 1, BUCKETS)),
        random.random(length),
    )

    def path(a):
        positions = pairwise([-1, *(i for i in a if i != NULL), length])
        return [(i, k, jump_probability(jumps[i + 1], i, k, length)) for i, k in positions]

    def joint(a):
        words = [t[i + 1, j] * (p_null if i == NULL else (1 - p_null) * rates[i]) for j, i in enumerate(a)]
        return np.prod(words) * np.prod([p for _, _, p in path(a)])

    step, counts = hmm.e_step(t, transitions(jumps), p_null, rates), np.zeros(jumps.shape)
    for a, posterior in check_against_listing(step, joint).items():
        for i, k, p in path(a):
            bucket = np.clip(k - i, WIDTHS[0], WIDTHS[-1]) - WIDTHS[0]
            counts[i + 1, bucket] += posterior * (1 - STRAY / (length + 1) / p)
    assert count_jumps(step.jumps_taken, step.transitions) == pytest.approx(counts)


@pytest.mark.parametrize("null", [True, False])
def test_a_small_corpus_needs_no_kernel_for_the_same_history(null, monkeypatch):
    long = " ".join(["the blue house a flower"] * 8), " ".join(["la fleur une maison bleue"] * 7)
    bitext, settings = bitext_of([*HOUSES, long, ("", "rien")]), AlignmentSettings.textbook("ibm2", 3, null)
    compiled, small = (History(bitext, settings, usable(bitext), budget=each) for each in (10**9, None))
    expected = drain(compiled.perplexity())
    monkeypatch.setattr(history, "count_by_block", None)
    assert drain(small.perplexity()) == pytest.approx(expected, rel=1e-5)
    for one, other in zip(
        *(posteriors(each[-1], bitext, 6).steps for each in (small, compiled)), strict=True
    ):
        assert one.posterior == pytest.approx(other.posterior, abs=1e-5)
