from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.phrases.constraints import Constraints
from explorer.engine.steps import drain
from explorer.project.alignment.model import CORRECTIONS
from explorer.project.phrases import CONSTRAINTS, HEURISTIC_TABLE, IMPORTED_TABLE, JOINT_MODEL
from explorer.project.state import Project
from explorer.project.translation import SYSTEM
from explorer.ui.phrases.view import PhrasesView
from tests.ui.driver import choose_files, click, click_row, find, settle, type_into
from tests.ui.legibility import WORKSPACE, controls, illegible
from tests.ui.phrases.acts import choose, enter, notes, open_tab, pick, rows, sums, text, tick

PAIRS = (
    ("the red house", "la maison rouge", ((0, 0), (1, 2), (2, 1))),
    ("the house", "la maison", ((0, 0), (1, 1))),
    ("the house is old", "la maison est vieille", ((0, 0), (1, 1), (3, 3))),
    ("the <s>!", "le <s>!", ((0, 0), (1, 1))),
    ("", "rien", ()),
    ("paris", "paris", None),
)


@pytest.fixture(scope="module")
def untrained(corpus_of):
    """The links are given as corrections, so that these tests do not depend on the aligner's."""
    project = Project(corpus_of(*(pair[:2] for pair in PAIRS), languages=("en", "fr")))
    corrections = tuple(Correction(n, links, ()) for n, (_, _, links) in enumerate(PAIRS) if links)
    project = project.with_input(CORRECTIONS, corrections).with_input(
        CONSTRAINTS, Constraints(min_phrase_count=2)
    )
    return drain(project.build(HEURISTIC_TABLE))


@pytest.fixture(scope="module")
def trained(untrained):
    return drain(untrained.build(JOINT_MODEL))


@pytest.fixture
def joint(open_views, trained):
    return open_views(trained, PhrasesView)


@pytest.fixture
def window(joint):
    pick(joint, "Model", "Heuristic table")
    return joint


def drag(window, start, end):
    matrix = find(window, "Phrase boxes")
    QTest.mousePress(matrix, Qt.MouseButton.LeftButton, pos=matrix.centre_of(start))
    QTest.mouseMove(matrix, matrix.centre_of(end))
    QTest.mouseRelease(matrix, Qt.MouseButton.LeftButton, pos=matrix.centre_of(end))
    return next(iter(notes(window).values()))


def marks(window):
    settle(window.session)
    return {each.name: sorted(each.cells) for each in find(window, "Phrase boxes").matrix.marks}


def test_a_corpus_opens_on_the_constrained_model_which_is_built_unasked(open_views, untrained):
    window = open_views(untrained, PhrasesView)
    assert ["house", "maison"] in [row[:2] for row in rows(window)]
    assert len(rows(window)) == len(window.session.project[JOINT_MODEL].table)
    assert len(controls(window.view)) <= 15


def test_phrases_come_first_and_confidence_thins_the_list_and_the_links(window):
    listed = rows(window)
    is_phrase = [" " in source and " " in target for source, target, *_ in listed]
    assert is_phrase == sorted(is_phrase, reverse=True)
    # All 8 words of its two boxes are held, whatever its rival translations. The other has 2 of 3.
    assert (
        listed[0] == ["the house", "la maison", "2", "0.80"] and ["house is", "maison", "1", "0.40"] in listed
    )
    choose(window, "red", "rouge")
    assert marks(window) == {"Correction": [(0, 0), (1, 2), (2, 1)]}
    for _ in range(7):
        QTest.keyClick(find(window, "Least confidence"), Qt.Key.Key_PageUp)
    assert rows(window) == [row for row in listed if float(row[3]) >= 0.7]
    assert marks(window) == {"Correction": [(0, 0), (2, 1)], "Not confident": [(1, 2)]}
    assert text(window, "Number of pairs") == f"{len(rows(window))} of {len(listed)} pairs"
    header = find(window, "Phrase pairs").horizontalHeader()
    click(header.viewport(), QPoint(header.sectionPosition(3) + 10, 10))
    confidences = [float(row[3]) for row in rows(window)]
    assert confidences == sorted(confidences) and confidences[0] < confidences[-1]


