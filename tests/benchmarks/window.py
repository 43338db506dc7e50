"""How the window feels at 100,000 Hansards pairs: python -m tests.benchmarks.window

A change is timed from the click until everything that follows from it is computed and painted. A stall is the
time between two turns of the event loop, measured by a timer that asks to run every millisecond.
"""

import os
import time

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from explorer.engine.steps import drain
from explorer.project.alignment import ALIGNMENT
from explorer.project.importing import ImportOptions, import_corpus
from explorer.project.state import Project
from explorer.ui import theme
from explorer.ui.alignment.view import AlignmentView
from explorer.ui.em.view import EMView
from explorer.ui.session import Session
from explorer.ui.window.workspace import Workspace
from tests.shared_data import DATA
from tests.ui.driver import find

CHANGES = 40


def measure(workspace, change):
    """The milliseconds that a change takes, and its longest stall."""
    loop, timer, turns = (
        QEventLoop(),
        QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer),
        [time.perf_counter()],
    )

    def turn():
        turns.append(time.perf_counter())
        if not workspace.session.jobs.running:
            loop.quit()

    timer.timeout.connect(turn)
    change()
    timer.start()
    loop.exec()
    timer.stop()
    QApplication.processEvents()  # the last paint
    turns.append(time.perf_counter())
    return 1000 * (turns[-1] - turns[0]), 1000 * np.diff(turns).max()


def report(name, workspace, change, values=(None,)):
    times, stalls = np.array([measure(workspace, lambda value=value: change(value)) for value in values]).T
    print(f"{name:<42}{np.median(times):>10,.0f}{times.max():>10,.0f}{stalls.max():>15,.0f}", flush=True)


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    application.setStyle("Fusion")
    theme.apply(theme.LIGHT, 10)
    paths = [DATA / f"hansards/train-100k.{language}.gz" for language in ("en", "fr")]
    corpus, few = (
        drain(import_corpus(paths, ImportOptions(tokenized=True, limit=n))).corpus for n in (None, 200)
    )
    session = Session(Project(few))
    session.jobs.failed.connect(print)
    workspace = Workspace(session, [AlignmentView, EMView])
    workspace.resize(1280, 695)
    workspace.show()
    measure(workspace, lambda: session.build(ALIGNMENT))  # Kernels compile or load here, once.
    measure(workspace, lambda: session.go(view="EM"))
    measure(workspace, lambda: session.open(Project(corpus)))

    random = np.random.default_rng(0)
    print(f"{f'{len(corpus):,} pairs; milliseconds':<42}{'median':>10}{'slowest':>10}{'longest stall':>15}")
    report("Training, until the first pair is shown", workspace, lambda _: session.build(ALIGNMENT))
    pairs = random.integers(len(corpus), size=CHANGES).tolist()
    report("Alignment: another pair", workspace, lambda pair: session.go(pair=pair), pairs)
    report("Alignment: the threshold", workspace, find(workspace, "Threshold").setValue, range(20, 60, 2))
    report(
        "Alignment: search",
        workspace,
        find(workspace, "Search pairs").setText,
        ["the", "minister", "taxe", ""],
    )
    report("Alignment: sort", workspace, find(workspace, "Order").setCurrentIndex, [1, 2, 3, 4, 0])
    report("Alignment: filter", workspace, find(workspace, "Filter").setCurrentIndex, [1, 2, 3, 4, 0])
    report("EM: opening", workspace, lambda _: session.go(view="EM"))
    report("EM: another pair", workspace, lambda pair: session.go(pair=pair), pairs)
    timeline = workspace.frame.view.timeline
    steps = [*range(2, len(timeline.labels)), *reversed(range(len(timeline.labels) - 1))]
    report("EM: another half iteration", workspace, timeline.go, steps)


if __name__ == "__main__":
    main()
