"""How the alignment is trained: the method that a view looks at, and the project's settings."""

from dataclasses import replace
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from explorer.engine.alignment.links.corrections import Gold
from explorer.engine.alignment.links.evaluation import accuracy_at
from explorer.engine.alignment.models import MODELS
from explorer.engine.alignment.settings import FIRST_MODEL, MAX_ITERATIONS, AlignmentSettings, Kind
from explorer.engine.steps import Steps
from explorer.engine.switches import Switch, refinements_of, switched_on, with_only
from explorer.project.alignment.links import LINK_SETTINGS
from explorer.project.alignment.model import ALIGNMENT, ALIGNMENT_SETTINGS, GOLD
from explorer.project.alignment.teaching import TAUGHT_ALIGNMENT
from explorer.project.lessons.sample import GROWN_LINKS, describe_gold
from explorer.project.state import Input, Project
from explorer.ui.computed import Preview
from explorer.ui.session import Session
from explorer.ui.widgets.basics import labelled, panel
from explorer.ui.widgets.controls import Choice
from explorer.ui.widgets.method import Measure, MethodChooser, Switches
from explorer.ui.widgets.settings import Field, edit_settings

_QUICKLY_ALIGNED = 200_000  # words
_NO_GOLD = "Import correct links in the Alignment view to see what each refinement does to the error rate."
_OURS: Kind = ALIGNMENT_SETTINGS.default.model
_JUMPS = Switch("jumps", "Learns how far a link jumps from the last, as in Vogel et al.'s HMM.")
_THRESHOLD = Switch(
    "threshold", "Links the likely cells, instead of combining the two best alignments.", "Links by threshold"
)
_SWITCHES = (_JUMPS, *refinements_of(AlignmentSettings), _THRESHOLD)
PAPERS_MODELS: dict[Kind, str] = {"ibm1": "IBM 1", "ibm2": "IBM 1–2"}
_MODELS = {kind: f"{MODELS[kind].learns.title()} model ({MODELS[kind].title})" for kind in get_args(Kind)}
_ORDER = "What is learnt about word order. With no refinement on, the model is its paper's."
_FIELDS = (
    Field("model", "Model", _ORDER, choices=_MODELS),
    Field("iterations", "Iterations", "How many rounds of EM that model gets.", (1, MAX_ITERATIONS)),
    Field("null", "NULL word", "Lets a word come from no word at all."),
)


class AlignmentMethod(MethodChooser):
    """The paper's method is Brown et al.'s, so the HMM and the threshold are switches like the others."""

    changed = Signal()  # Another method is looked at, or its project has been built.

    def __init__(self, session: Session, opens_on: Switches | None = None) -> None:
        about = "IBM 1 learns which words translate which. IBM 2 goes on from it, and also learns positions."
        models = Choice("The paper's model", about, options=PAPERS_MODELS)
        form = panel(labelled({models.accessibleName(): models}))
        super().__init__(session, "Use for the links", opens_on, form)
        self._session, self._models = session, models
        self.preview = Preview(session, "Training the aligner", self.changed.emit)
        self._forget()
        models.chosen.connect(self._choose_model)
        self.looked.connect(self._look_again)
        self.used.connect(self._use_it)
        session.opened.connect(self._forget)

    @property
    def settings(self) -> AlignmentSettings:
        """Those of the method that is looked at."""
        settings: AlignmentSettings = self._inputs(self.on)[ALIGNMENT_SETTINGS]
        return settings

    @property
    def project(self) -> Project | None:
        """The project under that method, or None while it is trained."""
        return self.preview.of(self._inputs(self.on), ALIGNMENT)

    def iterate(self) -> None:
        """Looks at one more iteration."""
        self._look_again(self._more + (self.settings.iterations < MAX_ITERATIONS))

    def refresh(self) -> None:
        project = self._session.project
        settings, gold, in_use = project[ALIGNMENT_SETTINGS], project[GOLD], _switches_of(project)
        self._models.choose(self._papers_model)
        measure = self._measure_on(gold) if gold else _NO_GOLD
        differs = self._inputs(in_use)[ALIGNMENT_SETTINGS] != settings
        self.show_method(PAPERS_MODELS[self._papers_model], _SWITCHES, in_use, measure, differs)

    @property
    def _papers_model(self) -> Kind:
        own = self._session.project[ALIGNMENT_SETTINGS].model
        return self._chosen or (own if own in PAPERS_MODELS else FIRST_MODEL)

    def _inputs(self, on: Switches) -> dict[Input[Any], Any]:
        return _switched(self._session.project, self._papers_model, self._more, on)

    def _forget(self) -> None:
        self._chosen: Kind | None = None
        self._more = 0  # iterations beyond the usual

    def _choose_model(self, model: Kind) -> None:
        self._chosen = model
        self._look_again()

    def _look_again(self, more: int = 0) -> None:
        self._more = more
        self.refresh()
        self.changed.emit()

    def _use_it(self, on: Switches) -> None:
        inputs = self._inputs(on)
        self._forget()
        self.preview.use(inputs, "Change the method", ALIGNMENT)

    def _measure_on(self, gold: Gold) -> Measure:
        project, model = self._session.project, self._papers_model
        basis = project.basis(TAUGHT_ALIGNMENT), project[LINK_SETTINGS], model, gold
        is_quick = len(project.corpus.source.tokens.ids) <= _QUICKLY_ALIGNED
        score = partial(_error_rate, project, model, gold)
        return Measure("AER", describe_gold(gold), score, basis, lower_is_better=True, is_quick=is_quick)


def _switches_of(project: Project) -> Switches:
    settings, rule = project[ALIGNMENT_SETTINGS], project[LINK_SETTINGS]
    others = {_JUMPS.name: settings.model == _OURS, _THRESHOLD.name: rule.kind == "posterior"}
    return switched_on(settings) | {name for name, is_on in others.items() if is_on}


def _switched(project: Project, papers_model: Kind, more: int, on: Switches) -> dict[Input[Any], Any]:
    """Gives the project's inputs as they would be under other switches."""
    settings, rule = project[ALIGNMENT_SETTINGS], project[LINK_SETTINGS]
    model = _OURS if _JUMPS.name in on else papers_model
    iterations = (settings if model == settings.model else AlignmentSettings.usual(model)).iterations
    iterations = min(iterations + more, MAX_ITERATIONS)
    settings = replace(with_only(settings, on), model=model, iterations=iterations)
    if (rule.kind == "posterior") != (_THRESHOLD.name in on):
        rule = replace(rule, kind="posterior" if _THRESHOLD.name in on else GROWN_LINKS.kind)
    return {ALIGNMENT_SETTINGS: settings, LINK_SETTINGS: rule}


def _error_rate(project: Project, papers_model: Kind, gold: Gold, on: Switches) -> Steps[float]:
    switched = replace(project, inputs={**project.inputs, **_switched(project, papers_model, 0, on)})
    trained = yield from switched.build(TAUGHT_ALIGNMENT)
    rule = trained[LINK_SETTINGS]
    return 100 * accuracy_at(trained[TAUGHT_ALIGNMENT], gold, rule.threshold, rule.kind).aer


def edit_alignment_settings(parent: QWidget, session: Session) -> None:
    edit_settings(parent, session, ALIGNMENT_SETTINGS, "Alignment settings", _FIELDS)
