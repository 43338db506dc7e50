import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from explorer.engine.steps import drain
from explorer.project.sample import SAMPLE_STAGES, sample_project
from explorer.ui.application import open_window
from tests.ui.driver import PATIENCE
from tests.ui.window.user import User


@pytest.fixture(scope="session")
def sample():
    return drain(drain(sample_project()).build(*SAMPLE_STAGES))


@pytest.fixture
def launch(qtbot, tmp_path):
    """Opens the whole window, as often as a test likes. An unexpected error fails the test."""
    users = []

    def launch_(project=None):
        users.append(user := User(open_window(tmp_path / "recovery")))
        if project:
            user.window.document.start(project, lambda: None, is_sample=True)
        user.wait()
        return user

    yield launch_
    for user in users:
        user.session.cancel()
        user.window.document.autosave.discard()
        assert user.session.jobs.join(PATIENCE), "a job outlived its window"
        user.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if user.bugs:
            raise user.bugs[0]
