"""Homework is written here as a student would write it, with dictionaries and loops, and then diagnosed."""

from collections import Counter, defaultdict

import pytest

from explorer.engine.alignment.diagnosis import search
from explorer.engine.alignment.diagnosis.variations import Slip
from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.project.em import check_table
from tests.engine.alignment.reference import TEXTBOOK, sample_pairs

PAIRS = [
    ("The cat sees the dog", "Le chat voit le chien"),
    ("the dog sleeps", "le chien dort"),
    ("a cat sees a black cat", "un chat voit un chat noir"),
    ("The black dog", "Le chien noir"),
    ("a dog is sleeping", "un chien dort"),
    ("the cat is black", "le chat est noir"),
    ("cats like milk", "les chats aiment le lait"),
]


def homework(pairs, ibm1, ibm2=0, null="NULL", way=""):
    """Gives t[source word, target word]. `way` names what this student does differently."""
    ways = way.split()
    corpus = [[(s if "CASE" in ways else s.lower()).split() for s in pair] for pair in pairs]
    corpus = [(e, f) if "REVERSED" in ways else (f, e) for f, e in corpus if e and (f or "empty" in ways)]
    if {"REPEATS", "SOURCE_REPEATS"} & {*ways}:
        corpus = [([*set(f)], e) for f, e in corpus]
    if {"REPEATS", "TARGET_REPEATS"} & {*ways}:
        corpus = [(f, [*set(e)]) for f, e in corpus]
    corpus = [(f + [null] * (null is not None), e + ["NULL"] * ("TARGET_NULL" in ways)) for f, e in corpus]
    targets, frequency = {w for _, e in corpus for w in e}, Counter(w for f, _ in corpus for w in f)
    t = {(x, y): 1 / len(targets) for f, e in corpus for x in f for y in e}
    if "companions" in ways:
        companions = Counter(x for x, _ in t)
        t = {(x, y): 1 / companions[x] for x, y in t}
    a, count = {}, defaultdict(float)
    for iteration in range(ibm1 + ibm2):
        count = count if "KEPT_COUNTS" in ways else defaultdict(float)
        count_a, total_a = defaultdict(float), defaultdict(float)
        for f, e in corpus:
            f = f + [null] * iteration * ("GROWING_NULL" in ways)
            shape = () if "NO_LENGTHS" in ways else (len(f),) if "one_length" in ways else (len(f), len(e))
            places = [-1 if x == null else i for i, x in enumerate(f)]
            for j, y in enumerate(e):
                uniform = 1 if iteration < ibm1 else 1 / len(f)
                weights = [t[x, y] * a.get((i, j, shape), uniform) for i, x in zip(places, f, strict=True)]
                s_total = sum(weights[:-1] if "UNSUMMED_NULL" in ways else weights)
                for i, x, weight in zip(places, f, weights, strict=True):
                    below = sum(t[x, other] for other in e) if "ROW_NORMALISER" in ways else s_total
                    share = weight if "NO_NORMALISER" in ways else weight / below
                    count[x, y] += share
                    count_a[i, j, shape] += share
                    total_a[i if "ROW_POSITIONS" in ways else j, shape] += share
        by_source, by_target, everything = defaultdict(float), defaultdict(float), sum(count.values())
        for (x, y), c in count.items():
            by_source[x] += c
            by_target[y] += c
        for (x, y), c in count.items():
            wrong = {"TARGET_TOTAL": by_target[y], "GRAND_TOTAL": everything}
            wrong |= {"FREQUENCY": frequency[x], "NO_TOTAL": 1}
            if not (x == null and "UNLEARNT_NULL" in ways):
                t[x, y] = c / next((wrong[each] for each in ways if each in wrong), by_source[x])
        if iteration >= ibm1:
            rows = "ROW_POSITIONS" in ways
            a = {(i, j, shape): c / total_a[i if rows else j, shape] for (i, j, shape), c in count_a.items()}
    if "STALE" in ways:
        t = {(x, y): t.get((x, y), 1 / len(targets)) for x in frequency for y in targets}
    return t


@pytest.fixture
def check(corpus_of, tmp_path):
    def check_(pairs, t, line="{}\t{}\t{!r}", least=0.0):
        path = tmp_path / "t.tsv"
        path.write_text("".join(line.format(*key, p) + "\n" for key, p in t.items() if p >= least), "utf-8")
        return drain(check_table(corpus_of(*pairs), path))

    return check_


@pytest.mark.parametrize("null", [None, "NULL", "<null>", "None", "", "_EPS_", "*", "0"])
def test_null_is_known_by_any_usual_name(check, null):
    found = check(PAIRS, homework(PAIRS, 4, null=null))
    assert found.is_right and not found.details
    assert found.verdict == f"The table equals IBM 1 at iteration 4, with{'out' * (null is None)} NULL."


@pytest.mark.parametrize("line", ["{}\t{}\t{:.2f}", "{} {} {:.6g}", "{},{},{:.3e}", "{}\t{}\t{:.4f}"])
@pytest.mark.parametrize("least", [0, 0.1])
def test_rounded_and_pruned_tables(check, line, least):
    t = {key: p for key, p in homework(PAIRS, 3).items() if key[0] != "NULL"}
    assert check(PAIRS, t, line, least).verdict == "The table equals IBM 1 at iteration 3, with NULL."


