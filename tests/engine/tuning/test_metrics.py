import random

import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.engine.tuning.bootstrap import paired_bootstrap
from explorer.engine.tuning.metrics import Metric, Scorer

PIECES = [
    *"aaabbc",
    "A",
    "É",
    "ΟΔΟΣ",
    "l'",
    "3",
    "1,5",
    ".",
    ",",
    "-",
    "&amp;",
    "<s>",
    "猫",
    "\u00a0",
    *" " * 12,
]
lines = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


def peer(metric, tokenize="none", **options):
    if metric is Metric.BLEU:
        return sacrebleu.BLEU(lowercase=True, tokenize=tokenize, force=True, **options)
    return sacrebleu.CHRF(lowercase=True) if metric is Metric.CHRF else sacrebleu.TER()


@pytest.mark.parametrize(
    ("metric", "tokenize", "language"),
    [
        *[(metric, "none", "") for metric in Metric],
        (Metric.BLEU, "13a", "fr"),
        (Metric.BLEU, "zh", "zh"),
        (Metric.BLEU, "char", "ja"),
    ],
)
@given(rows=st.lists(st.tuples(lines, lines, lines, lines), min_size=1, max_size=5), count=st.integers(1, 3))
def test_scores_equal_sacrebleus(metric, tokenize, language, rows, count):
    translations, *references = map(list, zip(*rows, strict=True))
    references = references[:count]
    scorer = Scorer(metric, references, tokenize == "none", language)
    expected = peer(metric, tokenize).corpus_score(translations, references).score
    assert scorer.corpus_score(translations) == pytest.approx(expected)
    by_sentence = peer(metric, tokenize, effective_order=True)
    expected = [by_sentence.sentence_score(row[0], row[1 : count + 1]).score for row in rows]
    assert scorer.sentence_scores(translations) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("length", "other", "words", "pairs"),
    [(9, 9, 4, 120), (20, 16, 12, 12), (34, 34, 3, 1), (70, 12, 20, 2), (2, 130, 5, 2), (12, 75, 30, 2)],
)
def test_ter_makes_the_same_shifts_within_the_same_limits(length, other, words, pairs):
    draw = random.Random(length)
    translations, references = (
        [" ".join(str(draw.randrange(words)) for _ in range(size)) for _ in range(pairs)]
        for size in (length, other)
    )
    expected = [sacrebleu.sentence_ter(t, [r]).score for t, r in zip(translations, references, strict=True)]
    assert Scorer(Metric.TER, [references], True).sentence_scores(translations) == pytest.approx(expected)


def test_what_cannot_be_scored_is_refused():
    with pytest.raises(InputError, match="1 translations and 2 references"):
        Scorer(Metric.BLEU, [["a", "b"]], True).corpus_score(["a"])
    with pytest.raises(InputError, match="up to 2,000 words"):
        Scorer(Metric.TER, [["a"]], True).corpus_score(["a " * 2001])


def test_the_bootstrap_draws_the_same_sentences_for_both_systems():
    # The second system saves an edit on one sentence of two, so it wins unless both draws miss that one.
    first, second = np.array([[2, 4], [3, 4]], np.int32), np.array([[1, 4], [3, 4]], np.int32)
    comparison = drain(paired_bootstrap(Metric.TER, first, second))
    assert comparison.scores == (62.5, 50)
    assert comparison.interval == (-25, 0)
    assert comparison.wins == pytest.approx((0, 0.75), abs=0.04)
