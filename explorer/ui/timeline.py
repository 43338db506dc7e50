"""The steps of an algorithm, and which one is shown. The transport bar drives the current view's."""

from collections.abc import Container, Sequence

from PySide6.QtCore import QObject, Signal


class Timeline(QObject):
    changed = Signal()  # the steps or the position
    moved = Signal(int)  # the user went to this step

    def __init__(self, parent: QObject, milliseconds_a_step: int = 700) -> None:
        super().__init__(parent)
        self.milliseconds_a_step = milliseconds_a_step
        self.labels: Sequence[str] = ()
        self.position = 0
        self._unchanging: Container[int] = ()

    @property
    def at_end(self) -> bool:
        return self.position >= len(self.labels) - 1

    @property
    def label(self) -> str:
        return self.labels[self.position] if self.labels else ""

    @property
    def previous(self) -> int:
        return max((n for n in self.stops if n < self.position), default=0)

    @property
    def following(self) -> int:
        return min((n for n in self.stops if n > self.position), default=self.position)

    @property
    def stops(self) -> list[int]:
        """The steps that change something, with the first and the last."""
        last = len(self.labels) - 1
        return [n for n in range(last + 1) if n in (0, last) or n not in self._unchanging]

    def show_steps(self, labels: Sequence[str], position: int, unchanging: Container[int] = ()) -> None:
        """Sets the steps, without emitting `moved`. Stepping passes over the `unchanging` ones."""
        self.labels, self._unchanging = labels, unchanging
        self.position = self._clamped(position)
        self.changed.emit()

    def go(self, position: int) -> None:
        if self._clamped(position) != self.position:
            self.position = self._clamped(position)
            self.changed.emit()
            self.moved.emit(self.position)

    def step_forward(self) -> None:
        self.go(self.following)

    def _clamped(self, position: int) -> int:
        return max(0, min(position, len(self.labels) - 1))
