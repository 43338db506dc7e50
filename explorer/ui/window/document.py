"""The project as a file: opening, saving, and never losing work that is not saved."""

from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from explorer.engine.steps import Steps
from explorer.project.alignment.model import ALIGNMENT
from explorer.project.file import SUFFIX, SavedBeside, as_found, open_project, save_project
from explorer.project.place import PLACE
from explorer.project.state import Project, Stage
from explorer.project.storage.recovery import (
    OF_PAIRING,
    OF_PROJECT,
    PairingWork,
    home_of,
    keep_work,
    recover,
    recover_pairing,
)
from explorer.ui.pairing.dialog import PairingDialog
from explorer.ui.session import Session
from explorer.ui.widgets.dialogs import ask, ask_to_open, ask_to_save
from explorer.ui.window.autosave import Autosave, Keep, orphan

_KINDS = f"Alignment Explorer projects (*{SUFFIX});;All files (*)"
Then = Callable[[], object]


class Kind(Enum):
    OWN = auto()
    SAMPLE = auto()  # It is no loss until it is changed, whatever is built.
    EXAMPLE = auto()  # a sample in the lesson window
    STEP = auto()  # A lesson's steps come and go, so even changes to them are no loss.


class Document(QObject):
    changed = Signal()  # its name, or whether it is saved

    def __init__(self, window: QWidget, session: Session, recovery_folder: Path) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self.path: Path | None = None
        self.autosave = Autosave(session, recovery_folder, self._keep)
        self.autosave.failed.connect(session.notice)
        self._saved: Project | None = session.project  # None where no file holds this corpus
        self.kind, self._watched = Kind.SAMPLE, session.project
        session.changed.connect(self._watch)

    @property
    def name(self) -> str:
        return self.path.name if self.path else self._session.project.corpus.name

    @property
    def is_lesson(self) -> bool:
        """A lesson that is saved becomes a project like any other."""
        return self.kind in (Kind.EXAMPLE, Kind.STEP)

    @property
    def is_modified(self) -> bool:
        project, saved = self._session.project, self._saved
        if self.kind is not Kind.OWN or saved is None:
            return self.kind is not Kind.STEP and self._has_unsaved_work()
        lasting = (stage for stage in project.products if not stage.derived)
        return self._has_unsaved_work() or any(saved.get(stage) is not project[stage] for stage in lasting)

    @staticmethod
    def recent() -> list[Path]:
        return [Path(name) for name in QSettings().value("recent", [], list)]  # type: ignore[attr-defined]

    def start(self, project: Project, kind: Kind, *stages: Stage[Any]) -> None:
        """Shows a project that has no file, once unsaved work is safe, and builds some stages."""

        def show() -> None:
            self.show(project, kind)
            self._session.build(*stages)

        self.when_safe(show)

    def show(
        self, project: Project, kind: Kind = Kind.OWN, path: Path | None = None, is_saved: bool = False
    ) -> None:
        """Shows a project at once, in place of any work."""
        self.autosave.discard()
        self.kind, self._watched = kind, project
        self._remember(path, project if is_saved or kind is not Kind.OWN else None)
        self._session.open(project)
        if self._saved is None:
            self.autosave.schedule()

    def choose_and_open(self) -> None:
        ask_to_open(self._window, "Open a project", lambda paths: self.open(paths[0]), _KINDS)

    def open(self, path: Path, let_go: Project | None = None) -> None:
        """`let_go` is a state of the open project that the user has already saved or discarded."""

        def show(project: Project, let_go: Project | None) -> None:
            if project.files == as_found(path):
                self.show(project, path=path.resolve(), is_saved=True)
            else:  # Saved since it was read, perhaps by the answer just given.
                self.open(path, let_go)

        def opened(project: Project) -> None:
            if let_go and not _work_differs(self._session.project, let_go):
                show(project, let_go)
            else:  # Asked only now, so that a file that fails to open costs nothing.
                self.when_safe(lambda: show(project, self._session.project))

        self._session.jobs.start("open", f"Opening {path.name}", open_project(path, as_saved=True), opened)

    def offer_recovery(self, otherwise: Then) -> None:
        """Offers the project and the pairing that a crash left. If neither is taken, `otherwise` runs."""

        def decline(let_go: Callable[[Keep], None]) -> None:
            for keep in filter(None, keeps):
                let_go(keep)
            otherwise()

        if not any(keeps := [orphan(self.autosave.root, kind) for kind in (OF_PROJECT, OF_PAIRING)]):
            return decline(Keep.release)
        answers = {"Discard": partial(decline, Keep.discard), "Cancel": partial(decline, Keep.release)}
        text = "Alignment Explorer stopped with work that was not saved. Recover it?"
        box = ask(self._window, text, {"Open": partial(self._recover, *keeps), **answers}, "Open")
        box.button(box.StandardButton.Open).setText("Recover")
        return box.button(box.StandardButton.Cancel).setText("Not now")

    def save(self, then: Then = lambda: None) -> None:
        self._write(self.path, then) if self.path else self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        def chosen(path: Path) -> None:
            self._session.project.files.update(as_found(path))  # The dialog has asked about replacing it.
            self._write(path.resolve(), then)

        name = self.path.name if self.path else f"{self.name.partition('.')[0] or 'project'}{SUFFIX}"
        ask_to_save(self._window, "Save the project", name, chosen, _KINDS, is_project=True)

    def when_safe(self, then: Then) -> None:
        """Goes on once every file is written, and the work is saved or the user has let it go."""

        def check() -> None:
            if self.is_modified:
                text = f"“{self.name}” has work that is not saved. Save it first?"
                ask(self._window, text, {"Save": partial(self.save, saved), "Discard": then}, "Save")
            else:
                then()

        def saved() -> None:
            self.when_safe(then) if self._has_unsaved_work() else jobs.after_writing(then)

        jobs = self._session.jobs
        if jobs.writing:
            self._session.notice.emit(f"Waiting for {jobs.writing[0].name} to be written")
        jobs.after_writing(check)

    def _has_unsaved_work(self) -> bool:
        return self._saved is None or _work_differs(self._session.project, self._saved)

    def _keep(self, kept: Project | None, folder: Path) -> Steps[Project]:
        project = self._session.project
        home = home_of(project, self.path, self._saved) if self.path else None
        return keep_work(project.with_input(PLACE, self._session.place), home, kept, folder)

    def _watch(self) -> None:
        if self._session.project.corpus is not self._watched.corpus:
            self.autosave.inherit([])  # so that no copy ever mixes one corpus with the links of another
        elif self.kind is not Kind.STEP and _work_differs(self._session.project, self._watched):
            self.autosave.schedule()
        self._watched = self._session.project
        self.changed.emit()

    def _recover(self, project: Keep | None, pairing: Keep | None) -> None:
        def show(recovered: Project, path: Path | None) -> None:
            self.show(recovered, path=path)
            self.autosave.inherit(filter(None, [project]))
            session.build(ALIGNMENT)  # so that the user sees their corrections
            self._recover(None, pairing)  # only now, since opening cancels every job

        def found(work: tuple[Project, Path | None]) -> None:
            self.when_safe(partial(show, *work))

        def resume(work: PairingWork) -> None:
            read, then = work.documents, session.replace_requested.emit
            dialog = PairingDialog(self._window, session, list(read.paths), read.options, then, work)
            dialog.autosave.inherit(filter(None, [pairing]))
            dialog.open()

        session = self._session
        if project:
            session.jobs.start("open", "Recovering", recover(project.folder), found)
        elif pairing:
            session.jobs.start("open", "Recovering", recover_pairing(pairing.folder), resume)

    def _write(self, path: Path, then: Then) -> None:
        project = self._session.project

        def written(place: Path) -> None:
            self.kind = Kind.OWN
            self._remember(place, project)
            self.autosave.schedule() if self._has_unsaved_work() else self.autosave.discard()
            self._session.notice.emit(f"Saved {place.name}")

        def done(_: None) -> None:
            written(path)
            then()

        def failed(error: Exception) -> None:
            if isinstance(error, SavedBeside):
                written(error.copy)
            self._session.jobs.failed.emit(error)

        steps = save_project(project.with_input(PLACE, self._session.place), path)
        self._session.jobs.start(path, f"Saving {path.name}", steps, done, on_error=failed)

    def _remember(self, path: Path | None, saved: Project | None) -> None:
        self.path, self._saved = path, saved
        if path:
            QSettings().setValue("recent", list(dict.fromkeys(map(str, [path, *self.recent()])))[:8])
        self.changed.emit()


def _work_differs(one: Project, other: Project) -> bool:
    """Compares what the user made: the inputs, and the products that building would not bring back."""
    if any(one[s] is not other[s] and one[s] != other[s] for s in {*one.inputs, *other.inputs}):
        return True
    work = {stage for each in (one, other) for stage in each.products if stage.is_work(each[stage])}
    return any(one.get(stage) is not other.get(stage) for stage in work)
