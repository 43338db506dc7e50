from collections import Counter
from fractions import Fraction
from itertools import product
from math import log, prod

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from explorer.engine.alignment.settings import AlignmentSettings
from explorer.engine.steps import drain
from explorer.project.alignment.model import ALIGNMENT_SETTINGS
from explorer.project.file import open_project, save_project
from explorer.project.state import Project
from explorer.ui.em.board.choices import StartDialog
from explorer.ui.em.view import EMView
from tests.ui.driver import choose_files, click, dialog, find, number, settle, type_into
from tests.ui.em.test_view import Teacher

TEXTBOOK = ("das Haus", "the house"), ("das Buch", "the book"), ("ein Buch", "a book")
REPEATS = ("a b a", "x y"), ("b c", "y z y"), ("c", "z")


class Lecturer(Teacher):
    @property
    def board(self):
        settle(self.session)
        return self.view.page.board

    def read(self, *key):
        key = key if len(key) > 1 else key[0]
        return next(mark.text for mark in self.board.sketch.marks if getattr(mark, "key", None) == key)

    def value(self, *key):
        return float(Fraction(self.read(*key).removeprefix("= ")))

    def point_at(self, *key):
        click(self.board, self.board.centre_of(key))

    def choose_next(self, name, times=1):
        for _ in range(times):
            QTest.keyClick(self[name], Qt.Key.Key_Down)


@pytest.fixture
def lecture(open_unpainted, corpus_of):
    def lecture_(pairs=TEXTBOOK, model="ibm1", null=False):
        project = Project(corpus_of(*pairs), {ALIGNMENT_SETTINGS: AlignmentSettings.textbook(model, 2, null)})
        teacher = Lecturer(open_unpainted(project, EMView))
        teacher.turn_to("Blackboard")
        return teacher

    return lecture_


def by_listing(pairs, iterations, ibm1_iterations):
    """EM with NULL, from the definition: each iteration's joint probabilities, counts and new t."""
    pairs = [(["NULL", *f.split()], e.split()) for f, e in pairs]
    given, produced = (list(dict.fromkeys(word for pair in pairs for word in pair[side])) for side in (0, 1))
    t, positions = dict.fromkeys(product(given, produced), 1 / len(produced)), {}
    for iteration in range(iterations):
        counts, seen, joints = Counter(), Counter(), []
        for f, e in pairs:
            joint = {
                a: prod(
                    t[f[j], e[i]] * positions.get((j, i, len(f), len(e)), 1 / len(f)) for i, j in enumerate(a)
                )
                for a in product(range(len(f)), repeat=len(e))
            }
            joints.append(joint)
            for a, p in joint.items():
                for i, j in enumerate(a):
                    counts[f[j], e[i]] += p / sum(joint.values())
                    seen[j, i, len(f), len(e)] += p / sum(joint.values())
        t = {(f, e): counts[f, e] / sum(counts[f, other] for other in produced) for f, e in t}
        if iteration >= ibm1_iterations:
            positions = {key: n / sum(seen[j, *key[1:]] for j in range(key[2])) for key, n in seen.items()}
        cells = list(product(enumerate(given), enumerate(produced)))
        yield joints, *({(i, j): table[f, e] for (i, f), (j, e) in cells} for table in (counts, t))


def test_the_textbooks_numbers_and_its_four_alignments(lecture):
    teacher = lecture()
    assert teacher.read("new t", 1, 0) == ""
    teacher.step(3)
    assert [teacher.read(name) for name in ("share", "count", "new t")] == [
        "1/2 ÷ (1/2 + 1/2) = 1/2",
        "1/2 + 2/3 = 7/6",
        "7/6 ÷ 11/6 = 7/11",
    ]
    teacher.point_at("new t", 2, 1)
    assert teacher.read("new t") == "2/3 ÷ 7/6 = 4/7"
    QTest.keyClick(teacher.board, Qt.Key.Key_Left)
    assert teacher.read("new t") == "1/2 ÷ 7/6 = 3/7"
    teacher.step(2)
    assert [teacher.read("new t", 1, j) for j in range(4)] == ["0.7479", "0.1313", "0.1208", "0"]

    teacher.turn_to("All alignments")
    assert [[teacher.read("list", n, column) for column in range(5)] for n in (0, 1)] == [
        ["das", "das", "1/4 × 1/2 × 1/4", "= 1/32", "1/6"],
        ["das", "Haus", "1/4 × 1/2 × 1/2", "= 1/16", "1/3"],
    ]
    teacher.point_at("summed", 2, 1)
    assert teacher.read("summed") == "1/3 + 1/3 = 2/3"
    assert teacher.read("shortcut") == "1/2 ÷ (1/4 + 1/2) = 2/3"