@pytest.mark.parametrize(
    ("ibm1", "way", "start"),
    [
        (0, "", "scratch, with NULL"),
        (5, "", "iteration 5 of IBM 1, with NULL"),
        (10, "companions", "iteration 10 of IBM 1, with NULL, starting each word's t evenly"),
        (2, "one_length", "iteration 2 of IBM 1, with NULL, with positions a(i | j, l)"),
    ],
)
def test_the_ways_of_starting_ibm_2(check, ibm1, way, start):
    found = check(PAIRS, homework(PAIRS, ibm1, 3, way=way))
    assert found.is_right and f"IBM 2 at iteration 3, started from {start}" in found.verdict


def test_an_empty_source_may_be_counted_or_not(check):
    pairs = [*PAIRS, ("", "le chat"), ("a cat", "")]
    assert check(pairs, homework(pairs, 3)).verdict.endswith("with NULL.")
    assert check(pairs, homework(pairs, 3, way="empty")).verdict.endswith("whose source is empty.")


def test_what_the_table_cannot_tell_is_said(check):
    assert check(TEXTBOOK, homework(TEXTBOOK, 1, null=None)).details == [
        "These rows come out the same with NULL."
    ]
    converged = check(TEXTBOOK, homework(TEXTBOOK, 1000, null=None), "{}\t{}\t{:.2f}")
    assert converged.is_right and "any later one" in converged.details[0]
    assert "iteration 40," in check(TEXTBOOK, homework(TEXTBOOK, 40)).verdict


@pytest.mark.parametrize("slip", Slip)
def test_each_slip_is_named(check, slip):
    ibm2 = 3 * (slip in (Slip.NO_LENGTHS, Slip.ROW_POSITIONS))
    found = check(PAIRS, homework(PAIRS, 3, ibm2, way=slip.name), "{}\t{}\t{:.6g}")
    assert (found.is_right, found.verdict) == (False, slip.value)
    assert "at iteration 3," in found.details[0] and found.working[-1][1] != found.working[-1][2]


@pytest.mark.parametrize("way", ["REVERSED", "CASE", "TARGET_TOTAL", "NO_NORMALISER", "REVERSED CASE"])
def test_slips_in_ibm_2_and_two_at_once(check, way):
    found = check(PAIRS, homework(PAIRS, 2, 2, way=way), "{}\t{}\t{:.6g}")
    assert found.verdict == " ".join(Slip[name].value for name in way.split())
    assert "IBM 2 at iteration 2, started from iteration 2" in found.details[0]


def test_the_textbooks_cell_is_worked_out_beside_the_students(check):
    t = homework(TEXTBOOK, 2, null=None, way="NO_NORMALISER")
    found = check(TEXTBOOK, {key: t[key] for key in [("das", "the"), ("das", "book")]})
    assert Slip.NO_NORMALISER.value in found.details[1]  # Two rows fit several slips.
    found = check(TEXTBOOK, {key: t[key] for key in [("das", "the"), ("das", "house"), ("haus", "the")]})
    assert found.working == [
        ("t(the | haus), iteration 2", "IBM 1", "Yours"),
        ("Its first share", "0.5 ÷ 1 = 0.5, in pair 1", "0.5 ÷ 1 = 0.5, in pair 1"),
        ("Its count, from all its shares", "0.5", "0.5"),
        ("t = count ÷ total", "0.5 ÷ 1.167 = 0.428571", "0.5 ÷ 1 = 0.5"),
    ]


def test_one_wrong_number_is_found(check, monkeypatch):
    monkeypatch.setattr(search, "_MOST_BUDGET", 3000)  # No slip explains it, so all of that is spent.
    t = homework(PAIRS, 3)
    right, t["dog", "chien"] = t["dog", "chien"], 0.9
    found = check(PAIRS, t)
    assert not found.is_right and "IBM 1 at iteration 3, with NULL" in found.details[0]
    assert "in only 1 of its" in found.details[1] and found.working[0][0].startswith("t(chien | dog)")
    assert found.working[-1][1].endswith(f"= {right:.6g}") and found.working[-1][2] == "0.9"


def test_the_sample(check):
    pairs = sample_pairs()[:80]
    assert check(pairs, homework(pairs, 5, 2), "{} {} {:.4f}", 0.01).is_right
    assert check(pairs, homework(pairs, 5, way="REPEATS"), "{} {} {:.4f}").verdict == Slip.REPEATS.value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("das\tthe\t0.5\ndas\thouse\n", "line 2: should have a source word"),
        ("das\tthe\t-0.69\n", "line 1: -0.69 is not a probability"),
        ("das\tthe\t0.5\ndas\tthe\t0.6\n", "line 2: gives its two words a second value"),
        ("source\ttarget\tt\n", "has no probabilities"),
        ("chat\tcat\t0.5\n", "are not in the corpus"),
    ],
)
def test_a_bad_table_is_refused(corpus_of, tmp_path, text, message):
    (tmp_path / "t").write_text(text)
    with pytest.raises(InputError, match=message):
        drain(check_table(corpus_of(*TEXTBOOK), tmp_path / "t"))
