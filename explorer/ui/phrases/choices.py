"""The Phrases view's pages share three choices: a model, its method and a sentence pair."""

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, Signal

from explorer.engine.errors import InputError
from explorer.engine.phrases.browsing.examples import telling_pair
from explorer.engine.phrases.joint.settings import JointSettings
from explorer.engine.steps import Steps
from explorer.engine.switches import refinements_of, switched_on, with_only
from explorer.engine.tuning.metrics import Metric
from explorer.project.alignment.links import LINKS
from explorer.project.dictionaries import DICTIONARIES
from explorer.project.phrases import CONFIDENT_LINKS, CONSTRAINTS, JOINT_MODEL, JOINT_SETTINGS, LINK_SOURCES
from explorer.project.state import Input, Project, Stage
from explorer.project.translation.language_model import LANGUAGE_MODEL
from explorer.project.tuning import DEVELOPMENT, HELD_OUT
from explorer.project.tuning.evaluation import evaluate_system
from explorer.project.tuning.phrase_trials import TrialData, prepare_trials, with_table
from explorer.ui.computed import Computed, Preview
from explorer.ui.pages import Page, Slide
from explorer.ui.phrases.models import JOINT, MODELS, PhraseModel
from explorer.ui.pictures.chalkboard import Chalkboard
from explorer.ui.pictures.matrix_view import MatrixView
from explorer.ui.pictures.sketch import beside, inset, worked_sum
from explorer.ui.session import Session
from explorer.ui.widgets.basics import column
from explorer.ui.widgets.controls import Choice, show_value, spin_box
from explorer.ui.widgets.dialogs import action
from explorer.ui.widgets.method import Measure, MethodChooser, Switches

Scene = TypeVar("Scene")

_QUICKLY_TRAINED = 50_000  # words
_SLIDE_WORDS = 20  # A longer pair needs the whole slide.
_SLIDE_MATRIX, _SHORT_MATRIX, _SLIDE_SUM = (1050, 700), (760, 420), 520  # in a sketch's units


