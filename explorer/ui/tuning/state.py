"""What the Tuning view's pages share: the run and the step on show, and the commands that move weights."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from explorer.engine.arrays import Float64
from explorer.engine.steps import Steps
from explorer.engine.switches import refinements_of, switched_on
from explorer.engine.tuning.loop import Tuner
from explorer.engine.tuning.run import Round, Run
from explorer.engine.tuning.settings import TuningSettings, with_refinements
from explorer.project.state import Built, Project, Stage, Status
from explorer.project.translation import WEIGHTS
from explorer.project.tuning import DEVELOPMENT, LOCKED, TUNING, Tuning, resume, score_of_method
from explorer.project.tuning.imported_lists import IMPORTED, IMPORTED_TUNING
from explorer.ui.session import Session
from explorer.ui.timeline import Timeline
from explorer.ui.tuning.moments import Moment, feature_titles, moments_of, unchanging
from explorer.ui.tuning.scene import Line, Selection, traced
from explorer.ui.widgets.controls import Choice
from explorer.ui.widgets.method import Measure, MethodChooser, Switches

_JOBS = {"Tuning": Tuner.tune, "Tuning one round": Tuner.next_round, "Decoding": Tuner.decode_and_merge}
_STRIDES = "Step by line search", "Step by pass through all the weights", "Step by round"


class TuningState(QObject):
    """Looking at a step or at the other method changes only what is here, and never the project."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.timeline = session, Timeline(self, milliseconds_a_step=600)
        self.method = MethodChooser(session, "Use for the project")
        about, strides = "How far one step of the transport bar goes.", dict(enumerate(_STRIDES))
        self.stride = Choice("Step size", about, lambda: self._show_steps(self.timeline.position), strides)
        self.moments: list[Moment] = []
        self._own_weights, self._started_from = np.zeros(0), self._basis
        self._start_afresh()
        self.timeline.moved.connect(self._step_to)
        self.method.looked.connect(self._follow_project)
        self.method.looked.connect(self.changed)
        self.method.used.connect(self._use_method)
        session.opened.connect(self._start_afresh)
        session.changed.connect(self._follow_project)
        self._follow_project()

    def _start_afresh(self) -> None:
        self.tuning: Tuning | None = None  # with the run of the method on show in front
        self.step: Moment | None = None  # that is looked at, in place of the project's weights
        self.line: Line | None = None
        self.feature, self.is_opening = 0, True  # The first axis is chosen from the data.
        self._candidate = self._edge = self._example = -1  # none as yet
        self._follows_place = False
        self._listed: tuple[Run, Round] | None = None  # whose moments are shown, with the round that is kept

    @property
    def stage(self) -> Stage[Tuning] | None:
        """An imported list stands in front of the project's own run, which is kept meanwhile."""
        if self.session.project[IMPORTED] is not None:
            return IMPORTED_TUNING
        return None if self.session.project[DEVELOPMENT] is None else TUNING

    @property
    def weights(self) -> Float64:
        """Those on show: the step's, or else the project's."""
        return self.step.line.weights if self.step else self._own_weights

    @property
    def shows_own_weights(self) -> bool:
        return np.array_equal(self.weights, self._own_weights)

    @property
    def can_start(self) -> bool:
        is_ready = self.stage is not None and self.session.project.status(self.stage) is Status.READY
        return is_ready and self not in self.session.jobs.running

    def scene_call(self) -> partial[Line] | None:
        """Keeps to its line for as long as the weights are on it."""
        if self.tuning and not (self.line and self.line.position_of(self.weights) is not None):
            pool = self.step.line.pool if self.step else self.tuning.run.pool
            self._turn_to(Line(pool, self.weights, feature_titles(self.tuning), self.feature))
        return partial(traced, self.line, self.is_opening) if self.line else None

    def selection(self, line: Line) -> Selection | None:
        """Says what to show of a line that has been traced, unless the user has left it.

        Until they choose a sentence, it takes one on which the search does something.
        """
        asked = self.line if self.is_opening else None
        if asked and line.weights is asked.weights and line.pool is asked.pool:
            self.line, self.feature, self.is_opening = line, line.feature or 0, False
        if not self.tuning or line is not self.line:
            return None
        if not 0 <= self._example < len(line.pool) or line.step or line.why_sentence_is_flat(self._example):
            self._example = line.example
        chosen, position = self.session.place.development_sentence, line.position_of(self.weights) or 0.0
        sentence = min(chosen, len(line.pool) - 1) if chosen or self._follows_place else self._example
        candidate = self._candidate if self._candidate in line.pool.candidates(sentence) else None
        edge = self._edge if self._edge > 0 else None
        return Selection(self.tuning, line, position, line.winners_at(position), sentence, candidate, edge)

    def choose_sentence(self, sentence: int) -> None:
        self._follows_place, self._candidate = True, -1
        self.session.go(development_sentence=sentence)
        self.changed.emit()

    def choose_candidate(self, candidate: int) -> None:
        self._candidate = candidate
        self.changed.emit()

    def choose_edge(self, edge: int) -> None:
        self._edge = edge
        self.changed.emit()

    def choose_axis(self, feature: int) -> None:
        if self.is_opening or not self.line or self.line.feature != feature:
            self.feature, self.line, self.is_opening = feature, None, False
            self.changed.emit()

    def show_own_weights(self) -> None:
        self.step = self.line = None
        self.changed.emit()

    def set_weights(self, weights: Float64, description: str, gesture: object = None) -> None:
        if self.tuning:
            value = self.tuning.weights_with(self.session.project, weights)
            self.session.edit(WEIGHTS, value, description, gesture)
            if self.step:  # They were the project's already, so no change has ended the looking.
                self.show_own_weights()

    def move_weight(self, weight: float) -> None:
        if self.tuning:
            weights = np.where(np.arange(len(self.weights)) == self.feature, weight, self.weights)
            self.choose_axis(self.feature)
            self.set_weights(weights, f"Move {feature_titles(self.tuning)[self.feature]}")

    def level_weights(self) -> None:
        if self.tuning:
            levelled = np.where(self.tuning.locked(self.session.project), self._own_weights, 1.0)
            self.set_weights(levelled, "Set all weights to 1")

    def lock(self, on: bool) -> None:
        if self.tuning:
            name = self.tuning.names[self.feature]
            locked = tuple(sorted(set(self.session.project[LOCKED]) ^ {name}))
            self.session.edit(LOCKED, locked, f"{'Lock' if on else 'Unlock'} {name}")

    def extend(self, job: str) -> None:
        """Carries the run on. Under the project's method its weights follow, so cancelling keeps the gain."""
        project, stage, tuning, gesture = self.session.project, self.stage, self.tuning, object()
        if not (self.can_start and stage and tuning):
            return
        settings, resumed, expected = _settings(project, tuning, self.method.on), tuning, self._own_weights
        is_in_use, only_decodes = settings == project[tuning.settings], job == "Decoding"
        is_ongoing = not is_in_use or np.array_equal(expected, tuning.kept(project).weights)
        start = np.where(tuning.locked(project) | (not is_ongoing), expected, tuning.run.next_start)
        named = tuning.named(self.weights if only_decodes else start)

        def steps() -> Steps[Run]:
            nonlocal resumed
            tuner, resumed = yield from resume(project.with_input(tuning.settings, settings), tuning)
            return (yield from _JOBS[job](tuner, resumed.run, resumed.vector(named)))

        def adopt(record: object) -> None:
            nonlocal expected
            if isinstance(record, Built):
                self.session.adopt(record)
            elif isinstance(record, Run) and record is not self.session.project[stage].run:
                self.session.adopt(project.built(stage, grown := replace(resumed, run=record)))
                # Weights that the user has set meanwhile are theirs, and stay.
                is_untouched = np.array_equal(expected, tuning.weights(now := self.session.project))
                if is_in_use and is_untouched and not only_decodes:
                    weights = grown.weights_with(now, grown.kept(project).weights)
                    self.session.edit(WEIGHTS, weights, "Tune", gesture)
                    expected = tuning.weights(self.session.project)

        self._started_from = self._basis
        self.session.jobs.start(self, job, steps(), adopt, adopt)

    @property
    def _basis(self) -> object:
        """What a running job works from."""
        return self.stage, self.stage and self.session.project.basis(self.stage), self.session.project[LOCKED]

    def _turn_to(self, line: Line) -> None:
        self.line, self._candidate, self._edge = line, -1, -1
        self.feature = self.feature if line.feature is None else line.feature

    def _step_to(self, at: int) -> None:
        self.step, self.is_opening, line = self.moments[at], False, self.moments[at].line
        # A copy, or the moments would keep every surface that has been seen.
        self._turn_to(replace(line, feature=line.feature if line.search else self.feature))
        self.changed.emit()

    def _show_steps(self, at: int) -> None:
        passed = set(unchanging(self.moments, self.stride.value))
        self.timeline.show_steps([moment.label for moment in self.moments], at, passed)

    def _follow_project(self) -> None:
        """Takes up the run of the method on show. A run that has changed is shown at its end."""
        project = self.session.project
        if self in self.session.jobs.running and self._basis != self._started_from:
            self.session.jobs.cancel(self)
            self.session.notice.emit("Stopped, because what it worked from has changed")
        stored = project.get(self.stage) if self.stage else None
        if not (stored and self.tuning and self.tuning.scorer is stored.scorer):  # A growing run keeps it.
            self._start_afresh()
        if not stored:
            self.moments = []
            self._show_steps(0)
            return
        settings, usual = project[stored.settings], switched_on(stored.settings.default)
        switches = [replace(each, is_usual=each.name in usual) for each in refinements_of(settings)]
        self.method.show_method("Och 2003", switches, switched_on(settings), _measure(project, stored))
        self.tuning = tuning = stored.by(is_plain=not self.method.on)
        if not np.array_equal(own := tuning.weights(project), self._own_weights):
            self._own_weights, self.step = own, None
        if (tuning.run, kept := tuning.kept(project)) != self._listed:
            self._listed, self.moments, self.line = (tuning.run, kept), moments_of(tuning, kept), None
            self.step = None if settings.is_plain != bool(self.method.on) else self.moments[-1]
            self._show_steps(len(self.moments) - 1)

    def _use_method(self, on: Switches) -> None:
        if tuning := self.tuning:
            project = self.session.project
            kept = tuning.kept(project).weights if tuning.run.is_tuned else self._own_weights
            settings, weights = _settings(project, tuning, on), tuning.weights_with(project, kept)
            description = "Change the method of tuning"
            self.session.edit_together({tuning.settings: settings, WEIGHTS: weights}, description)


def _settings(project: Project, tuning: Tuning, on: Switches) -> TuningSettings:
    return with_refinements(project[tuning.settings], on, tuning.settings.default)


def _measure(project: Project, tuning: Tuning) -> Measure:
    first, metric = tuning.run.rounds[0], tuning.run.pool.metric
    tuned_on = "the development set" if tuning.has_decoder else "the n-best lists"
    numbers = [_settings(project, tuning, Switches(on)) for on in ((), ["best_round"])]
    return Measure(
        metric.value,
        f"{tuned_on if first.held_out is None else 'the held-out set'}, after tuning",
        lambda on: score_of_method(project, tuning, _settings(project, tuning, on)),
        basis=(tuning.scorer, first.weights, project[LOCKED], numbers),
        lower_is_better=metric.sign < 0,
    )
