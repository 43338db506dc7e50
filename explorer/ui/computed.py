"""A computed value is worked out in the background, and knows what it was worked out for."""

import time
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import CancelledError
from contextlib import closing
from dataclasses import replace
from functools import partial
from threading import Event
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Signal

from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.project.cleaning.checks import EDITS
from explorer.project.state import Built, Input, Project, Stage, Status
from explorer.ui.session import Session

T = TypeVar("T")

_CANCELLED = "This was cancelled. Resume, at the foot of the window, takes it up again."
_NOTHING = object()  # the key while nothing is asked for
_KEPT_A_STAGE = 3  # products of a preview


class _Outcome(NamedTuple):
    key: object
    value: Any = None
    problem: str = ""


class Computed(QObject, Generic[T]):
    """Holds the result of the last call that was asked for, and of `keep` earlier ones.

    One call runs at a time, and of those asked for meanwhile only the last runs next. A call that gives
    steps shows progress, and stops as soon as another is asked for. Opening a project forgets everything.
    Work that the user cancels has that as its `problem`, until they resume or go somewhere else.
    """

    changed = Signal()  # A value, a problem or a record has arrived.

    def __init__(
        self, session: Session, title: str, on_change: Callable[[], object] | None = None, keep: int = 0
    ) -> None:
        super().__init__(session)
        self._jobs, self._title, self._keep = session.jobs, title, keep
        self.latest: T | None = None  # the last value to arrive, for a picture to keep while the next comes
        self.record: Any = None  # the last that the running call yielded, other than progress
        self._key: object = _NOTHING
        self._outcomes: list[_Outcome] = []  # the last used first
        self._call: Callable[[], T | Steps[T]] | None = None  # the one that is awaited
        self._superseded = Event()  # tells the running call
        if on_change:
            self.changed.connect(on_change)
        session.opened.connect(self.forget)
        session.moved.connect(self._resume)
        self._jobs.changed.connect(self._notice_cancelling)

    @property
    def value(self) -> T | None:
        """The result of the last call that was asked for, and never of another."""
        return self.known(self._key)

    @property
    def problem(self) -> str:
        """Why that call failed."""
        return outcome.problem if (outcome := self._outcome(self._key)) else ""

    @property
    def is_awaited(self) -> bool:
        return self._call is not None

    @property
    def is_cancelled(self) -> bool:
        return self.problem == _CANCELLED

    def ask(self, call: "partial[T] | partial[Steps[T]] | None", key: object = None) -> T | None:
        """Gives the call's result if it is known, and otherwise starts on it. None asks for nothing.

        Calls are told apart by `key`, or else by their function and positional arguments.
        """
        if call is None:
            self._key, self._call, self.latest = _NOTHING, None, None
            self._jobs.cancel(self)
            return None
        key = (call.func, call.args) if key is None else key
        if not same(key, self._key):
            self._key, self._call, self.record = key, None, None
            self._superseded.set()
            if (outcome := self._outcome(key)) and not outcome.problem:
                self._store(outcome)
            else:
                self._outcomes, self._call = [each for each in self._outcomes if each is not outcome], call
                self._start()
        return self.value

    def known(self, key: object) -> T | None:
        """Gives the result for a key, if it is kept."""
        return outcome.value if (outcome := self._outcome(key)) else None

    def wait(self) -> T | None:
        """Gives the value once it has come. Meanwhile the window paints, and keys and clicks queue up."""
        while self.is_awaited:
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            time.sleep(0.002)  # This lets the worker have the interpreter.
        return self.value

    def forget(self) -> None:
        self._outcomes, self.record = [], None
        self.ask(None)

    def _outcome(self, key: object) -> _Outcome | None:
        return next((each for each in self._outcomes if same(each.key, key)), None)

    def _store(self, outcome: _Outcome) -> None:
        others = [each for each in self._outcomes if each is not outcome]
        self._outcomes, self.latest = [outcome, *others[: self._keep]], outcome.value

    def _start(self) -> None:
        if self._call and self not in self._jobs.running:
            key, self._superseded = self._key, Event()
            steps = _steps(self._call, self._superseded)
            done, failed = partial(self._finish, key), partial(self._fail, key)
            self._jobs.start(self, self._title, steps, done, self._take_record, failed)

    def _take_record(self, record: object) -> None:
        if record is not None and not self._superseded.is_set():
            self.record = record
            self.changed.emit()

    def _finish(self, key: object, value: T | None, problem: str = "") -> None:
        if not self.is_awaited:  # A kept result was asked for meanwhile.
            return
        self._store(_Outcome(key, value, problem))
        if same(key, self._key):
            self._call = None
        self._start()
        self.changed.emit()

    def _fail(self, key: object, error: Exception) -> None:
        if isinstance(error, CancelledError):
            self._start()
            return
        self._finish(key, None, str(error) or repr(error))
        if not isinstance(error, InputError):
            self._jobs.failed.emit(error)

    def _notice_cancelling(self) -> None:
        if self.is_awaited and self not in self._jobs.running:
            self._finish(self._key, None, _CANCELLED)

    def _resume(self) -> None:
        if self.is_cancelled:
            self._key = _NOTHING  # so that the next `ask` starts it again