def test_sources_of_links_searching_filtering_and_sorting_leave_the_project_alone(window):
    before = window.session.project
    choose(window, "paris", "paris")
    tick(window, "Both directions")
    assert marks(window) == {"Identical words": [(0, 0)]} and ["paris", "paris", "1", "0.50"] in rows(window)
    tick(window, "Identical words")
    assert marks(window) == {"Not confident": [(0, 0)]} and ["paris", "paris", "1", "0.00"] in rows(window)
    assert sums(window, "Worked scores")["Confidence"] == "0.000"

    type_into(find(window, "Narrow the list"), "The hou")
    assert {row[0] for row in rows(window)} == {"the house", "the house is", "the house is old"}
    type_into(find(window, "Narrow the list"), "rouge")
    click(find(window, "More filters"))
    enter(window, "At least, in words", 2)
    header = find(window, "Phrase pairs").horizontalHeader()
    for expected in (["red house", "the red house"], ["the red house", "red house"]):
        click(header.viewport(), QPoint(20, 10))
        assert [row[0] for row in rows(window)] == expected
    enter(window, "At most (0 for any)", 2)
    tick(window, "All four scores")
    assert [len(row) for row in rows(window)] == [8]
    assert window.session.project.inputs == before.inputs


def test_a_pair_shows_its_arithmetic_its_rivals_and_its_occurrences(window):
    choose(window, "the house", "la maison")
    assert (window.session.place.phrase, window.session.place.pair) == (("the house", "la maison"), 1)
    assert sums(window, "Worked scores") == {
        "Confidence": "0.800",
        "Count": "2",
        "French given English": "0.667",
        "English given French": "0.667",
        "French given English, word by word": "0.750",
        "English given French, word by word": "1",
    }
    assert notes(window)["French given English, word by word"].splitlines() == [
        "= 0.750 × 1",
        "la given the: 3 ÷ 4",
        "maison given house: 3 ÷ 3",
    ]
    open_tab(window, "Rivals")
    rivals = rows(window, "Translations of the phrase")
    assert [row[:2] for row in rivals] == [["la maison", "0.67"], ["la maison est", "0.33"]]
    assert [bool(row[2]) for row in rivals] == [True, False]  # in the joint model
    assert find(window, "Translations of the phrase").current == 0

    open_tab(window, "Sentences")
    assert [row[0] for row in rows(window, "Occurrences")] == ["the house", "the house is old"]
    click_row(find(window, "Occurrences"), 1)
    settle(window.session)
    matrix = find(window, "Phrase boxes").matrix
    assert matrix.source.words == ["the", "house", "is", "old"]
    assert [(box.source, box.target) for box in matrix.boxes] == [(range(2), range(2))]
    click(find(window, "Show in Alignment"))
    assert (window.session.place.view, window.session.place.cell) == ("Alignment", (0, 0))


def test_the_sums_are_of_the_sentence_pair_that_is_drawn(open_views, corpus_of):
    links = (((0, 0), (1, 1)), ((0, 0),))
    corrections = tuple(Correction(n, each, ()) for n, each in enumerate(links))
    project = Project(corpus_of(*[("a b", "x y")] * 2, languages=("en", "fr"))).with_input(
        CORRECTIONS, corrections
    )
    window = open_views(project, PhrasesView)
    choose(window, "a b", "x y")
    for pair, held, given in ((1, 4, "y given b: 1 ÷ 2"), (2, 2, "y given no link: 1 ÷ 1")):
        enter(window, "Sentence pair", pair)
        assert len(marks(window)["Correction"]) == held / 2
        assert notes(window)["Confidence"].endswith(f"2 occurrences, and {held} of the 4 in this box.")
        assert given in notes(window)["French given English, word by word"]


