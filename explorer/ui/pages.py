"""A view is a list of pages. A page owns its scene, its steps, its widgets and its slide."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtCore import QEvent, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QTabBar, QWidget

from explorer.engine.errors import InputError
from explorer.project.state import Slot, Stage, Status
from explorer.ui import theme
from explorer.ui.computed import Computed
from explorer.ui.jobs import timer
from explorer.ui.pictures.canvas import Canvas
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.sketch import Sketch
from explorer.ui.session import Session
from explorer.ui.timeline import Timeline
from explorer.ui.widgets.basics import STRETCH, button, column, explain, label, panel, readout, row, show
from explorer.ui.widgets.method import MethodChooser
from explorer.ui.widgets.more import MoreButton
from explorer.ui.widgets.panes import Panes, Placeholder


@dataclass(frozen=True)
class Slide:
    """What a lecture needs of a page: its main picture, and a sentence on what that shows."""

    picture: Canvas  # the view's own, so draw it before stepping on
    caption: str


Scene = TypeVar("Scene")

CONTROLS = "list", "why", "tools", "steps"  # what a lesson may show beside a page
_CANCELLING = Qt.Key.Key_Control, Qt.Key.Key_Period  # The keys of Cancel must not wait for what they cancel.


class Page(QWidget, Generic[Scene]):
    """A page is the middle pane, and names what stands around it. Pages may share those widgets.

    It is told to `refresh` and `follow` only while it is on show and its stages have products.
    """

    changed = Signal()  # It has been drawn again.

    name: ClassVar[str]  # in places and lessons, so it never changes
    title: str  # of its tab
    activity = "Working it out"  # names the work on a scene, at the foot of the window
    widths = 260, 270  # of the side panes
    caption_lines = 2  # kept free, so that the picture stays still while captions come and go

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.timeline = Timeline(self)
        self.computed: Computed[Scene] = Computed(session, self.activity, self._draw)
        self.scene: Scene | None = None  # the one on show, which stays while the next is worked out
        self.problem = ""  # why there is none
        self.picture: Canvas | None = None  # the main one
        self.caption = readout("Caption")  # for the page to lay out
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.left: QWidget | None = None  # the list
        self.right: QWidget | None = None  # why
        self.tools: list[QWidget] = []  # beside the tabs
        self.more: list[QAction | QWidget] = []  # behind the More button
        self.clears: list[Any] = []  # the pictures, tables and labels that are empty while there is no scene
        self.awaits: list[Any] = []  # the other work that it shows: each says whether it `is_awaited`
        self._refusal, self._is_turning, self._is_drawn = "", False, False
        self._subject: object = None

    def stages(self) -> Sequence[Stage[Any]]:
        """Gives what it cannot show anything without, besides its view's stages."""
        return ()

    def is_offered(self) -> bool:
        """Says whether it applies to this project. If not, its tab is greyed, and so no tab moves."""
        return True

    def subject(self) -> object:
        """Names what an edit here would change, such as a pair. Keys wait until a new subject is on show."""
        return None

    def scene_call(self) -> partial[Any] | None:
        """Gives the call that works out the scene, without Qt. It runs in a job, unless it equals the last.

        Keyword arguments are not compared. An InputError, from here or from the call, becomes the `problem`.
        """
        return None

    def reset(self) -> None:
        """Starts its choices afresh, for another project."""

    def refresh(self) -> None:
        """Notes that a stage, a watched slot or the theme has changed."""

    def show_scene(self, scene: Scene) -> None:
        """Draws a scene, once when it arrives and again after `refresh`."""

    def clear(self) -> None:
        """Empties its pictures and tables, since there is no scene."""
        for part in self.clears:
            part.clear()

    def redraw(self) -> None:
        """Draws what the scene does not decide, such as the selection. The scene may be missing."""

    def slide(self) -> Slide | None:
        """Gives the main picture with its caption, for presenting and exporting."""
        return Slide(self.picture, self.caption.text()) if self.picture and not self.problem else None

    def slide_of(self, sketch: Sketch | Callable[[float], Sketch], caption: str = "") -> Slide:
        """Makes a slide that is not the main picture, such as one that takes in a side pane."""
        self._slide_board.show_sketch(sketch)
        return Slide(self._slide_board, caption or self.caption.text())

    @cached_property
    def _slide_board(self) -> Chalkboard:
        board = Chalkboard("Slide")
        board.setParent(self)
        board.hide()
        return board

    def keys_of(self, term: str) -> list[Hashable]:
        """Gives the keys of what stands, in its pictures, for a term of a lesson's formula."""
        return [term]

    def select(self, name: str) -> None:
        """Turns to the part that a lesson names. On a blackboard, that is a cell, by its key."""
        if isinstance(board := self.picture, Chalkboard):
            for key in board.keyed:
                if isinstance(key, tuple) and " ".join(map(str, key)) == name:
                    return board.chosen.emit(key)
        raise InputError(f"This page has no cell or part called “{name}”.")

    @property
    def is_current(self) -> bool:
        """Says whether what is on show is what was last asked for."""
        is_awaited = any(each.is_awaited for each in (self.computed, *self.awaits))
        return not is_awaited and self.scene is self.computed.value

    def follow(self) -> None:
        """Asks for the scene that the place, the step and the page's choices call for, and draws."""
        if not self.isVisible():
            return
        try:
            call, self._refusal = self.scene_call(), ""
        except InputError as error:
            call, self._refusal = None, str(error)
        self.computed.ask(call)
        self._is_turning |= (subject := self.subject()) is not None and subject != self._subject
        self._subject = subject
        self._draw()

    def catch_up(self) -> None:
        """Waits until the subject that the user has turned to is on show, so that an edit goes to it."""
        while self._is_turning and self.computed.is_awaited:
            self.computed.wait()

    def _draw(self) -> None:
        if not self.isVisible():
            return
        scene, problem = self.computed.latest, self._refusal or self.computed.problem
        self._is_turning &= self.computed.is_awaited
        if scene is not self.scene or problem != self.problem or not self._is_drawn:
            self.scene, self.problem, self._is_drawn = scene, problem, True
            waiting = f"{self.activity}…" * (scene is None and self.computed.is_awaited)
            self.caption.setMinimumHeight(self.caption_lines * self.fontMetrics().lineSpacing())
            self.caption.setText(problem or waiting or getattr(scene, "caption", ""))
            self.clear() if scene is None else self.show_scene(scene)
        self.redraw()
        self.changed.emit()


