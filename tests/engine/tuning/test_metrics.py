import random
from functools import cache

import numpy as np
import pytest
import sacrebleu
from hypothesis import assume, given
from hypothesis import strategies as st

from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.engine.tuning.bootstrap import paired_bootstrap
from explorer.engine.tuning.metrics import Metric, Scorer
from explorer.engine.tuning.metrics.bleu import bleu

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


@cache
def peer(metric, tokenize="none", **options):
    if metric is Metric.BLEU:
        return sacrebleu.BLEU(lowercase=True, tokenize=tokenize, force=True, **options)
    if metric is Metric.CHRF:
        return sacrebleu.CHRF(lowercase=True)
    return sacrebleu.TER(normalized=tokenize == "zh", asian_support=tokenize == "zh")


WAYS = [
    *[(metric, "none", "") for metric in Metric],
    (Metric.BLEU, "13a", "fr"),
    (Metric.BLEU, "zh", "zh-Hant"),
    (Metric.TER, "zh", "zh"),
    (Metric.BLEU, "char", "ja"),
]


@given(rows=st.lists(st.tuples(lines, lines, lines, lines), min_size=1, max_size=5), count=st.integers(1, 3))
def test_scores_equal_sacrebleus(rows, count):
    translations, *references = map(list, zip(*rows, strict=True))
    references = references[:count]
    assume(Scorer(Metric.BLEU, references, True).tokenising.value == "none")
    for metric, tokenize, language in WAYS:
        scorer = Scorer(metric, references, tokenize == "none", language)
        expected = peer(metric, tokenize).corpus_score(translations, references).score
        assert scorer.corpus_score(translations) == pytest.approx(expected), (metric, tokenize)
        by_sentence = peer(metric, tokenize, effective_order=True)
        expected = [by_sentence.sentence_score(row[0], row[1 : count + 1]).score for row in rows]
        assert scorer.sentence_scores(translations) == pytest.approx(expected), (metric, tokenize)


@given(rows=st.lists(st.tuples(lines, lines, lines), min_size=1, max_size=5))
def test_plain_bleu_equals_the_compiled_and_sacrebleus_working(rows):
    translations, *references = map(list, zip(*rows, strict=True))
    scorer = Scorer(Metric.BLEU, references, False, "fr")
    statistics = np.array([scorer.ngram_matches(text, n).statistics for n, text in enumerate(translations)])
    assert statistics.tolist() == scorer.line_statistics(translations).tolist()
    assert [bleu(row, True).score for row in statistics] == pytest.approx(
        scorer.sentence_scores(translations)
    )
    worked, expected = (
        bleu(statistics.sum(axis=0)),
        peer(Metric.BLEU, "13a").corpus_score(translations, references),
    )
    assert worked.score == pytest.approx(scorer.corpus_score(translations))
    if expected.score:
        assert worked.brevity_penalty == pytest.approx(expected.bp)
        assert [100 * precision for precision in worked.precisions] == pytest.approx(expected.precisions)


@pytest.mark.parametrize(
    ("reference", "tokenized", "expected"),
    [
        ("老狗在外面睡觉了。", False, "zh"),
        ("无法打开 configuration file %s", False, "zh"),
        ("老狗在外面睡觉了", True, "zh"),
        ("老 狗 在 外面 睡觉 了 。", True, "none"),
        ("犬が外で寝ている。", False, "char"),
        ("สุนัขนอนอยู่ข้างนอก", False, "char"),
        ("สุนัขนอนอยู่ข้างนอก", True, "char"),
        ("สุนัข นอน อยู่ ข้างนอก", True, "none"),
        ("ខ្ញុំស្រឡាញ់អ្នក", False, "char"),
        ("개가 밖에서 잔다.", False, "13a"),
        ("The sign says 北京 in red.", False, "13a"),
    ],
)
def test_without_a_language_the_script_chooses_the_tokenising(reference, tokenized, expected):
    score = peer(Metric.BLEU, expected).corpus_score([reference[:-2]], [[reference]]).score
    scorer = Scorer(Metric.BLEU, [[reference]], tokenized)
    assert (scorer.tokenising.value, scorer.corpus_score([reference[:-2]])) == (
        expected,
        pytest.approx(score),
    )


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
