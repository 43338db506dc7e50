"""The window: it opens corpora and projects, and holds the views."""

from collections.abc import Callable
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
from explorer.ui.alignment.view import AlignmentView
from explorer.ui.decoder.view import DecoderView
from explorer.ui.em.view import EMView
from explorer.ui.importing.opening import open_corpus
from explorer.ui.lessons.guide import LESSONS, Guide, checked_lesson
from explorer.ui.lessons.room import LessonRoom
from explorer.ui.overview import Overview
from explorer.ui.phrases.view import PhrasesView
from explorer.ui.session import Session
from explorer.ui.tuning.view import TuningView
from explorer.ui.widgets.basics import button
from explorer.ui.widgets.dialogs import ask_to_open, show_error
from explorer.ui.widgets.panes import Panes
from explorer.ui.window.activity import Activity
from explorer.ui.window.appearance import Appearance
from explorer.ui.window.document import Document
from explorer.ui.window.workspace import Workspace

VIEWS = (AlignmentView, EMView, PhrasesView, DecoderView, TuningView)


class MainWindow(QMainWindow):
    _further: ClassVar[set["MainWindow"]] = set()  # keeps the windows that lessons opened alive

    def __init__(
        self,
        recovery_folder: Path,
        another: Callable[[Appearance], "MainWindow"],
        appearance: Appearance,
    ) -> None:
        """`another` opens a further window, for lessons."""
        super().__init__()
        self.appearance, self._another = appearance, another
        self._beside: MainWindow | None = None
        self._lesson: object = None  # the corpus of the last lesson that was shown here
        self.session = Session(Project(drain(tokenize_corpus([], []))), self)
        self.document = Document(self, self.session, recovery_folder)
        self.workspace = Workspace(self.session, VIEWS)
        self.guide = Guide(self.workspace, self.document.show_scratch)
        self.room = LessonRoom(self.guide)
        self._may_close = False
        self._return = button("Back to the project", "Leaves the overview.", self._show_workspace)
        commands = (
            button("Open a corpus…", "Reads sentences and their translations.", self.choose_corpus),
            button("Open a project…", "Opens work that you have saved.", self.document.choose_and_open),
            button("Open a lesson…", "Opens a lesson that a teacher has written.", self.choose_lesson),
            self._return,
        )
        self.overview = Overview(commands, Activity(self.session, self.session.cancel))
        self._pages = QStackedWidget()
        for page in (self.overview, self.room):
            self._pages.addWidget(page)
        self.setCentralWidget(self._pages)
        self.setAcceptDrops(True)

        self.session.jobs.failed.connect(self.report)
        self.session.replace_requested.connect(self.start)
        self.session.opened.connect(self._show_workspace)
        self.session.lesson_requested.connect(self.open_lesson)
        self.room.next_requested.connect(self.take_lesson)
        self.workspace.rail.overview_requested.connect(self.show_overview)
        self.overview.view_requested.connect(self.show_view)
        self.overview.lesson_requested.connect(lambda name: self.take_lesson(LESSONS[name]))
        self.overview.project_requested.connect(self.document.open)
        self.document.changed.connect(self._entitle)
        self._entitle()
        self._restore_layout()
        self.show_overview()

    @property
    def is_lesson(self) -> bool:
        """A lesson that is saved becomes a project like any other."""
        return self.document.is_scratch or (
            self.session.project.corpus is self._lesson and not self.document.path
        )

    @property
    def lesson_window(self) -> "MainWindow | None":
        beside = self._beside if self._beside in self._further else None
        return next((window for window in (self, beside) if window and window.is_lesson), None)

    def begin(self, path: Path | None) -> None:
        """Opens what was asked for, or else work that a crash left behind, or else stays on the overview."""
        self.document.offer_recovery(lambda: self.open_files([path]) if path else None)

    def report(self, error: BaseException) -> None:
        show_error(self, error)

    def choose_corpus(self) -> None:
        ask_to_open(
            self, "Open a corpus: one file, or the source and the target", self.open_files, several=True
        )

    def open_files(self, paths: list[Path]) -> None:
        if len(paths) == 1 and (paths[0].suffix == SUFFIX or archive_kind(paths[0])):
            self.document.open(paths[0])
        else:
            open_corpus(self, self.session, paths, self.start)

    def start(self, project: Project) -> None:
        """Opens a new corpus, once unsaved work is safe, and aligns it."""
        self.document.start(project, lambda: self.session.build(ALIGNMENT))

    def open_sample(self, view: str = "Alignment") -> None:
        def start(sample: Project) -> None:
            sample = sample.with_input(PLACE, Place(view))
            self.document.start(sample, lambda: self.session.build(*SAMPLE_STAGES), is_sample=True)

        self.session.jobs.start("open", "Opening the sample", built_sample(), start)

    def show_view(self, name: str) -> None:
        """Shows a view of the project or, if there is none yet, of the sample."""
        if len(self.session.project.corpus):
            self.session.go(view=name)
            self._show_workspace()
        else:
            self.open_sample(name)

    def show_overview(self) -> None:
        self.overview.show_recent(self.document.recent())
        self._return.setVisible(len(self.session.project.corpus) > 0)
        self._pages.setCurrentWidget(self.overview)

    def choose_lesson(self) -> None:
        ask_to_open(self, "Open a lesson", lambda paths: self.take_lesson(paths[0]), "Lessons (*.md)")

    def take_lesson(self, path: Path) -> None:
        pages = [f"{view.name}/{page}" for view in self.workspace.views.values() for page in view.pages]
        try:
            lesson = checked_lesson(path, pages)
        except InputError as error:
            self.report(error)
            return
        window = self._raise_lesson_window()

        def begin() -> None:
            window.document.is_scratch = True
            window.guide.begin(lesson)
            window._show_workspace()
            window._entitle()

        window.document.when_safe(begin)

    def open_lesson(self, example: Project) -> None:
        """Shows an example by itself, in place of the last lesson once work on that is safe."""
        window = self._raise_lesson_window()

        def shown() -> None:
            window._lesson = example.corpus
            window.workspace.view.build()
            if example[PLACE].view == EMView.name:  # What EM learns leads on to the links.
                window.session.build(ALIGNMENT)

        window.document.start(example, shown, is_sample=True)

    def quit(self) -> None:
        """Each window asks about its own unsaved work."""
        for window in self.open_windows():
            window.close()

    @staticmethod
    def open_windows() -> list["MainWindow"]:
        return [w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow) and w.isVisible()]

    def show_lists(self, shown: bool) -> None:
        for _, panes in self._panes():
            panes.show_list(shown)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        if urls and all(url.isLocalFile() for url in urls):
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
        if self.is_lesson:
            return
        QSettings().setValue("geometry", self.saveGeometry())
        for name, panes in self._panes():
            if panes.widths:
                QSettings().setValue(name, QSize(*panes.widths))

    def _show_workspace(self) -> None:
        self._pages.setCurrentWidget(self.room)

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _raise_lesson_window(self) -> "MainWindow":
        if not (window := self.lesson_window):
            window = self._beside = self._another(self.appearance)
            self._further.add(window)
            window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            window.restoreGeometry(self.saveGeometry())
        window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
        window.raise_()
        window.activateWindow()
        return window

    def _entitle(self) -> None:
        if (
            self.guide.lesson and not self.document.is_scratch
        ):  # It was saved, or a project has taken its place.
            self.guide.begin(None)
        name = self.guide.lesson.title if self.guide.lesson else self.document.name
        name = "Lesson: " * self.is_lesson + name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] — Alignment Explorer" if name else "Alignment Explorer[*]")
        self.setWindowModified(self.document.is_modified)
        self.room.strip.setVisible(self.is_lesson and not self.room.is_guiding)

    def _panes(self) -> list[tuple[str, Panes]]:
        views = self.workspace.views.items()
        return [(f"dragged/{name}", panes) for name, view in views for panes in view.findChildren(Panes)]

    def _restore_layout(self) -> None:
        self.resize(1366, 705)  # what a common laptop's screen leaves
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        for name, panes in self._panes():
            if isinstance(widths := QSettings().value(name), QSize):
                panes.widths = widths.width(), widths.height()
