"""The user's work on a pairing is their decisions. The pairing on show follows them, a moment later."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from explorer.engine.sentences.beads import Bead
from explorer.engine.sentences.pairing import Pairing, pinning
from explorer.project.pairing import Decisions, PairedDocuments
from explorer.ui.jobs import Jobs

Sentence = tuple[int, int]  # its side, and its number there
Change = tuple[Decisions, Sentence, Sentence]  # the decisions to go to, and the rows that were chosen


class PairingState(QObject):
    changed = Signal()
    moved = Signal()  # the cursor
    decided = Signal()
    told = Signal(str)  # what a command did

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._waiting: deque[Callable[[], object]] = deque()
        self.sought = ""  # text, in lower case
        self.show(None)

    def show(self, paired: PairedDocuments | None) -> None:
        """Starts afresh."""
        self.stop()
        self.paired, self.decisions = paired, paired.decisions if paired else Decisions()
        self.cursor: Sentence = 0, 0
        self.anchor = self.cursor  # The rows from here to the cursor are chosen.
        self.seeking: Sentence | None = None  # The next sentence chosen on the other side is its translation.
        self.behind, self.ahead = list[Change](), list[Change]()  # for Undo and Redo
        self.changed.emit()
        if paired:
            self.go_to_row(0)

    @property
    def shown(self) -> PairedDocuments:
        assert self.paired
        return self.paired

    @property
    def pairing(self) -> Pairing:
        return self.shown.pairing

    @property
    def row(self) -> int:
        return self.pairing.bead_at(*self.cursor)

    @property
    def rows(self) -> range:
        first, last = sorted((self.row, self.pairing.bead_at(*self.anchor)))
        return range(first, last + 1)

    @property
    def bead(self) -> Bead:
        return self.pairing.beads[self.row]

    def stop(self) -> None:
        self._waiting.clear()
        self._jobs.cancel(self)

    def in_turn(self, command: Callable[[], object]) -> None:
        """Runs a command once the rows show every earlier one, so that quick keys reach the rows meant."""
        if self.paired:
            self._waiting.append(command)
            self._catch_up()

    def go(self, side: int, sentence: int, extend: bool = False) -> None:
        self.cursor = side, sentence
        self.anchor = self.anchor if extend else self.cursor
        self.moved.emit()

    def go_to_row(self, row: int, side: int = 0, extend: bool = False) -> None:
        bead = self.pairing.beads[min(max(row, 0), len(self.pairing.beads) - 1)]
        side = side if bead.side(side) else 1 - side
        self.go(side, bead.start[side], extend)

    def step(self, rows: int, extend: bool) -> None:
        """Moves the cursor. A step of one goes through the sentences of a row, unless it chooses rows."""
        side, sentence = self.cursor
        if abs(rows) == 1 and sentence + rows in self.bead.side(side) and not extend:
            self.go(side, sentence + rows)
        else:
            self.go_to_row(self.row + rows, side, extend)

    def go_to_doubt(self, step: int) -> None:
        """Goes to the next doubtful place, or with -1 the previous. After the last comes the first."""
        if len(rows := np.flatnonzero(self.shown.is_doubtful)):
            place = np.searchsorted(rows, self.row, "right" if step > 0 else "left") - (step < 0)
            self.go_to_row(int(rows[place % len(rows)]))

    def find(self, text: str, step: int) -> None:
        """Goes to the next row with some text, or with -1 the previous. With 0, the present one will do."""
        self.sought, beads, sides = text.lower(), self.pairing.beads, self.pairing.sides
        ahead = chain(range(self.row + step, len(beads)), range(self.row + step))
        rows = ahead if step >= 0 else range(self.row - 1, self.row - 1 - len(beads), -1)
        sentences = ((side, n) for row in rows for side in (0, 1) for n in beads[row].side(side))
        hits = (each for each in sentences if self.sought in sides[each[0]].sentences[each[1]].lower())
        found = next(hits, None) if text else self.cursor
        self.told.emit("" if found else f"No sentence has “{text}”.")
        self.go(*(found or self.cursor))

    def toggle_pin(self) -> None:
        if (bead := self.bead) in self.decisions.pins:
            self.decide(pins=tuple(pin for pin in self.decisions.pins if pin != bead))
        else:
            self._pin(bead)

    def merge(self) -> None:
        """Joins the chosen rows, or a single one and the next."""
        if len(beads := self.pairing.beads[self.rows.start :][: max(2, len(self.rows))]) > 1:
            self._pin(Bead(beads[0].start, beads[-1].stop))

    def split(self) -> None:
        """Cuts the bead before the cursor's sentence, or after it if that is the first."""
        (side, sentence), bead = self.cursor, self.bead
        self._pin(*self.pairing.halves(bead, side, max(sentence, bead.start[side] + 1)))

    def toggle_drop(self) -> None:
        """Leaves the chosen rows out, or takes them back if they are."""
        sentences = frozenset(range(*self.pairing.found.path[[self.rows.start, self.rows.stop], 0]))
        dropped = self.decisions.dropped
        self.decide(dropped=dropped - sentences if self.is_dropped else dropped | sentences)

    @property
    def is_dropped(self) -> bool:
        dropped = self.shown.is_dropped[self.rows]
        return bool(dropped.any() and (dropped == self.pairing.found.is_pair[self.rows]).all())

    def seek(self) -> None:
        self.seeking = None if self.seeking else self.cursor
        self.moved.emit()

    def choose(self) -> None:
        """Takes the cursor's sentence for the translation that is being sought."""
        if self.seeking and self.seeking[0] != self.cursor[0]:
            (_, i), (_, j) = sorted((self.seeking, self.cursor))
            self.seeking = None
            self._pin(Bead((i, j), (i + 1, j + 1)))

    def decide(self, **changes: Any) -> None:
        if (decisions := replace(self.decisions, **changes)) != self.decisions:
            self.ahead = [(decisions, self.anchor, self.cursor)]
            self.redo()

    def undo(self) -> None:
        self._retrace(self.behind, self.ahead)

    def redo(self) -> None:
        self._retrace(self.ahead, self.behind)

    def _pin(self, *beads: Bead) -> None:
        self.decide(pins=pinning(self.decisions.pins, beads))

    def _retrace(self, towards: list[Change], away: list[Change]) -> None:
        def done(paired: PairedDocuments) -> None:
            before, self.paired = self.pairing, paired
            self.changed.emit()
            self.moved.emit()
            others = {bead for bead in self.pairing.beads if bead.is_pair} - {*before.beads, *decisions.pins}
            self.told.emit(f"Pins: {len(decisions.pins):,}. Other pairs that changed: {len(others):,}.")
            self._catch_up()

        if towards:
            decisions, self.anchor, self.cursor = towards.pop()
            away.append((self.decisions, self.anchor, self.cursor))
            self.decisions = decisions
            self._jobs.start(self, "Pairing around the pins", self.shown.decided(decisions), done)
            self.decided.emit()

    def _catch_up(self) -> None:
        while self._waiting and self not in self._jobs.running:
            self._waiting.popleft()()
