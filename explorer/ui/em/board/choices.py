"""The board's pages share how EM is set up: its model, its direction, its start and the selected cell."""

import re
from collections.abc import Callable, Container
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, get_args

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QScrollArea, QWidget

from explorer.engine.alignment.models import MODELS
from explorer.engine.alignment.models.em import starting_from
from explorer.engine.alignment.settings import Direction
from explorer.engine.errors import InputError
from explorer.project.alignment.model import ALIGNMENT_SETTINGS
from explorer.project.em import TYPED_STARTS, TypedStart
from explorer.ui.em.board.classroom import LIMITS, BoardLink, BoardSetup, Classroom, Start
from explorer.ui.em.board.parts import short, writer
from explorer.ui.importing.job_dialog import JobDialog
from explorer.ui.pages import Page
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.directions import direction_names, given_first
from explorer.ui.pictures.sketch import Sketch
from explorer.ui.session import Session
from explorer.ui.widgets.basics import STRETCH, button, column, explain, label, panel, row
from explorer.ui.widgets.controls import Choice, check_box

_STARTS = {start: f"{start.title()} start" for start in get_args(Start)}
_ABOUT = "Type numbers or fractions, such as 0.2 or 1/3. Each row is divided by its sum."
_LONGEST = 10  # characters
_NUMBER = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+|[0-9]+/0*[1-9][0-9]*")


class BoardScene(NamedTuple):
    caption: str
    sketch: Callable[[], Sketch]  # Laying it out takes Qt, and so waits for the window's thread.
    unchanging: Container[int] = ()  # steps


