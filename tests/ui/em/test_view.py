from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QSizeF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox

from explorer.engine.alignment import history
from explorer.engine.alignment.links.corrections import Gold
from explorer.engine.alignment.links.links import Links
from explorer.engine.alignment.models.em import id_pairs, in_turn, uniform_t
from explorer.engine.alignment.models.jumps import WIDTHS
from explorer.engine.alignment.settings import AlignmentSettings, Direction
from explorer.engine.steps import drain
from explorer.project.alignment.model import ALIGNMENT, ALIGNMENT_SETTINGS, EXCLUDED, GOLD, PINNED
from explorer.project.file import open_project, save_project
from explorer.project.lessons.sample import built_sample, textbook_project
from explorer.project.state import Project
from explorer.ui import theme
from explorer.ui.alignment.view import AlignmentView
from explorer.ui.em.typed_corpus import TypedCorpusDialog
from explorer.ui.em.view import EMView
from explorer.ui.pictures.matrix import NULL
from explorer.ui.pictures.matrix_layout import MatrixLayout
from tests.engine.alignment.reference import HOUSES, sample_pairs
from tests.ui.driver import cells, click, click_row, dialog, find, settle, type_into
from tests.ui.legibility import WORKSPACE, controls, illegible

PAIRS = [*HOUSES, ("", "rien")]
EMPTY = len(PAIRS) - 1


class Teacher:
    def __init__(self, workspace):
        self.workspace, self.session = workspace, workspace.session
        self.session.lesson_requested.connect(self.replace)

    def replace(self, project):
        """As the lesson window does."""
        self.session.open(project)
        self.session.build(ALIGNMENT)

    def __getitem__(self, name):
        settle(self.session)
        return find(self.workspace, name)

    def step(self, times=1):
        for _ in range(times):
            click(self["Step forward"])

    def turn_to(self, page):
        tabs = self["Page"]
        click(tabs, tabs.tabRect([tabs.tabText(n) for n in range(tabs.count())].index(page)).center())

    def point_at(self, cell):
        click(matrix := self["EM matrix"], matrix.centre_of(cell))

    def table(self):
        return {(given, word): (count, t) for given, word, count, t in cells(self["Translation table"])}

    def sum(self, number=0):
        return self["Arithmetic"].accessibleDescription().split("; ")[number]

    @property
    def view(self):
        return self.workspace.findChild(EMView)

    def more(self, text):
        next(each for each in self["More"].menu().actions() if each.text().startswith(text)).trigger()
        settle(self.session)

    def in_more(self, name):
        return next(w for w in self["More"].menu().findChildren(QComboBox) if w.accessibleName() == name)

    def go_to(self, end):
        getattr(self.workspace.transport, end).trigger()
        settle(self.session)


@pytest.fixture
def teach(open_unpainted, corpus_of):
    def teach_(settings=AlignmentSettings(), gold=None, views=(EMView,)):  # noqa: B008
        project = Project(
            corpus_of(*PAIRS, languages=("en", "fr")), {ALIGNMENT_SETTINGS: settings, GOLD: gold}
        )
        return Teacher(open_unpainted(drain(project.build(ALIGNMENT)), *views))

    return teach_


@pytest.fixture
def textbook(open_unpainted):
    teacher = Teacher(open_unpainted(drain(textbook_project()), EMView))
    teacher.turn_to("One pair")
    return teacher


def test_the_textbooks_numbers(teach):
    textbook = teach()
    textbook.more("Open the Textbook")
    textbook.turn_to("One pair")
    words = ("das", "the"), ("das", "book"), ("das", "house"), ("haus", "house")
    for steps, expected in (
        (1, ["1/2", "1/4", "1/4", "1/2"]),
        (2, ["7/11", "2/11", "2/11", "4/7"]),
        (2, ["0.7479", "0.1208", "0.1313", "0.6534"]),
        (4, ["0.8961", "0.04436", "0.05955", "0.7817"]),
    ):
        textbook.step(steps)
        assert [textbook.table()[each][1] for each in words] == expected


