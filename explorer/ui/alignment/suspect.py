"""A suspect pair: the card that says what is wrong with it, and the dialog in which the user retypes it."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QSyntaxHighlighter, QTextCursor
from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QWidget

from explorer.engine.corpus.corpus import Side
from explorer.engine.corpus.inline_codes import INLINE_CODE, misplaced_code
from explorer.engine.corpus.languages import corpus_names
from explorer.project.cleaning.checks import CHECKS, Decision, current_text, decision_on, with_repeats
from explorer.project.cleaning.edits import lines_as_read
from explorer.project.state import Project
from explorer.ui import theme
from explorer.ui.alignment.state import retype
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.words import Span, marked
from explorer.ui.session import Session
from explorer.ui.widgets.basics import STRETCH, Part, button, column, explain, label, readout, row, say
from explorer.ui.widgets.dialogs import FormDialog

_MOST_BUTTONS = 8  # Any code can be typed too.
_MOST_CHARACTERS = 400  # of a side; the editor shows them all
_MOST_FAULTS = 3
_GUILTY = Span(color="loss", bold=True, fill="loss", underlined=True)
_DECISIONS = {  # on the card, in the list, and the colour there
    Decision.NONE: ("", "", "loss"),
    Decision.KEPT: ("Kept.", "✓ kept", "gain"),
    Decision.REJECTED: ("Rejected.", "× rejected", "muted"),
    Decision.EDITED: ("Edited. Rebuild to align the new text.", "✓ edited", "gain"),
}


class FaultCard(QWidget):
    """Shows the pair whole, with its guilty words marked, and what the user can decide."""

    def __init__(self, commands: Sequence[QAction]) -> None:
        super().__init__()
        self._names = [label(role="muted") for _ in range(2)]
        self._sides = [Chalkboard(f"Checked {role}", largest=1) for role in ("source", "target")]
        grid = QFormLayout(verticalSpacing=0)
        for name, side in zip(self._names, self._sides, strict=True):
            grid.addRow(name, side)
        self._faults = readout("Faults", "What the checks find wrong.", "error")
        self._decision = readout("Decision", "What you have decided.", "muted")
        buttons = []
        for each in commands:
            key = each.shortcut().toString()
            made = button(each.iconText(), f"In the list, press {key}.", each.trigger)
            made.setText(f"{each.iconText()} ({key})")
            made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keys with the list.
            buttons.append(made)
        self.setLayout(column(row(*buttons, (self._decision, 1)), grid, self._faults, gap=6))

    def show_pair(self, project: Project, pair: int) -> None:
        checks = project[CHECKS]
        faults, corpus = checks.faults.get(pair, ()), checks.corpus
        for n, side in enumerate(corpus.sides):
            self._names[n].setText(corpus_names(corpus)[n])
            self._sides[n].show_words(guilty_words(side, pair, {at for f in faults for at in f.tokens[n]}))
        lines = [_as_sentence(fault.reason) for fault in faults[:_MOST_FAULTS]]
        if others := faults[_MOST_FAULTS:]:
            lines.append(f"Also: {', '.join(fault.kind for fault in others)}.")
        say(self._faults, "\n".join(lines))
        times = len(with_repeats(project, pair))
        notes = "No fault found." * (not faults), _DECISIONS[decision_on(project, pair)][0]
        self._decision.setText(" ".join([*notes, f"It stands for {times:,} pairs." * (times > 1)]).strip())


def suspect_remark(project: Project, pair: int) -> tuple[str, str]:
    """Gives the line under a suspect in the list, and its colour."""
    faults = checks.faults.get(pair, ()) if (checks := project.get(CHECKS)) else ()
    (_, decision, color), times = _DECISIONS[decision_on(project, pair)], len(with_repeats(project, pair))
    kinds = ", ".join(dict.fromkeys(fault.kind for fault in faults))
    return " · ".join(filter(None, (decision, kinds, f"{times:,} times" * (times > 1)))), color


def _as_sentence(reason: str) -> str:
    return f"{reason[0].upper()}{reason[1:]}{'' if reason.endswith('…') else '.'}"


def guilty_words(side: Side, pair: int, guilty: Collection[int]) -> list[Span | str]:
    """Marks some tokens of a line. Of a long line, it gives the part about the first of them."""
    line, spans = side.lines[pair], [span for n, span in enumerate(side.spans(pair)) if n in guilty]
    first = spans[0][0] - _MOST_CHARACTERS // 2 if spans else 0
    at = max(min(first, len(line) - _MOST_CHARACTERS), 0)
    words = marked(line[at : at + _MOST_CHARACTERS], ((a - at, b - at) for a, b in spans), _GUILTY)
    return ["… " * bool(at), *words, " …" * (at + _MOST_CHARACTERS < len(line))]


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
            parts.append(label(_as_sentence(reasons), "error", wrap=True))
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
