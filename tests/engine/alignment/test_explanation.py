import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.alignment.compiled.blocks import PairBlock
from explorer.engine.alignment.compiled.e_step import translation_probabilities
from explorer.engine.alignment.explanation import arithmetic, contributors
from explorer.engine.alignment.posteriors import posteriors
from explorer.engine.alignment.settings import NULL, AlignmentSettings, Direction
from explorer.engine.steps import drain
from tests.engine.alignment.reference import TEXTBOOK, corpora, trained


def test_the_textbook_cell_by_hand():
    bitext, alignment = trained(TEXTBOOK, AlignmentSettings.textbook(null=False))
    cell = arithmetic(
        posteriors(alignment.models[1], bitext, 1), alignment.models[2], (0, 0), Direction.FORWARD
    )
    assert (cell.t, cell.weight, cell.normaliser, cell.share) == pytest.approx((1 / 2, 1, 3 / 4, 2 / 3))
    assert (cell.count, cell.total, cell.own_weight, cell.new_t) == pytest.approx((7 / 6, 11 / 6, 1, 7 / 11))
    given_by = drain(contributors(alignment.models, (0, 0), 2, Direction.FORWARD))
    assert given_by == [(1, pytest.approx(2 / 3)), (0, pytest.approx(1 / 2))]


@given(
    corpora(),
    st.sampled_from(
        [AlignmentSettings(), AlignmentSettings(agreement=False), AlignmentSettings.textbook("ibm2")]
    ),
    st.integers(1, 5),
    st.sampled_from(Direction),
    st.sampled_from([0, NULL]),
)
def test_the_arithmetic_adds_up_to_what_the_kernels_use(pairs, settings, iteration, direction, place):
    bitext, alignment = trained(pairs, settings)
    position = (place, 0)[:: -1 if direction else 1]  # The first words have id 0 too.
    before = alignment.models[iteration - 1]
    cell = arithmetic(posteriors(before, bitext, 0), alignment.models[iteration], position, direction)
    assert cell.share == pytest.approx(cell.t * cell.weight / cell.normaliser, abs=1e-5)
    assert cell.relative * cell.total == pytest.approx(cell.count - cell.discount)
    block = PairBlock(bitext, np.array([0]), alignment.model.words)
    model = alignment.models[iteration]
    t = translation_probabilities(model, block)[direction]
    assert cell.own_weight * cell.relative + cell.borrowed == pytest.approx(
        (t.null if place == NULL else t.cells)[0], rel=1e-4
    )
    assert 0 <= cell.new_t <= 1.00001
    assert cell.pair_count == pytest.approx(cell.share * (cell.other_share if settings.agreement else 1))
    given_by = drain(contributors(alignment.models, position, iteration, direction))
    for pair, count in given_by:
        found = posteriors(before, bitext, pair)
        is_word = [ids == 0 for ids in found.sentences]
        plain = (
            found.null[direction][is_word[1 - direction]]
            if place == NULL
            else found.counts[direction][np.ix_(*is_word)]
        )
        assert count == pytest.approx(plain.sum(), abs=1e-4)
    dropped = 0.01 * 16 * len(pairs) if settings.pruning else 1e-4
    assert sum(count for _, count in given_by) == pytest.approx(cell.count, abs=dropped)
