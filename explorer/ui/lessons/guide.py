"""The guide goes through a lesson, and sets the views up as each step asks."""

import ast
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import randrange
from textwrap import dedent

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from explorer.engine.errors import InputError
from explorer.engine.exercises import KINDS, Exercise, draw_exercise
from explorer.formats.lesson import Lesson, LessonStep, Setting, read_lesson
from explorer.project.lessons.sample import EXAMPLES
from explorer.project.place import PLACE, Place
from explorer.project.resources import PACKAGE, RESOURCES
from explorer.project.state import Project
from explorer.ui.jobs import timer
from explorer.ui.pages import CONTROLS
from explorer.ui.pictures.formula import terms_of
from explorer.ui.window.workspace import Workspace

LESSONS = {name: RESOURCES / "lessons" / f"{name}.md" for name in ("em", "phrases", "decoding", "tuning")}
_Act = Callable[[str], None]  # takes a setting's value


class Guide(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, show: Callable[[Project], object]) -> None:
        """`show` opens a project in the workspace's session."""
        super().__init__(workspace)
        self.workspace, self._show = workspace, show
        self.lesson: Lesson | None = None
        self.number, self.seed, self.problem = 0, 0, ""
        self.is_revealed = False  # the working of its exercise
        self.has_example = False  # The workspace shows this step's project.
        self._examples: dict[str, Project] = {}
        self._arranging: Iterator[None] = iter(())
        self._timer = timer(self, 2, self._advance)

    @property
    def step(self) -> LessonStep:
        assert self.lesson
        return self.lesson.steps[self.number]

    @property
    def exercise(self) -> Exercise | None:
        return draw_exercise(self.step["exercise"], self.seed) if self.step["exercise"] else None

    @property
    def is_ready(self) -> bool:
        return not self._timer.isActive()

    def begin(self, lesson: Lesson | None) -> None:
        """None ends the lesson."""
        self.lesson, self.seed = lesson, randrange(1_000_000)
        self._timer.stop()
        self.go(0) if lesson else self.changed.emit()

    def go(self, number: int) -> None:
        """Sets a step up afresh, whatever the student has done to the last."""
        if self.lesson and 0 <= number < len(self.lesson.steps):
            self.number, self.problem, self.is_revealed, self.has_example = number, "", False, False
            self._arranging = self._arrange(self.lesson, self.step)
            self._timer.start()
            self.changed.emit()

    def reveal(self) -> None:
        self.is_revealed = True
        self.changed.emit()

    def draw_again(self) -> None:
        self.seed += 1
        self.go(self.number)

    def _advance(self) -> None:
        try:
            next(self._arranging)
        except (StopIteration, InputError) as end:
            self.problem = str(end)
            self._timer.stop()
            self.changed.emit()

    def _arrange(self, lesson: Lesson, step: LessonStep) -> Iterator[None]:
        """Yields while it waits for the views."""
        if step["exercise"]:
            return
        session, name, settings = self.workspace.session, step["example"], step.settings
        if name not in self._examples:
            keep = partial(self._examples.__setitem__, name)
            session.jobs.start(self, "Preparing the example", EXAMPLES[name](), keep)
            yield from self._wait()
        if not (example := self._examples.get(name)):
            raise InputError("The example was not prepared. Choose this step again to start once more.")
        place = _place(step)
        if place.pair >= len(example.corpus):
            raise lesson.mistake(settings["pair"].line, f"This example has {len(example.corpus):,} pairs.")
        self._show(project := example.with_input(PLACE, place))
        self.has_example, view = True, self.workspace.view
        self.changed.emit()
        view.build()
        yield from self._wait()
        if session.project.inputs is project.inputs:  # What the view has built need not be built again.
            self._examples[name] = session.project
        if view.page.name != place.page:
            raise lesson.mistake(settings["page"].line, f"This page has nothing to show of “{name}”.")
        sets: dict[str, _Act] = {f"set {c}": partial(self._set, c) for c in step.named("set")}
        for key, act in {**sets, "step": self._turn, "select": view.page.select}.items():
            if step[key]:
                with _at(lesson, settings[key]):
                    act(step[key])
                yield from self._wait()
        terms = [*step.named("term").items(), *((term, settings["hide"]) for term in listed(step["hide"]))]
        for term, setting in terms if view.isVisible() and view.slide() else ():
            if not view.parts_called(term):
                raise lesson.mistake(setting.line, f"This page shows nothing for the term “{term}”.")

    def _wait(self) -> Iterator[None]:
        jobs = self.workspace.session.jobs
        yield
        while len(jobs.running) > len(jobs.writing):
            yield

    def _set(self, name: str, value: str) -> None:
        tools = [w for tool in self.workspace.view.page.tools for w in (tool, *tool.findChildren(QWidget))]
        controls = {each.accessibleName(): each for each in tools if isinstance(each, QComboBox | QCheckBox)}
        if isinstance(control := controls[_among(name, controls, "control")], QComboBox):
            items = [control.itemText(n) for n in range(control.count())]
            control.setCurrentIndex(items.index(_among(value, items, "choice")))
            control.activated.emit(control.currentIndex())
        elif control.isChecked() != (_among(value, ("on", "off"), "choice") == "on"):
            control.click()

    def _turn(self, name: str) -> None:
        timeline = self.workspace.view.timeline
        names = ["first", *timeline.labels, "last"]  # Going past an end stops at it.
        found = name if name in names else next((each for each in timeline.labels if name in each), name)
        timeline.go(names.index(_among(found, names, "step")) - 1)


