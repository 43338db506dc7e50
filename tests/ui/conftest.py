import gc
import time

import pytest
from PySide6.QtCore import QEvent, QSettings, Qt
from PySide6.QtWidgets import QApplication

from explorer.engine.steps import drain
from explorer.project.lessons.sample import SAMPLE_STAGES, built_sample
from explorer.ui import jobs, theme
from explorer.ui.application import open_window
from explorer.ui.session import Session
from explorer.ui.window import main_window
from explorer.ui.window.document import Kind
from explorer.ui.window.workspace import Workspace
from tests.ui.driver import PATIENCE, settle
from tests.ui.window.user import User


@pytest.fixture(scope="session", autouse=True)
def _look(qapp):
    qapp.setOrganizationName("alignment-explorer-tests")
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    qapp.setStyle("Fusion")
    theme.apply(theme.LIGHT, 10)


@pytest.fixture(scope="module", autouse=True)
def _collect_garbage_as_the_window_does():
    """Collecting a Qt object on a worker, or in the middle of a call to Qt, can crash."""
    gc.disable()
    yield
    gc.collect()
    gc.freeze()  # What is left stays, so the next collection need not look through it.
    gc.enable()


@pytest.fixture(autouse=True)
def _own_settings(tmp_path):
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))


@pytest.fixture
def open_views(qtbot):
    """Shows views on a project: open_views(project, SomeView, ...) gives the Workspace, on the first.

    A failed job fails the test, unless the test takes it out of `workspace.errors`.
    """
    opened = []

    def open_(project, *view_types):
        session = Session(project)
        session.go(view=view_types[0].name)
        workspace = Workspace(session, view_types)
        theme.dress(workspace)
        session.setParent(workspace)
        workspace.errors = []
        session.jobs.failed.connect(workspace.errors.append)
        opened.append(workspace)
        workspace.resize(1280, 695)
        workspace.show()
        workspace.activateWindow()
        settle(session)
        return workspace

    yield open_
    for workspace in opened:
        workspace.session.cancel()
        assert workspace.session.jobs.join(PATIENCE), "a job outlived its window"
        workspace.close()
        workspace.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if workspace.errors:
            raise workspace.errors[0]


@pytest.fixture(scope="session")
def sample():
    return drain(drain(built_sample()).build(*SAMPLE_STAGES))


@pytest.fixture
def launch(qtbot, tmp_path, monkeypatch):
    """Opens the whole window, as often as a test likes. An unexpected error fails the test.

    Most of the time goes on making the views, so a test may name those that it visits.
    """
    users, every = [], main_window.VIEWS

    def launch_(project=None, recovery=tmp_path / "recovery", views=()):
        monkeypatch.setattr(main_window, "VIEWS", [v for v in every if v.name in views] or every)
        users.append(user := User(open_window(recovery)))
        if project:
            user.window.document.start(project, Kind.SAMPLE)
        user.wait()
        return user

    yield launch_
    # Lessons have windows of their own.
    for user in users + [User(window) for window in main_window.MainWindow.open_windows()]:
        user.leave()
        if user.bugs:
            raise user.bugs[0]


@pytest.fixture
def slow_jobs(monkeypatch):
    """slow_jobs() makes every later job start late, as on a busy machine."""
    work = jobs._work

    def slow(seconds=0.15):
        monkeypatch.setattr(jobs, "_work", lambda *arguments: (time.sleep(seconds), work(*arguments)))

    return slow
