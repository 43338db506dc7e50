"""The blackboard's numbers, against sums done by hand and against trying every candidate."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtTest import QTest

from explorer.engine.steps import drain
from explorer.engine.tuning.blackboard import BoardCandidate, error_map
from explorer.project.lessons.tuning_board import EXAMPLE, TUNING_BOARD, board_lesson
from explorer.project.state import Project
from explorer.ui.lecture.recording import draw_page
from explorer.ui.pictures.sketch import Chalk
from explorer.ui.pictures.words import plain
from explorer.ui.tuning.view import TuningView
from tests.ui.driver import click, find, settle, type_into
from tests.ui.legibility import faults_of, painted_by

ERRORS = [[2, 0, 2], [2, 0, 2], [2, 4, 0]]  # counted by eye
SLIDE = QRectF(0, 0, 1280, 720)


@pytest.fixture
def window(open_unpainted):
    return open_unpainted(drain(board_lesson()), TuningView)


@pytest.fixture
def read(window):
    def read_():
        settle(window.session)
        assert window.views["Tuning"].is_current
        marks = find(window, "Tuning blackboard").sketch.marks
        return "\n".join(plain(mark.text) for mark in marks if isinstance(mark, Chalk))

    return read_


def point_at(picture, plot, x, y=0):
    axes = picture.axes_of(plot)
    return QPointF(axes.x(x), axes.box.bottom() + axes.box.left() - axes.x(y) if y else axes.y(0.5)).toPoint()


def click_at(window, *place):
    click(picture := find(window, "Tuning blackboard"), point_at(picture, *place))


def test_any_project_has_the_blackboard_and_looking_leaves_it_alone(open_unpainted, corpus_of):
    window = open_unpainted(project := Project(corpus_of(("a", "b"))), TuningView)
    window.session.go(page="blackboard")
    settle(window.session)
    click(find(window, "Step forward"))
    assert window.transport.caption.text().startswith("Along λ₁") and window.session.project is project


def test_the_search_takes_the_steps_worked_out_by_hand_on_slides_in_large_type(window, read):
    # With λ₂ = −2, "house small" is −2·2 − 5·λ₁. Its rival, −2·4 − λ₁, crosses it at 1.
    assert all(each in read() for each in ("−4 − 5·λ₁ = −6.5", "−8 − 1·λ₁ = −8.5", "2 + 2 + 2 = 6 errors"))
    captions = []
    for expected in ("2 + 2 + 2 = 6", "0 + 2 + 2 = 4", "0 + 2 + 2 = 4", "0 + 0 + 0 = 0", "0 + 0 + 0 = 0"):
        click(find(window, "Step forward"))
        assert f"All three: {expected} errors" in read()
        written = painted_by(lambda painter: draw_page(painter, SLIDE, window.views["Tuning"]), window)
        assert not list(faults_of(written, SLIDE, smallest=16))
        captions.append(window.transport.caption.text())
    assert captions == [
        "Along λ₁: best for 1 < λ₁ < 2",
        "λ₁ = 1.5: 6 → 4 errors",
        "Along λ₂: best for 1.5 < λ₂ < 3",
        "λ₂ = 2.25: 4 → 0 errors",
        "Stop: 0 errors",
    ]
    assert "−7.5 + 2·λ₂ = −3" in read()


def test_clicking_tries_a_weight_or_moves_the_start(window, read):
    click_at(window, "steps [1]", 2.4)
    assert "All three: 0 + 2 + 4 = 6 errors" in read()
    click_at(window, "map", 2, 3)
    assert window.session.project[TUNING_BOARD].weights == pytest.approx((2, 3), abs=0.05)
    assert "All three: 0 + 0 + 0 = 0 errors" in read()

    picture, session, before = find(window, "Tuning blackboard"), window.session, []
    for x in (1, -1):  # The map keeps its scale, so only the gesture tells the two drags apart.
        before.append(session.project[TUNING_BOARD].weights)
        start, end = point_at(picture, "map", x, 2), point_at(picture, "map", x, 1)
        QTest.mousePress(picture, Qt.MouseButton.LeftButton, pos=start)
        QTest.mouseMove(picture, end)
        QTest.mouseRelease(picture, Qt.MouseButton.LeftButton, pos=end)
        read()
        assert session.project[TUNING_BOARD].weights == pytest.approx((x, 1), abs=0.1)
    for weights in reversed(before):
        session.undo_stack.undo()
        assert session.project[TUNING_BOARD].weights == weights


def test_typing_changes_the_sums_and_can_be_undone(window, read):
    def write(name, text):
        type_into(find(window, name), text, enter=True)
        return read()

    assert "−8 + 7·λ₁ = −4.5" in write("Feature 1 of 1B", "7") and "0 + 2 + 2 = 4 errors" in read()
    assert "All three: 0 + 0 + 2 = 2 errors" in write("Reference 2", "No time")
    assert "<b>he" in write("Candidate 3D", "<b>he")
    QTest.keyClick(find(window, "Candidate 3D"), Qt.Key.Key_Tab)
    assert window.focusWidget() is find(window, "Feature 1 of 3D")
    assert "All three: 0 + 0 + 4 = 4 errors" in write("Feature 2 of 3D", "−0,5")
    assert "All three: 0 + 0 + 2 = 2 errors" in write("Candidate 3D", "")
    board, notices = window.session.project[TUNING_BOARD], []
    window.session.notice.connect(notices.append)
    for name, text in (("Starting weight 1", "nan"), ("Feature 1 of 1A", "x"), ("Reference 1", "")):
        write(name, text)
    assert len(notices) == 3 and window.session.project[TUNING_BOARD] == board
    assert find(window, "Feature 1 of 1A").text() == "−5"
    for name in ("Starting weight 1", "Starting weight 2"):
        write(name, "0")
    for _ in range(3):
        write("Candidate 1A", "")
    assert len(window.session.project[TUNING_BOARD].sentences[0].candidates) == 1
    click(find(window, "Restore"))
    assert "All three: 2 + 2 + 2 = 6 errors" in read()
    window.session.undo_stack.undo()
    read()
    assert find(window, "Reference 2").text() == "No time"


@given(st.lists(st.integers(-3, 3), min_size=18, max_size=18))
def test_the_map_agrees_with_trying_every_candidate(values):
    features = np.reshape(values, (3, 3, 2)).astype(float)
    sentences = tuple(
        replace(
            s,
            candidates=tuple(
                BoardCandidate(c.text, tuple(h)) for c, h in zip(s.candidates, own, strict=True)
            ),
        )
        for s, own in zip(EXAMPLE.sentences, features, strict=True)
    )
    angles, errors = error_map(replace(EXAMPLE, sentences=sentences).pool())
    for angle in angles[0] + np.linspace(0.01, 6.28, 50):
        winners = (features @ [np.cos(angle), np.sin(angle)]).argmax(axis=1)
        assert errors[angles.searchsorted(angle) - 1] == np.array(ERRORS)[range(3), winners].sum()