def test_a_dragged_box_is_judged_by_the_model(window, slow_jobs):
    enter(window, "Sentence pair", 2)
    enter(window, "Sentence pair", 1)
    assert "Refused here. The link “red” – “rouge” leaves the box" in drag(window, (0, 0), (1, 1))
    assert find(window, "Phrase boxes").matrix.boxes[0].color == "loss"
    assert drag(window, (1, 1), (2, 2)) == "Allowed." and "red house ↔ maison rouge" in notes(window)
    pick(window, "Model", "Joint model")
    assert "Too rare: “red house” occurs once" in notes(window)["red house ↔ maison rouge"]
    enter(window, "Sentence pair", 3)
    assert "holds no link" in drag(window, (2, 2), (2, 2))

    # A drag goes to the pair that is drawn, while another is on its way.
    slow_jobs(0.1)
    type_into(find(window, "Sentence pair"), "2", enter=True)
    drag(window, (3, 3), (3, 3))
    assert (window.session.place.pair, window.session.place.phrase) == (2, ("old", "vieille"))


def test_any_phrase_is_found_in_either_language(joint):
    open_tab(window := joint, "Find")
    type_into(find(window, "Find a word or phrase"), "The")
    assert rows(window, "Translations") == [["(all translations)", "4"], ["la", "3"], ["le", "1"]]
    click_row(find(window, "Translations"), 2)
    sentences = find(window, "Sentences")
    assert [[s.text for s in text.spans if s.bold] for text in sentences.texts(0, 0)] == [["the"], ["le"]]
    open_tab(window, "Table")
    open_tab(window, "Find")  # The chosen translation stays.
    assert [row[:2] for row in rows(window, "Sentences")] == [["the <s>!", "le <s>!"]]
    type_into(find(window, "Find a word or phrase"), "maison rouge")
    assert rows(window, "Translations")[1:] == [["red house", "1"]]
    click_row(sentences, 0)
    QTest.keyClick(sentences, Qt.Key.Key_Return)
    assert (window.session.place.view, window.session.place.cell) == ("Alignment", (1, 1))


def test_the_funnel_follows_the_constraints_and_the_model_goes_out_of_date(window):
    project = window.session.project
    open_tab(window, "Constraints")
    heuristic, tabs = sums(window, "Funnel"), find(window, "Page")
    places = [tabs.mapTo(window, tabs.tabRect(n).center()) for n in range(tabs.count())]
    assert heuristic["All possible boxes"] == str(36 + 9 + 100 + 9 + 1)
    assert heuristic["Table: different pairs"] == str(len(project[HEURISTIC_TABLE]))
    pick(window, "Model", "Joint model")
    assert places == [tabs.mapTo(window, tabs.tabRect(n).center()) for n in range(tabs.count())]
    before, kept = sums(window, "Funnel"), "Table: count of 0.01+"
    assert before["All possible boxes"] == heuristic["All possible boxes"]
    assert before[kept] == str(len(project[JOINT_MODEL].table))
    click(find(window, "Change the constraints"))
    enter(window, "Least phrase count", 1)
    after = sums(window, "Funnel")
    assert kept not in after and after["Fit the confident links"] == heuristic["Extracted"]
    for source in ("Both directions", "Identical words"):
        tick(window, source)
    assert int(sums(window, "Funnel")["Fit the confident links"]) == int(heuristic["Extracted"]) - 1
    open_tab(window, "Table")
    click(find(window, "Rebuild"))
    open_tab(window, "Constraints")
    assert int(sums(window, "Funnel")[kept]) > int(before[kept])


def test_the_transport_bar_steps_through_the_tilings(joint):
    type_into(find(joint, "Narrow the list"), "rouge")
    enter(joint, "Sentence pair", 3)
    open_tab(joint, "EM")
    for step, tilings in enumerate(joint.session.project[JOINT_MODEL].history):
        find(joint, "Step").setValue(step)
        settle(joint.session)
        boxes = find(joint, "Tiling").matrix.boxes
        assert [(box.source, box.target) for box in boxes] == tilings.boxes_of(2)
        assert f"{-tilings.scores[2]:.1f}" in text(joint, "Probability of the tiling")
    concept = rows(joint, "Concepts")[0][0]
    click_row(find(joint, "Concepts"), 0)
    settle(joint.session)
    QTest.keyClick(find(joint, "Concepts"), Qt.Key.Key_Return)
    assert concept.split(" ↔ ") in [row[:2] for row in rows(joint)] and concept in notes(joint)
    enter(joint, "Sentence pair", 5)
    for title in ("Constraints", "EM"):
        open_tab(joint, title)
        assert text(joint, "Caption") == "This sentence pair was left out of training."
    assert rows(joint, "Concepts") == []


