"""The project as a file: opening, saving, and never losing work that is not saved."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from explorer.project.alignment import ALIGNMENT
from explorer.project.file import SUFFIX, open_project, save_project
from explorer.project.place import PLACE
from explorer.project.recovery import recover
from explorer.project.state import Project
from explorer.ui.session import Session
from explorer.ui.widgets.dialogs import ask_to_open, ask_to_save, message_box
from explorer.ui.window.autosave import Autosave, Keep

_KINDS = f"Alignment Explorer projects (*{SUFFIX});;All files (*)"
_Button = QMessageBox.StandardButton
Then = Callable[[], object]


class Document(QObject):
    changed = Signal()  # its name, or whether it is saved

    def __init__(self, window: QWidget, session: Session, recovery_folder: Path) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.path: Path | None = None
        self.autosave = Autosave(session, recovery_folder)
        self._saved: Project | None = session.project  # None where no file holds this corpus
        self._is_sample = True  # so its products are no loss
        self._file_time = 0
        self._inputs = session.project.inputs
        session.changed.connect(self._watch)

    @property
    def name(self) -> str:
        return self.path.name if self.path else self._session.project.corpus.name

    @property
    def is_modified(self) -> bool:
        project, saved = self._session.project, self._saved
        if saved is None or any(saved[slot] != value for slot, value in project.inputs.items()):
            return True
        lasting = (stage for stage in project.products if not stage.derived)
        return not self._is_sample and any(saved.get(stage) is not project[stage] for stage in lasting)

    @staticmethod
    def recent() -> list[Path]:
        return [Path(name) for name in QSettings().value("recent", [], list)]  # type: ignore[attr-defined]

    def start(self, project: Project, then: Then, is_sample: bool = False, revises: bool = False) -> None:
        """Shows a project that has no file. One that `revises` the open project takes its place unasked."""

        def show() -> None:
            self._show(project, None, project if is_sample else None, is_sample)
            then()

        show() if revises else self.when_safe(show)

    def choose_and_open(self) -> None:
        ask_to_open(self._window, "Open a project", lambda paths: self.open(paths[0]), _KINDS)

    def open(self, path: Path) -> None:
        def opened(project: Project) -> None:
            # Asked only now, so that a file that fails to open costs nothing.
            self.when_safe(lambda: self._show(project, path.resolve(), project))

        self._session.jobs.start("open", f"Opening {path.name}", open_project(path), opened)

    def offer_recovery(self, otherwise: Then) -> None:
        if (orphan := self.autosave.orphan()) is None:
            otherwise()
            return
        text = "Alignment Explorer stopped with work that was not saved. Recover it?"
        buttons = _Button.Open | _Button.Discard | _Button.Cancel
        box = self._ask(text, buttons, lambda answer: self._recover(orphan, answer, otherwise))
        box.button(_Button.Open).setText("Recover")
        box.button(_Button.Cancel).setText("Not now")

    def save(self, then: Then = lambda: None) -> None:
        path = self.path
        if path is None:
            self.save_as(then)
        elif _time_of(path) in (0, self._file_time):
            self._write(path, then)
        else:
            self._ask(
                f"{path.name} has been changed by another program since it was opened. Replace it?",
                _Button.Yes | _Button.Cancel,
                lambda answer: self._write(path, then) if answer == _Button.Yes else None,
            )

    def save_as(self, then: Then = lambda: None) -> None:
        name = self.path.name if self.path else f"{self.name.partition('.')[0] or 'project'}{SUFFIX}"
        ask_to_save(self._window, "Save the project", name, lambda path: self._write(path, then), _KINDS)

    def when_safe(self, then: Then) -> None:
        """Goes on once the work is saved, or the user has let it go."""

        def answered(answer: _Button) -> None:
            if answer == _Button.Save:
                self.save(lambda: self.when_safe(then) if self._inputs_differ() else then())
            elif answer == _Button.Discard:
                then()

        if self.is_modified:
            text = f"“{self.name}” has work that is not saved. Save it first?"
            self._ask(text, _Button.Save | _Button.Discard | _Button.Cancel, answered)
        else:
            then()

    def _inputs_differ(self) -> bool:
        return self._saved is None or self._saved.inputs is not self._session.project.inputs

    def _watch(self) -> None:
        if self._inputs is not self._session.project.inputs:
            self._inputs = self._session.project.inputs
            self.autosave.schedule()
        self.changed.emit()

    def _show(self, project: Project, path: Path | None, saved: Project | None, sample: bool = False) -> None:
        self.autosave.discard()
        self._is_sample, self._inputs = sample, project.inputs
        self._remember(path, saved)
        self._session.open(project)

    def _recover(self, orphan: Keep, answer: _Button, otherwise: Then) -> None:
        def recovered(project: Project) -> None:
            self.start(project, shown)

        def shown() -> None:
            self.autosave.inherit(orphan)
            self._session.build(ALIGNMENT)  # so that the user sees their corrections

        if answer == _Button.Open:
            self._session.jobs.start("open", "Recovering", recover(orphan.folder), recovered)
            return
        orphan.discard() if answer == _Button.Discard else orphan.release()
        otherwise()

    def _write(self, path: Path, then: Then) -> None:
        project = self._session.project

        def written(_: None) -> None:
            self._is_sample = False
            self._remember(path.resolve(), project)
            if not self._inputs_differ():
                self.autosave.discard()
            self._session.notice.emit(f"Saved {path.name}")
            then()

        steps = save_project(project.with_input(PLACE, self._session.place), path)
        self._session.jobs.start("save", f"Saving {path.name}", steps, written)

    def _remember(self, path: Path | None, saved: Project | None) -> None:
        self.path, self._saved = path, saved
        if path:
            self._file_time = _time_of(path)
            QSettings().setValue("recent", list(dict.fromkeys(map(str, [path, *self.recent()])))[:8])
        self.changed.emit()

    def _ask(self, text: str, buttons: _Button, then: Callable[[_Button], object]) -> QMessageBox:
        box = message_box(self._window, QMessageBox.Icon.Question, text)
        box.setStandardButtons(buttons)
        box.finished.connect(lambda: then(box.standardButton(box.clickedButton())))
        box.open()
        return box


def _time_of(path: Path) -> int:
    return path.stat().st_mtime_ns if path.exists() else 0