class Choices(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self._wants_example = session, True
        self.model: PhraseModel = JOINT
        self._preview = Preview(session, "Training the joint model", self.changed.emit)
        self._example: Computed[int] = Computed(session, "Finding an example", self.changed.emit)
        self.method = MethodChooser(session, "Use for translation")
        self.method.looked.connect(self.changed)
        self.method.used.connect(self._use)
        self._models = Choice("Model", "The model whose phrase pairs are shown.", self.choose_model)
        about = "The sentence pair on show."
        self._pairs = spin_box("Sentence pair", about, (1, 1), lambda n: self.go(pair=n - 1), prefix="Pair ")
        self.tools = [self._models, self._pairs, self.method]

    @property
    def pair(self) -> int:
        """The place's pair or, until the user has chosen one, a pair on which EM visibly learns."""
        place = self.session.place
        self._wants_example &= place.pair == 0 and place.phrase is None
        return (self._example.value or 0) if self._wants_example else place.pair

    @property
    def settings(self) -> JointSettings:
        """Those of the method that is looked at."""
        return with_only(self.session.project[JOINT_SETTINGS], self.method.on)

    @property
    def is_awaited(self) -> bool:
        return self._example.is_awaited or self._preview.building.is_awaited

    def project(self) -> Project:
        """Gives the project as it would be with the method that is looked at."""
        project: Project | None = self.session.project
        if self.model.has_em:
            project = self._preview.of({JOINT_SETTINGS: self.settings}, JOINT_MODEL)
        if project is None:
            raise InputError(self._preview.note)
        return project

    def choose_model(self, model: PhraseModel) -> None:
        self.model = model
        self.changed.emit()

    def go(self, **place: Any) -> None:
        self._wants_example = False
        self.session.go(**place)
        self.changed.emit()

    def show_example(self) -> None:
        self.session.go(pair=0, phrase=None)
        self._wants_example = True
        self.changed.emit()

    def reset(self) -> None:
        self.model, self._wants_example = JOINT, True

    def refresh(self) -> None:
        project = self.session.project
        if project.get(JOINT_MODEL):  # The example stays when the method changes.
            finding = partial(telling_pair, project[JOINT_MODEL], project[CONFIDENT_LINKS])
            self._example.ask(finding, project.corpus)  # type: ignore[arg-type]
        settings, switches = project[JOINT_SETTINGS], refinements_of(JointSettings)
        inputs: tuple[Input[Any], ...] = CONSTRAINTS, LINK_SOURCES, DICTIONARIES, DEVELOPMENT, HELD_OUT
        basis = [project.basis(LINKS), project.basis(LANGUAGE_MODEL), *(project[slot] for slot in inputs)]
        others = with_only(settings, [each.name for each in switches])
        is_quick = len(project.corpus.bitext.source.ids) <= _QUICKLY_TRAINED
        score = partial(_bleu, project, [])
        measure = Measure("BLEU", "development sentences, untuned", score, (basis, others), is_quick=is_quick)
        self.method.show_method(paper_of(project), switches, switched_on(settings), measure)

    def redraw(self) -> None:
        project = self.session.project
        offered = {model: model.name for model in MODELS if model.stages or model.table(project) is not None}
        if self.model not in offered:  # Its import was undone.
            self.choose_model(JOINT)
        self._models.offer(offered, self.model)
        with QSignalBlocker(self._pairs):
            self._pairs.setMaximum(max(len(project.corpus), 1))
        show_value(self._pairs, self.pair + 1)

    def _use(self, on: Switches) -> None:
        self._preview.use({JOINT_SETTINGS: self.settings}, "Change the method", JOINT_MODEL)


def paper_of(project: Project) -> str:
    return "Birch et al." if project[CONSTRAINTS].linked else "Marcu & Wong"


def _bleu(project: Project, prepared: list[TrialData], on: Switches) -> Steps[float]:
    if not prepared:
        prepared.append((yield from prepare_trials(project)))
    switched = prepared[0].project.with_input(JOINT_SETTINGS, with_only(project[JOINT_SETTINGS], on))
    trained, _ = yield from with_table(switched, "joint")
    return (yield from evaluate_system("Joint", trained, prepared[0].development)).scores[Metric.BLEU]


class MatrixPage(Page[Scene]):
    """A page that draws the chosen sentence pair under the chosen model, and works a sum beside it."""

    def __init__(self, choices: Choices, matrix: MatrixView, sums: str) -> None:
        super().__init__(choices.session)
        self.choices, self.tools = choices, list(choices.tools)
        self.matrix = self.picture = matrix
        self.sums = Chalkboard(sums, largest=1)
        self.more = [action(self, "Go to a Short Example", choices.show_example), *matrix.zoom_actions()]
        self.clears, self.awaits = [matrix, self.sums], [choices]
        self.setLayout(column((matrix, 1), self.caption))

    def stages(self) -> Sequence[Stage[Any]]:
        return self.choices.model.stages

    def redraw(self) -> None:
        self.choices.method.setEnabled(self.choices.model.has_em)

    def keys_of(self, term: str) -> list[Hashable]:
        return list(self.matrix.matrix.boxes) if term == "boxes" and self.matrix.matrix else [term]

    def slide(self) -> Slide | None:
        """A slide has no side panes, so the picture and its sum are drawn as one."""
        if (matrix := self.matrix.matrix) is None:
            return None
        if max(len(matrix.rows), len(matrix.columns)) > _SLIDE_WORDS:
            return super().slide()
        room = _SLIDE_MATRIX if len(matrix.rows) > _SLIDE_WORDS // 2 else _SHORT_MATRIX
        return self.slide_of(beside(inset(self.matrix, *room), worked_sum(self.sums.rows, _SLIDE_SUM)))