def test_tilings_are_worked_out_forwards_and_not_read_from_the_record(open_views, trained):
    model = trained[JOINT_MODEL]
    spoiled = tuple(replace(tilings, scores=tilings.scores - 100) for tilings in model.history)
    project = trained.with_built(trained.built(JOINT_MODEL, replace(model, history=spoiled)))
    window = open_views(project, PhrasesView)
    enter(window, "Sentence pair", 2)
    open_tab(window, "EM")
    assert text(window, "Probability of the tiling").endswith(f": −{-model.history[0].scores[1]:.1f}")


def test_pairs_too_long_are_named_and_too_many_boxes_are_not_drawn(open_views, corpus_of):
    window = open_views(
        Project(corpus_of(("a b", "x y"), ("a " * 251, "x"), ("a " * 60, "x " * 60))), PhrasesView
    )
    assert text(window, "Pairs left out").endswith("longer than 250 tokens: 1 (pair 2).")
    enter(window, "Sentence pair", 3)
    open_tab(window, "Constraints")
    assert text(window, "Caption").startswith(f"This pair has {1830**2:,} boxes")


def test_a_pair_from_another_view_is_brought_into_sight_until_another_project_opens(window, corpus_of):
    type_into(find(window, "Narrow the list"), "old")
    open_tab(window, "Constraints")
    window.session.set(SYSTEM, "joint")
    window.session.go(phrase=("the", "le"))
    assert len(rows(window)) == len(window.session.project[JOINT_MODEL].table)
    table = find(window, "Phrase pairs")
    assert rows(window)[table.currentIndex().row()][:2] == ["the", "le"]
    assert window.session.place.pair == 3
    window.session.go(phrase=("the red house", "la maison rouge"))
    assert find(window, "Model").currentText() == "Heuristic table"

    choose(window, "old", "vieille")
    open_tab(window, "Constraints")
    window.session.open(
        Project(corpus_of(("a", "x"))).with_input(CORRECTIONS, (Correction(0, ((0, 0),), ()),))
    )
    window.session.go(view="Phrases")
    assert [row[:2] for row in rows(window)] == [["a", "x"]]
    open_tab(window, "Constraints")
    assert sums(window, "Funnel")["All possible boxes"] == "1"


def test_what_is_listed_is_exported_and_can_be_imported(window, tmp_path):
    type_into(find(window, "Narrow the list"), "rouge")
    listed, (importing, exporting) = rows(window), window.view.file_actions
    exporting.trigger()
    choose_files(tmp_path / "table.txt")
    settle(window.session)
    lines = (tmp_path / "table.txt").read_text(encoding="utf-8").splitlines()
    assert [line.split(" ||| ")[:2] for line in lines] == [row[:2] for row in listed]

    type_into(find(window, "Narrow the list"), "vieille")
    importing.trigger()
    choose_files(tmp_path / "table.txt")
    choose(window, "red", "rouge")
    assert sorted(rows(window)) == sorted(listed) and len(window.session.project[IMPORTED_TABLE]) == len(
        listed
    )
    open_tab(window, "Rivals")
    assert rows(window, "Translations of the phrase") == [["rouge", "1", "1", "1"]]
    window.session.undo_stack.undo()
    assert find(window, "Model").count() == 2 and len(rows(window)) > len(listed)


def test_every_page_is_legible_on_a_long_pair(open_views, corpus_of):
    source, target = (
        " ".join(f"{word}{'abcdefg'[n % 7]}{'xyzuv'[n % 5]}" for n in range(35)) for word in ("wort", "word")
    )
    corrections = tuple(Correction(n, tuple((i, i) for i in range(35)), ()) for n in range(2))
    window = open_views(
        Project(corpus_of(*[(source, target)] * 2)).with_input(CORRECTIONS, corrections), PhrasesView
    )
    window.resize(*WORKSPACE)
    for title in ("Sentences", "Rivals", "Scores", "Constraints", "EM", "Compare", "Find"):
        open_tab(window, title)
        assert not illegible(window), title
    type_into(find(window, "Find a word or phrase"), "wortax wortby")
    assert len(rows(window, "Sentences")) == 2 and not illegible(window)
