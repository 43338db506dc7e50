import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.alignment.compiled.blocks import PairBlock
from explorer.engine.alignment.models.refinements import spelling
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
    assert spelling.similarities(*words, bitext.source[0], bitext.target[0])[1, 2] == similarity
    cells, kinds, similarities, _ = PairBlock(bitext, np.arange(1), words).look_alikes
    assert dict(zip(cells.tolist(), similarities[kinds], strict=True)) == pytest.approx(
        {5: similarity} if similarity else {}
    )


sentences = st.lists(st.text("abcé", min_size=1, max_size=18), min_size=1, max_size=6).map(" ".join)


@given(sentences, sentences)
def test_the_kernel_equals_the_plain_form(source, target):
    bitext = bitext_of([(source, target)])
    words = tuple(Words.of(text.vocabulary, text.frequencies) for text in (bitext.source, bitext.target))
    plain = spelling.similarities(*words, bitext.source[0], bitext.target[0]).ravel()
    cells, kinds, similarities, _ = PairBlock(bitext, np.arange(1), words).look_alikes
    assert cells.tolist() == np.flatnonzero(plain).tolist()
    assert similarities[kinds] == pytest.approx(plain[cells])
