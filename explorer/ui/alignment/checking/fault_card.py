"""The card shows a pair whole, with its guilty words marked, what is wrong, and what the user can decide."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFormLayout, QWidget

from explorer.engine.corpus.corpus import Side
from explorer.engine.corpus.languages import corpus_names
from explorer.project.cleaning.checks import CHECKS, Decision, decision_on, with_repeats
from explorer.project.state import Project
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.words import Span, marked
from explorer.ui.widgets.basics import button, column, label, readout, row, say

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
        lines = [as_sentence(fault.reason) for fault in faults[:_MOST_FAULTS]]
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


def as_sentence(reason: str) -> str:
    return f"{reason[0].upper()}{reason[1:]}{'' if reason.endswith('…') else '.'}"


def guilty_words(side: Side, pair: int, guilty: Collection[int]) -> list[Span | str]:
    """Marks some tokens of a line. Of a long line, it gives the part about the first of them."""
    line, spans = side.lines[pair], [span for n, span in enumerate(side.spans(pair)) if n in guilty]
    first = spans[0][0] - _MOST_CHARACTERS // 2 if spans else 0
    at = max(min(first, len(line) - _MOST_CHARACTERS), 0)
    words = marked(line[at : at + _MOST_CHARACTERS], ((a - at, b - at) for a, b in spans), _GUILTY)
    return ["… " * bool(at), *words, " …" * (at + _MOST_CHARACTERS < len(line))]
