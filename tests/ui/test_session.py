import threading
from dataclasses import replace

import pytest

from explorer.engine.errors import InputError
from explorer.engine.steps import Progress
from explorer.project.state import Built, Input, Project, Stage, Status
from explorer.ui.pages import Page, View
from explorer.ui.platform_check import advice
from explorer.ui.window.workspace import Activity
from tests.ui.driver import click, settle, wait_until

NUMBER = Input("number", int, 2)
gate = threading.Event()


def square(project):
    while not gate.wait(0.002):
        yield Progress("Squaring", 0.5)
    if project[NUMBER] < 0:
        raise InputError("It is <negative>.")
    return project[NUMBER] ** 2


SQUARE = Stage("square", int, "square", lambda _: (NUMBER,), square)


class SquarePage(Page):
    name, title = "square", "Square"


class SquareView(View):
    name, icon, purpose = "Square", "square", "Shows a square."
    shown = None

    def __init__(self, session):
        super().__init__(session)
        self.arrange(SquarePage(session))

    def stages(self):
        return [SQUARE]

    def refresh(self):
        self.shown = self.session.project[SQUARE]


@pytest.fixture
def workspace(open_views, corpus_of):
    gate.set()
    return open_views(Project(corpus_of(("a", "b"))), SquareView)


def test_a_view_is_built_marked_out_of_date_and_rebuilt(workspace):
    view, session, tab = workspace.view, workspace.session, workspace.tabs["Square"]
    assert tab.status is Status.NOT_BUILT
    click(view.build_button)
    settle(session)
    assert (view.shown, tab.status, view.banner.isVisible()) == (4, Status.READY, False)
    session.edit(NUMBER, 3, "Change")
    assert (tab.status, view.banner.isVisible()) == (Status.OUT_OF_DATE, True)
    click(view.rebuild_button)
    settle(session)
    assert (view.shown, view.banner.isVisible()) == (9, False)


def test_a_change_during_a_build_starts_it_again(workspace):
    gate.clear()
    click(workspace.view.build_button)
    workspace.session.edit(NUMBER, 5, "Change")
    gate.set()
    settle(workspace.session)
    assert workspace.view.shown == 25


def test_cancel_stops_the_build_and_offers_it_again(workspace):
    activity = workspace.findChild(Activity)
    gate.clear()
    click(workspace.view.build_button)
    wait_until(activity.cancel_button.isVisible)
    click(activity.cancel_button)
    assert workspace.session.jobs.join(60)
    assert workspace.view.build_button.isVisible()
    assert workspace.session.project.status(SQUARE) is Status.NOT_BUILT


def test_a_result_for_an_earlier_project_is_dropped(workspace, corpus_of):
    click(workspace.view.build_button)
    workspace.session.jobs.join(60)
    workspace.session.open(Project(corpus_of(("c", "d"))))
    settle(workspace.session)
    assert not workspace.session.project.products


def test_a_failure_is_shown_in_the_view(workspace):
    workspace.session.edit(NUMBER, -1, "Change")
    click(workspace.view.build_button)
    settle(workspace.session)
    assert workspace.view.placeholder.explanation.text() == str(workspace.errors.pop()) == "It is <negative>."


def test_the_edits_of_one_gesture_undo_as_one(workspace):
    session = workspace.session
    for number, gesture in ((3, "first"), (4, "second"), (5, "second")):
        session.edit(NUMBER, number, "Drag", gesture)
    session.undo_stack.undo()
    assert session.project[NUMBER] == 3


def test_undo_and_redo_bring_back_the_work_that_a_build_replaced(workspace):
    session, run = workspace.session, replace(SQUARE, is_work=lambda product: product > 100)
    for number, work in ((3, 101), (4, 102)):
        session.edit(NUMBER, number, "Change")
        session.build(run)
        settle(session)
        session.adopt(session.project.built(run, work))
    session.undo_stack.undo()
    assert (session.project[run], session.project.status(run)) == (101, Status.READY)
    session.undo_stack.redo()
    assert (session.project[run], session.project.status(run)) == (102, Status.READY)


def test_rebuilding_work_that_was_saved_out_of_date_can_be_undone(workspace):
    session, run = workspace.session, replace(SQUARE, is_work=lambda product: product > 100)
    session.open(session.project.with_built(Built(run, 101, None)))
    session.rebuild()
    settle(session)
    assert session.project[run] == 4
    session.undo_stack.undo()
    assert session.project[run] == 101


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libxcb-cursor.so.0", "libxcb-cursor0"),
        ("libEGL.so.1", "libegl1"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
        ("libdbus-1.so.3", "libdbus-1-3"),
        ("libglib-2.0.so.0", "libglib2.0-0"),
    ],
)
def test_a_missing_library_is_named_by_its_package(library, package):
    assert f"apt install {package}\n" in advice(f"{library}: cannot open shared object file: No such file")
