"""The menu bar. Parts of File and Model belong to the current view."""

from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QMessageBox

from explorer import __version__
from explorer.project.lessons.sample import textbook_project
from explorer.project.lessons.tuning_board import board_lesson
from explorer.project.resources import MANUAL
from explorer.ui.dictionaries import add_dictionary, open_dictionaries
from explorer.ui.importing.get_data import get_data
from explorer.ui.importing.opening import choose_documents
from explorer.ui.lecture.presenter import Presenter
from explorer.ui.lecture.recording import GifRecording, PdfRecording
from explorer.ui.widgets.dialogs import action, message_box
from explorer.ui.window.exports import export_steps, fill_picture_menu, fill_table_menu
from explorer.ui.window.help import Help
from explorer.ui.window.main_window import MainWindow

_Key = QKeySequence.StandardKey
_ABOUT = f"""Alignment Explorer {__version__}

Statistical machine translation with glass walls: every number can be opened to see where it came from.

The sample's text is model-written."""


class Menus(QMenuBar):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._need_project: list[QAction] = []
        self._borrowed: list[tuple[QMenu, QAction]] = []
        self._add_file()
        self._add_edit()
        self._add_model()
        self._add_view()
        self._add_help()
        window.setMenuBar(self)
        self._session.changed.connect(self._update)
        self._session.moved.connect(self._update)
        self._update()

    def _add_file(self) -> None:
        window, document = self._window, self._window.document
        add = partial(add_dictionary, window, self._session)
        menu = self._file = self.addMenu("&File")
        menu.addAction(action(menu, "Open &Corpus…", window.choose_corpus, "Ctrl+N"))
        pair = partial(choose_documents, window, self._session, window.start)
        menu.addAction(action(menu, "Pair Two &Documents…", pair))
        menu.addAction(action(menu, "Pair Two &Folders…", partial(pair, folders=True)))
        menu.addAction(action(menu, "&Open Project…", document.choose_and_open, "Ctrl+O"))
        menu.addAction(action(menu, "Open &Lesson…", window.choose_lesson))
        self._recent = menu.addMenu("Open &Recent")
        samples = menu.addMenu("Open Sa&mple")
        samples.addAction(action(menu, "&Parliament and Daily Life", window.open_sample))
        samples.addAction(action(menu, "&Textbook", lambda: self._session.open_lesson(textbook_project())))
        samples.addAction(
            action(menu, "T&uning Blackboard", lambda: self._session.open_lesson(board_lesson()))
        )
        menu.addAction(action(menu, "&Get Data…", lambda: get_data(window, self._session, window.start, add)))
        menu.addSeparator()
        saving = [
            action(menu, "&Save", document.save, "Ctrl+S"),
            action(menu, "Save &As…", document.save_as, "Ctrl+Shift+S"),
        ]
        menu.addActions(saving)
        menu.addSeparator()
        self._after_view_files = menu.addSeparator()
        self._pictures, self._tables = menu.addMenu("Export &Picture"), menu.addMenu("Export &Table")
        self._film = action(
            menu, "Export A&nimation…", lambda: export_steps(window.workspace.view, GifRecording, "GIF")
        )
        self._slides = action(
            menu, "Export Steps as P&DF…", lambda: export_steps(window.workspace.view, PdfRecording, "PDF")
        )
        menu.addActions([self._slides, self._film, window.room.slides, window.room.worksheets])
        menu.addSeparator()
        menu.addAction(action(menu, "&Quit", window.quit, "Ctrl+Q"))
        menu.aboutToShow.connect(self._fill_file)
        self._need_project += saving

    def _add_edit(self) -> None:
        menu, stack = self.addMenu("&Edit"), self._session.undo_stack
        undo, redo = stack.createUndoAction(menu, "&Undo"), stack.createRedoAction(menu, "&Redo")
        undo.setShortcuts(_Key.Undo)
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        menu.addActions([undo, redo])
        menu.addSeparator()
        menu.addAction(action(menu, "&Find", self._window.workspace.focus_search, "Ctrl+F"))

    def _add_model(self) -> None:
        window, session = self._window, self._session
        menu = self._model = self.addMenu("&Model")
        self._rebuild = action(menu, "&Rebuild What Is Out of Date", session.rebuild, "Ctrl+R")
        self._cancel = action(menu, "&Cancel Running Work", window.workspace.cancel, "Ctrl+.")
        dictionaries = action(menu, "&Dictionaries…", lambda: open_dictionaries(window, session))
        menu.addActions([self._rebuild, self._cancel, dictionaries])
        menu.addSeparator()
        self._after_view_models = menu.addSeparator()
        transport = window.workspace.transport
        menu.addActions([transport.first, transport.back, transport.play, transport.forward, transport.last])
        menu.aboutToShow.connect(self._fill_model)
        session.jobs.changed.connect(self._update)
        self._need_project.append(dictionaries)

    def _add_view(self) -> None:
        menu, workspace = self.addMenu("&View"), self._window.workspace
        for number, name in enumerate(workspace.views, 1):
            menu.addAction(action(menu, name, partial(self._window.show_view, name), f"Ctrl+{number}"))
        menu.addSeparator()
        menu.addActions([workspace.rail.back, workspace.rail.forward])
        menu.addSeparator()
        self._window.appearance.add_to(menu)
        lists = action(menu, "Show the L&ist", lambda: self._window.show_lists(lists.isChecked()), "Ctrl+L")
        lists.setCheckable(True)
        lists.setChecked(True)
        menu.addAction(lists)
        full_screen = action(menu, "Full S&creen", self._toggle_full_screen)
        full_screen.setShortcuts(_Key.FullScreen)
        present = action(menu, "&Present", lambda: Presenter(self._window.room), "Shift+F5")
        menu.addActions([full_screen, present])
        self._need_project.append(present)

    def _add_help(self) -> None:
        menu, window = self.addMenu("&Help"), self._window
        menu.addAction(action(menu, "&Help on This View", self._open_help, _Key.HelpContents))
        menu.addAction(action(menu, "&Overview and Lessons", window.show_overview))
        menu.addAction(
            action(menu, "&About", lambda: message_box(window, QMessageBox.Icon.NoIcon, _ABOUT).open())
        )

    def _update(self) -> None:
        session = self._session
        for each in self._need_project:
            each.setEnabled(len(session.project.corpus) > 0)
        self._rebuild.setEnabled(bool(session.project.out_of_date))
        self._cancel.setEnabled(bool(session.jobs.running))

    def _fill_file(self) -> None:
        view, document = self._window.workspace.view, self._window.document
        has_picture = view.isVisible() and view.slide() is not None
        self._borrow(self._file, self._after_view_files, view.file_actions if view.isVisible() else [])
        fill_picture_menu(self._pictures, view)
        fill_table_menu(self._tables, view)
        self._slides.setEnabled(has_picture)
        self._film.setEnabled(has_picture and len(view.timeline.labels) > 1)
        self._recent.clear()
        for path in document.recent():
            self._recent.addAction(str(path).replace("&", "&&"), partial(document.open, path))
        self._recent.setEnabled(not self._recent.isEmpty())

    def _fill_model(self) -> None:
        view = self._window.workspace.view
        self._borrow(self._model, self._after_view_models, view.model_actions if view.isVisible() else [])

    def _borrow(self, menu: QMenu, before: QAction, actions: list[QAction]) -> None:
        for lender, each in self._borrowed:
            lender.removeAction(each)
        self._borrowed = [(menu, each) for each in actions]
        menu.insertActions(before, actions)

    def _open_help(self) -> None:
        view = self._window.workspace.view
        page = f"views/{view.name.lower()}.md" if view.isVisible() else "window.md"
        (self._window.findChild(Help) or Help(self._window)).open_at(MANUAL / page)

    def _toggle_full_screen(self) -> None:
        window = self._window
        window.showNormal() if window.isFullScreen() else window.showFullScreen()
