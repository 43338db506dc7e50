"""The user's choice of theme and text size, remembered between runs."""

from functools import partial

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QActionGroup, QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QMenu

from explorer.ui import theme
from explorer.ui.widgets.dialogs import action

_THEMES = {"System": None, "Light": theme.LIGHT, "Dark": theme.DARK}
_ZOOM_STEP = 1.125
_ZOOMS = range(-1, 7)


class Appearance(QObject):
    def __init__(self) -> None:
        super().__init__()
        self._theme = str(QSettings().value("theme", "System"))
        self._zoom = int(str(QSettings().value("zoom", 0)))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply)
        self.apply()

    def add_to(self, menu: QMenu) -> None:
        themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
        for name in _THEMES:
            choice = group.addAction(action(menu, name, partial(self._choose, name)))
            choice.setCheckable(True)
            choice.setChecked(name == self._theme)
        themes.addActions(group.actions())
        menu.addAction(
            action(menu, "&Larger Text", lambda: self._zoom_to(self._zoom + 1), "Ctrl++", "Ctrl+=")
        )
        menu.addAction(action(menu, "&Smaller Text", lambda: self._zoom_to(self._zoom - 1), "Ctrl+-"))
        menu.addAction(action(menu, "&Usual Text Size", lambda: self._zoom_to(0), "Ctrl+0"))

    def _choose(self, name: str) -> None:
        self._theme = name
        QSettings().setValue("theme", name)
        self.apply()

    def _zoom_to(self, zoom: int) -> None:
        if zoom in _ZOOMS:
            self._zoom = zoom
            QSettings().setValue("zoom", zoom)
            self.apply()

    def apply(self) -> None:
        dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        colors = _THEMES.get(self._theme) or (theme.DARK if dark else theme.LIGHT)
        system = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
        usual = max(system.pointSizeF(), theme.USUAL_POINT_SIZE)
        theme.apply(colors, usual * _ZOOM_STEP**self._zoom)
