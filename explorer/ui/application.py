"""Runs the window."""

import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import TracebackType

from platformdirs import user_state_path
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from explorer.project.signals import on_termination
from explorer.ui import theme
from explorer.ui.jobs import timer
from explorer.ui.session import Session
from explorer.ui.widgets.dialogs import show_error
from explorer.ui.window.main_window import MainWindow


def run(path: Path | None, on_shown: Callable[[], object]) -> None:
    # Unsaved work is then offered at the next start, as after a crash.
    on_termination(lambda number: QApplication.exit(128 + number))
    signal.signal(signal.SIGINT, lambda number, frame: QApplication.exit(128 + number))
    window = open_window(user_state_path(QApplication.applicationName(), appauthor=False) / "recovery")
    on_shown()
    QApplication.styleHints().colorSchemeChanged.connect(theme.apply_choices)
    gc.freeze()  # What start-up made stays, so collections need not look through it.
    share_the_interpreter(window.session)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        traceback.print_exception(error)
        QTimer.singleShot(0, window, lambda: show_first(error))

    def show_first(error: BaseException) -> None:
        shown = next(iter(MainWindow.open_windows()), window)
        if not shown.findChildren(QMessageBox):  # An error in painting would otherwise come without end.
            show_error(shown, error)

    sys.excepthook = report
    window.begin(path)
    code = QApplication.exec()
    QSettings().sync()
    for each in {window, *MainWindow.open_windows()}:
        each.session.jobs.cancel_all()
        each.document.autosave.flush()
        each.session.jobs.join(3)  # Cancelled writes remove their drafts.
    os._exit(code)  # A kernel that is compiling cannot be interrupted, and need not be waited for.


def open_window(recovery_folder: Path) -> MainWindow:
    theme.apply_choices()
    window = MainWindow(recovery_folder)
    window.show()
    return window


def share_the_interpreter(session: Session) -> None:
    """Sets Python up so that workers neither stall the window nor destroy its objects."""
    # Painting needs the GIL hundreds of times a frame, and may wait this long for it each time.
    sys.setswitchinterval(0.0001)
    # Garbage is collected only on this thread, since collecting a QObject on a worker can crash.
    gc.disable()
    # A full collection takes a noticeable time, so it waits until a project is let go.
    session.opened.connect(lambda: gc.collect())
    timer(session, 200, lambda: gc.collect(int(gc.get_count()[1] >= 5))).start()  # Mostly only the youngest.
