"""Uses widgets as a person does: finds them by name, clicks, types, and answers dialogs."""

import time

from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QWidget

PATIENCE = 600  # seconds; a first run compiles kernels


def wait_until(condition):
    deadline, pause = time.monotonic() + PATIENCE, 0
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)  # Unlike QTest.qWait, this lets the workers have the GIL.
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        pause = min(pause + 0.0005, 0.005)


def settle(session):
    """Waits until no job is running."""
    QApplication.processEvents()
    wait_until(lambda: not session.jobs.running)
    QApplication.processEvents()


def find(parent, name, kind=QWidget):
    """The one visible widget with this accessible name."""
    found = [w for w in parent.findChildren(kind) if w.accessibleName() == name and w.isVisible()]
    assert len(found) == 1, f"{len(found)} visible widgets are called {name!r}"
    return found[0]


def click(widget, position=None):
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=position or widget.rect().center())


def choose(box, text):
    """Picks the first entry of a combo box that begins with the text."""
    number = box.findText(text, Qt.MatchFlag.MatchStartsWith)
    assert box.isEnabled() and number >= 0
    box.setCurrentIndex(number)
    box.activated.emit(number)


def click_row(table, row, column=0):
    index = table.model().index(row, column)
    table.scrollTo(index)
    click(table.viewport(), table.visualRect(index).center())


def cells(table):
    """What a table shows, as rows of text."""
    model = table.model()
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


def number(text):
    return float(text.replace("−", "-"))


def type_into(field, text, enter=False):
    """Replaces a field's text. Keys outside ASCII cannot be simulated, so those are inserted."""
    field.setFocus()
    field.selectAll()
    QTest.keyClick(field, Qt.Key.Key_Backspace)
    for character in text:
        if character.isascii():
            QTest.keyClicks(field, character)
        else:
            (field.insert if isinstance(field, QLineEdit) else field.insertPlainText)(character)
    if enter:
        QTest.keyClick(field, Qt.Key.Key_Return)


def dialog(kind):
    """Waits for a dialog of this class to open."""

    def shown():
        return [w for w in QApplication.topLevelWidgets() if isinstance(w, kind) and w.isVisible()]

    wait_until(shown)
    return shown()[-1]


def choose_files(*paths):
    """Answers the file dialog that is open."""
    chooser = dialog(QFileDialog)
    chooser.setDirectory(str(paths[0].parent))
    names = paths[0].name if len(paths) == 1 else " ".join(f'"{path.name}"' for path in paths)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(names)
    chooser.accept()
