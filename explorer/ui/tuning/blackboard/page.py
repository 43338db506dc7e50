"""The blackboard page. Its board is a picture that is typed on: unseen fields lie over its cells."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit

from explorer.engine.errors import InputError
from explorer.engine.tuning.blackboard import TuningBoard
from explorer.project.lessons.tuning_board import EXAMPLE, TUNING_BOARD
from explorer.ui import theme
from explorer.ui.pages import Page
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.plot import Axes
from explorer.ui.pictures.sketch import TEXT
from explorer.ui.session import Session
from explorer.ui.tuning.blackboard.drawing import PARTS, BoardDrawing, Cell
from explorer.ui.tuning.blackboard.scene import BoardScene, board_scene
from explorer.ui.widgets.basics import button, column, explain, label, row

_LONGEST, _LARGEST = 60, 1000  # characters in a cell, and the size of a number
_CANDIDATE = "Its errors are the words to add, drop, change or move. Empty it to remove it."


class BoardPage(Page[BoardScene]):
    name, title, activity = "blackboard", "Blackboard", "Working out the blackboard"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._part = ""  # that a lesson shows alone
        self.picture = self._picture = BoardPicture(self)
        restore = button("Restore", "Brings back the example that the board began with.", self._restore)
        hint = label("Type or drag\non the board", "muted")
        self.setLayout(column((self._picture, 1), row((self.caption, 1), hint, restore, gap=theme.MARGIN)))

    def reset(self) -> None:
        self._part = ""

    def select(self, name: str) -> None:
        self._part = name if name in PARTS else ""
        self.redraw() if self._part else super().select(name)

    def subject(self) -> TuningBoard:
        return self.session.project[TUNING_BOARD] or EXAMPLE

    def scene_call(self) -> partial[BoardScene]:
        return partial(board_scene, self.subject())

    def show_scene(self, scene: BoardScene) -> None:
        still = {n for n, step in enumerate(scene.steps) if not step.changes}
        self.timeline.show_steps([step.label for step in scene.steps], self.timeline.position, still)

    def redraw(self, probe: float | None = None) -> None:
        """The `probe` is a weight that the user is trying, in place of the step's."""
        if self.scene:
            step = self.scene.steps[self.timeline.position]
            self._picture.show_sketch(BoardDrawing(self.scene, step, probe).sketch(self._part))
            self._picture.resizeEvent()
            self.caption.setText(step.caption)

    def rewrite(self, board: TuningBoard, gesture: object = None) -> None:
        if board != self.subject():
            self.session.edit(TUNING_BOARD, board, "Edit the blackboard", gesture)

    def _restore(self) -> None:
        self.timeline.go(0)
        self.rewrite(EXAMPLE)
        self.redraw()


