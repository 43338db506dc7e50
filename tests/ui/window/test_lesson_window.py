import threading

import pytest

from explorer.project.alignment.model import CORRECTIONS
from tests.ui.driver import PATIENCE, click, wait_until
from tests.ui.window.user import User


def correct_a_link(user):
    user.visit("Alignment")
    click(user["Alignment matrix"], user["Alignment matrix"].centre_of((0, 1)))
    user.keys("Space")


def student_of(user):
    wait_until(lambda: user.window.lesson_window)
    student = User(user.window.lesson_window)
    student.wait()
    return student


def type_a_corpus(user, text):
    user.visit("EM")
    user.menu("File", "Type a Corpus")
    user["Typed pairs"].setPlainText(text)
    user.press("Run EM")


@pytest.fixture
def user(launch, sample):
    return launch(sample, views=["Alignment", "EM"])


def test_a_lesson_leaves_the_project_its_history_and_its_jobs_alone(user):
    correct_a_link(user)
    user.visit("EM")
    project, place, gate, results = user.project, user.session.place, threading.Event(), []
    user.session.jobs.start("slow", "Waiting", lambda: gate.wait(PATIENCE), results.append)
    user.menu("File", "Open Sample", "Textbook", wait=False)
    student = student_of(user)
    assert student.window.windowTitle().startswith("Lesson: Textbook")
    assert student["Blackboard"].keyed["counts", 1, 0].text == "1"
    click(student["Close the lesson"])
    assert user.window.lesson_window is None
    gate.set()
    user.wait()
    assert (user.project, user.session.place, results) == (project, place, [True])
    user.keys("Ctrl+Z")
    assert not user.project[CORRECTIONS]


def test_a_lesson_follows_another_unasked_until_it_holds_work_and_typed_pairs_outlast_it(user):
    type_a_corpus(user, "a house / une maison")
    student = student_of(user)
    type_a_corpus(student, "a flower / une fleur")
    assert student.project.corpus.source.lines[0] == "a flower"
    correct_a_link(student)
    student.menu("File", "Open Sample", "Textbook")
    assert "not saved" in student.answer("Cancel") and student.project[CORRECTIONS]
    student.menu("File", "Open Sample", "Textbook")
    student.answer("Discard")
    assert len(student.project.corpus) == 3
    click(student["Close the lesson"])
    user.wait()
    user.menu("File", "Type a Corpus")
    assert user["Typed pairs"].toPlainText() == "a flower / une fleur"