def test_every_number_on_the_blackboard_is_that_of_the_definition(lecture):
    teacher, likelihoods = lecture(REPEATS, "ibm2", null=True), []
    teacher.view.timeline.go(1)
    for joints, counts, t in by_listing(REPEATS, 8, 5):
        teacher.step()
        for name, expected in (("counts", counts), ("new t", t)):
            assert {cell: teacher.value(name, *cell) for cell in expected} == pytest.approx(
                expected, abs=6e-5
            )
        assert {teacher.read(name, "sum", i) for name in ("t", "new t") for i in range(4)} == {"1"}
        assert {teacher.read("1", "sum", j) for j in range(3)} == {"1"}
        before, after = map(number, teacher.read("fit").split(" → "))
        assert before == pytest.approx(sum(log(sum(joint.values())) for joint in joints), abs=6e-4)
        likelihoods += [before, after]
        teacher.step()
    assert likelihoods == sorted(likelihoods)


def test_the_listed_alignments_sum_to_the_shortcuts_counts(lecture):
    teacher = lecture(REPEATS, "ibm2", null=True)
    teacher.turn_to("All alignments")
    teacher.choose_next("Board's pair")
    teacher.go_to("first")
    for steps, iteration in ((1, 2), (5, 7)):
        teacher.step(steps)
        check_the_list(teacher, list(by_listing(REPEATS, iteration, 5))[-1][0][1])


def check_the_list(teacher, joint):
    assert len(joint) == 27
    for n, (a, p) in enumerate(joint.items()):
        assert teacher.read("list", n, 0) == " ".join(map(str, a))
        assert [teacher.value("list", n, 1), teacher.value("list", n, 2)] == pytest.approx(
            [p, p / sum(joint.values())], abs=6e-5
        )
    for j, i in product(range(3), range(3)):
        count = sum(p for a, p in joint.items() if a[i] == j) / sum(joint.values())
        assert (
            teacher.value("summed", j, i) == teacher.value("shortcut", j, i) == pytest.approx(count, abs=6e-5)
        )


def test_a_long_pair_shows_its_likeliest_alignments_or_says_how_many_it_has(lecture):
    teacher = lecture([("a b c d", "v w x y z"), ("a b c d", "s t u v w x y z")])
    teacher.turn_to("All alignments")
    assert ("list", 23, 0) in teacher.board.keyed and ("list", 24, 0) not in teacher.board.keyed
    assert teacher.read("summed", 1, 0) == teacher.read("shortcut", 1, 0) == "0.2500"
    teacher.choose_next("Board's pair")
    assert "65,536 alignments" in teacher["Caption"].text() and not teacher.board.keyed


@pytest.mark.parametrize(("choice", "title"), [(2, "HMM"), (3, "IBM 3")])
def test_a_later_model_opens_on_its_own_first_step_and_its_list_adds_up(lecture, choice, title):
    teacher = lecture([("a b", "x y z"), ("b", "y z"), ("a", "x")], null=True)
    teacher.choose_next("Board's model", choice)
    assert teacher.view.timeline.labels[teacher.view.timeline.position].startswith(f"{title}, 1 of")
    shares = {(i, j): teacher.value("0", i, j) for i in range(3) for j in range(3)}
    own = teacher.value("own", 1, 2)
    teacher.step()
    assert teacher.value("own", 1, 2) != own
    teacher.turn_to("All alignments")
    listed = {teacher.read("list", n, 0): teacher.value("list", n, 2) for n in range(27)}
    for (i, j), share in shares.items():
        assert sum(p for a, p in listed.items() if a.split()[j] == str(i)) == pytest.approx(share, abs=6e-4)
    if title == "IBM 3":
        twice = sum(p for a, p in listed.items() if a.count("2") == 2)
        assert teacher.value("fertility", 2, 2) == pytest.approx(twice, abs=6e-3)


def test_a_students_table_is_checked_and_checked_again(lecture, tmp_path):
    teacher, path = lecture(), tmp_path / "t.txt"
    teacher.turn_to("Check yours")
    path.write_text("das the 0.6667\ndas house 0.1667\nHaus the 0.5\n")
    click(teacher["Open your table…"])
    choose_files(path)
    assert "no normaliser" in teacher.board.accessibleDescription()
    path.write_text("das the 7/11\n")
    click(teacher["Check again"])
    assert "IBM 1 at iteration 2, without NULL" in teacher.board.accessibleDescription()
    path.write_text("das the 7/11\ndas\n")
    click(teacher["Check again"])
    assert "line 2" in teacher["Caption"].text()


