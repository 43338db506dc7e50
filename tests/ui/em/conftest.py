import pytest

from tests.ui.driver import settle


@pytest.fixture
def open_unpainted(open_views):
    """Is `open_views` for a test that reads numbers: the window is painted only once, at the end."""
    opened = []

    def open_(project, first, *others):
        class Unpainted(first):
            def showEvent(self, event):
                self.window().setUpdatesEnabled(False)
                super().showEvent(event)

        opened.append(open_views(project, Unpainted, *others))
        return opened[-1]

    yield open_
    for window in opened:
        settle(window.session)
        window.setUpdatesEnabled(True)
        window.repaint()
