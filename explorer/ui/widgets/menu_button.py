"""A button that keeps rarer commands out of sight."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton

from explorer.ui import theme
from explorer.ui.widgets.basics import explain


def menu_button(icon: str, name: str, explanation: str, actions: Sequence[QAction]) -> QToolButton:
    button = QToolButton()
    button.setText(name)
    button.setIcon(theme.icon(icon))
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    menu = QMenu(button)
    menu.addActions(list(actions))
    button.setMenu(menu)
    return explain(button, name, explanation)
