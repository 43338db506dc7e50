"""Editors for an input that is a frozen dataclass of settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from explorer.project.state import Input
from explorer.ui.session import Session
from explorer.ui.widgets.basics import button, labelled
from explorer.ui.widgets.controls import Choice, check_box, show_value, spin_box
from explorer.ui.widgets.dialogs import FormDialog


@dataclass(frozen=True)
class Field:
    """Without choices, the editor follows the type of the default: bool, int or float."""

    attribute: str
    label: str
    explanation: str
    limits: tuple[float, float] | None = None
    choices: Mapping[Any, str] | None = None


class Form(QWidget):
    """Shows some fields of a settings object, and says which the user edits."""

    edited = Signal(object, object)  # the field, and its new value

    def __init__(self, default: object, fields: Sequence[Field]) -> None:
        super().__init__()
        self._editors = {
            each.attribute: self._editor(each, getattr(default, each.attribute)) for each in fields
        }
        self.setLayout(labelled({each.label: self._editors[each.attribute] for each in fields}))

    def show_settings(self, settings: object) -> None:
        for attribute, editor in self._editors.items():
            show_value(editor, getattr(settings, attribute))

    def _editor(self, field: Field, default: object) -> Any:
        edit = partial(self.edited.emit, field)
        if field.choices:
            return Choice(field.label, field.explanation, edit, field.choices)
        if isinstance(default, bool):
            return check_box(field.label, field.explanation, edit)
        look = {} if isinstance(default, int) else {"singleStep": 0.05, "decimals": 3}
        return spin_box(field.label, field.explanation, field.limits or (0, 1_000_000), edit, **look)


class SettingsForm(Form):
    """Changes the project as the user edits, and follows it when it changes otherwise."""

    def __init__(self, session: Session, slot: Input[Any], fields: Sequence[Field]) -> None:
        super().__init__(slot.default, fields)
        self._session, self._slot = session, slot
        self.edited.connect(self._apply)
        session.changed.connect(self._follow)
        self._follow()

    def _apply(self, field: Field, value: object) -> None:
        settings = replace(self._session.project[self._slot], **{field.attribute: value})
        self._session.edit(self._slot, settings, f"Change “{field.label}”")

    def _follow(self) -> None:
        self.show_settings(self._session.project[self._slot])


def edit_settings(
    parent: QWidget, session: Session, slot: Input[Any], title: str, fields: Sequence[Field]
) -> None:
    """Opens a dialog whose changes take effect together, on OK."""
    changes: dict[str, object] = {}

    def restore() -> None:
        changes.update({field.attribute: getattr(slot.default, field.attribute) for field in fields})
        form.show_settings(slot.default)

    def apply() -> None:
        session.edit(slot, replace(session.project[slot], **changes), f"Change {title.lower()}")

    form = Form(slot.default, fields)
    form.show_settings(session.project[slot])
    form.edited.connect(lambda field, value: changes.update({field.attribute: value}))
    dialog = FormDialog(parent, title)
    defaults = button("Restore defaults", "Fills in the usual settings.", restore)
    dialog.arrange([form], [defaults], button("OK", "Uses these settings.", dialog.accept, primary=True))
    dialog.accepted.connect(apply)
    dialog.open()
