"""Puts something on the screen at once, since the engine and the views take a second or two to load."""

import gc
import sys
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QLabel, QVBoxLayout, QWidget

from explorer.project.resources import ICONS

_NAME = "alignment-explorer"


def start(path: Path | None) -> None:
    gc.disable()  # Start-up makes very many objects and little garbage. The window then collects by itself.
    application = QApplication(sys.argv[:1])
    application.setOrganizationName(_NAME)
    application.setApplicationName(_NAME)
    application.setWindowIcon(QIcon(str(ICONS / "application.svg")))
    application.setStyle("Fusion")
    splash = _show_splash()
    from explorer.engine.decoding.compiled.climbing import climb
    from explorer.engine.kernel_cache import compile_ahead
    from explorer.engine.parallel import CORES

    compile_ahead(climb, CORES - 1)  # The largest kernel is begun while the views load.
    from explorer.ui.application import run

    run(path, splash.close)


def _show_splash() -> QWidget:
    splash = QWidget(f=Qt.WindowType.SplashScreen)
    layout = QVBoxLayout(splash)
    layout.setContentsMargins(56, 36, 56, 32)
    layout.setSpacing(16)
    for part in (QLabel(pixmap=QApplication.windowIcon().pixmap(96)), QLabel("Starting Alignment Explorer…")):
        layout.addWidget(part, alignment=Qt.AlignmentFlag.AlignCenter)
    splash.show()
    painted = QEventLoop()
    QTimer.singleShot(80, painted.quit)
    painted.exec()
    return splash
