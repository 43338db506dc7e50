"""The menu bar. Parts of File and Model belong to the current view."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from explorer import __version__
from explorer.project.lessons.sample import textbook_project
from explorer.project.lessons.tuning_board import board_lesson
from explorer.project.resources import MANUAL
from explorer.ui import theme
from explorer.ui.dictionaries import add_dictionary, open_dictionaries
from explorer.ui.importing.online import get_data
from explorer.ui.importing.opening import choose_documents
from explorer.ui.lecture.presenter import Presenter
from explorer.ui.widgets.basics import enable
from explorer.ui.widgets.dialogs import action, inform
from explorer.ui.window.exports import export_steps, picture_exports, table_exports
from explorer.ui.window.help import Help

if TYPE_CHECKING:
    from explorer.ui.window.main_window import MainWindow

_Key, _FULL = QKeySequence.StandardKey, Qt.WindowState.WindowFullScreen
_SEPARATOR = None  # The view's own commands go where there are two in a row.
_ABOUT = f"""Alignment Explorer {__version__}

Statistical machine translation with glass walls: every number can be opened to see where it came from.

The sample's text is model-written."""


class Menus(QMenuBar):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        session, document, workspace = window.session, window.document, window.workspace
        self._window, self._borrowed = window, list[QAction]()
        self._recent = self._menu("Open &Recent")
        self._pictures, self._tables = self._menu("Export &Picture"), self._menu("Export &Table")
        self._slides = action(self, "Export Steps as P&DF…", lambda: export_steps(workspace.view, "pdf"))
        self._film = action(self, "Export A&nimation…", lambda: export_steps(workspace.view, "gif"))
        self._rebuild = action(self, "&Rebuild What Is Out of Date", session.rebuild, "Ctrl+R")
        self._cancel = action(self, "&Cancel Running Work", workspace.cancel, "Ctrl+.")
        self._need_project = save, save_as, dictionaries, present = (
            action(self, "&Save", document.save, "Ctrl+S"),
            action(self, "Save &As…", document.save_as, "Ctrl+Shift+S"),
            action(self, "&Dictionaries…", partial(open_dictionaries, window, session)),
            action(self, "&Present", partial(Presenter, window.room), "Shift+F5"),
        )
        pair = partial(choose_documents, window, session, window.start)
        add = partial(add_dictionary, window, session)
        samples = self._menu(
            "Open Sa&mple",
            ("&Parliament and Daily Life", window.open_sample),
            ("&Textbook", lambda: session.open_lesson(textbook_project())),
            ("T&uning Blackboard", lambda: session.open_lesson(board_lesson())),
        )
        self._file = self._menu(
            "&File",
            ("Open &Corpus…", window.choose_corpus, "Ctrl+N"),
            ("Pair Two &Documents…", pair),
            ("Pair Two &Folders…", partial(pair, folders=True)),
            ("&Open Project…", document.choose_and_open, "Ctrl+O"),
            ("Open &Lesson…", window.choose_lesson),
            *(self._recent, samples),
            ("&Get Data…", partial(get_data, window, session, window.start, add)),
            *(_SEPARATOR, save, save_as, _SEPARATOR, _SEPARATOR),
            *(self._pictures, self._tables, self._slides, self._film),
            *(window.room.slides, window.room.worksheets, _SEPARATOR),
            ("&Quit", window.quit, "Ctrl+Q"),
        )
        undo = session.undo_stack.createUndoAction(self, "&Undo")
        redo = session.undo_stack.createRedoAction(self, "&Redo")
        undo.setShortcuts(_Key.Undo)
        redo.setShortcuts([QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")])
        edit = self._menu("&Edit", undo, redo, _SEPARATOR, ("&Find", workspace.focus_search, "Ctrl+F"))
        building = self._rebuild, self._cancel, dictionaries, _SEPARATOR
        self._model = self._menu("&Model", *building, _SEPARATOR, *workspace.transport.actions())
        help_ = self._menu(
            "&Help",
            ("&Help on This View", self._open_help, _Key.HelpContents),
            ("&Overview and Lessons", window.show_overview),
            ("&About", partial(inform, window, _ABOUT)),
        )
        for menu in (self._file, edit, self._model, self._view_menu(present), help_):
            self.addMenu(menu)
        self._file.aboutToShow.connect(self._fill)
        self._model.aboutToShow.connect(self._fill)
        session.changed.connect(self._update)
        session.jobs.changed.connect(self._update)
        self._update()

    def _menu(self, title: str, *entries: QMenu | QAction | tuple[Any, ...] | None) -> QMenu:
        """A tuple is a command's text, its function and its keys."""
        menu = QMenu(title, self)
        for entry in entries:
            if entry is _SEPARATOR:
                menu.addSeparator()
            elif isinstance(entry, QMenu):
                menu.addMenu(entry)
            else:
                menu.addAction(action(menu, *entry) if isinstance(entry, tuple) else entry)
        return menu

    def _view_menu(self, present: QAction) -> QMenu:
        window, workspace, themes = self._window, self._window.workspace, QActionGroup(self)
        for name in theme.THEMES:
            themes.addAction(action(self, name, partial(theme.choose, name), checked=name == theme.chosen()))
        lists = action(self, "Show the L&ist", lambda: None, "Ctrl+L", checked=True)
        lists.toggled.connect(workspace.show_lists)
        views = enumerate(workspace.views, 1)
        return self._menu(
            "&View",
            *((name, partial(window.show_view, name), f"Ctrl+{n}") for n, name in views),
            *(_SEPARATOR, workspace.back, workspace.forward, _SEPARATOR),
            self._menu("&Theme", *themes.actions()),
            ("&Larger Text", partial(theme.zoom, 1), "Ctrl++", "Ctrl+="),
            ("&Smaller Text", partial(theme.zoom, -1), "Ctrl+-"),
            ("&Usual Text Size", partial(theme.zoom, 0), "Ctrl+0"),
            lists,
            ("Full S&creen", lambda: window.setWindowState(window.windowState() ^ _FULL), _Key.FullScreen),
            present,
        )

    def _update(self) -> None:
        session = self._window.session
        enable(len(session.project.corpus), *self._need_project)
        enable(session.project.out_of_date, self._rebuild)
        enable(session.jobs.running, self._cancel)

    def _fill(self) -> None:
        view, document = self._window.workspace.view, self._window.document
        for each in self._borrowed:
            self._file.removeAction(each)
            self._model.removeAction(each)
        if view.isVisible():
            self._borrowed = [*view.file_actions, *view.model_actions]
            for menu, actions in ((self._file, view.file_actions), (self._model, view.model_actions)):
                gap = next(b for a, b in pairwise(menu.actions()) if a.isSeparator() and b.isSeparator())
                menu.insertActions(gap, actions)
        _offer(self._recent, {str(path): partial(document.open, path) for path in document.recent()})
        _offer(self._pictures, *picture_exports(view))
        _offer(self._tables, table_exports(view))
        enable(view.isVisible() and view.slide(), self._slides)
        enable(self._slides.isEnabled() and len(view.timeline.labels) > 1, self._film)

    def _open_help(self) -> None:
        view = self._window.workspace.view
        page = f"views/{view.name.lower()}.md" if view.isVisible() else "window.md"
        (self._window.findChild(Help) or Help(self._window)).open_at(MANUAL / page)


def _offer(menu: QMenu, *groups: Mapping[str, Callable[[], object]]) -> None:
    menu.clear()
    for group in filter(None, groups):
        for text, command in group.items():
            menu.addAction(text.replace("&", "&&"), command)
        menu.addSeparator()
    menu.setEnabled(not menu.isEmpty())
