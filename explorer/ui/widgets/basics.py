"""Labels, buttons and boxes that show users' text as text, explain themselves, and are evenly spaced."""

from collections.abc import Callable, Mapping
from html import escape
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QFormLayout,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QWidget,
)

from explorer.ui import theme

W = TypeVar("W", bound=QWidget)

STRETCH = None  # in a row or a column, the space that is left over
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # a tuple gives a stretch factor
Margin = int | tuple[int, int]  # all round, or beside and above


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so it is made HTML for certain."""
    return "<qt>" + escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def explain(widget: W, name: str, explanation: str) -> W:
    """Gives a control its accessible name, and the sentence that says what it is."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(explanation)
    widget.setToolTip(tooltip(explanation))
    return widget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Plain text. The roles are title, large, heading, muted and error."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:
        widget.setMinimumWidth(1)  # One long word must not widen its pane.
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


def readout(name: str, explanation: str = "", role: str = "") -> QLabel:
    """A label that wraps, for text that changes."""
    return explain(label(role=role, wrap=True), name, explanation)


def say(widget: QLabel | QPushButton, text: str) -> None:
    """Shows a label for as long as it has something to say."""
    widget.setText(text)
    widget.setVisible(bool(text))


def enable(condition: object, *controls: QWidget | QAction) -> None:
    for control in controls:
        control.setEnabled(bool(condition))


def show(condition: object, *controls: QWidget | QAction) -> None:
    for control in controls:
        control.setVisible(bool(condition))


class ShortLabel(QLabel):
    """One line of plain text, which ends in an ellipsis rather than widen its pane."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        self.setMinimumWidth(1)
        self.setProperty("role", role)

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(box, self.alignment() | Qt.TextFlag.TextSingleLine, text)


def button(text: str, explanation: str, on_click: Callable[[], object], primary: bool = False) -> QPushButton:
    def press() -> None:
        # If the click hides or disables it, Qt would hand the focus, and so the keys, to some other control.
        if widget.underMouse():
            widget.clearFocus()
        on_click()

    widget = QPushButton(text.replace("&", "&&"), autoDefault=False)
    widget.setProperty("role", "primary" if primary else "")
    widget.clicked.connect(press)
    return explain(widget, text, explanation)


def row(*parts: Part, margin: Margin = 0, gap: int = theme.GAP) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin, gap)


def column(*parts: Part, margin: Margin = 0, gap: int = theme.GAP) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin, gap)


def labelled(rows: Mapping[str, QWidget | QLayout]) -> QFormLayout:
    """Sets each control beside its label. A check box has its own."""
    form = QFormLayout()
    form.setContentsMargins(0, 0, 0, 0)
    for text, control in rows.items():
        form.addRow(control) if isinstance(control, QCheckBox) else form.addRow(label(text), control)
    return form


def panel(layout: QLayout, role: str = "") -> QFrame:
    """A widget around a layout. The role "paper" gives it a picture's background."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def scrolling(widget: QWidget) -> QScrollArea:
    """Lets a widget scroll when it needs more height than there is."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    for part in (widget, area.viewport()):
        part.setAutoFillBackground(False)
    return area


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...], margin: Margin, gap: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(*(margin * 2 if isinstance(margin, tuple) else [margin] * 4))
    box.setSpacing(gap)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box
