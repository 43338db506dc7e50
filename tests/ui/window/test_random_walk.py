"""Random clicks, keys, menus and files over the whole window. EXPLORER_WALK="seed steps" makes it longer."""

import ctypes
import gc
import os
import platform
import shutil
import sys
import time
from random import Random

import psutil
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QSlider,
    QTabBar,
    QTableView,
    QWidget,
)

from explorer.engine.errors import InputError
from explorer.project.resources import SAMPLE
from explorer.ui import theme
from explorer.ui.pictures.canvas import Canvas
from explorer.ui.window.document import Kind
from tests.ui.driver import choose_files, wait_until
from tests.ui.window.user import LEFT, NO_KEY, menu_of

SEED, STEPS = map(int, os.environ.get("EXPLORER_WALK", "1 200").split())
TEXTS = [
    "",
    "the",
    "le",
    "#3",
    "2",
    "0.5",
    "<s> &",
    "the men walk",
    "The house is not red.",
    "a ||| b",
    "zzz",
]
KEYS = [
    QKeySequence(name)[0].key()
    for name in ("Up", "Down", "Left", "Right", "Space", "Return", "Del", "P", "L")
]
CONTROLS = (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QSlider,
    QTabBar,
    QTableView,
    Canvas,
)
FILES = {
    "tiny.en-fr.tsv": "the house\tla maison\nthe <s> &amp;\tle =A1\n\tvide\nhello .\tשלום .\n",
    "one.txt": "a ||| b\n",
    "lines.txt": "The men walk.\n\nzzz\n",
    "links.txt": "0-0 1-1\n0?0\n",
    "nbest.txt": "0 ||| a b ||| lm= -1 w= 2 ||| 0\n0 ||| a ||| lm= -2 w= 1 ||| 0\n",
    "table.txt": "the ||| le ||| 0.5 0.5 0.5 0.5\n",
    "empty.txt": "",
}


class Walk:
    def __init__(self, user, folder):
        self.user, self.folder, self.random = user, folder, Random(SEED)
        folder.mkdir()
        for name, text in FILES.items():
            (folder / name).write_text(text, "utf-8")
        shutil.copy(SAMPLE / "test.tsv", folder)

    def step(self):
        top = QApplication.activeModalWidget() or self.user.window
        if isinstance(top, QFileDialog):
            self.answer(top)
        elif top is not self.user.window and self.random.random() < 0.15:
            top.close()
        elif top is self.user.window and (chance := self.random.random()) < 0.2:
            self.use_menu(top.menuBar()) if chance < 0.12 else self.visit()
        elif controls := [w for w in top.findChildren(QWidget) if self.is_usable(w, top)]:
            self.use(self.random.choice(controls))

    def is_usable(self, widget, top):
        return (
            isinstance(widget, CONTROLS)
            and widget.isVisible()
            and widget.isEnabled()
            and widget.window() is top
        )

    def visit(self):
        self.use(self.random.choice(list(self.user.window.workspace.tabs.values())))

    def answer(self, chooser):
        if chooser.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            choose_files(
                self.folder / f"{len(list(self.folder.iterdir()))}.{chooser.defaultSuffix() or 'txt'}"
            )
        else:
            choose_files(self.random.choice(sorted(self.folder.iterdir())))
        if chooser.isVisible():
            chooser.reject()

    def use_menu(self, menu):
        entries = [a for a in menu.actions() if a.isEnabled() and a.text() and "Quit" not in a.text()]
        if entries and (inner := menu_of(self.user.window, entry := self.random.choice(entries))):
            inner.aboutToShow.emit()
            self.use_menu(inner)
        elif entries:
            entry.trigger()

    def use(self, widget):
        random = self.random
        if isinstance(widget, QAbstractButton) and getattr(widget, "menu", lambda: None)():
            widget.menu().aboutToShow.emit()
            self.use_menu(widget.menu())
        elif isinstance(widget, QAbstractButton):
            QTest.mouseClick(widget, LEFT, pos=QPoint(8, widget.height() // 2))
        elif isinstance(widget, QComboBox | QAbstractSpinBox):
            QTest.keyClick(widget, random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            QTest.keyClicks(widget, random.choice(TEXTS))
            QTest.keyClick(widget, Qt.Key.Key_Return)
        else:
            area = widget.viewport() if hasattr(widget, "viewport") else widget
            start, end = (
                QPoint(*(random.randint(1, max(n, 1)) for n in area.size().toTuple())) for _ in "ab"
            )
            end = random.choice([start, end])
            QTest.mousePress(area, LEFT, pos=start)
            QTest.mouseMove(area, end)
            QTest.mouseRelease(area, LEFT, pos=end)
            for key in random.sample(KEYS, random.randrange(3)):
                QTest.keyClick(
                    widget, key, random.choice([NO_KEY, NO_KEY, Qt.KeyboardModifier.ShiftModifier])
                )


def footprint():
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # It keeps freed memory, which would pass for growth.
        ctypes.CDLL(None).malloc_trim(0)
    megabytes = psutil.Process().memory_info().rss >> 20
    return f"{len(QApplication.allWidgets()):,} widgets, {len(gc.get_objects()):,} objects, {megabytes} MB"


def wait_briefly(user):
    """Cancels what takes long, such as measuring every refinement. It must then stop."""
    deadline = time.monotonic() + 0.5
    wait_until(lambda: not user.session.jobs.running or time.monotonic() > deadline)
    if user.session.jobs.running:
        user.window.workspace.cancel()
    user.wait()


@pytest.mark.qt_no_exception_capture
@pytest.mark.usefixtures("server")  # Download and Send reach nothing else.
def test_a_random_walk_raises_nothing_and_never_hangs(launch, sample, tmp_path, monkeypatch):
    user = launch(sample)
    monkeypatch.setattr("sys.excepthook", lambda _, e, __: isinstance(e, InputError) or user.bugs.append(e))
    monkeypatch.setitem(sys.modules, "safetensors", None)  # No encoder, so that the walk downloads none.
    walk = Walk(user, tmp_path / "files")
    for step in range(STEPS):
        walk.step()
        if walk.random.random() < 0.7:  # Otherwise the next act lands in the middle of a job.
            wait_briefly(user)
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if user.bugs:
            raise AssertionError(f"at step {step}") from user.bugs[0]
        if step % 250 == 249:  # Back to the sample, so that footprints can be compared.
            while dialog := QApplication.activeModalWidget():
                dialog.close()
            user.window.document.show(sample, Kind.SAMPLE)
            user.wait()
            print(f"step {step + 1}: {footprint()}", flush=True)
    wait_briefly(user)
    theme.apply(theme.LIGHT, 10)
    assert not user.bugs
