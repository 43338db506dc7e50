"""Asking for files, and saying what went wrong. Dialogs are opened without waiting, and call back."""

import traceback
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QPushButton, QWidget

from explorer.engine.errors import InputError
from explorer.engine.steps import Steps
from explorer.formats.writing import refuse_project, write_lines
from explorer.ui import theme
from explorer.ui.session import Session
from explorer.ui.widgets.basics import STRETCH, Part, button, column, label, row


def action(
    parent: QWidget,
    text: str,
    on_trigger: Callable[[], object],
    *keys: str | QKeySequence.StandardKey,
    checked: bool | None = None,
) -> QAction:
    """A command for a menu. With `checked`, it is a switch."""
    made = QAction(text, parent, checkable=checked is not None, checked=bool(checked))
    found = ([QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key) for key in keys)
    made.setShortcuts([*chain(*found)])
    made.triggered.connect(lambda: on_trigger())
    return made


def add_keys(widget: QWidget, commands: Mapping[str, Callable[[], object]]) -> None:
    """Gives a widget keys that work while it has the focus."""
    for keys, command in commands.items():
        # PySide ignores a context that is given to the constructor.
        QShortcut(keys, widget, command).setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)


def ask_to_open(
    parent: QWidget,
    title: str,
    then: Callable[[list[Path]], object],
    kinds: str = "",
    several: bool = False,
    folder: bool = False,
) -> None:
    dialog = _file_dialog(parent, title, kinds, then)
    mode = QFileDialog.FileMode
    dialog.setFileMode(mode.Directory if folder else mode.ExistingFiles if several else mode.ExistingFile)
    dialog.open()


def ask_to_save(
    parent: QWidget,
    title: str,
    name: str,
    then: Callable[[Path], object],
    kinds: str = "",
    is_project: bool = False,
) -> None:
    """`name` is the suggested file name. The dialog asks before it lets a file be replaced."""

    def chosen(paths: list[Path]) -> None:
        try:
            if not is_project:  # Writing would refuse too, but only after the work.
                refuse_project(paths[0])
            then(paths[0])
        except InputError as error:
            show_error(parent, error)

    dialog = _file_dialog(parent, title, kinds, chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    dialog.open()


def export(
    parent: QWidget,
    session: Session,
    title: str,
    name: str,
    write: Callable[[Path], Steps[object]],
    kinds: str = "",
) -> None:
    """Asks where, then writes in the background."""
    ask_to_save(parent, title, name, lambda path: session.write(path, write(path)), kinds)


def export_lines(parent: QWidget, session: Session, title: str, name: str, lines: Iterable[str]) -> None:
    """`lines` is lazy, and reads only immutable data."""
    export(parent, session, title, name, lambda path: write_lines(path, lines))


def message_box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Alignment Explorer", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def inform(parent: QWidget, text: str) -> None:
    message_box(parent, QMessageBox.Icon.Information, text).open()


def ask(
    parent: QWidget, text: str, answers: Mapping[str, Callable[[], object]], default: str = "Cancel"
) -> QMessageBox:
    """Asks a question, with a button for each answer and Cancel. Save and its like are the platform's."""

    def answer() -> None:
        acts[next((name for name in acts if buttons[name] is box.clickedButton()), "Cancel")]()

    box, acts = message_box(parent, QMessageBox.Icon.Question, text), {"Cancel": lambda: None, **answers}
    standard, role = QMessageBox.StandardButton.__members__, QMessageBox.ButtonRole.AcceptRole
    buttons = {n: box.addButton(standard[n]) if n in standard else box.addButton(n, role) for n in acts}
    box.setDefaultButton(buttons[default])
    box.finished.connect(answer)
    box.open()
    return box


def show_error(parent: QWidget, error: BaseException) -> None:
    if isinstance(error, InputError):
        message_box(parent, QMessageBox.Icon.Warning, str(error)).open()
        return
    text = f"Something went wrong: {error!r}\n\nYour work is still here, and can be saved."
    box = message_box(parent, QMessageBox.Icon.Critical, text)
    box.setDetailedText("".join(traceback.format_exception(error)))
    box.open()


def _file_dialog(
    parent: QWidget, title: str, kinds: str, then: Callable[[list[Path]], object]
) -> QFileDialog:
    def chosen() -> None:
        paths = [Path(name) for name in dialog.selectedFiles()]
        QSettings().setValue("folder", str(paths[0].parent))
        then(paths)

    dialog = QFileDialog(parent, title, str(QSettings().value("folder", "")), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(chosen)
    return dialog


class FormDialog(QDialog):
    """A dialog with a title, Cancel and one main button. It is deleted once it is closed."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def arrange(self, parts: list[Part], foot: list[Part], primary: QPushButton) -> None:
        cancel = button("Cancel", "Stops, and changes nothing.", self.cancel)
        heading, buttons = label(self.windowTitle(), "title"), row(*foot, STRETCH, cancel, primary)
        self.setLayout(column(heading, *parts, buttons, margin=theme.MARGIN + 4, gap=theme.GAP + 2))
        primary.setDefault(True)

    def cancel(self) -> None:
        self.reject()
