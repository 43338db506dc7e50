"""MERT on Moses's test list, and the Tuning view's frame rate: `python -m tests.benchmarks.mert`.

Moses has no package, so its figures are recorded ones. Kernels are compiled before anything is timed.
"""

import os
import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.steps import drain
from explorer.engine.tuning.metrics import Metric
from explorer.engine.tuning.nbest import NBestLists
from explorer.engine.tuning.pool import merge
from explorer.engine.tuning.refinements import refined_optimise
from explorer.engine.tuning.settings import THOROUGH
from explorer.project.state import Project
from explorer.project.tuning.imported_lists import IMPORTED, IMPORTED_TUNING, import_lists
from explorer.ui import theme
from explorer.ui.session import Session
from explorer.ui.tuning.view import TuningView
from explorer.ui.window.workspace import Workspace
from tests.benchmarks.systems import timed
from tests.shared_data import DATA
from tests.ui.driver import find, settle

SEEDS = range(10)
FRAMES = 120


def rows():
    """Each is a measure, our figure, and the target."""
    folder = DATA / "moses" / "nbest-100x100"
    imported = drain(import_lists(folder / "nbest.txt.gz", [folder / "reference.lc.en"]))
    return [*search_rows(imported), *frame_rows(imported)]


def search_rows(imported):
    file = imported.file
    pool, free = drain(merge(None, file.lists, imported.scorer(Metric.BLEU))), np.zeros(len(file.names), bool)
    drain(refined_optimise(pool, file.weights, free, replace(THOROUGH, restarts=0)))
    runs = [timed(refined_optimise(pool, file.weights, free, replace(THOROUGH, seed=seed))) for seed in SEEDS]
    scores, seconds = [ascent.end.score for ascent, _ in runs], [seconds for _, seconds in runs]
    return [
        (
            f"mert, nbest-100x100: BLEU, {len(SEEDS)} seeds",
            f"{min(scores):.2f} to {max(scores):.2f}",
            "14.43",
        ),
        ("mert, nbest-100x100: CPU seconds of search", f"{min(seconds):.2f} to {max(seconds):.2f}", "2.1"),
    ]


def tenfold(imported):
    """1,000 sentences of 100 candidates. Noise gives each copy of a sentence its own breakpoints."""
    lists = imported.file.lists
    features = np.tile(lists.features, (10, 1))
    features += np.random.default_rng(0).normal(scale=0.2, size=features.shape)
    file = replace(imported.file, lists=NBestLists(lists.texts * 10, features, np.arange(1001) * 100))
    return replace(imported, file=file, references=[imported.references[0] * 10])


def frame_rows(imported):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication.instance() or QApplication([])
    application.setStyle("Fusion")
    theme.apply(theme.LIGHT, 10)
    project = Project(drain(tokenize_corpus(["a"], ["b"], tokenized=True))).with_input(
        IMPORTED, tenfold(imported)
    )
    session = Session(drain(project.build(IMPORTED_TUNING)))
    session.go(view="Tuning")
    window = Workspace(session, [TuningView])
    theme.dress(window)
    window.resize(1280, 720)
    window.show()
    settle(session)
    results = [("the plot", drag(session, find(window, "Line search"), 0.2, 0.9))]
    find(window, "Line search").overlay.trigger()
    results.append(("the plot, with all envelopes", drag(session, find(window, "Line search"), 0.9, 0.2)))
    window.close()
    return [
        (f"Tuning view, 1,000 × 100: frames a CPU second, dragging {what}", rate, "30")
        for what, rate in results
    ]


def drag(session, widget, start, stop):
    """A frame is one move of the mouse, and all the work and painting that follow from it."""
    points = [QPoint(round(x * widget.width()), widget.height() // 2) for x in np.linspace(start, stop, 20)]
    QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=points[0])
    seconds = []
    for point in ((points[1:] + points[-2::-1]) * FRAMES)[:FRAMES]:
        before, began = session.project, time.process_time()
        QTest.mouseMove(widget, point)
        settle(session)
        seconds.append(time.process_time() - began)
        assert session.project is not before, "the weight did not move"
    QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=point)
    return f"{len(seconds) / sum(seconds):.0f} (slowest frame {1000 * max(seconds):.0f} ms)"


if __name__ == "__main__":
    for measure, ours, target in rows():
        print(f"{measure:88}{ours:28}target {target}")
