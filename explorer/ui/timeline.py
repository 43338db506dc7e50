"""The steps of an algorithm, and which one is shown. The transport bar drives the current view's."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal


class Timeline(QObject):
    changed = Signal()  # the steps or the position
    moved = Signal(int)  # the user went to this step
    more_requested = Signal()  # the user stepped past the end: compute a step, then call `show_steps`

    def __init__(self, parent: QObject, milliseconds_a_step: int = 700) -> None:
        super().__init__(parent)
        self.milliseconds_a_step = milliseconds_a_step
        self.labels: Sequence[str] = ()
        self.position = 0
        self.can_extend = False

    @property
    def at_end(self) -> bool:
        return self.position >= len(self.labels) - 1

    def show_steps(self, labels: Sequence[str], position: int, can_extend: bool = False) -> None:
        """For the view to call. It does not emit `moved`."""
        self.labels, self.can_extend = labels, can_extend
        self.position = self._clamped(position)
        self.changed.emit()

    def go(self, position: int) -> None:
        if self._clamped(position) != self.position:
            self.position = self._clamped(position)
            self.changed.emit()
            self.moved.emit(self.position)

    def step_forward(self) -> None:
        if not self.at_end:
            self.go(self.position + 1)
        elif self.can_extend:
            self.more_requested.emit()

    def _clamped(self, position: int) -> int:
        return max(0, min(position, len(self.labels) - 1))
