"""The field in which a sentence is typed. It wraps, grows with its text, and translates at each pause."""

from math import ceil

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit

from explorer.ui.pictures.text import Text
from explorer.ui.session import Session
from explorer.ui.widgets.basics import explain

_PAUSE = 350  # milliseconds
_MOST_LINES = 5  # A paragraph with more scrolls.


class WrappingField(QPlainTextEdit):
    """Takes one line of text, and grows to show it whole."""

    returned = Signal()

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        self.document().contentsChanged.connect(self._fit)
        self._fit()

    def text(self) -> str:
        return " ".join(self.toPlainText().splitlines()).strip()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.returned.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        margins = 2 * self.document().documentMargin()
        width, frame = self.viewport().width() - margins - 2, self.contentsMargins()
        text = Text(self.toPlainText() or " ", self.font(), width, leading=1.06, most_lines=_MOST_LINES)
        self.setFixedHeight(ceil(text.height + margins) + frame.top() + frame.bottom())


class SentenceField(WrappingField):
    entered = Signal()  # The user has finished the sentence, which is now the place's.

    def __init__(self, session: Session) -> None:
        super().__init__("Type a sentence")
        explain(self, "Sentence to translate", "It is translated as you type. Enter adds it to your list.")
        self._session, self._is_edited = session, False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self._take_text)
        self.textChanged.connect(self._pause.start)
        self.returned.connect(self._enter)
        session.moved.connect(self._follow)
        session.opened.connect(self._pause.stop)
        self._follow()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._enter()

    def _take_text(self) -> None:
        self._pause.stop()
        self._is_edited = True
        if self.text() and self.text() != self._session.place.sentence.strip():
            self._session.go(sentence=self.text(), candidate="")

    def _enter(self) -> None:
        if self._pause.isActive():
            self._take_text()
        if self._is_edited and self.text():
            self.entered.emit()
        self._is_edited = False
        self._follow()

    def _follow(self) -> None:
        if self.text() != (sentence := self._session.place.sentence).strip() and not self._pause.isActive():
            with QSignalBlocker(self):
                self.setPlainText(sentence)
            self._is_edited = False
