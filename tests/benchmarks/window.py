"""How the window feels at 100,000 Hansards pairs: python -m tests.benchmarks.window

A change is timed until all that follows from it is computed and painted. A stall is the time between two
turns of the event loop, seen by a timer that asks to run every millisecond. CPU is the window's thread's.
"""

import os
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

from explorer.engine.steps import drain
from explorer.project.alignment.model import ALIGNMENT
from explorer.project.importing import ImportOptions, import_corpus
from explorer.project.state import Project
from explorer.ui.application import open_window, share_the_interpreter
from tests.shared_data import DATA
from tests.ui.driver import choose, find

CHANGES = 40


def measure(workspace, change):
    """The milliseconds that a change takes, its CPU time, and its longest stall."""
    jobs, loop, turns, cpu = workspace.session.jobs, QEventLoop(), [time.perf_counter()], time.thread_time()

    def turn():
        turns.append(time.perf_counter())
        if not jobs.running:
            loop.quit()

    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(turn)
    change()
    timer.start()
    loop.exec()
    timer.stop()
    QApplication.processEvents()  # the last paint
    turns.append(time.perf_counter())
    return 1000 * np.array([turns[-1] - turns[0], time.thread_time() - cpu, np.diff(turns).max()])


def report(name, workspace, change, values=(None,)):
    times, cpu, stalls = np.array([measure(workspace, partial(change, value)) for value in values]).T
    figures = np.median(times), times.max(), np.median(cpu), stalls.max()
    print(f"{name:<42}" + "".join(f"{figure:>15,.0f}" for figure in figures), flush=True)


def main(folder):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    application.setStyle("Fusion")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    paths = [DATA / f"hansards/train-100k.{language}.gz" for language in ("en", "fr")]
    corpus, few = (
        drain(import_corpus(paths, ImportOptions(tokenized=True, limit=n))).corpus for n in (None, 200)
    )
    window = open_window(folder / "recovery")
    session, workspace = window.session, window.workspace
    share_the_interpreter(session)
    session.jobs.failed.connect(print)
    session.open(Project(few))
    measure(workspace, lambda: session.build(ALIGNMENT))  # Kernels compile or load here, once.
    measure(workspace, lambda: session.go(view="EM"))
    measure(workspace, lambda: session.open(Project(corpus)))

    random = np.random.default_rng(0)
    headings = "median", "slowest", "median CPU", "longest stall"
    print(
        f"{len(corpus):,} pairs; milliseconds".ljust(42) + "".join(f"{heading:>15}" for heading in headings)
    )
    report("Training, until the first pair is shown", workspace, lambda _: session.build(ALIGNMENT))
    pairs = random.integers(len(corpus), size=CHANGES).tolist()
    report("Alignment: another pair", workspace, lambda pair: session.go(pair=pair), pairs)
    find(workspace, "Why").setCurrentIndex(2)
    report("Alignment: the threshold", workspace, find(workspace, "Threshold").setValue, range(20, 60, 2))
    report(
        "Alignment: search",
        workspace,
        find(workspace, "Search pairs").setText,
        ["the", "minister", "taxe", ""],
    )
    orders = ["Most useful", "Lowest score", "Shortest", "Longest", "In order"]
    report("Alignment: sort", workspace, partial(choose, find(workspace, "Order")), orders)
    filters = ["Reordering", "One-to-many", "Dropped", "Inserted", "All pairs"]
    report("Alignment: filter", workspace, partial(choose, find(workspace, "Filter")), filters)
    report("EM: opening", workspace, lambda _: session.go(view="EM"))
    report("EM: another pair", workspace, lambda pair: session.go(pair=pair), pairs[:4])
    timeline = workspace.view.timeline
    steps = [*range(2, len(timeline.labels)), *reversed(range(len(timeline.labels) - 1))]
    report("EM: another half iteration", workspace, timeline.go, steps)
    timeline.go(len(timeline.labels))
    report("EM: the pairs that gave a count", workspace, find(workspace, "Lists").setCurrentIndex, [1])


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
