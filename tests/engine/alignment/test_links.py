from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.alignment.links.corrections import Gold
from explorer.engine.alignment.links.evaluation import Case, classic_cases, disagreement, evaluate
from explorer.engine.alignment.links.grow_diag import FREE_WORDS, grow_diag
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.links.symmetrize import symmetrize
from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.formats.links.reading import read_links
from tests.engine.alignment.reference import bitext_of
from tests.shared_data import DATA, needs_data

cells = st.sets(st.tuples(st.integers(0, 4), st.integers(0, 3)), max_size=8)
twice = st.lists(st.tuples(cells, cells), min_size=1, max_size=4)


def both(rows):
    return Links.of(a for a, _ in rows), Links.of(b for _, b in rows)


@given(twice)
def test_set_operations(rows):
    a, b = both(rows)
    assert list(symmetrize(a, b, "intersect")) == [sorted(x & y) for x, y in rows]
    assert list(symmetrize(a, b, "union")) == [sorted(x | y) for x, y in rows]
    assert disagreement(a, b) == pytest.approx([len(x ^ y) / max(1, len(x) + len(y)) for x, y in rows])
    assert list(a.replaced({0: rows[0][1]})) == [b[0], *list(a)[1:]]


@pytest.mark.parametrize(
    ("kind", "added"),
    [("grow-diag", []), ("grow-diag-final-and", [(4, 4)]), ("grow-diag-final", [(0, 6), (4, 4)])],
)
def test_growing_by_hand(kind, added):
    forward, reverse = Links.of([[(0, 0), (1, 1), (0, 6)]]), Links.of([[(0, 0), (2, 1), (4, 4)]])
    assert symmetrize(forward, reverse, kind)[0] == sorted([(0, 0), (1, 1), (2, 1), *added])


@given(twice, st.sampled_from(list(FREE_WORDS)))
def test_the_kernel_grows_as_the_plain_form_does(rows, kind):
    assert list(symmetrize(*both(rows), kind)) == [grow_diag(*row, kind) for row in rows]


@needs_data
@pytest.mark.parametrize(
    "kind", ["intersect", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and"]
)
def test_symmetrising_equals_atools(kind):
    forward, reverse, expected = (
        drain(read_links(DATA / "hansards" / "symmetrized" / f"{name}.links")).sure
        for name in ("forward", "reverse", kind)
    )
    assert list(symmetrize(forward, reverse, kind)) == list(expected)


def test_symmetrising_needs_as_many_pairs_in_each_direction():
    with pytest.raises(InputError, match="1 pairs and the reverse 2"):
        symmetrize(Links.of([[]]), Links.of([[], []]), "union")


def test_the_error_rate_by_hand():
    gold = Gold(np.array([1]), Links.of([[(0, 0), (1, 1), (2, 2)]]), Links.of([[(1, 2)]]))
    accuracy = evaluate(Links.of([[(9, 9)], [(0, 0), (1, 1), (1, 2), (3, 3)]]), gold)
    assert (accuracy.precision, accuracy.recall, accuracy.aer) == pytest.approx((3 / 4, 2 / 3, 1 - 5 / 7))


@given(st.lists(cells, min_size=1, max_size=4))
def test_classic_cases_equal_their_definitions(rows):
    found = classic_cases(Links.of(rows), bitext_of([("a b c d e", "w x y z")] * len(rows)))
    for links, cases in zip(rows, found, strict=True):
        sources, targets = {i for i, _ in links}, {j for _, j in links}
        expected = {
            Case.REORDERING: any((a[0] - b[0]) * (a[1] - b[1]) < 0 for a, b in combinations(links, 2)),
            Case.ONE_TO_MANY: min(len(sources), len(targets)) < len(links),
            Case.DROPPED: 0 < len(sources) < 5,
            Case.INSERTED: 0 < len(targets) < 4,
        }
        assert cases == sum(case for case, holds in expected.items() if holds)
