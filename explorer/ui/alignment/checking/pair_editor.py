"""The dialog in which the user retypes a pair, and places its inline codes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QSyntaxHighlighter, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from explorer.engine.corpus.inline_codes import INLINE_CODE, misplaced_code
from explorer.engine.corpus.languages import corpus_names
from explorer.project.cleaning.checks import CHECKS, current_text
from explorer.project.cleaning.edits import lines_as_read
from explorer.ui import theme
from explorer.ui.alignment.checking.fault_card import as_sentence
from explorer.ui.alignment.state import retype
from explorer.ui.session import Session
from explorer.ui.widgets.basics import STRETCH, Part, button, explain, label, readout, row
from explorer.ui.widgets.dialogs import FormDialog

_MOST_BUTTONS = 8  # Any code can be typed too.


class PairEditor(FormDialog):
    def __init__(self, parent: QWidget, session: Session, pairs: Sequence[int]) -> None:
        """The first pair is shown, and the others are its repeats."""
        pair, project = pairs[0], session.project
        others = f", and {len(pairs) - 1:,} like it" * (len(pairs) > 1)
        super().__init__(parent, f"Edit pair {pair + 1:,}{others}")
        self._session, self._pairs = session, pairs
        self._read = [lines[pair] for lines in lines_as_read(project)]
        self._fields = [_SentenceField(text) for text in current_text(project, pair)]
        parts: list[Part] = []
        if (checks := project.get(CHECKS)) and (reasons := checks.reasons(pair)):
            parts.append(label(as_sentence(reasons), "error", wrap=True))
        names = corpus_names(project.corpus)
        for field, name, role in zip(self._fields, names, ("Source", "Target"), strict=True):
            parts += [label(name, "heading"), explain(field, f"{role} text", "Enter saves the pair.")]
        codes = list(dict.fromkeys(INLINE_CODE.findall(" ".join(self._read))))[:_MOST_BUTTONS]
        inserts = [button(code, "Puts this at the cursor.", partial(self._insert, code)) for code in codes]
        for each in inserts:
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        if inserts:
            note = "These stand for the file's formatting and placeholders. Each is written where you put it."
            parts += [row(*inserts, STRETCH), label(note, "muted", wrap=True)]
        self._problem = readout("Problem", role="error")
        save = button("Save", "Keeps the pair with this text.", self._save, primary=True)
        restore = button("As it was read", "Brings back the text of the file.", self._restore)
        self.arrange([*parts, self._problem], [restore], save)
        self.resize(40 * self.fontMetrics().height(), 22 * self.fontMetrics().height())
        self._fields[1].setFocus()

    def _insert(self, code: str) -> None:
        """Moves a code to the cursor, in the side that is being typed."""
        field = self._fields[not self._fields[0].hasFocus()]
        field.document().find(code, 0).removeSelectedText()
        field.insertPlainText(code)

    def _restore(self) -> None:
        for field, line in zip(self._fields, self._read, strict=True):
            field.start_from(line)

    def _save(self) -> None:
        source, target = texts = [field.text for field in self._fields]
        changed = (text for text, read in zip(texts, self._read, strict=True) if text != read)
        self._problem.setText(" ".join(misplaced_code(text, self._read) for text in changed).strip())
        if not self._problem.text():
            retype(self._session, self._pairs[0], source, target, self._pairs[1:])
            self.accept()


class _CodeColor(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for code in INLINE_CODE.finditer(text):
            start = len(text[: code.start()].encode("utf-16-le", "replace")) // 2  # as Qt counts
            self.setFormat(start, len(code[0]), theme.color("probability"))


class _SentenceField(QPlainTextEdit):
    def __init__(self, text: str) -> None:
        super().__init__(tabChangesFocus=True)
        _CodeColor(self.document())
        self.start_from(text)

    def start_from(self, text: str) -> None:
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self._given, self._held = text, self.document().toRawText()

    @property
    def text(self) -> str:
        """Unlike `toPlainText`, this keeps no-break spaces, and leaves untouched text exactly as it was."""
        typed = self.document().toRawText()
        return self._given if typed == self._held else typed.replace("\u2029", "\n")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()  # It goes on to the dialog's default button.
        else:
            super().keyPressEvent(event)