def test_typed_and_random_starts(lecture, tmp_path):
    teacher = lecture()
    teacher.choose_next("Start")
    first = teacher.read("t", 1, 0)
    click(teacher["Draw again"])
    assert first != teacher.read("t", 1, 0) != "1/4" and teacher.read("t", "sum", 1) == "1"
    teacher.choose_next("Start")
    values = dialog(StartDialog)

    def start(**typed):
        for name, text in typed.items():
            type_into(find(values, "t({} | {})".format(*name.split("_"))), text)
        click(find(values, "Start"))

    for text in ("-1", "1/0", "1e999", "many"):
        start(the_das=text)
        assert "t(the | das) should be a number" in find(values, "Problem").text()
    start(the_das="0", the_Haus="")
    assert "Pair 1 is impossible" in find(values, "Problem").text()
    start(the_das="3", house_das="0,5", book_das="1/2", a_das="0")
    assert [teacher.read("t", 1, j) for j in range(4)] == ["0.7500", "0.1250", "0.1250", "0"]
    assert teacher.read("0", 1, 0) == "1"

    drain(save_project(teacher.session.project, tmp_path / "saved"))
    teacher.session.undo_stack.undo()
    assert teacher.read("t", 1, 0) == "1/4"
    teacher.session.open(drain(open_project(tmp_path / "saved")))
    teacher.session.go(view="EM", page="blackboard")
    assert teacher.read("t", 1, 0) == "0.7500" and teacher["Start"].currentText() == "Typed start"


def test_two_starts_meet_under_ibm_1_and_part_under_ibm_2(lecture):
    teacher = lecture()
    teacher.turn_to("Two starts")

    def heights():
        return [number(teacher.read(kind, start)) for kind in ("ibm1", "ibm2") for start in "AB"]

    # At best, each word is certain but for IBM 1's 1/2 for its position. With every pair's links crossed,
    # "das" and "Buch" each have to split their t between two words.
    assert heights() == pytest.approx([6 * log(1 / 2), 6 * log(1 / 2), 0, 4 * log(1 / 2)], abs=0.006)
    teacher.go_to("first")
    course = [heights()]
    assert course[0][0] == pytest.approx(6 * log(1 / 4), abs=0.006)
    for _ in range(8):
        teacher.step()
        course.append(heights())
    assert all(list(each) == sorted(each) for each in zip(*course, strict=True))


def test_each_classic_case_is_one_click_and_fertility_explains_it(lecture):
    teacher = lecture()
    teacher.turn_to("Five cases")
    for name, a in {
        "An inserted word": "1 → 1, 2 → 2, 3 → 0, 4 → 3",
        "One-to-one": "1 → 1, 2 → 2, 3 → 3, 4 → 4",
        "Reordering": "1 → 1, 2 → 3, 3 → 2, 4 → 4",
        "One-to-many": "1 → 1, 2 → 2, 3 → 2, 4 → 2, 5 → 3, 6 → 4",
        "A dropped word": "1 → 1, 2 → 2, 3 → 4",
    }.items():
        click(teacher[name])
        assert " ".join(teacher.read("a").split()) == f"a: {{{a}}}"

    click(teacher["Explain by IBM 3"])
    for name, i, phi in (("One-to-many", 2, 3), ("A dropped word", 3, 0), ("An inserted word", 0, 1)):
        click(teacher[name])
        assert teacher.read("fertility", i) == f"φ = {phi}"
        assert teacher.value("ibm3") > 0.95 > 0.5 > teacher.value("ibm1")
    click(teacher["A dropped word"])
    assert teacher.read("n", 3) == "0.50"  # "is" is dropped in two of its four pairs.


def test_the_textbook_stands_in_for_a_large_corpus_until_a_cell_is_asked_for(lecture):
    teacher = lecture([(f"a w{n}", f"x v{n}") for n in range(11)])
    assert "textbook" in teacher["Board's corpus"].text() and teacher.read("counts", 1, 0) == "1"
    QTest.keyClick(directions := teacher.in_more("Board's direction"), Qt.Key.Key_Down)
    assert directions.currentText() == "English → German"
    teacher.session.go(pair=3, cell=(1, 1))
    assert teacher["EM matrix"].selected == (1, 1)
