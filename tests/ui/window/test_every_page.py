"""What must hold on every page of every view."""

import re
from random import Random

import pytest
from PySide6.QtCore import QRectF, QVariantAnimation
from PySide6.QtTest import QTest

from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.steps import drain
from explorer.project.lessons.sample import SAMPLE_STAGES
from explorer.project.place import PLACE, Place
from explorer.project.resources import SAMPLE
from explorer.project.state import Project
from explorer.project.tuning import DEVELOPMENT, HELD_OUT
from explorer.ui.lecture.presenter import Presenter
from explorer.ui.lecture.recording import draw_page, record, steps_of
from explorer.ui.window.main_window import VIEWS
from tests.ui.driver import dialog, settle, wait_until
from tests.ui.legibility import WINDOW, controls, faults_of, illegible, painted_by

NAMES = [view.name for view in VIEWS]
WORDS = 35
MOST_CONTROLS = 18  # on a view's first screen, with the transport bar and without the rail
SCREEN = QRectF(0, 0, 1366, 768)
LISTS = ["Sentence pairs"]  # They are for finding a pair, which is then shown whole.


def pairs_of(name):
    return [line.split("\t")[:2] for line in (SAMPLE / name).read_text("utf-8").splitlines()[1:]]


def run_together(pairs, count):
    """Joins short pairs into sentences whose source has 35 words, counting its punctuation."""
    random, joined = Random(0), []
    while len(joined) < count:
        sides = zip(*random.sample(pairs, 4), strict=True)
        source, target = (", ".join(text.rstrip(" .?!") for text in side) + "." for side in sides)
        joined += [(source, target)] * (len(re.findall(r"[\w']+|\S", source)) == WORDS)
    return joined


def corpus_of(pairs):
    return drain(tokenize_corpus(*map(list, zip(*pairs, strict=True)), languages=("en", "fr")))


@pytest.fixture(scope="module")
def long_sentences():
    train = pairs_of("train.tsv")
    development, held_out = (corpus_of(run_together(pairs_of(name), 6)) for name in ("dev.tsv", "test.tsv"))
    project = Project(corpus_of([*train[:400], *run_together(train[400:], 8)]))
    project = project.with_input(DEVELOPMENT, development).with_input(HELD_OUT, held_out)
    project = project.with_input(PLACE, Place(pair=400, sentence=development.source.lines[0]))
    assert len(project.corpus.source.tokens[400]) == WORDS
    return drain(project.build(*SAMPLE_STAGES))


@pytest.mark.parametrize("name", NAMES)
def test_a_long_pair_is_legible_on_a_small_screen_and_on_a_slide(launch, long_sentences, name):
    user, faults = launch(long_sentences, views=[name]), []
    user.window.resize(*WINDOW)
    user.visit(name)
    user.session.go(pair=400)  # A view may open on a pair of its own choosing.
    user.wait()
    workspace = user.window.workspace
    assert len(shown := controls(workspace.view) + controls(workspace.transport)) <= MOST_CONTROLS, shown
    tabs = set()
    for page in user.pages():
        for step in ("Shift+F7", "Shift+F8")[: 1 + (len(page.timeline.labels) > 1)]:
            user.keys(step)
            for animation in page.findChildren(QVariantAnimation):
                animation.setCurrentTime(animation.duration())
            slide = painted_by(lambda painter: draw_page(painter, SCREEN, workspace.view), page)
            faults += [f"{page.name}: {fault}" for fault in illegible(workspace, LISTS)]
            faults += [f"{page.name}, on a slide: {fault}" for fault in faults_of(slide, SCREEN, smallest=12)]
        assert user.window.size().toTuple() == WINDOW, f"{page.name} has made the window larger"
        tabs.add(workspace.view.tabs.mapTo(workspace, workspace.view.tabs.rect().topRight()).toTuple())
    assert not faults, "\n".join(dict.fromkeys(faults))
    assert len(tabs) == 1


@pytest.mark.parametrize("name", NAMES)
def test_stepping_presenting_and_recording_leave_the_project_alone(launch, sample, tmp_path, name):
    other = NAMES[name == NAMES[0]]
    user = launch(sample, views=[name, other])
    user.visit(name)
    view, jobs, path = user.window.workspace.view, user.session.jobs, tmp_path / "steps.pdf"
    for page in user.pages():
        before, timeline = user.project, page.timeline
        for keys in ("Shift+F7", "F8", "Shift+F8", "F8", "Shift+F5"):
            user.keys(keys)
        presenter = dialog(Presenter)
        for key in ("Home", "Right", "End", "Right", "Esc"):
            QTest.keySequence(presenter, key)
            settle(user.session)
        if len(timeline.stops) > 2:
            last = timeline.position
            record(user.session, path, steps_of(view, timeline.stops))
            wait_until(lambda: 0 < timeline.position < last)  # noqa: B023
            user.session.go(view=other)
            wait_until(lambda: path not in jobs.running)
            user.visit(name)
            assert timeline.position == last and not path.exists(), page.name
        assert user.project is before and not user.session.undo_stack.count(), page.name
    assert user.project.inputs == sample.inputs and not user.window.isWindowModified()
