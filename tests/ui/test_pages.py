from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.errors import InputError
from explorer.engine.steps import Progress, drain
from explorer.engine.switches import Switch
from explorer.project.state import Input, Project, Stage, Status
from explorer.ui.computed import Computed, Preview
from explorer.ui.pages import Page, View
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.session import Session
from explorer.ui.timeline import Timeline
from explorer.ui.widgets.basics import column, explain
from explorer.ui.widgets.dialogs import action
from explorer.ui.widgets.method import Measure, MethodChooser
from tests.ui.driver import PATIENCE, click, find, settle, wait_until

ON = Input("on", frozenset, frozenset({"a", "b"}))
BUILDS = []


def build_model(project):
    yield Progress("Building", 0)
    BUILDS.append(project[ON])
    return "".join(sorted(project[ON]))


MODEL = Stage("model", str, "model", lambda project: [ON], build_model)
AFTER = Stage("after", str, "sequel", lambda project: [MODEL], lambda project: (_ for _ in ()))


@dataclass(frozen=True)
class Scene:
    pair: int
    caption: str


def scene_of(pair, model):
    if pair == 7:
        raise InputError("Pair 8 is empty.")
    return Scene(pair, f"Pair {pair + 1} under {model or 'the paper'}.")


class PairPage(Page):
    name, title = "pair", "One pair"

    def __init__(self, session, method, preview):
        super().__init__(session)
        self.edited, self._method, self._preview = [], method, preview
        self.picture, self.left, self.tools = Chalkboard(), explain(QLineEdit(), "Search", ""), [method]
        self.setLayout(column(self.caption, self.picture))
        self.addAction(action(self, "Next", lambda: session.go(pair=session.place.pair + 1), "PgDown"))
        self.addAction(action(self, "Link", lambda: self.edited.append(self.scene.pair), "S"))

    def subject(self):
        return self.session.place.pair

    def scene_call(self):
        project = self._preview.of({ON: self._method.on}, MODEL)
        return project and partial(scene_of, self.session.place.pair, project[MODEL])


class LaterPage(Page):
    name, title = "later", "Later"

    def stages(self):
        return [AFTER]


def score(on):
    yield Progress("Scoring", 0)
    return 10.0 + 2 * ("a" in on) - ("b" in on)


class ToyView(View):
    name, icon, purpose = "Toy", "grid", "Tries pages."
    watches = (ON,)

    def __init__(self, session):
        super().__init__(session)
        self.method, preview = MethodChooser(session, "Use it"), Preview(session, "Building", self.follow)
        self.method.looked.connect(self.follow)
        self.method.used.connect(lambda on: preview.use({ON: on}, "Change the method", MODEL))
        self.arrange(PairPage(session, self.method, preview), LaterPage(session))

    def stages(self):
        return [MODEL]

    def refresh(self):
        switches = Switch("a", "The first."), Switch("b", "The second.")
        self.method.show_method(
            "Paper", switches, self.session.project[ON], Measure("BLEU", "toys", score, 1)
        )


@pytest.fixture
def project():
    return drain(Project(drain(tokenize_corpus(["a"], ["b"]))).build(MODEL))


@pytest.fixture
def session(qapp, project):
    return Session(project)


@pytest.fixture
def view(open_views, project):
    return open_views(project, ToyView).view


def test_a_value_is_only_ever_that_of_the_last_call_and_calls_between_are_skipped(session):
    ran, computed = [], Computed(session, "Doubling", keep=1)

    def double(array):
        ran.append(int(array[0]))
        return 2 * ran[-1]

    assert [computed.ask(partial(double, np.array([n, n]))) for n in (1, 2, 3)] == [None] * 3
    assert computed.wait() == 6 and ran == [1, 3]
    assert computed.ask(partial(double, np.array([1, 1]))) == 2 and ran == [1, 3]
    assert computed.ask(partial(double, np.array([4, 4]))) is None and computed.latest == 2
    assert computed.wait() == 8


def test_steps_stop_for_a_later_call_and_start_again_after_cancelling(session):
    def count(end):
        while end is None:
            yield "going"
        return end

    computed = Computed(session, "Counting")
    computed.ask(partial(count, None))
    wait_until(lambda: computed.record == "going")
    session.cancel()
    computed.ask(partial(count, None))
    assert computed.is_cancelled and not computed.is_awaited
    session.go(pair=1)
    computed.ask(partial(count, None))
    assert computed.is_awaited
    computed.ask(partial(count, 5))
    assert computed.wait() == 5


