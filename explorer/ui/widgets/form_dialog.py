"""The shape of every dialog: a title, a form, and at the foot Cancel and the button that Enter presses."""

from PySide6.QtWidgets import QDialog, QPushButton, QWidget

from explorer.ui import theme
from explorer.ui.widgets.basics import STRETCH, Part, button, column, label, row


class FormDialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)

    def arrange(self, parts: list[Part], foot: list[Part], primary: QPushButton) -> None:
        cancel = button("Cancel", "Stops, and changes nothing.", self.cancel)
        heading, buttons = label(self.windowTitle(), "title"), row(*foot, STRETCH, cancel, primary)
        self.setLayout(column(heading, *parts, buttons, margin=theme.MARGIN + 4, gap=theme.GAP + 2))
        primary.setDefault(True)

    def cancel(self) -> None:
        self.reject()
