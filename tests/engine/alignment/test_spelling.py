import numpy as np
import pytest

from explorer.engine.alignment.block import Block
from explorer.engine.alignment.words import Words
from tests.engine.alignment.reference import bitext_of


@pytest.mark.parametrize(
    ("source", "target", "similarity"),
    [
        ("1997", "1997", 1),
        (",", ",", 1),
        ("election", "élection", 1),
        ("president", "prezident", 8 / 9),
        ("government", "gouvernement", 10 / 12),
        ("москва", "москве", 5 / 6),
        ("the", "le", 0),
        ("house", "maison", 0),
        ("が", "か", 0),
    ],
)
def test_similarity_is_the_common_subsequence_over_the_longer_word(source, target, similarity):
    bitext = bitext_of([(f"q {source}", f"x y {target}")])
    words = tuple(Words.of(text.vocabulary, text.frequencies) for text in (bitext.source, bitext.target))
    cells, _, similarities = Block(bitext, np.arange(1), words).look_alikes
    assert dict(zip(cells.tolist(), similarities, strict=True)) == pytest.approx(
        {5: similarity} if similarity else {}
    )
