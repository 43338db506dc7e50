"""Works the whole window, and waits for what each act sets off."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from explorer.engine.errors import InputError
from tests.ui.driver import click, dialog, find, settle, type_into

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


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

    def press(self, name):
        click(self[name])
        self.wait()

    def visit(self, view):
        click(self.window.workspace.rail.tabs[view])
        self.wait()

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

    def menu(self, *titles):
        """Goes down the menus by the beginnings of their entries."""
        menu = self.window.menuBar()
        for title in titles:
            entry = next(a for a in menu.actions() if a.text().replace("&", "").startswith(title))
            assert entry.isEnabled()
            if menu := entry.menu():
                menu.aboutToShow.emit()
        entry.trigger()
        self.wait()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        rest = Qt.DropAction.CopyAction, data, LEFT, NO_KEY
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(300, 300), *rest))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(300, 300), *rest))
        self.wait()

    def answer(self, button):
        """Presses a button of the message box, and returns what the box said."""
        box = dialog(QMessageBox)
        text = box.text()
        click(box.button(getattr(QMessageBox.StandardButton, button)))
        self.wait()
        return text
