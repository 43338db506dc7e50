"""The window: it opens corpora, projects and lessons, and holds the overview and the views."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from explorer.engine.corpus.corpus import tokenize_corpus
from explorer.engine.errors import InputError
from explorer.engine.steps import drain
from explorer.formats.stored.identity import archive_kind
from explorer.project.alignment.model import ALIGNMENT
from explorer.project.file import SUFFIX
from explorer.project.lessons.sample import SAMPLE_STAGES, built_sample
from explorer.project.place import PLACE, Place
from explorer.project.state import Project
from explorer.ui import theme
from explorer.ui.alignment.view import AlignmentView
from explorer.ui.decoder.view import DecoderView
from explorer.ui.em.view import EMView
from explorer.ui.importing.opening import open_corpus
from explorer.ui.lessons.guide import Guide, checked_lesson
from explorer.ui.lessons.room import LessonRoom
from explorer.ui.overview import Overview
from explorer.ui.phrases.view import PhrasesView
from explorer.ui.session import Session
from explorer.ui.tuning.view import TuningView
from explorer.ui.widgets.basics import button
from explorer.ui.widgets.dialogs import ask_to_open, show_error
from explorer.ui.window.document import Document, Kind
from explorer.ui.window.menus import Menus
from explorer.ui.window.workspace import Activity, Workspace

VIEWS = (AlignmentView, EMView, PhrasesView, DecoderView, TuningView)


class MainWindow(QMainWindow):
    _further: ClassVar[set["MainWindow"]] = set()  # keeps the windows that lessons opened alive

    def __init__(self, recovery_folder: Path) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self._beside: MainWindow | None = None
        self._may_close = False
        self.session = session = Session(Project(drain(tokenize_corpus([], []))), self)
        self.document = Document(self, session, recovery_folder)
        self.workspace = Workspace(session, VIEWS)
        self.guide = Guide(self.workspace, partial(self.document.show, kind=Kind.STEP))
        self.room = LessonRoom(self.guide, self.take_lesson)
        self._return = button("Back to the project", "Leaves the overview.", self._show_workspace)
        commands = (
            button("Open a corpus…", "Reads sentences and their translations.", self.choose_corpus),
            button("Open a project…", "Opens work that you have saved.", self.document.choose_and_open),
            button("Open a lesson…", "Opens a lesson that a teacher has written.", self.choose_lesson),
            self._return,
        )
        activity = Activity(session, session.cancel)
        self.overview = Overview(self.show_view, self.take_lesson, commands, activity)
        self._pages = QStackedWidget()
        for page in (self.overview, self.room):
            self._pages.addWidget(page)
        self.setCentralWidget(self._pages)
        self.setMenuBar(Menus(self))
        session.jobs.failed.connect(partial(show_error, self))
        session.replace_requested.connect(self.start)
        session.opened.connect(self._show_workspace)
        session.lesson_requested.connect(self.open_lesson)
        self.workspace.overview_requested.connect(self.show_overview)
        self.document.changed.connect(self._entitle)
        self._entitle()
        self.show_overview()
        theme.dress(self)
        self.resize(1366, 705)  # what a common laptop's screen leaves
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        for name, view in self.workspace.views.items():
            if isinstance(widths := QSettings().value(f"dragged/{name}"), QSize):
                view.panes.widths = widths.width(), widths.height()

    @property
    def lesson_window(self) -> "MainWindow | None":
        beside = self._beside if self._beside in self._further else None
        return next((window for window in (self, beside) if window and window.document.is_lesson), None)

    @staticmethod
    def open_windows() -> list["MainWindow"]:
        return [w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow) and w.isVisible()]

    def begin(self, path: Path | None) -> None:
        """Opens what was asked for, or else work that a crash left behind, or else stays on the overview."""
        self.document.offer_recovery(lambda: self.open_files([path]) if path else None)

    def choose_corpus(self) -> None:
        title = "Open a corpus: one file, or the source and the target"
        ask_to_open(self, title, self.open_files, several=True)

    def open_files(self, paths: list[Path]) -> None:
        if len(paths) == 1 and (paths[0].suffix == SUFFIX or archive_kind(paths[0])):
            self.document.open(paths[0])
        else:
            open_corpus(self, self.session, paths, self.start)

    def start(self, project: Project) -> None:
        """Opens a new corpus, once unsaved work is safe, and aligns it."""
        self.document.start(project, Kind.OWN, ALIGNMENT)

    def open_sample(self, view: str = "Alignment") -> None:
        def start(sample: Project) -> None:
            self.document.start(sample.with_input(PLACE, Place(view)), Kind.SAMPLE, *SAMPLE_STAGES)

        self.session.jobs.start("open", "Opening the sample", built_sample(), start)

    def show_view(self, name: str) -> None:
        """Shows a view of the project or, if there is none yet, of the sample."""
        if len(self.session.project.corpus):
            self.session.go(view=name)
            self._show_workspace()
        else:
            self.open_sample(name)

    def show_overview(self) -> None:
        self.overview.show_recent(self.document.recent(), self.document.open)
        self._return.setVisible(len(self.session.project.corpus) > 0)
        self._pages.setCurrentWidget(self.overview)

    def choose_lesson(self) -> None:
        ask_to_open(self, "Open a lesson", lambda paths: self.take_lesson(paths[0]), "Lessons (*.md)")

    def take_lesson(self, path: Path) -> None:
        def begin() -> None:
            window.document.kind = Kind.STEP
            window.guide.begin(lesson)
            window._show_workspace()
            window._entitle()

        pages = [f"{view.name}/{page}" for view in self.workspace.views.values() for page in view.pages]
        try:
            lesson = checked_lesson(path, pages)
        except InputError as error:
            show_error(self, error)
        else:
            (window := self._raise_lesson_window()).document.when_safe(begin)

    def open_lesson(self, example: Project) -> None:
        """Shows an example by itself, in place of the last lesson once work on that is safe."""

        def show() -> None:
            window.document.show(example, Kind.EXAMPLE)
            window.workspace.view.build()
            if example[PLACE].view == EMView.name:  # What EM learns leads on to the links.
                window.session.build(ALIGNMENT)

        (window := self._raise_lesson_window()).document.when_safe(show)

    def quit(self) -> None:
        """Each window asks about its own unsaved work."""
        for window in self.open_windows():
            window.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if (urls := event.mimeData().urls()) and all(url.isLocalFile() for url in urls):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_files([Path(url.toLocalFile()) for url in event.mimeData().urls()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if (self.document.is_modified or self.session.jobs.writing) and not self._may_close:
            event.ignore()
            self.document.when_safe(self._close_anyway)
            return
        self.session.cancel()
        self.document.autosave.discard()
        self._further.discard(self)
        if not self.document.is_lesson:
            QSettings().setValue("geometry", self.saveGeometry())
            for name, view in self.workspace.views.items():
                if view.panes.widths:
                    QSettings().setValue(f"dragged/{name}", QSize(*view.panes.widths))

    def _show_workspace(self) -> None:
        self._pages.setCurrentWidget(self.room)

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _raise_lesson_window(self) -> "MainWindow":
        if not (window := self.lesson_window):
            window = self._beside = MainWindow(self.document.autosave.root)
            self._further.add(window)
            window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            window.restoreGeometry(self.saveGeometry())
            window.show()
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.raise_()
        window.activateWindow()
        return window

    def _entitle(self) -> None:
        document, guide = self.document, self.guide
        if guide.lesson and document.kind is not Kind.STEP:  # It was saved, or a project has taken its place.
            guide.begin(None)
        name = guide.lesson.title if guide.lesson else document.name
        name = "Lesson: " * document.is_lesson + name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] — Alignment Explorer" if name else "Alignment Explorer[*]")
        self.setWindowModified(document.is_modified)
        self.room.strip.setVisible(document.is_lesson and not self.room.is_guiding)