def _steps(call: Callable[[], T | Steps[T]], superseded: Event) -> Steps[T]:
    if not isinstance(result := call(), Generator):
        return result
    with closing(result):
        while not superseded.is_set():
            try:
                yield next(result)
            except StopIteration as end:
                return end.value  # type: ignore[no-any-return]
    raise CancelledError


def same(one: Any, other: Any) -> bool:
    """Compares keys, whose tuples and lists may hold arrays."""
    if one is other:
        return True
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    return bool(one == other)


class Preview(QObject):
    """Builds the project as it would be under other inputs, and leaves the project itself alone."""

    def __init__(self, session: Session, title: str, on_change: Callable[[], object]) -> None:
        super().__init__(session)
        self._session, self._title = session, title
        self.building: Computed[Project] = Computed(session, title, on_change)
        self._kept: dict[Stage[Any], list[Built]] = {}
        self._last: tuple[object, Project] | None = None  # what `of` was asked, and gave
        session.opened.connect(self._forget)
        session.undo_stack.indexChanged.connect(self._hand_over)

    @property
    def note(self) -> str:
        """Says why `of` gives nothing yet."""
        return self.building.problem or f"{self._title}…"

    def of(self, inputs: Mapping[Input[Any], Any], *stages: Stage[Any]) -> Project | None:
        """Gives the project with these inputs and stages, or None until they are built.

        Under the project's own inputs that is the project itself, even while its products are out of date.
        """
        own = self._session.project
        if built := self.building.latest:
            self._keep(b for stage, b in built.products.items() if b is not own.products.get(stage))
        if all(own[slot] == value for slot, value in inputs.items()) and own.products.keys() >= {*stages}:
            self.building.ask(None)
            return own
        if not self._last or self._last[0] != (own, inputs, stages):
            project = self._with_kept(own, inputs)
            if project.to_build(*stages):
                self.building.ask(partial(project.build, *stages), [(s, project.basis(s)) for s in stages])
                return None
            self._last = (own, dict(inputs), stages), project  # The same object, since it goes into keys.
        self.building.ask(None)
        return self._last[1]

    def use(self, inputs: Mapping[Input[Any], Any], description: str, *stages: Stage[Any]) -> None:
        """Makes the inputs the project's own, undoably. What was built for either is not built again."""
        own = self._session.project
        outdated = replace(own, inputs={**own.inputs, **inputs}).to_build(*stages)
        self._keep(own.products[stage] for stage in outdated if stage in own.products)
        self._session.edit_together(inputs, description)
        self._session.build(*stages)

    def _hand_over(self) -> None:
        """Gives the project what is kept for the inputs that an edit, or undoing one, has led to."""
        project = self._session.project
        for stage, built in self._with_kept(project, {}).products.items():
            if built is not project.products.get(stage) and not project[EDITS]:  # It never saw those.
                self._session.adopt(built)

    def _with_kept(self, project: Project, inputs: Mapping[Input[Any], Any]) -> Project:
        project = replace(project, inputs={**project.inputs, **inputs})
        for stage, kept in self._kept.items():
            if project.status(stage) is not Status.READY:
                built = next((each for each in kept if each.basis == project.basis(stage)), None)
                project = project.with_built(built) if built else project
        return project

    def _keep(self, products: Iterable[Built]) -> None:
        for built in products:
            others = [each for each in self._kept.get(built.stage, ()) if each.basis != built.basis]
            self._kept[built.stage] = [built, *others][:_KEPT_A_STAGE]

    def _forget(self) -> None:
        self._kept, self._last = {}, None