def test_keys_wait_for_the_subject_that_they_follow_and_typing_does_not(view, slow_jobs):
    slow_jobs(0.05)
    view.page.picture.setFocus()
    for key in [Qt.Key.Key_PageDown, Qt.Key.Key_S] * 3:
        QTest.keyClick(view.page.picture, key)
    assert view.page.edited == [1, 2, 3]
    view.page.left.setFocus()
    view.session.go(pair=5)
    QTest.keyClicks(view.page.left, "s")
    assert view.page.left.text() == "s" and not view.page.is_current


def test_the_keys_of_cancel_do_not_wait_for_the_subject(view, slow_jobs):
    slow_jobs(0.05)
    view.addAction(action(view, "Cancel", view.session.cancel, "Ctrl+."))
    view.page.picture.setFocus()
    QTest.keyClick(view.page.picture, Qt.Key.Key_PageDown)
    QTest.keyClick(view.page.picture, Qt.Key.Key_Period, Qt.KeyboardModifier.ControlModifier)
    assert view.page.computed.is_cancelled


def test_a_page_says_why_it_has_no_scene(view):
    view.session.go(pair=7)
    settle(view.session)
    assert view.page.scene is None and view.page.caption.text() == "Pair 8 is empty." and not view.slide()
    view.session.go(pair=2)
    view.session.cancel()
    assert view.page.scene is None and "cancelled" in view.page.caption.text()
    settle(view.session)
    click(find(view.window(), "Resume"))
    settle(view.session)
    assert view.slide().caption == "Pair 3 under ab."


def test_a_page_that_lacks_a_stage_offers_to_build_it_under_tabs_that_stay(view):
    before = view.tabs.mapToGlobal(view.tabs.tabRect(1).center())
    click(view.tabs, view.tabs.tabRect(1).center())
    assert view.page.name == "later" and view.build_button.isVisible() and not view.method.isVisible()
    assert view.tabs.mapToGlobal(view.tabs.tabRect(1).center()) == before


def test_looking_at_a_method_changes_nothing_and_using_it_builds_nothing_twice(view):
    def press(name):
        click(find(view, name))
        settle(session)
        return view.page.caption.text()

    session, before = view.session, view.session.project
    BUILDS.clear()
    looks = [press(name) for name in ("The paper's method", "Our method", "The paper's method")]
    assert looks == ["Pair 1 under the paper.", "Pair 1 under ab.", "Pair 1 under the paper."]
    assert session.project is before and not session.undo_stack.count()
    assert press("Use it") == looks[0] and session.project[ON] == frozenset()
    assert session.project.status(MODEL) is Status.READY
    assert press("Our method") == looks[1] and [frozenset()] == BUILDS
    session.undo_stack.undo()
    assert session.project.products[MODEL] is before.products[MODEL]


def test_each_refinement_s_effect_is_measured_on_request(view):
    click(find(view, "Refinements"))
    click(find(view, "Measure"))
    settle(view.session)
    assert find(view, "Effect of A").text() == "+2.0 BLEU, better"
    assert find(view, "Effect of B").text() == "−1.0 BLEU, worse"
    assert "Paper 10.0" in find(view, "Scores of the methods").text()
    view.method.popup.close()


def test_measuring_can_be_stopped_and_no_score_is_worked_out_twice(qtbot, session):
    scored, held, switches = [], {frozenset("b")}, (Switch("a", ""), Switch("b", ""))

    def slowly(on):
        while on in held:
            yield Progress("Waiting", 0)
        scored.append(on)
        return (yield from score(on))

    def show(basis):
        chooser.show_method("Och", switches, frozenset("ab"), Measure("BLEU", "the set", slowly, basis))
        return find(chooser, "Effect of A").text()

    qtbot.addWidget(chooser := MethodChooser(session, "Use it"))
    chooser.show()
    click(find(chooser, "Refinements"))
    show(1)
    click(find(chooser, "Measure"))
    wait_until(lambda: "Och 10.0" in find(chooser, "Scores of the methods").text())
    click(find(chooser, "Stop"))
    assert session.jobs.join(PATIENCE) and show(1) == ""
    held.clear()
    click(find(chooser, "Measure"))
    settle(session)
    assert [show(2), show(1)] == ["", "+2.0 BLEU, better"]
    settle(session)
    assert len(scored) == len(set(scored)) == 4
    chooser.popup.close()


@pytest.mark.usefixtures("qapp")
def test_stepping_passes_over_what_changes_nothing():
    timeline, visited = Timeline(None), []
    timeline.moved.connect(visited.append)
    timeline.show_steps("abcdefg", 0, unchanging={1, 2, 4, 5, 6})
    for move in (
        [timeline.step_forward] * 3 + [lambda: timeline.go(timeline.previous)] * 3 + [lambda: timeline.go(4)]
    ):
        move()
    assert visited == [3, 6, 3, 0, 4]
