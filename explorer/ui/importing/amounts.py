"""How many pairs to take, and how many of them to set aside."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QSpinBox, QWidget

from explorer.project.importing import ImportOptions
from explorer.ui.importing.choice_box import ChoiceBox
from explorer.ui.widgets.basics import STRETCH, explain, label, row

_TAKING = {"all": "All pairs", "first": "The first", "random": "At random"}
_USUAL_SET = 1000


class Amounts(QWidget):
    def __init__(self, can_set_aside: bool) -> None:
        super().__init__()
        self._found = 0
        self._taking = ChoiceBox("Take", "Whether to use the whole corpus or a part of it.", self._update)
        self._taking.offer(_TAKING, "all")
        self._limit = _count("Pairs to take", "How many pairs to take.", 1)
        self._limit.setValue(10_000)
        self._aside = explain(
            QCheckBox("Set aside"),
            "Set aside",
            "Keeps random pairs out of training, so that this one corpus also serves for tuning and testing.",
        )
        self._aside.toggled.connect(self._suggest)
        self._development = _count("Pairs for tuning", "The weights are tuned on these.", 0)
        self._held_out = _count("Pairs for testing", "These give a score that tuning has not seen.", 0)
        aside = self._aside, self._development, label("for tuning and"), self._held_out, label("for testing")
        self.setLayout(row(label("Take"), self._taking, self._limit, STRETCH, *aside))
        for widget in aside:
            widget.setVisible(can_set_aside)
        self._update()

    def applied_to(self, options: ImportOptions) -> ImportOptions:
        if self._taking.value != "all":
            options = replace(options, limit=self._limit.value(), at_random=self._taking.value == "random")
        if self._aside.isChecked():
            options = replace(options, development=self._development.value(), held_out=self._held_out.value())
        return options

    def expect(self, pairs: int) -> None:
        """The corpus has at least this many."""
        self._found = pairs

    def offer_sample(self, pairs: int) -> None:
        self._taking.choose("random")
        self._limit.setValue(pairs)
        self._update()

    def _suggest(self) -> None:
        pairs = self._found if self._taking.value == "all" else min(self._found, self._limit.value())
        for count in (self._development, self._held_out):
            count.setValue(max(1, min(_USUAL_SET, pairs // 10)) if self._aside.isChecked() else 0)
        self._update()

    def _update(self) -> None:
        self._limit.setEnabled(self._taking.value != "all")
        for count in (self._development, self._held_out):
            count.setEnabled(self._aside.isChecked())


def _count(name: str, explanation: str, minimum: int) -> QSpinBox:
    box = QSpinBox(minimum=minimum, maximum=99_999_999)
    box.setGroupSeparatorShown(True)
    return explain(box, name, explanation)