def test_iterating_again_keeps_settings_that_are_chosen_and_not_yet_built(teach):
    teacher, chosen = teach(), AlignmentSettings(null=False, spelling=False)
    teacher.session.edit(ALIGNMENT_SETTINGS, chosen, "")
    click(teacher["Our method"])
    steps = teacher["Step"].maximum() + 1
    teacher.more("Iterate Again")
    assert (teacher["Step"].maximum(), teacher["Step"].value()) == (steps + 1, steps)
    assert teacher.session.project[ALIGNMENT_SETTINGS] == chosen
    click(teacher["Use for the links"])
    settle(teacher.session)
    assert teacher.session.project[ALIGNMENT].settings == replace(chosen, iterations=4)


def test_it_opens_on_ibm_1_looking_changes_nothing_and_a_corpus_can_be_typed(teach):
    teacher = teach()
    project, timeline = teacher.session.project, teacher.view.timeline
    assert timeline.labels[timeline.position] == "IBM 1, 1 of 5: E-step"
    papers = teacher.view.page.scene.history
    click(teacher["Our method"])
    settle(teacher.session)
    assert not any("IBM" in label or "HMM" in label for label in timeline.labels)
    assert teacher.view.page.scene.history is project[ALIGNMENT].models
    click(teacher["The paper's method"])
    settle(teacher.session)
    assert teacher.view.page.scene.history is papers and teacher.session.project is project

    teacher.more("Type a Corpus")
    board = dialog(TypedCorpusDialog)
    find(board, "Typed pairs").setPlainText("the house / la maison\n\nthe flower")
    click(find(board, "Run EM"))
    settle(teacher.session)
    assert find(board, "Problem").text().startswith("Line 3")
    QTest.keyClick(find(board, "Typed pairs"), Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(find(board, "Typed pairs"), "/la fleur")
    type_into(find(board, "Right language"), "french")
    click(find(board, "Run EM"))
    teacher.turn_to("One pair")
    teacher.step()
    assert teacher.table()["the", "la"] == ("1", "1/2")
    assert teacher["EM matrix"].matrix.target.language == "French"
    for expected in (("IBM 1", False), ("IBM 2", True)):
        teacher.more("Type a Corpus")
        board = dialog(TypedCorpusDialog)
        assert (find(board, "Model").currentText(), find(board, "NULL word").isChecked()) == expected
        assert find(board, "Typed pairs").toPlainText().endswith("the flower/la fleur")
        QTest.keyClick(find(board, "Model"), Qt.Key.Key_Down)
        find(board, "NULL word").click()
        board.accept()


def test_every_step_is_exact_when_no_iteration_fits_in_memory(open_unpainted, corpus_of, monkeypatch):
    monkeypatch.setattr(history, "BUDGET", 0)
    corpus = corpus_of(*sample_pairs()[:40])
    teacher, bitext = Teacher(open_unpainted(Project(corpus), EMView)), corpus.bitext
    t = uniform_t(len(bitext.source.vocabulary), len(bitext.target.vocabulary))
    run = in_turn(id_pairs(bitext, Direction.FORWARD), t, True, {"ibm1": 5})
    teacher.session.go(pair=3, cell=(1, 2))
    settle(teacher.session)
    monkeypatch.delattr(history, "maximise")  # Stepping runs no more EM.
    for iteration in run:
        assert teacher["EM matrix"].matrix.values == pytest.approx(iteration.shares[3][1:], rel=1e-3)
        teacher.step()
        counts = iteration.counts[bitext.source[3][1] + 1]
        count, total = map(value, teacher.sum().split(" = ")[0].split(" over "))
        assert [count, total] == pytest.approx([counts[bitext.target[3][2]], counts.sum()], rel=1e-3)
        teacher.view.timeline.step_forward()


def test_a_step_marks_what_it_changed_moves_nothing_and_shows_its_arithmetic(textbook):
    matrix = textbook["EM matrix"]
    corner = matrix.centre_of((1, 1))
    textbook.step(2)
    raised, lowered = textbook["EM matrix"].matrix.marks
    assert (list(raised.cells), list(lowered.cells)) == ([(1, 1)], [(0, 1)])
    for _ in range(3):
        assert textbook["EM matrix"].centre_of((1, 1)) == corner
        textbook.step()

    textbook.go_to("first")
    textbook.step()
    textbook.step(2)
    assert textbook.workspace.transport.caption.text().endswith("E-step")
    textbook.point_at((0, 1))
    assert textbook.sum() == "1/4 over 1/4 + 1/2 = 1/3"
    assert textbook["EM matrix"].matrix.values == pytest.approx(np.array([[1 / 2, 1 / 3], [1 / 2, 2 / 3]]))
    textbook.step()
    textbook.point_at((0, 0))
    assert textbook.sum() == "7/6 over 11/6 = 7/11"
    click(textbook["Lists"], textbook["Lists"].tabRect(1).center())
    assert cells(textbook["Pairs that gave the count"]) == [
        ["2", "das Buch", "2/3"],
        ["1", "das Haus", "1/2"],
    ]
    sources = textbook["Pairs that gave the count"]
    click_row(sources, 0, 1)
    QTest.keyClick(sources, Qt.Key.Key_Return)
    assert (textbook.session.place.pair, textbook.session.place.cell) == (1, (0, 0))
    textbook.go_to("first")
    click(textbook["Lists"], textbook["Lists"].tabRect(0).center())
    assert textbook.table()["das", "the"] == ("", "1/4")


def test_a_long_pair_is_passed_over_at_first_and_every_page_is_legible_on_it(open_views, corpus_of):
    pairs = sample_pairs()[:60]
    long = tuple(" ".join(" ".join(pair[side] for pair in pairs).split()[:35]) for side in (0, 1))
    teacher = Teacher(open_views(Project(corpus_of(long, *pairs, languages=("en", "fr"))), EMView))
    teacher.workspace.resize(*WORKSPACE)
    assert 5 <= len(teacher["EM matrix"].matrix.source.words) <= 9
    assert len(controls(teacher.view)) <= 12
    teacher.session.go(pair=0)
    assert teacher["EM matrix"].rect().contains(teacher["EM matrix"].centre_of((NULL, 34)))
    for page in teacher.view.pages.values():
        teacher.turn_to(page.title)
        settle(teacher.session)
        assert not illegible(teacher.view, may_shorten=["Sentence pairs"]), page.title


def test_the_selected_translation_is_picked_out_and_can_be_pinned(textbook, tmp_path):
    textbook.point_at((1, 0))
    textbook.turn_to("Plots")
    assert textbook["Selected word"].series[-2].ys[:3] == pytest.approx([1 / 4, 1 / 2, 3 / 7])

    textbook.turn_to("One pair")
    textbook.point_at((1, 1))
    textbook.turn_to("Plots")
    click(textbook["Pin this word"])
    assert "haus" in textbook["Pinned word 1"].titles[1]
    assert textbook["Pinned word 1"].series[-2].ys[:3] == pytest.approx([1 / 4, 1 / 2, 4 / 7])
    drain(save_project(textbook.session.project, tmp_path / "saved"))
    assert drain(open_project(tmp_path / "saved"))[PINNED] == textbook.session.project[PINNED]
    click(textbook["Pin this word"])
    assert textbook.session.project[PINNED] == ()


def value(text):
    return sum(
        np.prod([float(Fraction(f.replace(",", "").replace("−", "-"))) for f in term.split(" × ")])
        for term in text.replace(" − ", " + -").split(" + ")
    )


@pytest.mark.parametrize("settings", [AlignmentSettings(), AlignmentSettings.textbook("ibm2", 2)])
def test_every_sum_shown_adds_up_to_its_cell(teach, settings):
    teacher = teach(settings)
    click(teacher["Our method" if settings.agreement else "The paper's method"])
    timeline = teacher.view.timeline
    for step in (3, len(timeline.labels) - 2, len(timeline.labels) - 1):
        timeline.go(step)
        for cell in ((1, 2), (NULL, 0), (2, NULL)):
            teacher.session.go(pair=1, cell=cell)
            sums, result = teacher.sum().split(" = ")
            above, below = map(value, sums.split(" over "))
            assert above / below == pytest.approx(value(result), rel=0.06, abs=2e-4)
            if settings.agreement and step % 2 and NULL not in cell:
                result = teacher.sum(1).split(" = ")[1]
            if settings.back_off and not step % 2:
                sums, result = teacher.sum(1).split(" = ")
                assert value(sums) == pytest.approx(value(result), rel=0.01, abs=2e-4)
            assert teacher["EM matrix"].matrix.value(cell) == pytest.approx(value(result), abs=1e-4)


@pytest.mark.parametrize("settings", [AlignmentSettings(), AlignmentSettings.textbook()])
def test_a_word_that_only_an_excluded_pair_has_borrows_all_its_t(open_unpainted, corpus_of, settings):
    project = Project(corpus_of(("zebra", "zèbre"), *PAIRS), {ALIGNMENT_SETTINGS: settings, EXCLUDED: (0,)})
    teacher = Teacher(open_unpainted(drain(project.build(ALIGNMENT)), EMView))
    click(teacher["Our method" if settings.agreement else "The paper's method"])
    teacher.session.go(pair=0, cell=(0, 0))
    teacher.go_to("last")
    borrowed, result = teacher.sum().split(" = ")
    assert (
        value(borrowed) == value(result) == pytest.approx(teacher["EM matrix"].matrix.value((0, 0)), abs=1e-4)
    )


def test_the_plots(teach):
    links = Links.of([[(0, 0), (1, 1)]])
    teacher = teach(gold=Gold(np.array([0]), links, links))
    teacher.turn_to("Plots")
    click(teacher["Our method"])
    teacher.go_to("last")
    perplexity, plot = teacher.session.project[ALIGNMENT].perplexity, teacher["Perplexity"]
    assert plot.titles[1] == f"Perplexity: {perplexity[-1, 0]:.2f}"
    assert teacher["Error rate"].titles[1] == "Error rate (AER): 0.0%"
    assert WIDTHS[np.argmax(teacher["Word order"].series[0].ys)] == 1
    click(plot, QPointF(plot.axes.x(2), plot.height() / 2).toPoint())
    assert teacher["Step"].value() == 4


def test_the_selection_follows_between_the_views(teach):
    teacher = teach(views=(EMView, AlignmentView))
    teacher.point_at((1, 1))
    click(teacher["Show in Alignment"])
    assert teacher["Alignment matrix"].selected == (1, 1)
    click(matrix := teacher["Alignment matrix"], matrix.centre_of((0, NULL)))
    click(teacher["Show in EM"])
    assert teacher["EM matrix"].selected == (0, NULL) and teacher.in_more("Direction").currentIndex() == 1
    teacher.session.go(pair=EMPTY)
    assert teacher.table() == {}


def test_the_samples_matrix_keeps_its_numbers_in_larger_text(open_views):
    theme.apply(theme.LIGHT, 10 * 1.125**2)
    try:
        teacher = Teacher(open_views(drain(built_sample()), EMView))
        matrix = teacher["EM matrix"]
        assert teacher.workspace.width() == 1280
        assert MatrixLayout.fitting(matrix.matrix, matrix.font(), QSizeF(matrix.size())).has_room_for_numbers
    finally:
        theme.apply(theme.LIGHT, 10)
