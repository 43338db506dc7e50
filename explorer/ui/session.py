"""The open project, shared by the views: its changes, its builds, and where the user is in it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from explorer.engine.steps import Steps
from explorer.project.alignment.model import ALIGNMENT
from explorer.project.cleaning.checks import EDITS
from explorer.project.cleaning.edits import with_edits_applied
from explorer.project.place import PLACE, Place
from explorer.project.state import Built, Input, Project, Stage, Status
from explorer.ui.jobs import Jobs

T = TypeVar("T")


class Session(QObject):
    opened = Signal()  # another project, or another version of its corpus
    changed = Signal()  # an input, a product, or what is being built
    moved = Signal()  # the place
    replace_requested = Signal(object)  # a Project, for the window to open once unsaved work is safe
    lesson_requested = Signal(object)  # a Project
    notice = Signal(str)  # a passing remark for the foot of the window

    def __init__(self, project: Project, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.project, self.place = project, project[PLACE]
        self.behind: list[Place] = []
        self.ahead: list[Place] = []
        self.jobs = Jobs(self)
        self.jobs.remarked.connect(self.notice)
        self.undo_stack = QUndoStack(self, undoLimit=500)
        self.failures: dict[Stage[Any], Exception] = {}
        self._replaced: list[Built] = []  # products that held work, for Undo to bring back
        self._wanted: list[Stage[Any]] = []
        self._building: dict[Stage[Any], Project] = {}  # the snapshot that each running build works from

    def open(self, project: Project) -> None:
        self._stop(self.jobs.writing)  # A lesson's slides are written from several projects.
        self.undo_stack.clear()
        self.failures, self.behind, self.ahead = {}, [], []
        self._show(project, project[PLACE])

    def open_lesson(self, lesson: Project | Steps[Project]) -> None:
        """Opens a project in the lesson window, at its place, and builds what that view needs."""
        if isinstance(lesson, Project):
            self.lesson_requested.emit(lesson)
        else:
            self.jobs.start("lesson", "Opening the lesson", lesson, self.lesson_requested.emit)

    def write(self, path: Path, steps: Steps[object]) -> None:
        """Writes a file in the background, and says when it is there."""
        self.jobs.start(path, f"Writing {path.name}", steps, lambda _: self.notice.emit(f"Wrote {path.name}"))

    def edit(self, slot: Input[T], value: T, description: str, gesture: object = None) -> None:
        """Changes an input, undoably. Successive edits with the same `gesture`, as in a drag, undo as one."""
        if value != self.project[slot]:
            self.undo_stack.push(_Edit(self, slot, value, description, gesture))

    def edit_together(self, values: Mapping[Input[Any], Any], description: str) -> None:
        """Changes several inputs as one step of undo, or makes no step if none of them changes."""
        if any(value != self.project[slot] for slot, value in values.items()):
            self.undo_stack.beginMacro(description)
            for slot, value in values.items():
                self.edit(slot, value, description)
            self.undo_stack.endMacro()

    def set(self, slot: Input[T], value: T, retracing: bool = False) -> None:
        """Changes an input, with no entry in the undo history.

        Work that was done under the resulting inputs comes back, unless that would push newer work aside.
        Undo and Redo are `retracing`, and bring it back even then.
        """
        self.project = project = self.project.with_input(slot, value)
        for built in {b.stage: b for b in self._replaced if b.basis == project.basis(b.stage)}.values():
            stage = built.stage
            if project.status(stage) is not Status.READY and (retracing or not stage.is_work(project[stage])):
                self._replaced.remove(built)
                self._take(built)
        self.failures.clear()
        self._advance()

    def adopt(self, built: Built) -> None:
        """Takes a product. If its inputs have changed meanwhile, it arrives out of date."""
        earlier = self.project.products.get(built.stage)
        if earlier and earlier.basis is None and earlier.stage.is_work(earlier.product):
            # It was out of date when it was saved, so undoing no edit would lead back to it.
            self.undo_stack.push(_Swap(f"Rebuild the {built.stage.title}", self._swap_product, built))
        else:
            self._take(built)
            self._advance()

    def build(self, *stages: Stage[Any]) -> None:
        """Brings stages, and those that they need, up to date in the background."""
        if self.project[EDITS] and ALIGNMENT in self.project.to_build(*stages):
            self._apply_edits(stages)
            return
        self.failures.clear()
        self._wanted += [stage for stage in stages if stage not in self._wanted]
        self._advance()

    def rebuild(self) -> None:
        self.build(*self.project.out_of_date)

    def is_building(self, stage: Stage[Any]) -> bool:
        return stage in self.project.to_build(*self._wanted)

    def cancel(self) -> None:
        if unwritten := self.jobs.writing:
            self.notice.emit(f"Cancelled, and not written: {', '.join(path.name for path in unwritten)}")
        self._stop()
        self.changed.emit()

    def go(self, **changes: Any) -> None:
        """Changes fields of the place. Going to another view is a step that `back` retraces."""
        if changes.get("pair", self.place.pair) != self.place.pair:
            changes.setdefault("cell", None)
        if changes.get("view", self.place.view) != self.place.view:
            changes.setdefault("page", "")
        place = replace(self.place, **changes)
        if place.view != self.place.view:
            self.behind, self.ahead = [*self.behind[-99:], self.place], []
        if place != self.place:
            self.place = place
            self.moved.emit()

    def back(self) -> None:
        self._retrace(self.behind, self.ahead)

    def forward(self) -> None:
        self._retrace(self.ahead, self.behind)

    def _apply_edits(self, then_built: tuple[Stage[Any], ...]) -> None:
        """Makes the edited pairs part of the corpus, so that they train as edited."""

        def take(edited: Project) -> None:
            if self.project is project:
                self.undo_stack.push(_Swap("Train on the edited pairs", self._swap_corpus, edited))
            self.build(*then_built)

        project = self.project
        self.jobs.start(EDITS, "Taking the edits in", partial(with_edits_applied, project), take)

    def _swap_product(self, built: Built) -> Built:
        earlier, self.project = self.project.products[built.stage], self.project.with_built(built)
        self._advance()
        return earlier

    def _swap_corpus(self, project: Project) -> Project:
        """Goes to another version of this corpus, with its inputs and products, and gives back the last."""
        self._stop(self.jobs.writing)
        earlier = self.project
        work = {s: each for s, each in earlier.outdated_work().items() if each.product is not project.get(s)}
        self._show(replace(project, products={**project.products, **work}), replace(self.place, cell=None))
        return earlier

    def _show(self, project: Project, place: Place) -> None:
        self.project, self.place, self._replaced = project, place, []
        for signal in (self.opened, self.changed, self.moved):
            signal.emit()

    def _take(self, built: Built) -> None:
        earlier = self.project.products.get(built.stage)
        if earlier and earlier.basis != built.basis and earlier.stage.is_work(earlier.product):
            self._replaced.append(earlier)
        self.project = self.project.with_built(built)

    def _stop(self, spared: Collection[object] = ()) -> None:
        self._wanted.clear()
        self._building.clear()
        self.jobs.cancel(*(key for key in self.jobs.running if key not in spared))

    def _retrace(self, towards: list[Place], away: list[Place]) -> None:
        if towards:
            away.append(self.place)
            self.place = towards.pop()
            self.moved.emit()

    def _advance(self) -> None:
        """Drops the builds whose inputs have changed, and starts those whose needs are met."""
        project = self.project
        self._wanted = [stage for stage in self._wanted if project.status(stage) is not Status.READY]
        to_build = project.to_build(*self._wanted)
        for stage, snapshot in list(self._building.items()):
            if stage not in to_build or snapshot.basis(stage) != project.basis(stage):
                del self._building[stage]
                self.jobs.cancel(stage)
        for stage in to_build:
            if stage not in self._building and project.to_build(stage) == [stage]:
                self._building[stage] = project
                steps = _build(project, stage, tuple(self._wanted))
                done, failed = partial(self._finish, stage), partial(self._fail, stage)
                self.jobs.start(stage, f"Building the {stage.title}", steps, done, on_error=failed)
        self.changed.emit()

    def _finish(self, stage: Stage[T], product: T) -> None:
        self.adopt(self._building.pop(stage).built(stage, product))

    def _fail(self, stage: Stage[Any], error: Exception) -> None:
        del self._building[stage]
        self.failures[stage] = error
        self._wanted = [wanted for wanted in self._wanted if stage not in self.project.to_build(wanted)]
        self._advance()
        self.jobs.failed.emit(error)


def _build(project: Project, stage: Stage[T], wanted: tuple[Stage[Any], ...]) -> Steps[T]:
    """Refuses at the first stage if what it is built for would not fit in memory."""
    project.check_memory(*[each for each in wanted if stage in project.to_build(each)][:1])
    return (yield from stage.build(project))


class _Swap(QUndoCommand):
    """Done or undone, it puts the other thing in place, and keeps the one that was there."""

    def __init__(self, text: str, swap: Callable[[T], T], other: T) -> None:
        super().__init__(text)
        self._swap: Callable[[Any], Any] = swap
        self._other = other

    def redo(self) -> None:
        self._other = self._swap(self._other)

    undo = redo


class _Edit(QUndoCommand):
    def __init__(self, session: Session, slot: Input[T], value: T, description: str, gesture: object) -> None:
        super().__init__(description.replace("&", "&&"))
        self._session, self._slot, self._gesture = session, slot, gesture
        self._before, self._after = session.project[slot], value
        self._was_undone = False

    def redo(self) -> None:
        self._session.set(self._slot, self._after, retracing=self._was_undone)

    def undo(self) -> None:
        self._was_undone = True
        self._session.set(self._slot, self._before, retracing=True)

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or (other._slot, other._gesture) != (self._slot, self._gesture):
            return False
        self._after = other._after
        return True
