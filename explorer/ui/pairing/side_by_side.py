"""Shows the two documents side by side, a bead to a row, with a cursor on one of its sentences."""

import re
from functools import partial

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QTableView

from explorer.engine.sentences.prose import Break
from explorer.ui import theme
from explorer.ui.pairing.state import PairingState, Sentence
from explorer.ui.pictures.canvas import painting
from explorer.ui.pictures.text import RIGHT, write
from explorer.ui.pictures.words import Span, Words
from explorer.ui.widgets.table import Column, Table

_Key = Qt.Key
_TEXTS, _SIGNS = (1, 4), 2  # columns. The one before a side's text has its sentences' numbers.
_ROWS = {_Key.Key_Up: -1, _Key.Key_Down: 1, _Key.Key_PageUp: -10, _Key.Key_PageDown: 10}
_ROWS |= {_Key.Key_Home: -(10**9), _Key.Key_End: 10**9}
_SIDES = {_Key.Key_Left: 0, _Key.Key_Right: 1}
_ENTER = _Key.Key_Return, _Key.Key_Enter


class SideBySide(Table):
    most_lines = 20

    def __init__(self, state: PairingState) -> None:
        super().__init__("Documents", header=False)
        self._state = state
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)  # The state has it.
        state.changed.connect(self._list)
        state.moved.connect(self._follow)

    def centre_of(self, side: int, sentence: int) -> QPoint:
        return self._boxes(self._state.pairing.bead_at(side, sentence))[side, sentence].center().toPoint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with painting(self.viewport()) as painter:
            for row in range(max(self.rowAt(0), 0), self.rowAt(event.rect().bottom()) + 1 or len(self.ids)):
                self._draw_behind(painter, row)
        super().paintEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, state = event.position(), self._state
        if (row := self.rowAt(int(point.y()))) >= 0:
            side, boxes = point.x() > self.viewport().width() / 2, self._boxes(row)
            nearest = min(boxes, key=lambda each: (each[0] != side, boxes[each].bottom() < point.y(), each))
            state.in_turn(partial(state.go, *nearest, _has_shift(event)))
            state.in_turn(state.choose)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        state, key = self._state, _Key(event.key())
        if key in _ROWS:
            state.in_turn(partial(state.step, _ROWS[key], _has_shift(event)))
        elif key in _SIDES:
            state.in_turn(lambda: state.go_to_row(state.row, _SIDES[key]))
        elif state.paired and (key in _ENTER or key == _Key.Key_Delete):
            state.in_turn(state.choose if key in _ENTER else state.toggle_drop)
        elif key == _Key.Key_Escape and state.seeking:
            state.in_turn(state.seek)
        else:
            event.ignore()

    def _list(self) -> None:
        """Lists the beads again, and keeps the place."""
        state, top = self._state, self.rowAt(0)
        digits = len(str(max(map(len, state.pairing.sides)))) if state.paired else 1
        source, target = (Column("", lambda row: None, lines=partial(self._lines, side)) for side in (0, 1))
        numbers, signs = (Column("", lambda row: None, digits=width) for width in (digits, 4))
        count = len(state.pairing.beads) if state.paired else 0
        self.show_rows([numbers, source, signs, numbers, target], range(count))
        QTableView.scrollTo(self, self.model().index(top, 0), QTableView.ScrollHint.PositionAtTop)

    def _follow(self) -> None:
        """Scrolls the cursor into view, with a little of what follows it."""
        state, bar = self._state, self.verticalScrollBar()
        self.scrollTo(self.model().index(state.row, 0))
        box, room = self._boxes(state.row)[state.cursor].toRect(), self.viewport().height()
        hidden = max(0, box.bottom() + 3 * self.fontMetrics().height() - room)
        bar.setValue(bar.value() + min(hidden, box.top()))
        self.setAccessibleDescription(state.pairing.sides[state.cursor[0]].sentences[state.cursor[1]])
        self.viewport().update()

    def _lines(self, side: int, row: int) -> list[Words]:
        """Gives a side's sentences, with what is being searched for marked."""
        state, prose, lines = self._state, self._state.pairing.sides[side], list[Words]()
        color, struck = "ink" if state.shown.is_kept[row] else "muted", bool(state.shown.is_dropped[row])
        for sentence in state.pairing.beads[row].side(side):
            text, is_heading = prose.sentences[sentence], prose.breaks[sentence] is Break.HEADING
            pieces = re.split(f"(?i)({re.escape(state.sought)})", text) if state.sought else [text]
            style = partial(Span, color=color, bold=is_heading, struck=struck)
            lines.append([style(piece, fill="probability" * (n % 2)) for n, piece in enumerate(pieces)])
        return lines or [[Span("—", "muted")]]

    def _cell(self, row: int, column: int) -> QRectF:
        return QRectF(self.visualRect(self.model().index(row, column)))

    def _boxes(self, row: int) -> dict[Sentence, QRectF]:
        """Finds where each sentence of a row is written, with its number."""
        boxes = {}
        for side, column in enumerate(_TEXTS):
            cell, texts = self._cell(row, column - 1) | self._cell(row, column), self.texts(row, column)
            top = cell.center().y() - sum(text.height for text in texts) / 2
            for sentence, text in zip(self._state.pairing.beads[row].side(side), texts, strict=False):
                boxes[side, sentence] = QRectF(cell.left() + 3, top, cell.width() - 5, text.height)
                top += text.height
        return boxes

    def _draw_behind(self, painter: QPainter, row: int) -> None:
        state, line = self._state, self.fontMetrics().height()
        box, is_current = self._cell(row, 0) | self._cell(row, _TEXTS[1]), row in state.rows
        if is_current or state.shown.is_doubtful[row]:
            painter.fillRect(box, theme.color("selection" if is_current else "warning"))
        painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), theme.color("line"))
        (name, color), middle = self._sign(row), self._cell(row, _SIGNS).center()
        place = QRectF(middle.x() - line / 2, middle.y() - line / 2, line, line)
        theme.icon(name, theme.color(color).name()).paint(painter, place.toRect())
        for sentence, box in self._boxes(row).items():
            number = QRectF(box.left(), box.top(), self.columnWidth(0) - 6, line)
            write(painter, number, str(sentence[1] + 1), "muted", RIGHT)
            if (is_sought := sentence == state.seeking) or sentence == state.cursor:
                painter.setPen(theme.pen("reference" if is_sought else "probability", 1.5, dashed=is_sought))
                painter.drawRoundedRect(box.adjusted(0, -1, 0, 1), 4, 4)

    def _sign(self, row: int) -> tuple[str, str]:
        """Names the icon between a row's sides, and its colour."""
        paired, bead = self._state.shown, self._state.pairing.beads[row]
        if paired.is_dropped[row] or paired.is_untranslated[row]:
            return "close" if paired.is_dropped[row] else "equal", "muted"
        if bead in paired.decisions.pins:
            return "pin", "reference"
        if paired.is_doubtful[row]:
            return "help-circle-outline", "loss"
        return "arrow-left-right" if bead.is_pair else "link-variant-off", "muted"


def _has_shift(event: QKeyEvent | QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
