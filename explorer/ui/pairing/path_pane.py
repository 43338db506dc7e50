"""Draws the path through both documents, and says why the chosen sentences were paired."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from explorer.engine.arrays import Float64
from explorer.engine.corpus.languages import side_names
from explorer.ui import theme
from explorer.ui.pairing.state import PairingState
from explorer.ui.pictures.plot import Axes, Plot, Series
from explorer.ui.widgets.basics import column, label, readout
from explorer.ui.widgets.table import Column, Table

_MARKS = 2000  # More would only cover one another.
_EVIDENCE = {"lengths": "Lengths", "words": "Words", "boundaries": "How they end", "meaning": "Encoder"}
_KEY = "A level or upright stretch is on one side only. Dots are doubtful places, and diamonds are pins."
_ODDS = "The logarithm of how much likelier this is in a translation than in unrelated text."


class PathPlot(Plot):
    def __init__(self, state: PairingState) -> None:
        super().__init__("Path")
        self._state = state
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        state.changed.connect(lambda: self._show_path() if state.paired else None)
        state.moved.connect(self.update)

    def _show_path(self) -> None:
        paired, path = self._state.shown, self._state.pairing.found.path
        source, target = side_names(*paired.languages)
        self.titles = f"{source} sentences", f"{target} sentences"
        turns = np.flatnonzero(np.diff(path, n=2, axis=0).any(axis=1)) + 1
        corners = path[[0, *turns[:: len(turns) // _MARKS + 1], -1]]
        doubts = self._middles()[paired.is_doubtful]
        doubts = doubts[:: len(doubts) // _MARKS + 1]
        pins = np.array(paired.pairing.pins).reshape(-1, 2, 2).mean(axis=1)
        self.show_series(
            Series(corners[:, 1], corners[:, 0], "ink", width=1.5),
            Series(doubts[:, 1], doubts[:, 0], "loss", "dots", width=1.3),
            Series(pins[:, 1], pins[:, 0], "reference", "diamonds"),
        )

    def draw_data(self, painter: QPainter, axes: Axes) -> None:
        super().draw_data(painter, axes)
        if self._state.paired:
            x, y = np.mean(self._state.bead, axis=0)
            painter.setPen(theme.pen("probability", 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(axes.x(x), axes.y(y)), 7, 7)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._state.paired and event.buttons() & Qt.MouseButton.LeftButton:
            (xs, ys), point = self._middles().T, event.position()
            distances = np.hypot(self.axes.x(xs) - point.x(), self.axes.y(ys) - point.y())
            self._state.go_to_row(int(distances.argmin()))

    def _middles(self) -> Float64:
        """Gives where each bead is drawn: (beads, 2)."""
        path = self._state.pairing.found.path
        return (path[:-1] + path[1:]) / 2


class PathPane(QWidget):
    def __init__(self, state: PairingState) -> None:
        super().__init__()
        self._state = state
        self._verdict = readout("Verdict", "How sure the chosen row is.")
        self._evidence = Table("Evidence")
        self._evidence.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._verdict.setMinimumHeight(3 * self.fontMetrics().height())
        path = label("The path through both documents", "heading"), (PathPlot(state), 1)
        chosen = label("The chosen row", "heading"), self._verdict, self._evidence
        self.setLayout(column(*path, label(_KEY, "muted", True), *chosen))
        self.setFixedWidth(round(280 * theme.text_scale()))
        state.changed.connect(lambda: self.setVisible(bool(state.paired)))
        state.moved.connect(self._explain)

    def _explain(self) -> None:
        state = self._state
        odds, kinds = state.pairing.model.explain(state.bead), list(state.pairing.model.kinds)
        columns = [
            Column("Evidence", lambda n: _EVIDENCE[kinds[n]]),
            Column("Log odds", lambda n: odds.get(kinds[n]), _ODDS, "+.1f", 8),
        ]
        self._evidence.show_rows(columns, range(len(kinds)))
        self._evidence.fit_rows(len(kinds))
        self._verdict.setText(_verdict(state))


def _verdict(state: PairingState) -> str:
    bead, found = state.bead, state.pairing.found
    shape = f"{len(bead.side(0))} to {len(bead.side(1))}" if bead.is_pair else "No partner"
    if state.shown.is_dropped[state.row]:
        return f"{shape}. You dropped this, so it is left out."
    if state.shown.is_untranslated[state.row]:
        return f"{shape}. It has nothing to translate, so it is left out. Pin it to keep it."
    if bead in state.pairing.pins:
        return f"{shape}. You pinned this, so it stays."
    if state.pairing.part_of(bead) in state.pairing.unrelated:
        return f"{shape}. These documents do not seem to be translations."
    text = f"{shape}, with probability {found.probabilities[state.row]:.2f}."
    if found.odds[state.row] < 0:
        return f"{text} The sides fit badly, and only their place pairs them."
    return f"{text} Another reading is possible." if state.pairing.is_doubtful[state.row] else text
