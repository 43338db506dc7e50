"""Works the whole window, and waits for what each act sets off."""

from contextlib import contextmanager

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox, QTabBar
from shiboken6 import isValid

from explorer.engine.errors import InputError
from tests.ui.driver import PATIENCE, click, dialog, find, settle, type_into, wait_until

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


@contextmanager
def confirm_replacing():
    """Answers Yes when a file dialog asks, which it does in an event loop of its own."""

    def answer():
        box = QApplication.activeModalWidget()
        if isinstance(box, QMessageBox) and (yes := box.button(QMessageBox.StandardButton.Yes)):
            click(yes)

    timer = QTimer(interval=5)
    timer.timeout.connect(answer)
    timer.start()
    yield
    timer.stop()


def menu_of(window, entry):
    """In some versions of PySide, QAction.menu() deletes the menu."""
    return next((menu for menu in window.findChildren(QMenu) if menu.menuAction() is entry), None)


class User:
    def __init__(self, window):
        self.window, self.session, self.bugs = window, window.session, []
        self.session.jobs.failed.connect(lambda e: isinstance(e, InputError) or self.bugs.append(e))

    def __getitem__(self, name):
        return find(QApplication.activeModalWidget() or self.window, name)

    @property
    def project(self):
        return self.session.project

    def wait(self):
        settle(self.session)
        if not QApplication.activeModalWidget():
            self.window.activateWindow()
            QApplication.processEvents()

    def leave(self):
        """Lets go of the window, and of any work in it."""
        if isValid(self.window):
            self.session.cancel()
            self.window.document.autosave.discard()
            assert self.session.jobs.join(PATIENCE), "a job outlived its window"
            self.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def wait_for_autosave(self):
        autosave = self.window.document.autosave
        autosave._timer.setInterval(1)
        wait_until(lambda: autosave.is_idle)

    def crash(self):
        autosave = self.window.document.autosave
        self.wait_for_autosave()
        autosave._keep.release()  # as the death of its process does
        autosave._keep = None
        self.leave()

    def press(self, name):
        click(self[name])
        self.wait()

    def visit(self, view):
        click(self.window.workspace.tabs[view])
        self.wait()

    def pages(self):
        """Clicks each tab of the present view that applies to the project, and gives its page."""
        view = self.window.workspace.view
        for number, page in enumerate(view.pages.values()):
            if page.is_offered():
                click(view.tabs, view.tabs.tabRect(number).center())
                self.wait()
                yield page

    def tab(self, title):
        for bar in filter(QTabBar.isVisible, self.window.findChildren(QTabBar)):
            if title in (titles := [bar.tabText(n) for n in range(bar.count())]):
                click(bar, bar.tabRect(titles.index(title)).center())
                return self.wait()
        raise AssertionError(f"No tab is called {title!r}")

    def keys(self, sequence):
        QTest.keySequence(QApplication.focusWidget() or self.window, sequence)
        self.wait()

    def type(self, name, text):
        type_into(self[name], text, enter=True)
        self.wait()

    def drag(self, widget, start, end):
        QTest.mousePress(widget, LEFT, pos=start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(widget, point)
        QTest.mouseRelease(widget, LEFT, pos=end)
        self.wait()

    def menu(self, *titles, wait=True):
        """Goes down the menus by the beginnings of their entries."""
        menu = self.window.menuBar()
        for title in titles:
            entry = next(a for a in menu.actions() if a.text().replace("&", "").startswith(title))
            assert entry.isEnabled()
            if menu := menu_of(self.window, entry):
                menu.aboutToShow.emit()
        entry.trigger()
        if wait:
            self.wait()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        rest = Qt.DropAction.CopyAction, data, LEFT, NO_KEY
        QApplication.sendEvent(self.window, QDragEnterEvent(QPoint(300, 300), *rest))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(300, 300), *rest))
        self.wait()

    def answer(self, button):
        """Presses a button of the message box, and returns what the box said."""
        box = dialog(QMessageBox)
        text = box.text()
        click(box.button(getattr(QMessageBox.StandardButton, button)))
        self.wait()
        return text
