import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.checks.checking import check_corpus
from explorer.engine.checks.consistency import glossary_faults
from explorer.engine.checks.evidence import Sentences
from explorer.engine.checks.faults import FaultKind
from explorer.engine.corpus.corpus import Side
from explorer.engine.corpus.text import Text
from explorer.engine.corpus.tokenizer import Tokenizer
from explorer.engine.steps import drain
from tests.made_memory import memory

NAMES = [f"{a}{b}{c}ia" for a in "BDKLM" for b in "aeiou" for c in "nrst"]
SOURCE = "Now check the printer and the mouse before you start."
PLANTED = [
    (
        FaultKind.UNRELATED,
        "Now clean the screen when it is hot.",
        "Remplacez le dossier puis attendez calmement.",
        "screen",
    ),
    (FaultKind.CUT_SHORT, SOURCE, "Vérifiez l'imprimante et la", "start"),
    (FaultKind.UNTRANSLATED, "Check the user's screen.", "Check the user's screen.", "screen"),
    (FaultKind.LANGUAGE, "Now replace the battery.", "Ersetzen Sie jetzt bitte den Akku.", "Akku"),
    (
        FaultKind.LANGUAGE,
        "Now choose the folder.",
        "Wait quietly when it is very hot before you start.",
        "quietly",
    ),
    (FaultKind.NUMBERS, "Check the mouse after 12 days.", "Vérifiez la souris après 21 jours.", "21"),
    (FaultKind.PLACEHOLDERS, "Check the mouse if %d is slow.", "Vérifiez la souris si est lent.", "%d"),
    (FaultKind.TAGS, "Check the <i>mouse</i>.", "Vérifiez la <i>souris.", "</i>"),
    (FaultKind.EMPTY, "Check it.", "", None),
]


@pytest.fixture(scope="module")
def raw(corpus_of):
    return lambda *pairs: corpus_of(*pairs, languages=("en", "fr"), tokenized=False)


@pytest.fixture(scope="module")
def checks(raw):
    return drain(check_corpus(raw(*(each[1:3] for each in PLANTED), *memory())))


@pytest.mark.parametrize("pair", range(len(PLANTED)))
def test_each_fault_is_named_with_its_guilty_words(checks, pair):
    kind, _, _, word = PLANTED[pair]
    fault, sides = checks.faults[pair][0], (checks.corpus.source, checks.corpus.target)
    guilty = [
        side.tokens.words(pair)[n] for side, each in zip(sides, fault.tokens, strict=True) for n in each
    ]
    assert fault.kind is kind
    assert word in guilty if word else not guilty


def test_only_the_planted_faults_are_clearly_wrong(checks):
    assert checks.wrong() == sorted(checks.listed()[: len(PLANTED)]) == list(range(len(PLANTED)))


def test_a_wrong_pair_is_not_borne_out_by_its_repeats(raw):
    checks = drain(check_corpus(raw(*[PLANTED[0][1:3]] * 20, *memory())))
    assert checks.wrong() == list(range(20))


def test_repeats_and_conflicts_are_listed_and_rejected_only_on_request(raw):
    other = "Check the mouse.", "Choisissez la souris."
    pairs = [*memory(), memory()[0], other]
    checks, last = drain(check_corpus(raw(*pairs))), len(pairs) - 1
    assert checks.reasons(last - 1) == "duplicate: repeats pair 1"
    (conflict,) = (fault for fault in checks.faults[last] if fault.kind is FaultKind.CONFLICT)
    assert (pairs[conflict.other][0], conflict.tokens) == (other[0], ((), (0,)))
    assert (checks.wrong(), checks.wrong(also=[FaultKind.DUPLICATE])) == ([], [last - 1])


def test_repeats_share_a_line_and_kinds_can_be_chosen(raw):
    checks = drain(check_corpus(raw(*[PLANTED[5][1:3]] * 3, PLANTED[6][1:3], *memory(), *memory()[:1] * 2)))
    assert [(each.number, each.repeats) for each in checks.suspects()] == [(4, ()), (1, (2, 3))]
    assert [each.number for each in checks.suspects([FaultKind.DUPLICATE])] == [1, 197]
    assert [each.reasons for each in checks.suspects([FaultKind.NUMBERS])] == [
        "numbers differ: “12” became “21”; so too 2, 3"
    ]


@pytest.mark.parametrize("shift", [1, -2])
def test_a_drift_is_removed_to_its_ends(raw, shift):
    pairs = [pair for pair in memory() if "%" not in pair[0] and "<" not in pair[0] and "30" not in pair[0]]
    pairs = [(f"{a} {name}", f"{b} {name}") for (a, b), name in zip(pairs, NAMES, strict=False)]
    drifted = [(source, pairs[n + shift * (40 <= n < 55)][1]) for n, (source, _) in enumerate(pairs)]
    assert drain(check_corpus(raw(*drifted))).wrong() == list(range(40, 55))


