import errno
import shutil
import threading
from functools import partial

import pytest
from PySide6.QtWidgets import QMessageBox

from explorer.engine.steps import drain
from explorer.project.alignment.model import CORRECTIONS
from explorer.project.file import open_project, save_project
from explorer.project.state import Project
from explorer.project.storage.recovery import OF_PROJECT
from explorer.project.translation import TRANSLATOR, WEIGHTS
from explorer.project.tuning import TUNING
from explorer.ui.widgets.dialogs import export_lines
from explorer.ui.window.autosave import orphan
from tests.project.full_project import RELEASED
from tests.ui.driver import PATIENCE, choose_files, click, dialog, wait_until


@pytest.fixture(scope="module")
def small(corpus_of):
    """Is quicker to save and open than the sample."""
    pairs = ("the house is small", "la maison est petite"), ("the book is red", "le livre est rouge")
    return drain(Project(corpus_of(*pairs)).build(TRANSLATOR))


@pytest.fixture
def launch(launch):
    return partial(launch, views=["Alignment"])


@pytest.fixture
def user(launch, small):
    """Has corrected a link."""
    user = launch(small)
    click(user["Alignment matrix"], user["Alignment matrix"].centre_of((0, 3)))
    user.keys("Space")
    assert user.project[CORRECTIONS] and user.window.isWindowModified()
    return user


def save(user, path):
    user.keys("Ctrl+S")
    choose_files(path)
    user.wait()


def test_an_untouched_sample_leaves_nothing_to_recover_and_closes_unasked(launch, sample, tmp_path):
    user = launch(sample)
    user.wait_for_autosave()
    assert not list(tmp_path.glob("recovery/*")) and user.window.close()


def test_closing_asks_and_can_be_called_off(user):
    assert not user.window.close()
    user.answer("Cancel")
    assert user.window.isVisible()
    user.window.close()
    user.answer("Discard")
    assert not user.window.isVisible()


def test_closing_can_save_first(user, tmp_path):
    user.window.close()
    user.answer("Save")
    choose_files(tmp_path / "work.alignment")
    wait_until(lambda: not user.window.isVisible())
    project = drain(open_project(tmp_path / "work.alignment"))
    assert project[CORRECTIONS] == user.project[CORRECTIONS]
    assert set(project.out_of_date) == set(user.project.out_of_date) != set()


def test_a_save_that_fails_keeps_the_window_and_the_work(user, tmp_path):
    save(user, tmp_path / "work.alignment")
    user.keys("Ctrl+Z")
    user.window.document.path = tmp_path / "gone" / "work.alignment"
    user.window.close()
    user.answer("Save")
    assert "cannot be written" in user.answer("Ok")
    assert user.window.isVisible() and user.window.isWindowModified()


def test_opening_something_else_asks_first(user):
    user.menu("File", "Open Sample", "Parliament")
    user.answer("Cancel")
    assert user.project[CORRECTIONS]
    user.menu("File", "Open Sample", "Parliament")
    click(dialog(QMessageBox).button(QMessageBox.StandardButton.Discard))
    assert not user.project[CORRECTIONS]


def test_a_damaged_file_costs_nothing(user, tmp_path):
    (tmp_path / "bad.alignment").write_text("not a project")
    user.drop(tmp_path / "bad.alignment")
    assert "damaged" in user.answer("Ok") and user.project[CORRECTIONS]


def test_a_file_that_another_program_changed_is_kept_and_so_is_the_window_s_work(user, tmp_path):
    save(user, path := tmp_path / "work.alignment")
    drain(save_project(drain(open_project(path)).with_input(WEIGHTS, {"phrases": {"words": 2.0}}), path))
    user.keys("Ctrl+Z")
    user.keys("Ctrl+S")
    assert "work.conflict-1.alignment" in user.answer("Ok") and not user.window.isWindowModified()
    assert drain(open_project(path))[WEIGHTS]
    assert not drain(open_project(tmp_path / "work.conflict-1.alignment"))[CORRECTIONS]


def test_opening_the_open_project_shows_what_was_just_saved(user, tmp_path):
    save(user, path := tmp_path / "work.alignment")
    user.keys("Ctrl+Z")
    user.menu("File", "Open Recent", str(path))
    user.answer("Save")
    assert user.project[CORRECTIONS] == drain(open_project(path))[CORRECTIONS] == ()


