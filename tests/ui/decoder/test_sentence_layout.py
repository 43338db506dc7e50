from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from explorer.ui.decoder.picture import lay_out


def test_a_word_stands_over_its_translation_and_an_insertion_under_nothing():
    above, below = lay_out([20, 40], [30, 10, 20], [(0,), (), (1,)], room=500, gap=10)
    assert [spot.left for spot in below] == [0, 40, 70]
    assert [spot.left for spot in above] == [5, 60]


def test_words_that_cross_wrap_together():
    above, below = lay_out([40] * 4, [40] * 4, [(0,), (2,), (1,), (3,)], room=100, gap=10)
    assert [spot.band for spot in above] == [0, 1, 1, 2]
    assert [spot.band for spot in below] == [0, 1, 1, 2]


@given(st.data(), st.integers(0, 12), st.integers(30, 400))
def test_everything_is_placed_in_order_without_overlap(data, words, room):
    positions = st.lists(st.integers(0, words - 1), max_size=3) if words else st.just([])
    links = data.draw(st.lists(positions, max_size=12))
    source, target = (
        data.draw(st.lists(st.integers(10, 120), min_size=count, max_size=count))
        for count in (words, len(links))
    )
    above, below = lay_out(source, target, links, room, gap=2)
    assert (len(above), len(below)) == (words, len(links))
    for spots in (above, below):
        is_too_wide = max(sum(source) + 2 * words, *target, 0) > room  # It is then drawn smaller.
        assert all(spot.left >= 0 and (is_too_wide or spot.left + spot.width <= room + 1) for spot in spots)
        for one, following in pairwise(spots):
            assert (one.band, one.left + one.width) <= (following.band, following.left + 1)
