"""Whatever the order of events, nothing that the user made disappears unless they agreed to it."""

from dataclasses import replace
from functools import partial
from itertools import count

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PySide6.QtWidgets import QApplication, QMessageBox

from explorer.engine.alignment.links.corrections import Correction
from explorer.engine.steps import drain
from explorer.project.alignment.model import CORRECTIONS
from explorer.project.file import open_project, save_project
from explorer.project.state import Project, Status
from explorer.project.tuning import DEVELOPMENT, METRIC, TUNING, WEIGHT_SETS
from explorer.ui.widgets.dialogs import export_lines
from tests.ui.driver import choose_files, click, dialog
from tests.ui.window.user import confirm_replacing

NAMES = st.sampled_from(["a.alignment", "b.alignment"])
ANSWERS = st.sampled_from(["Save", "Discard", "Cancel"])


def work_in(project):
    rounds = len(project[TUNING].run.rounds) if project.get(TUNING) else 1
    return project[CORRECTIONS], project[WEIGHT_SETS], project[METRIC], rounds


def with_a_set(project, name):
    return {"phrases": project[WEIGHT_SETS].get("phrases", {}) | {name: {"words": 1.0}}}


class Desk(RuleBasedStateMachine):
    """A window and its folder, beside what each ought to hold."""

    def __init__(self, launch, project, folder):
        super().__init__()
        self.launch = partial(launch, recovery=folder / "recovery", views=["Alignment"])
        self.folder, self.serial = folder, count()
        self.files = {}  # the work that each should hold
        for name in ("a.alignment", "b.alignment"):
            drain(save_project(replace(project, files={}), folder / name))
            self.files[name] = work_in(project)
        self.start("a.alignment")

    def start(self, name):
        self.user = self.launch()
        self.user.drop(self.folder / name)
        self.opened(name)

    def opened(self, name):
        self.name, self.work, self.read, self.history = name, self.files[name], self.files[name], []

    def teardown(self):
        self.user.leave()

    def edit(self, slot, value):
        self.history.append(self.work)
        self.user.session.edit(slot, value, "Change")
        self.user.wait()

    @rule(cell=st.tuples(st.integers(0, 1), st.integers(0, 1)))
    def correct_a_link(self, cell):
        if (corrections := (Correction(0, (cell,), ()),)) != self.work[0]:
            self.edit(CORRECTIONS, corrections)
            self.work = (corrections, *self.work[1:])

    @rule()
    def keep_a_set_of_weights(self):
        self.edit(WEIGHT_SETS, sets := with_a_set(self.user.project, f"mine {next(self.serial)}"))
        self.work = (self.work[0], sets, *self.work[2:])

    @precondition(lambda self: self.user.project.status(TUNING) is Status.READY)
    @rule()
    def tune_a_round(self):
        project = self.user.project
        run = project[TUNING].run
        longer = replace(project[TUNING], run=replace(run, rounds=(*run.rounds, run.rounds[-1])))
        self.user.session.adopt(project.built(TUNING, longer))
        self.work = (*self.work[:3], self.work[3] + 1)

    @precondition(lambda self: self.user.project.status(TUNING) is Status.READY)
    @rule()
    def change_the_metric_rebuild_and_undo(self):
        self.edit(METRIC, next(metric for metric in type(self.work[2]) if metric != self.work[2]))
        self.user.keys("Ctrl+R")
        assert self.user.project.status(TUNING) is Status.READY
        self.undo()

    @precondition(lambda self: self.history)
    @rule()
    def undo(self):
        self.user.keys("Ctrl+Z")
        self.work = (*self.history.pop()[:3], self.work[3])

    @rule()
    def save(self):
        self.user.keys("Ctrl+S")
        self.saved()

    def saved(self):
        """Says whether the save went to the file that it was meant for."""
        if is_beside := self.files[self.name] != self.read:
            assert "another program" in self.user.answer("Ok")
            [self.name] = {path.name for path in self.folder.glob("*.alignment")} - set(self.files)
        self.files[self.name] = self.read = self.work
        return not is_beside

    def lets_go(self, answer):
        if not QApplication.activeModalWidget():
            assert self.work == self.read
            return True
        self.user.answer(answer)
        return self.saved() if answer == "Save" else answer == "Discard"

    @rule(name=NAMES, answer=ANSWERS)
    def open(self, name, answer):
        self.user.drop(self.folder / name)
        if self.lets_go(answer):
            self.opened(name)

    @rule(answer=ANSWERS)
    def quit(self, answer):
        self.user.keys("Ctrl+Q")
        if self.lets_go(answer):
            assert not self.user.window.isVisible()
            self.user.leave()
            self.start(self.name)

    @rule(name=NAMES)
    def save_as_and_quit_at_once(self, name):
        self.user.keys("Ctrl+Shift+S")
        with confirm_replacing():
            choose_files(self.folder / name)
        self.user.window.close()
        self.user.wait()
        assert not self.user.window.isVisible()
        self.files[name] = self.work
        self.user.leave()
        self.start(name)

    @rule(name=NAMES)
    def export_over_a_project(self, name):
        export_lines(self.user.window, self.user.session, "Export", "table.csv", ["a,b"])
        with confirm_replacing():
            choose_files(self.folder / name)
        assert "holds a project" in self.user.answer("Ok")

    @precondition(lambda self: self.work != self.read)
    @rule()
    def crash(self):
        self.user.crash()
        self.user = self.launch()
        self.user.window.begin(None)
        click(dialog(QMessageBox).button(QMessageBox.StandardButton.Open))
        self.user.wait()
        self.history = []

    @rule()
    def another_program_saves(self):
        project = drain(open_project(path := self.folder / self.name))
        project = project.with_input(WEIGHT_SETS, with_a_set(project, f"theirs {next(self.serial)}"))
        drain(save_project(project, path))
        self.files[self.name] = work_in(project)

    @invariant()
    def all_the_work_is_there(self):
        assert (work_in(self.user.project), self.user.window.document.name) == (self.work, self.name)
        found = {path.name: work_in(drain(open_project(path))) for path in self.folder.glob("*.alignment")}
        assert found == self.files


def test_no_work_is_lost(launch, corpus_of, tmp_path_factory):
    corpus = corpus_of(("das Haus", "the house"), ("das Buch", "the book"), ("ein Buch", "a book"))
    project = Project(corpus).with_input(DEVELOPMENT, corpus_of(("ein Haus", "a house")))
    project = drain(project.build(TUNING))
    run_state_machine_as_test(
        lambda: Desk(launch, project, tmp_path_factory.mktemp("desk")),
        settings=settings(max_examples=3, stateful_step_count=20, suppress_health_check=list(HealthCheck)),
    )