def test_closing_waits_for_an_export_and_stays_open_if_that_fails(launch, small, tmp_path):
    def lines(error):
        assert closed.wait(PATIENCE)
        if error:
            raise error
        yield "whole"

    user, closed = launch(small), threading.Event()
    for error in (OSError(errno.ENOSPC, "No space left"), None):
        closed.clear()
        export_lines(user.window, user.session, "Export", "a.txt", lines(error))
        choose_files(tmp_path / "a.txt")
        assert not user.window.close()
        closed.set()
        if error:
            assert "No space left" in user.answer("Ok") and user.window.isVisible()
    wait_until(lambda: not user.window.isVisible())
    assert (tmp_path / "a.txt").read_text() == "whole\n"


def test_recovered_work_has_its_file_its_run_and_its_models(launch, tmp_path):
    shutil.copy(RELEASED / "1.alignment", path := tmp_path / "work.alignment")
    user = launch()
    user.drop(path)
    user.session.edit(WEIGHTS, {}, "Reset")
    made = user.project
    user.crash()
    user = launch()
    user.window.begin(None)
    user.answer("Open")
    assert user.window.document.path == path and user.project[WEIGHTS] == {}
    assert len(user.project[TUNING].run.rounds) == len(made[TUNING].run.rounds) > 1
    assert {stage for stage in made.products if not stage.derived} <= set(user.project.products)
    user.keys("Ctrl+S")
    assert drain(open_project(path))[WEIGHTS] == {}


def test_work_that_the_first_release_kept_is_recovered(launch, tmp_path):
    shutil.copytree(RELEASED / "1.recovery", tmp_path / "recovery" / "left")
    user = launch()
    user.window.begin(None)
    user.answer("Open")
    assert user.project[CORRECTIONS][0].sure == ((0, 0), (1, 1))


def test_a_saved_project_is_listed_as_recent(user, launch, tmp_path):
    save(user, path := tmp_path / "work.alignment")
    assert user.window.close()
    again = launch()
    again.menu("File", "Open Recent", str(path))
    assert again.project[CORRECTIONS] == user.project[CORRECTIONS]


def test_corrections_and_weights_are_recovered_after_a_crash_and_after_a_second_one(user, launch):
    user.session.edit(WEIGHTS, {"phrases": {"words": 2.0}}, "Move")
    last, made = user, user.project
    for _ in range(2):
        last.crash()
        last = launch()
        last.window.begin(None)
        last.answer("Open")
        assert last.project.corpus.target.lines == made.corpus.target.lines
        assert [last.project[s] for s in (CORRECTIONS, WEIGHTS)] == [made[s] for s in (CORRECTIONS, WEIGHTS)]
        assert last.window.isWindowModified() and last["Alignment matrix"].isVisible()


def test_the_work_of_an_open_window_or_a_saved_one_is_not_offered(user, launch, tmp_path):
    user.wait_for_autosave()
    assert orphan(tmp_path / "recovery", OF_PROJECT) is None
    save(user, tmp_path / "work.alignment")
    assert not list((tmp_path / "recovery").iterdir())


def test_a_corpus_that_no_file_holds_is_recovered(launch, corpus_of):
    user = launch()
    user.window.start(Project(corpus_of(("a house", "une maison"))))
    user.crash()
    user = launch()
    user.window.begin(None)
    user.answer("Open")
    assert user.project.corpus.target.lines == ["une maison"]


def test_an_unexpected_error_gives_details_and_the_work_can_be_saved(user, tmp_path):
    user.session.jobs.start("bug", "Failing", lambda: 1 / 0, print)
    assert "ZeroDivisionError" in dialog(QMessageBox).detailedText() and user.bugs.pop()
    user.answer("Ok")
    save(user, tmp_path / "work.alignment")
    assert drain(open_project(tmp_path / "work.alignment"))[CORRECTIONS]


def test_steering_is_in_the_one_undo_history(launch, sample):
    user = launch(sample, views=["Alignment", "Decoder"])
    user.visit("Decoder")
    own = user["Translation"].text()
    assert not user.window.isWindowModified()
    user["Sentence and translation"].setFocus()
    user.keys("Home")
    user.keys("Ins")
    user.type("Word to insert", "wapiti")
    assert "wapiti" in user["Translation"].text().lower() and user.window.isWindowModified()
    user.keys("Ctrl+Z")
    assert user["Translation"].text() == own
    user.keys("Ctrl+Shift+Z")
    assert "wapiti" in user["Translation"].text().lower()