def checked_lesson(path: Path, pages: Collection[str]) -> Lesson:
    """Reads a lesson, and refuses it unless all that it names exists. `pages` are as in “EM/blackboard”."""
    lesson = read_lesson(path)
    for step in lesson.steps:
        if not (step["exercise"] or (step["example"] and step["page"])):
            raise lesson.mistake(step.line, "This step needs an example and a page, or else an exercise.")
        with _at(lesson, step.formula or Setting("", step.line)):
            terms = terms_of(step.formula.value) if step.formula else []
            if unexplained := [term for term in terms if term not in step.named("term")]:
                raise InputError(f"Say what the term means, with the setting “term {unexplained[0]}: …”.")
        known: dict[str, Collection[str]] = {"example": EXAMPLES, "page": pages, "exercise": KINDS}
        for key, (value, _) in step.settings.items():
            with _at(lesson, step.settings[key]):
                match key.split(maxsplit=1):
                    case [kind] if kind in known:
                        _among(value, known[kind], kind)
                    case ["controls"]:
                        for each in listed(value):
                            _among(each, CONTROLS, "control")
                    case ["pair"] if not (value.isdecimal() and len(value) < 9 and int(value)):
                        raise InputError("A pair is given by its number, from 1.")
                    case ["phrase"] if len(listed(value, "=")) != 2:
                        raise InputError("A phrase pair looks like “bill = projet de loi”.")
                    case ["code" | "line" as kind, *_]:
                        line_with(source_of(step["code"]), value * (kind == "line"))
                    case ["term", name]:
                        _among(name, terms, "term in the formula")
                        if step["exercise"] in KINDS:
                            _among(name, draw_exercise(step["exercise"]).terms, "term in this exercise")
    return lesson


def source_of(name: str) -> list[str]:
    """Gives the place and the lines of a function of the engine, which is read and never imported."""
    *module, function = name.split(".")
    file = f"engine/{'/'.join(module)}.py"
    if re.fullmatch(r"\w{1,40}(\.\w{1,40}){1,6}", name) and (PACKAGE / file).is_file():
        text = (PACKAGE / file).read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.FunctionDef) and node.name == function:
                source = dedent(ast.get_source_segment(text, node, padded=True) or "")
                return [f"# explorer/{file}, from line {node.lineno}", *source.split("\n")]
    raise InputError(f"The engine has no function “{name}”. One is “alignment.models.ibm1.e_step”.")


def line_with(lines: list[str], text: str) -> int:
    if (found := next((n for n, line in enumerate(lines) if n and text in line), None)) is None:
        raise InputError(f"No line of this step's code has “{text}”.")
    return found


def _place(step: LessonStep) -> Place:
    view, page = step["page"].split("/")
    source, target = listed(step["phrase"].lower(), "=") or ("", "")
    phrase = (source, target) if source else None
    pair = int(step["pair"] or 1) - 1
    return Place(view, pair, phrase=phrase, development_sentence=pair, sentence=step["sentence"], page=page)


def listed(text: str, separator: str = ",") -> list[str]:
    return [part.strip() for part in text.split(separator) if part.strip()]


def _among(name: str, known: Collection[str], kind: str) -> str:
    if name not in known:
        names = ", ".join(f"“{each}”" for each in list(known)[:40]) or "none"
        raise InputError(f"There is no {kind} called “{name}”. There are: {names}.")
    return name


@contextmanager
def _at(lesson: Lesson, setting: Setting) -> Iterator[None]:
    """Gives a mistake its line."""
    try:
        yield
    except InputError as error:
        raise lesson.mistake(setting.line, str(error)) from error
