import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from explorer.project.state import Project
from explorer.ui.session import Session
from tests.ui.driver import PATIENCE


@pytest.fixture
def window(qapp, corpus_of):
    """A parent for dialogs, with the `session` of a small English-French project."""
    window, errors = QWidget(), []
    corpus = corpus_of(("the house is red", "la maison est rouge"), languages=("en", "fr"))
    window.session = Session(Project(corpus), window)
    window.session.jobs.failed.connect(errors.append)
    window.show()
    yield window
    window.session.cancel()
    assert window.session.jobs.join(PATIENCE)
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not errors
