import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from explorer.project.state import Project
from explorer.ui import theme
from explorer.ui.alignment.view import AlignmentView
from explorer.ui.session import Session
from explorer.ui.window.workspace import Workspace
from tests.ui.alignment.user import User
from tests.ui.driver import PATIENCE


@pytest.fixture(scope="module")
def workspace(qapp, corpus_of):
    """One view serves a module's tests, as it serves a user's projects: opening one starts it afresh."""
    workspace = Workspace(session := Session(Project(corpus_of(("a", "b")))), [AlignmentView])
    theme.dress(workspace)
    session.setParent(workspace)
    workspace.resize(1280, 695)
    yield workspace
    workspace.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def user_of(qtbot, workspace):
    """Opens a project in the view. A failed job fails the test."""
    session, errors = workspace.session, []

    def open_(project):
        session.open(project)
        session.go(view="Alignment")
        workspace.show()
        workspace.activateWindow()
        return User(workspace)

    session.jobs.failed.connect(errors.append)
    yield open_
    session.cancel()
    assert session.jobs.join(PATIENCE) and not errors


@pytest.fixture
def user(user_of, project):
    return user_of(project)