class BoardChoices(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        about, models = "The papers' models, with no refinement.", {k: m.title for k, m in MODELS.items()}
        self.model = Choice("Board's model", about, lambda kind: self.set_up(kind=kind), models)
        about = "The right word is produced from the left."
        self.directions = Choice("Board's direction", about, lambda way: self.set_up(direction=way))
        self._start = Choice("Start", "The probabilities t that EM starts from.", self._choose_start, _STARTS)
        about = "Lets a word come from no word at all."
        self._null = check_box("NULL word", about, lambda on: self.set_up(null=on))
        self._null.setAccessibleName("Board's NULL word")
        about = "Draws other random values."
        self.roll = button("Draw again", about, lambda: self.set_up(seed=self.setup.seed + 1))
        self._type = button("Values…", "Lets you type the values to start from.", self._ask_for_values)
        self.setLayout(row(self.roll, self._type, self._start, self._null))
        self.reset()

    def reset(self) -> None:
        self.setup, self.cell = BoardSetup(), BoardLink()
        self._followed: object = None  # the corpus and settings that the board last took over

    def refresh(self) -> None:
        project, old = self._session.project, self.setup
        own, settings = Classroom.of(project), project[ALIGNMENT_SETTINGS]
        setup = old if own == old.own else BoardSetup(own, old.direction)
        setup = replace(setup, typed_starts=project[TYPED_STARTS])
        if own and (own, settings) != self._followed:
            kind = settings.model if settings.is_published else setup.kind
            setup = replace(setup, null=settings.null, kind=kind)
        if setup.typed != old.typed:  # They were just typed, opened, or taken back.
            setup = replace(setup, start="typed" if setup.typed else "uniform")
        self._followed = own, settings
        self._show(setup)

    def set_up(self, **changes: Any) -> None:
        setup = replace(self.setup, **changes)
        self._show(replace(setup, start="uniform") if setup.start == "typed" and not setup.typed else setup)
        self.changed.emit()

    def choose(self, key: object) -> None:
        """Selects a cell of a pair. One of a whole table stands for the first that has its two words."""
        match key:
            case (str(name), int(i), int(j)) if name.isdigit():
                self.cell = BoardLink(int(name), i, j)
            case ("summed" | "shortcut", int(i), int(j)):
                self.cell = self.cell._replace(i=i, j=j)
            case ("t" | "counts" | "new t", int(i), int(j)):
                cells = (cell for cell in self._cells if self.setup.classroom.ids_at(cell) == (i, j))
                self.cell = next(cells, self.cell)
        self.changed.emit()

    def move_by(self, steps: int) -> None:
        self.cell = self._cells[(self._cells.index(self.cell) + steps) % len(self._cells)]
        self.changed.emit()

    def _show(self, setup: BoardSetup) -> None:
        self.setup, self._cells = setup, setup.classroom.cells(setup.null)
        self.cell = self.cell if self.cell in self._cells else BoardLink()
        names = direction_names(*given_first(setup.direction, *setup.classroom.languages))
        self.directions.offer(dict(zip(Direction, names, strict=True)), setup.direction)
        self.model.choose(setup.kind)
        self._start.choose(setup.start)
        self._null.setChecked(setup.null)
        self._type.setVisible(setup.start == "typed")

    def _choose_start(self, start: Start) -> None:
        self._ask_for_values() if start == "typed" and not self.setup.typed else self.set_up(start=start)

    def _ask_for_values(self) -> None:
        self._start.choose(self.setup.start)
        StartDialog(self, self._session, self.setup).open()


class BoardPage(Page[BoardScene]):
    """The board fills the view, above its caption."""

    activity = "Working through the step"

    def __init__(self, session: Session, choices: BoardChoices, *beside_caption: QWidget) -> None:
        super().__init__(session)
        self.choices, self.tools, self.more = choices, [choices.model, choices], [choices.directions]
        self.timeline.milliseconds_a_step = 900
        self.picture = self.board = Chalkboard(self.title)
        self.clears = [self.board]
        self.board.chosen.connect(choices.choose)
        self.board.stepped.connect(choices.move_by)
        choices.changed.connect(self.follow)
        note = label("The textbook's pairs stand in for this large corpus.", "muted")
        self._note = explain(note, "Board's corpus", LIMITS)
        foot = row((self.caption, 1), *beside_caption)
        self.setLayout(column((self.board, 1), foot, self._note, gap=2))

    def step_through(self, labels: list[str], first: int, scene: Callable[..., BoardScene]) -> partial[Any]:
        """Gives the call for a step's scene, which takes the setup, the step and the selected cell.

        It opens on the first step of the chosen model, or else on the `first` that has something to see.
        """
        if labels != self.timeline.labels:
            title = MODELS[self.choices.setup.kind].title
            own = next((n for n, label in enumerate(labels) if label.startswith(title)), 0)
            self.timeline.show_steps(labels, max(own, first))
        return partial(scene, self.choices.setup, self.timeline.position, self.choices.cell)

    def refresh(self) -> None:
        self.choices.refresh()

    def show_scene(self, scene: BoardScene) -> None:
        self.timeline.show_steps(self.timeline.labels, self.timeline.position, scene.unchanging)
        self.board.show_sketch(scene.sketch())

    def redraw(self) -> None:
        self.choices.roll.setVisible(self.choices.setup.start == "random")
        self._note.setVisible(not self.choices.setup.own)


class StartDialog(JobDialog):
    def __init__(self, parent: QWidget, session: Session, setup: BoardSetup) -> None:
        super().__init__(parent, session, "Starting values of t")
        (given, produced), t = setup.classroom.words, setup.t
        self._setup, self._names = setup, ["NULL", *given]
        number, grid = writer(t, decimals=6), QGridLayout()
        self._fields = [[QLineEdit(number(v), maxLength=_LONGEST) for v in row] for row in t.tolist()]
        for j, word in enumerate(produced, 1):
            grid.addWidget(label(short(word), "muted"), 0, j)
        for place, i in enumerate([*range(1, len(t)), *[0] * setup.null], 1):
            grid.addWidget(label(short(self._names[i]), "muted"), place, 0)
            for j, field in enumerate(self._fields[i]):
                field.setMinimumWidth(self.fontMetrics().horizontalAdvance("0.0000000") + 8)
                grid.addWidget(explain(field, f"t({produced[j]} | {self._names[i]})", ""), place, j + 1)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(panel(column(grid, STRETCH)))
        start = button("Start", "Runs EM from these values.", self._start, primary=True)
        self.lay_out(start, label(_ABOUT, "muted", wrap=True), (scroller, 1))
        self.resize(min(200 + 100 * len(produced), 1100), min(240 + 36 * len(t), 640))

    def _start(self) -> None:
        try:
            rows = tuple(tuple(map(_value, fields)) for fields in self._fields)
            if empty := [name for name, row in zip(self._names, rows, strict=True) if not any(row)]:
                raise InputError(f"“{short(empty[0])}” needs a value above 0.")
            starting_from(np.array(rows), self._setup.classroom.pairs, self._setup.null)
        except InputError as error:
            self.fail(error)
        else:
            typed = TypedStart(self._setup.classroom.words, rows)
            others = (each for each in self.session.project[TYPED_STARTS] if each.words != typed.words)
            self.session.edit(TYPED_STARTS, (*others, typed), "Type starting values")
            self.accept()


def _value(field: QLineEdit) -> float:
    text = field.text().replace(" ", "").replace(",", ".") or "0"
    if not _NUMBER.fullmatch(text):
        field.setFocus()
        raise InputError(f"{field.accessibleName()} should be a number such as 0.2 or 1/3, and not negative.")
    return float(Fraction(text))
