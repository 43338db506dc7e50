"""Three ways to keep things a click away: behind a button, under a heading, or on another tab."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QTabBar, QToolButton, QWidget, QWidgetAction

from explorer.ui import theme
from explorer.ui.widgets.basics import column, explain, panel


class MoreButton(QPushButton):
    """Opens a menu of commands, among which there may be widgets. It is hidden while it has none."""

    def __init__(self, text: str, explanation: str, *items: QAction | QWidget) -> None:
        super().__init__(text, autoDefault=False)
        explain(self, text, explanation)
        self.popup = QMenu(self, toolTipsVisible=True)
        self.setMenu(self.popup)
        self._holders: dict[QWidget, QWidgetAction] = {}
        if items:
            self.set_items(items)

    def set_items(self, items: Sequence[QAction | QWidget]) -> None:
        for each in self.popup.actions():
            self.popup.removeAction(each)
        self.popup.addActions([item if isinstance(item, QAction) else self._holder(item) for item in items])
        if self.parentWidget():
            self.setVisible(bool(items))

    def _holder(self, widget: QWidget) -> QWidgetAction:
        if widget not in self._holders:
            self._holders[widget] = QWidgetAction(self)
            self._holders[widget].setDefaultWidget(panel(column(widget, margin=theme.GAP)))
        return self._holders[widget]


class Fold(QWidget):
    """A heading that opens to show what is under it."""

    def __init__(self, title: str, explanation: str, content: QWidget) -> None:
        super().__init__()
        self.content, self.heading = content, explain(QToolButton(), title, explanation)
        self.heading.setText(title)
        self.heading.setCheckable(True)
        self.heading.setProperty("role", "fold")
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.heading.toggled.connect(self._open)
        self.setLayout(column(self.heading, (content, 1), gap=2))
        self._open(False)

    def _open(self, is_open: bool) -> None:
        self.heading.setIcon(theme.icon("chevron-down" if is_open else "chevron-right"))
        self.content.setVisible(is_open)


class Tabs(QWidget):
    """Tabs for a side pane, only as tall as the part on show. A QTabWidget is as tall as its tallest."""

    def __init__(self, name: str, explanation: str, pages: Mapping[str, QWidget]) -> None:
        super().__init__()
        self._pages = list(pages.values())
        self.bar = explain(QTabBar(usesScrollButtons=False, expanding=False), name, explanation)
        self.setLayout(column(self.bar, *((page, 1) for page in self._pages)))
        self.bar.currentChanged.connect(self._turn)
        for title in pages:
            self.bar.addTab(title)

    @property
    def page(self) -> QWidget:
        return self._pages[self.bar.currentIndex()]

    def show_page(self, page: QWidget) -> None:
        self.bar.setCurrentIndex(self._pages.index(page))

    def _turn(self) -> None:
        for page in self._pages:
            page.setVisible(page is self.page)
