"""Controls that are made, explained and wired in one call. What the program shows in them calls nothing."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal, SignalInstance
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QLineEdit, QSlider, QSpinBox, QWidget

from explorer.ui.widgets.basics import explain

Slot = Callable[..., object] | SignalInstance | None  # It may take the new value, or nothing.
Options = Mapping[Any, str] | Iterable[str]  # values with their texts, or texts that are their own values

_SAME = object()


class Choice(QComboBox):
    """A list of values to choose from. It is as wide as the longest, unless it is given some `letters`."""

    chosen = Signal(object)

    def __init__(
        self, name: str, explanation: str, on_choice: Slot = None, options: Options = (), letters: int = 0
    ) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=letters)
        to = QComboBox.SizeAdjustPolicy
        self.setSizeAdjustPolicy(to.AdjustToMinimumContentsLengthWithIcon if letters else to.AdjustToContents)
        self.options: dict[Any, str] = {}
        explain(self, name, explanation).offer(options)
        self.activated.connect(lambda: self.chosen.emit(self.value))
        if on_choice:
            self.chosen.connect(on_choice)

    @property
    def value(self) -> Any:
        return list(self.options)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Options, value: object = _SAME) -> None:
        """Without a `value`, the choice stays if it is still offered, and is otherwise the first."""
        options = dict(options) if isinstance(options, Mapping) else {text: text for text in options}
        if value is _SAME:
            value = self.value if self.value in options else next(iter(options), None)
        if [*options.items()] != [*self.options.items()]:
            self.options = options
            self.clear()
            self.addItems(list(options.values()))
        self.choose(value)

    def choose(self, value: object) -> None:
        self.setCurrentIndex(list(self.options).index(value) if value in self.options else -1)


def check_box(text: str, explanation: str, on_click: Slot = None, checked: bool = False) -> QCheckBox:
    box = QCheckBox(text.replace("&", "&&"))
    box.setChecked(checked)
    if on_click:
        box.clicked[bool].connect(on_click)  # type: ignore[index]
    return explain(box, text, explanation)


def text_field(
    name: str, explanation: str, hint: str = "", on_change: Slot = None, on_enter: Slot = None
) -> QLineEdit:
    """A line to type in. One that acts `on_change`, as a search does, has a button that empties it."""
    field = QLineEdit(placeholderText=hint, clearButtonEnabled=bool(on_change))
    for signal, slot in ((field.textChanged, on_change), (field.returnPressed, on_enter)):
        if slot:
            signal.connect(slot)
    return explain(field, name, explanation)


def spin_box(
    name: str, explanation: str, limits: tuple[float, float], on_change: Slot = None, **look: Any
) -> Any:
    """A whole number, unless its `look`, which is Qt's properties, has `decimals`."""
    box: Any = (QDoubleSpinBox if "decimals" in look else QSpinBox)(**look)
    box.setKeyboardTracking(not on_change)
    box.setRange(*limits)
    if on_change:
        box.valueChanged.connect(on_change)
    return explain(box, name, explanation)


def slider(name: str, explanation: str, limits: tuple[int, int], on_change: Slot) -> QSlider:
    made = QSlider(Qt.Orientation.Horizontal)
    made.setRange(*limits)
    made.valueChanged.connect(on_change)
    return explain(made, name, explanation)


def show_value(control: QWidget, value: Any) -> None:
    """Shows a value without calling back. One that it has is left alone, since the user may be typing."""
    name = str(control.metaObject().userProperty().name())  # Qt's name for what the user edits
    value = round(value, control.decimals()) if isinstance(control, QDoubleSpinBox) else value
    if isinstance(control, Choice):
        control.choose(value)
    elif control.property(name) != value:
        with QSignalBlocker(control):
            control.setProperty(name, value.item() if isinstance(value, np.generic) else value)
        if isinstance(control, QLineEdit) and control.isClearButtonEnabled():  # It too has missed the signal.
            control.setClearButtonEnabled(False)
            control.setClearButtonEnabled(True)