@pytest.mark.parametrize(
    "pair",
    [
        ("Check the printer and the <screen>.", "Check the printer and the <écran>."),
        ("Check The Printer Screen", "Check The Printer Screen"),
        ("check printer [--mouse | --screen] [<folder>]",) * 2,
        ("Check the mouse.", "Vérifiez la souris puis attendez calmement avant de commencer."),
    ],
    ids=["usage line", "name", "command", "addition"],
)
def test_what_can_be_defended_is_kept(raw, pair):
    checks = drain(check_corpus(raw(pair, *memory())))
    assert not checks.wrong() and (pair[0] == pair[1] or "a copy" not in checks.reasons(0))


@pytest.mark.parametrize(
    ("language", "term", "right", "wrong"),
    [
        ("de", "Öl", "Der Ölfilter", "zwölf Völker"),
        ("de", "Datei", "die Konfigurationsdateien", "die Daten"),
        ("de", "Buch", "in den Wörterbüchern", "im Heft"),
        ("sv", "bok", "i böckerna", "i boxen"),
        ("uk", "жорсткий диск", "на жорстких дисках", "на диску"),
        ("cs", "pes", "nemám psa", "nemám písma"),
        ("tr", "kitap", "Kitabı oku", "Dergiyi oku"),
        ("fr", "œil", "les yeux", "les œufs"),
        ("he", "ספר", "בספרים", "במגזין"),
        ("ko", "파일", "파일을 여세요", "문서를 여세요"),
        ("zh", "文件", "打开配置文件夹", "打开文档"),
        ("ja", "ハードディスク", "外付けハードディスクを", "ディスクを"),
    ],
)
def test_a_term_is_found_in_any_inflection_or_compound_on_either_side(
    corpus_of, language, term, right, wrong
):
    pairs = [("two mice", right), ("a mouse", wrong), ("none", right)]
    forward = corpus_of(*pairs, languages=("en", language), tokenized=False)
    assert [fault.pair for fault in glossary_faults(forward, range(3), [("mouse", term)])] == [1]
    back = corpus_of(*(pair[::-1] for pair in pairs), languages=(language, "en"), tokenized=False)
    assert [fault.pair for fault in glossary_faults(back, range(3), [(term, "mouse")])] == [2]


@pytest.mark.parametrize(
    ("language", "term", "used"),
    [
        ("de", "anhalten", "Halten Sie es an."),
        ("fr", "arrêt", "ARRET"),
        ("ja", "止める", "止めてください。"),
        ("ko", "정지하다", "정지합니다."),
    ],
)
def test_a_term_may_be_parted_conjugated_or_in_capitals(corpus_of, language, term, used):
    corpus = corpus_of(("Stop it.", used), ("Stop it.", "Nix."), languages=("en", language), tokenized=False)
    assert [fault.pair for fault in glossary_faults(corpus, range(2), [("stop", term)])] == [1]


def test_a_glossary_allows_inflections_and_the_longest_term_decides(raw):
    terms = [("disk", "disquette"), ("hard disk", "disque dur"), ("file", "fichier"), ("file", "dossier")]
    corpus = raw(
        ("two hard disks", "deux disques durs"),
        ("a file", "un dossier"),
        ("the Files and a filter", "les documents et un filtre"),
    )
    (fault,) = glossary_faults(corpus, range(3), terms)
    assert (fault.pair, fault.tokens[0], fault.detail) == (2, (1,), "“Files” should be “fichier”, “dossier”")


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=4), min_size=1, max_size=5))
def test_counts_leave_out_the_pair_itself(lines):
    side = Sentences(Side(Tokenizer(), [], text := Text.of(lines)), list(range(len(lines))))
    counts = side.elsewhere(text, np.ones(len(text.ids), bool))
    others = [[word for line in lines[:n] + lines[n + 1 :] for word in line] for n in range(len(lines))]
    assert counts.tolist() == [others[n].count(word) for n, line in enumerate(lines) for word in line]


@pytest.mark.filterwarnings("error")
@given(
    st.lists(st.tuples(*[st.sampled_from(["", ".", "a", "a b", "le chat", "%s", "1", "猫"])] * 2), min_size=1)
)
def test_any_tiny_corpus_can_be_checked(raw, pairs):
    checks = drain(check_corpus(raw(*pairs)))
    assert all(0 <= checks.score(pair) <= 1 for pair in range(len(pairs)))