class BoardPicture(Chalkboard):
    def __init__(self, page: BoardPage) -> None:
        super().__init__("Tuning blackboard", largest=3)
        self.setAccessibleDescription("Drag on a plot to try a weight, or on the map to move the start.")
        self.setMinimumSize(480, 240)
        self._page, self._fields = page, dict[Cell, QLineEdit]()
        self._grasped: tuple[str, Axes, object] | None = (
            None  # as they were when the drag began: the map rescales
        )

    def axes_of(self, plot: str) -> Axes:
        """Gives a plot's axes in pixels. Only the map has values up its side."""
        scene, box = self._page.scene, self.fitting.mapRect(self.keyed["plot", plot].rect)
        assert scene
        line = scene.steps[self._page.timeline.position].line
        return Axes(box, *((-scene.reach, scene.reach) if plot == "map" else scene.frame(line)), 0, 1)

    def resizeEvent(self, event: QResizeEvent | None = None) -> None:
        """Lays a field over each cell."""
        cells = {key: chalk for key, chalk in self.keyed.items() if isinstance(key, Cell)}
        colors, fitting = theme.colors(), self.fitting
        pixels = round(TEXT * fitting.m11())
        sheet = (
            f"QLineEdit {{ background: transparent; color: transparent; font-size: {pixels}px;"
            f" placeholder-text-color: {theme.mix('paper', 'muted', 0.7).name()}; padding: 0; border: none;"
            f" border-radius: 0; border-bottom: 1px dotted {colors.line}; }}"
            f" QLineEdit:focus {{ background: {colors.window}; color: {colors.ink}; }}"
        )
        if sheet != self.styleSheet():
            self.setStyleSheet(sheet)
        for cell, chalk in cells.items():
            field = self._fields.get(cell) or self._add_field(cell)
            if not field.isModified() and field.text() != chalk.text:
                field.setText(str(chalk.text))
            field.setAlignment(chalk.align)
            field.setGeometry(fitting.mapRect(chalk.rect).toRect().adjusted(-2, 0, 2, 0))
        for cell, field in self._fields.items():
            field.setVisible(cell in cells)
        for first, second in pairwise(cells):
            self.setTabOrder(self._fields[first], self._fields[second])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        match self.key_at(event.position()):
            case ("plot", str(name)) if event.button() == Qt.MouseButton.LeftButton:
                self._grasped = name, self.axes_of(name), object()  # Each drag is undone apart.
            case _:
                self._grasped = None
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grasped and event.buttons():
            (plot, axes, gesture), point = self._grasped, event.position()
            up = axes.box.left() + axes.box.bottom() - point.y()  # The map is square.
            x, y = (round(axes.position(at), 2) for at in (point.x(), up))
            if plot == "map":
                self._page.rewrite(replace(self._page.subject(), weights=(x, y)), gesture)
            else:
                self._page.redraw(probe=x)

    def _add_field(self, cell: Cell) -> QLineEdit:
        field = self._fields[cell] = QLineEdit(self, maxLength=_LONGEST)
        field.editingFinished.connect(partial(self._commit, cell))
        if is_candidate := cell.path[-2] == "candidates":
            field.setPlaceholderText("add a candidate")
        return explain(field, cell.name, _CANDIDATE if is_candidate else "Type to change it.")

    def _commit(self, cell: Cell) -> None:
        if (field := self._fields[cell]).isModified() and cell in self.keyed:
            field.setModified(False)
            try:
                self._page.rewrite(_retyped(self._page.subject(), cell.path, " ".join(field.text().split())))
            except InputError as error:
                self._page.session.notice.emit(str(error))
            self._page.redraw()


def _retyped(board: TuningBoard, path: tuple[str | int, ...], text: str) -> TuningBoard:
    value: object
    match path:
        case ("sentences", _, "reference") if not text:
            raise InputError("A sentence needs a reference, to count errors against.")
        case ("sentences", _, "source" | "reference"):
            value = text
        case ("sentences", int(n), "candidates", int(row)):
            # A new candidate begins with the features of the one above it. An emptied one goes.
            old, path = board.sentences[n].candidates, path[:-1]
            written = [replace(old[min(row, len(old) - 1)], text=text)] if text else []
            if not (value := (*old[:row], *written, *old[row + 1 :])):
                raise InputError("A sentence needs at least one candidate.")
        case ("features", int(k)):
            value = text or f"Feature {k + 1}"
        case _:
            value = _parsed(text)
    changed: TuningBoard = _put(board, path, value)
    return changed


def _put(whole: Any, path: tuple[str | int, ...], value: object) -> Any:
    """Copies nested records and tuples, with a new value at the end of a path."""
    if not path:
        return value
    if isinstance(at := path[0], int):
        return (*whole[:at], _put(whole[at], path[1:], value), *whole[at + 1 :])
    return replace(whole, **{at: _put(getattr(whole, at), path[1:], value)})


def _parsed(text: str) -> float:
    """Keeps only the digits that the board shows, so that its sums can be checked."""
    with suppress(ValueError):
        if abs(value := float(text.replace("−", "-").replace(",", "."))) <= _LARGEST:
            return float(f"{round(value, 3):.4g}")
    raise InputError(f"“{text}” is not a number from −{_LARGEST} to {_LARGEST}.")
