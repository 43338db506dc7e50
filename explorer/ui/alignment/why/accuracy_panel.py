"""The rule that turns probabilities into links, and how accurate its links are."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from explorer.engine.alignment.links.corrections import Gold
from explorer.engine.alignment.links.evaluation import Accuracy, accuracy_at, evaluate
from explorer.engine.alignment.links.symmetrize import LinkKind
from explorer.engine.alignment.settings import MIN_THRESHOLD
from explorer.project.alignment.links import LINK_SETTINGS
from explorer.project.alignment.model import COMPARED, CORRECTIONS, GOLD
from explorer.project.alignment.teaching import TEACHING
from explorer.project.lessons.sample import describe_gold
from explorer.project.state import Project
from explorer.ui.alignment.state import AlignmentState
from explorer.ui.alignment.teaching import Taught
from explorer.ui.computed import Computed
from explorer.ui.widgets.basics import STRETCH, button, column, enable, explain, label, panel, readout, row
from explorer.ui.widgets.controls import Choice, show_value, slider

_GROWS = "Links that both directions have are kept, and grow into neighbours that one has"
_FINAL = "Then any word without a link may get one"
_FINAL_AND = "Then two words that both lack links may be joined"
# Each rule's name in the window, and what it does
LINK_RULES: dict[LinkKind, tuple[str, str]] = {
    "posterior": ("Likely enough", "A cell is a link if its probability reaches the threshold."),
    "forward": ("Best of each column", "Each target word is linked to its likeliest source word (forward)."),
    "reverse": ("Best of each row", "Each source word is linked to its likeliest target word (reverse)."),
    "intersect": ("Both directions", "Two words are linked if each picks the other (the intersection)."),
    "union": ("Either direction", "Two words are linked if one picks the other (the union)."),
    "grow-diag": ("Both, and neighbours", f"{_GROWS} (grow-diag)."),
    "grow-diag-final": ("Neighbours, then more", f"{_GROWS}. {_FINAL} (grow-diag-final)."),
    "grow-diag-final-and": ("Neighbours, then a few", f"{_GROWS}. {_FINAL_AND} (grow-diag-final-and)."),
}
_NO_GOLD = "To measure the links, import reference (“gold”) links that people made for some of the pairs."
_MEASURES = {
    "Precision": "The share of the model's links A that the reference allows: |A ∩ possible| / |A|.",
    "Recall": "The share of the sure reference links that the model's links A include: |A ∩ sure| / |sure|.",
    "AER": "The alignment error rate, 1 − (|A ∩ sure| + |A ∩ possible|) / (|A| + |sure|). Lower is better.",
}


class AccuracyPanel(QWidget):
    def __init__(self, state: AlignmentState, import_gold: Callable[[], object]) -> None:
        super().__init__()
        self._state, self._session, self._drags = state, state.session, 0
        self._measured: Computed[tuple[Accuracy, str]] = Computed(
            state.session, "Measuring accuracy", self._show
        )
        why = "How the two directions are combined into links."
        names = {k: r[0] for k, r in LINK_RULES.items()}
        self._kind = Choice("Link rule", why, self._choose_kind, names)
        self._rule, self._value = readout("What the rule does", role="muted"), label()
        why = "A cell is a link if its combined probability reaches this. Higher gives fewer and surer links."
        self._slider = slider("Threshold", why, (round(100 * MIN_THRESHOLD), 99), self._slide)
        self._slider.sliderPressed.connect(self._begin_drag)
        load = button("Import reference links…", _NO_GOLD, import_gold)
        self._import = panel(column(label(_NO_GOLD, "muted", True), load))
        self._figures = {name: explain(label(role="title"), name, why) for name, why in _MEASURES.items()}
        figures = ((column(label(name, "muted"), figure, gap=0), 1) for name, figure in self._figures.items())
        why = "The links that are measured are the model's, with what you have taught it."
        self._basis = readout("Gold coverage", why, "muted")
        self._accuracy = panel(column(row(*figures), self._basis, gap=2))
        rule = column(label("Which cells are links", "heading"), self._kind, self._rule, gap=4)
        threshold = row((self._slider, 1), self._value)
        self.setLayout(column(rule, threshold, self._import, self._accuracy, STRETCH, gap=6))

    def refresh(self) -> None:
        project = self._state.project
        settings, gold = project[LINK_SETTINGS], project[GOLD]
        self._kind.choose(settings.kind)
        self._rule.setText(LINK_RULES[settings.kind][1])
        show_value(self._slider, round(100 * settings.threshold))
        self._value.setText(f"{settings.threshold:.2f}")
        # The rule of a method that is only looked at stays.
        enable(project is self._session.project, self._kind)
        enable(project is self._session.project and settings.kind == "posterior", self._slider, self._value)
        self._import.setVisible(gold is None)
        self._accuracy.setVisible(gold is not None)
        self._measured.ask(partial(_measure, project, self._state.taught, gold) if gold else None)

    def _show(self) -> None:
        if self._measured.latest:
            accuracy, basis = self._measured.latest
            for name, figure in self._figures.items():
                figure.setText(f"{getattr(accuracy, name.lower()):.1%}")
            self._basis.setText(basis)

    def _choose_kind(self, kind: LinkKind) -> None:
        settings = replace(self._session.project[LINK_SETTINGS], kind=kind)
        self._session.edit(LINK_SETTINGS, settings, "Change the link rule")

    def _begin_drag(self) -> None:
        self._drags += 1

    def _slide(self, percent: int) -> None:
        settings = replace(self._session.project[LINK_SETTINGS], threshold=percent / 100)
        self._session.edit(LINK_SETTINGS, settings, "Change the threshold", gesture=self._drags)


def _measure(project: Project, taught: Taught, gold: Gold) -> tuple[Accuracy, str]:
    settings, compared = project[LINK_SETTINGS], project[COMPARED]
    basis = f"{describe_gold(gold)}."
    seen = int(np.isin(gold.pairs, [each.pair for each in taught.project[CORRECTIONS]]).sum())
    if seen and taught.linked[TEACHING].aligner.taught:
        basis += f" The model was taught on {seen:,} of them, which flatters it."
    if compared and np.isin(gold.pairs, compared.pairs).all():
        renumbered = replace(gold, pairs=np.searchsorted(compared.pairs, gold.pairs))
        basis += f" Compared: {evaluate(compared.links, renumbered).aer:.1%} AER."
    return accuracy_at(taught.alignment, gold, settings.threshold, settings.kind), basis