class View(QWidget):
    """A view shows one of its pages, and says when what that needs is missing or out of date."""

    changed = Signal()  # the page, or what it shows

    name: ClassVar[str]
    icon: ClassVar[str]
    purpose: ClassVar[str]  # one sentence
    watches: tuple[Slot, ...] = ()  # what it shows, besides its stages

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.file_actions: list[QAction] = []  # imports and exports, for the File menu
        self.model_actions: list[QAction] = []  # settings and the like, for the Model menu and More
        self._shown: list[object] | None = None  # the page and the values that were last refreshed
        self._requested: object = None  # the page and project for which stages were last built unasked
        self._controls: Collection[str] | None = None  # all of them, outside a lesson

    def stages(self) -> Sequence[Stage[Any]]:
        """Gives what none of its pages can do without."""
        return ()

    def builds_unasked(self, stage: Stage[Any]) -> bool:
        return stage.derived

    def reset(self) -> None:
        """Starts afresh what its pages share, for another project."""

    def refresh(self) -> None:
        """Notes that a stage, a watched slot or the theme has changed. The page's `refresh` follows."""

    def arrange(self, *pages: Page[Any]) -> None:
        """Lays the view out. The first page is the one that it opens on."""
        self.pages, self.page = {page.name: page for page in pages}, pages[0]
        self.tabs = explain(QTabBar(drawBase=False, expanding=False), "Page", "The pages of this view.")
        self.more = MoreButton("More", "Further commands and settings.")
        self.build_button = button("Build", "Builds what this page needs.", self.build, primary=True)
        self.rebuild_button = button("Rebuild", "Builds what is out of date again.", self.build, primary=True)
        self.placeholder, self._warning = Placeholder(self.build_button), label(wrap=True)
        self.banner = panel(row((self._warning, 1), self.rebuild_button, margin=theme.GAP), "banner")
        left = [*dict.fromkeys(page.left for page in pages if page.left)]
        right = [*dict.fromkeys(page.right for page in pages if page.right)]
        tools = [*dict.fromkeys(tool for page in pages for tool in page.tools)]
        # These are hidden and shown, since in a stack the largest would set the size of all.
        self._parts: list[QWidget] = [*pages, *left, *right, *tools]
        self.panes = Panes(left, pages, right)
        self._head = panel(row(self.tabs, STRETCH, *tools, self.more, margin=(theme.GAP, 3)), "head")
        self.setLayout(column(self._head, self.banner, (self.placeholder, 1), (self.panes, 1), gap=0))
        show(False, self.banner, self.panes, *self._parts)
        for page in pages:
            self.tabs.addTab(page.title)
            self.more.set_items(page.more)  # Every widget needs an owner, on show or not.
            if page.caption.isWindow():
                page.caption.setParent(page)
                page.caption.hide()
            page.changed.connect(self.changed)
            page.timeline.moved.connect(page.follow)
        self._restyle = timer(self, 0, self._refresh_again, once=True)
        self.tabs.currentChanged.connect(lambda number: self.turn_to(pages[number]))
        self.tabs.currentChanged.connect(lambda: self.tabs.hasFocus() or self.page.setFocus())
        self.session.opened.connect(self._reset)
        self.session.changed.connect(self.follow)
        self.session.moved.connect(self.follow)

    @property
    def timeline(self) -> Timeline:
        return self.page.timeline

    @property
    def has_content(self) -> bool:
        return self.session.project.products.keys() >= {*self._needed}

    @property
    def is_current(self) -> bool:
        return self.page.is_current

    @property
    def problem(self) -> str:
        return self.page.problem

    def slide(self) -> Slide | None:
        return self.page.slide() if self.has_content else None

    def pictures(self) -> list[Canvas]:
        """Finds the pictures on show."""
        return [each for each in self.findChildren(Canvas) if each.isVisible()]

    def rects_of(self, term: str) -> list[tuple[QWidget, QRectF]]:
        """Finds a formula's term in the pictures on show."""
        return [(each, rect) for each in self.pictures() for rect in each.rects_of(self.page.keys_of(term))]

    def parts_called(self, name: str) -> list[tuple[QWidget, QRectF]]:
        """Finds one of the page's widgets or, failing that, a term."""
        named = (each for each in self.page.findChildren(QWidget) if each.accessibleName() == name)
        return [(each, QRectF(each.rect())) for each in named if each.isVisible()] or self.rects_of(name)

    def show_only(self, controls: Collection[str] | None) -> None:
        """Keeps to the page and some of the CONTROLS. None brings everything back."""
        if controls != self._controls:
            self._controls = controls
            self._show_controls()

    def status(self) -> Status:
        project = self.session.project
        statuses = {project.status(stage) for stage in project.to_build(*self._needed) if not stage.derived}
        return next((s for s in (Status.OUT_OF_DATE, Status.NOT_BUILT) if s in statuses), Status.READY)

    def turn_to(self, page: Page[Any]) -> None:
        self.page = page
        if self.session.place.view == self.name:
            self.session.go(page=page.name)
        self.follow()

    def build(self) -> None:
        self.session.build(*self._needed)

    def follow(self) -> None:
        """Brings the page on show up to date with the session, and with the choices that pages share."""
        session, project = self.session, self.session.project
        if not self.isVisible() or session.place.view != self.name:
            return
        page = self.pages.get(session.place.page, self.page)
        self.page = page = next((each for each in (page, *self.pages.values()) if each.is_offered()), page)
        to_build = project.to_build(*self._needed)
        if to_build and all(map(self.builds_unasked, to_build)) and self._requested != (page, project):
            self._requested = page, project  # Once only, so that cancelling or failing does not repeat it.
            self.build()
            return
        self._describe(to_build)
        self._show_parts()
        if self.has_content:
            values = [page, *map(project.get, (*self._needed, *self.watches))]
            if self._shown is None or [*map(id, values)] != [*map(id, self._shown)]:
                self._shown, page._is_drawn = values, False
                self.refresh()
                page.refresh()
            page.follow()
        self.changed.emit()

    def event(self, event: QEvent) -> bool:
        # Qt offers each key here before it is acted on, unless a text field takes it.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if event.key() not in _CANCELLING:
                self.page.catch_up()
        elif event.type() == QEvent.Type.StyleChange and self._shown:
            self._restyle.start()  # once every widget has its new font and colours
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.follow()

    @property
    def _needed(self) -> list[Stage[Any]]:
        return [*self.stages(), *self.page.stages()]

    def _refresh_again(self) -> None:
        self._shown = None
        self.follow()

    def _reset(self) -> None:
        self._shown = self._requested = None
        self.page = next(iter(self.pages.values()))
        self.panes.hide()
        self.reset()
        for page in self.pages.values():
            page.scene, page.problem, page._is_drawn = None, "", False
            page.timeline.show_steps((), 0)
            page.reset()
            page.clear()

    def _show_parts(self) -> None:
        page, has_content = self.page, self.has_content
        with QSignalBlocker(self.tabs):
            for number, each in enumerate(self.pages.values()):
                self.tabs.setTabEnabled(number, each.is_offered())
            self.tabs.setCurrentIndex(list(self.pages).index(page.name))
        is_turned = page.isHidden()
        wanted = [page, page.left, page.right, *page.tools]
        for part in sorted(self._parts, key=wanted.__contains__):  # Hiding first, or both would need room.
            if part not in wanted or is_turned:
                part.setVisible(part in wanted)
        if is_turned:
            self._show_controls()
        self.placeholder.setVisible(not has_content)
        # Until then a chooser does not know the method.
        show(has_content, *(tool for tool in page.tools if isinstance(tool, MethodChooser)), self.panes)

    def _show_controls(self) -> None:
        page, is_whole = self.page, self._controls is None
        shown = CONTROLS if self._controls is None else self._controls
        self._head.setVisible("tools" in shown)
        self.tabs.setVisible(is_whole)
        self.more.set_items([*page.more, *self.model_actions] * is_whole)
        has_list, has_why = bool(page.left and "list" in shown), bool(page.right and "why" in shown)
        self.panes.show_sides(has_list, has_why, page.widths)

    def _describe(self, to_build: list[Stage[Any]]) -> None:
        session = self.session
        lasting = [stage for stage in to_build if not stage.derived]
        what = " and the ".join(dict.fromkeys(stage.title for stage in (lasting or to_build)[-2:]))
        building = bool(to_build) and all(map(session.is_building, to_build))
        failure = next((session.failures[stage] for stage in to_build if stage in session.failures), None)
        if building:
            message = f"Building the {what}…"
        elif failure:
            message = f"The {what} could not be built"
        elif any(session.project.status(stage) is Status.OUT_OF_DATE for stage in to_build):
            message = f"Out of date: the {what}"
        else:
            message = f"Next, build the {what}"
        self.placeholder.title.setText(message)
        self.placeholder.explanation.setText(str(failure or self.purpose))
        self._warning.setText(f"{message.removesuffix('…')}. What you see is from before the last change.")
        self.build_button.setVisible(not building)
        self.rebuild_button.setEnabled(not building)
        # A derived stage is back in a moment, and a banner for that would only flicker.
        self.banner.setVisible(self.has_content and bool(lasting or (to_build and not building)))
