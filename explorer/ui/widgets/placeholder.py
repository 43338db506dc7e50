"""What an empty view shows: what is missing, and the buttons that supply it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from explorer.ui import theme
from explorer.ui.widgets.basics import STRETCH, column, label, row


class Placeholder(QFrame):
    def __init__(self, title: str, explanation: str, *buttons: QPushButton) -> None:
        super().__init__()
        self.setProperty("role", "paper")
        self.title, self.explanation = (
            label(title, "title", wrap=True),
            label(explanation, "muted", wrap=True),
        )
        for text in (self.title, self.explanation):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words = column(
            STRETCH, self.title, self.explanation, row(STRETCH, *buttons, STRETCH), STRETCH, gap=14
        )
        self.setLayout(row(STRETCH, (words, 2), STRETCH, margin=theme.MARGIN))
