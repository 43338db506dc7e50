from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.alignment.block import Block
from explorer.engine.alignment.distributions import jump_distribution
from explorer.engine.alignment.expectation import expect_both
from explorer.engine.alignment.hmm import STRAY
from explorer.engine.alignment.places import DECAY, WIDTHS
from explorer.engine.alignment.posteriors import posteriors
from explorer.engine.alignment.settings import NULL, AlignmentSettings, Direction
from explorer.engine.errors import InputError
from tests.engine.alignment.reference import HOUSES, corpora, trained

any_settings = st.builds(
    AlignmentSettings,
    st.sampled_from(["ibm1", "ibm2", "hmm"]),
    st.integers(1, 2),
    st.booleans(),
    st.booleans(),
    st.booleans(),
)


def functions(given_length, produced_length):
    return product([*range(given_length), NULL], repeat=produced_length)


@given(corpora(longest=3), any_settings, st.sampled_from(Direction))
def test_posteriors_are_the_sums_over_every_alignment(pairs, settings, direction):
    bitext, alignment = trained(pairs, settings)
    found = posteriors(alignment.model, bitext, 0)
    links = found.links[direction] if direction else found.links[direction].T  # (produced, given)
    every = {a: found.probability(direction, a) for a in functions(*links.shape[::-1])}
    sums = np.zeros((len(links), links.shape[1] + 1))
    for function, probability in every.items():
        sums[np.arange(len(links)), function] += probability

    assert sum(every.values()) == pytest.approx(1, abs=1e-4)
    assert np.column_stack((links, found.null[direction])) == pytest.approx(sums, abs=1e-4)
    assert every[tuple(found.viterbi(direction))] == pytest.approx(max(every.values()), abs=1e-4)
    best = [(i, j)[:: -1 if direction else 1] for j, i in enumerate(found.best(direction)) if i != NULL]
    assert sorted(best) == (alignment.forward, alignment.reverse)[direction][0]


def jump_probability(row, origin, landing, length):
    """From the definition: buckets are normalised over the sentence, and the end ones decay."""
    widths = np.arange(length + 1) - origin
    buckets = np.clip(widths, WIDTHS[0], WIDTHS[-1])
    decayed = DECAY ** np.abs(widths - buckets)
    within = decayed[landing] / decayed[buckets == buckets[landing]].sum()
    jump = row[buckets[landing] - WIDTHS[0]] / row[np.unique(buckets) - WIDTHS[0]].sum() * within
    return (1 - STRAY) * jump + STRAY / (length + 1)


@pytest.mark.parametrize("direction", Direction)
def test_long_jumps_and_their_counts_equal_enumeration(direction):
    random = np.random.default_rng(0)
    pairs = [
        (" ".join(random.choice(list("abcdefgh"), length)), " ".join(random.choice(list("uvwxyz"), 2)))
        for length in (21, 3, 12)
    ]
    bitext, alignment = trained(
        [p[::-1] for p in pairs] if direction else pairs, AlignmentSettings(iterations=1)
    )
    model = alignment.model
    jumps = model.estimates[direction].places
    block = Block(bitext, np.arange(3), model.words)
    together = expect_both(model, block, counting=True)[direction]

    expected = np.zeros(jumps.shape)
    for pair in range(3):
        found, ids = posteriors(model, bitext, pair), block.sides[direction][pair]
        t = found.t[direction] if direction else found.t[direction].T
        linked = t * model.fertility(direction, ids) * (1 - model.null_probability)
        emissions = np.column_stack((linked, found.t_null[direction] * model.null_probability))
        classes = [*model.words[direction].jump_classes[ids], 0]
        total, counts, sums = 0.0, np.zeros(jumps.shape), np.zeros(emissions.shape)
        for function in functions(len(ids), 2):
            path = list(pairwise([-1, *(i for i in function if i != NULL), len(ids)]))
            joint = emissions[[0, 1], function].prod(dtype=float)
            joint *= np.prod([jump_probability(jumps[classes[a]], a, b, len(ids)) for a, b in path])
            total += joint
            sums[[0, 1], function] += joint
            for a, b in path:
                strayed = STRAY / (len(ids) + 1) / jump_probability(jumps[classes[a]], a, b, len(ids))
                counts[classes[a], np.clip(b - a, WIDTHS[0], WIDTHS[-1]) - WIDTHS[0]] += joint * (1 - strayed)
        expected += counts / total
        assert together.log_likelihoods[pair] == pytest.approx(np.log(total), abs=1e-4)
        cells = together.links[block.offsets[pair] : block.offsets[pair + 1]].reshape(found.combined.shape)
        assert (cells if direction else cells.T) == pytest.approx(sums[:, :-1] / total, abs=1e-5)
        assert np.array_equal(cells, found.links[direction])
        assert found.probability(direction, [len(ids) - 1, 0]) == pytest.approx(
            emissions[0, -2]
            * emissions[1, 0]
            / total
            * np.prod(
                [
                    jump_probability(jumps[classes[a]], a, b, len(ids))
                    for a, b in pairwise([-1, len(ids) - 1, 0, len(ids)])
                ]
            ),
            rel=1e-3,
        )
    assert together.place_counts == pytest.approx(expected, abs=1e-4)


def test_the_likeliest_jump_is_one_ahead():
    _, alignment = trained(HOUSES, AlignmentSettings())
    widths, probabilities = jump_distribution(alignment.model, Direction.FORWARD)
    assert widths[probabilities.argmax()] == 1
    assert probabilities.sum() == pytest.approx(1)


def test_a_pair_that_was_left_out_says_so():
    bitext, alignment = trained([*HOUSES, ("", "rien")], AlignmentSettings())
    with pytest.raises(InputError, match="Pair 7 is not aligned"):
        posteriors(alignment.model, bitext, 6)
