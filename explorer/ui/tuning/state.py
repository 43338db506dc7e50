"""What the Tuning view's pages share: the run and the step on show, and the commands that move weights."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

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
from explorer.ui.tuning.moments import Moment, Stride, course_of, feature_titles, moments_of, unchanging
from explorer.ui.tuning.scene import Course, TuningScene, opening_scene, tuning_scene
from explorer.ui.widgets.method import Measure, MethodChooser, Switches


class TuningState(QObject):
    """Looking at a step or at the other method changes only what is here, and never the project."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.timeline = session, Timeline(self, milliseconds_a_step=600)
        self.method = MethodChooser(session, "Use for the project")
        self.tuning: Tuning | None = None  # with the run of the method on show in front
        self.moments: list[Moment] = []
        self._stride, self._own_weights = Stride.LINE_SEARCH, np.zeros(0)
        self._kept: Round | None = None
        self._snapshot: tuple[Project, Stage[Tuning]] | None = None  # what the running job works from
        self._start_afresh()
        self.timeline.moved.connect(self._step_to)
        self.method.looked.connect(self._look)
        self.method.used.connect(self._use_method)
        session.opened.connect(self._forget)
        session.changed.connect(self._follow_project)
        self._follow_project()

    def _forget(self) -> None:
        """Another project may have the very same run, whose steps must still be shown anew."""
        self.tuning = None

    def _start_afresh(self) -> None:
        self.step: Moment | None = None  # that is looked at, in place of the project's weights
        self.course: Course | None = None
        self.call: partial[TuningScene] | None = None  # works that line out
        self.feature, self.is_opening = 0, True  # The first axis is chosen from the data.
        self.candidate: int | None = None
        self.edge: int | None = None  # a step of the error surface
        self._example: int | None = None
        self._follows_place = self._wants_example = False

    @property
    def stage(self) -> Stage[Tuning] | None:
        """An imported list stands in front of the project's own run, which is kept meanwhile."""
        project = self.session.project
        if project[IMPORTED] is not None:
            return IMPORTED_TUNING
        return None if project[DEVELOPMENT] is None else TUNING

    @property
    def weights(self) -> Float64:
        """Those on show: the step's, or else the project's."""
        return self.step.weights if self.step else self._own_weights

    @property
    def shows_own_weights(self) -> bool:
        return np.array_equal(self.weights, self._own_weights)

    @property
    def can_start(self) -> bool:
        is_ready = self.stage is not None and self.session.project.status(self.stage) is Status.READY
        return is_ready and self not in self.session.jobs.running

    @property
    def sentence(self) -> int:
        """The user's choice or, until there is one, a sentence on which the search does something."""
        chosen = self.session.place.development_sentence
        sentence = chosen if chosen or self._follows_place else self._example or 0
        return min(sentence, len(self.tuning.run.pool) - 1) if self.tuning else 0

    def scene_call(self) -> partial[TuningScene] | None:
        """Keeps to its line for as long as the weights are on it."""
        if not (tuning := self.tuning):
            return None
        if not self.course or self.course.position_of(self.weights) is None:
            pool = tuning.run.pool.earlier(self.step.sizes) if self.step else tuning.run.pool
            self._turn_to(Course.along_axis(pool, self.weights, feature_titles(tuning), self.feature))
        return self.call

    def arrived(self, scene: TuningScene) -> None:
        if self.is_opening and self.course and scene.course.weights is self.course.weights:
            self.course, self.feature, self.is_opening = scene.course, scene.course.feature or 0, False
        if scene.course is self.course and self._wants_example:
            example, self._wants_example = self._example, False
            if example is None or scene.course.came_from or scene.why_sentence_is_flat(example):
                self._example, self.candidate = scene.example, None

    def choose_sentence(self, sentence: int) -> None:
        self._follows_place, self.candidate = True, None
        self.session.go(development_sentence=sentence)
        self.changed.emit()

    def choose_candidate(self, candidate: int) -> None:
        self.candidate = candidate
        self.changed.emit()

    def choose_edge(self, edge: int) -> None:
        self.edge = edge
        self.changed.emit()

    def choose_axis(self, feature: int) -> None:
        if self.is_opening or not self.course or self.course.feature != feature:
            self.feature, self.course, self.is_opening = feature, None, False
            self.changed.emit()

    def set_stride(self, stride: int) -> None:
        self._stride = Stride(stride)
        self._show_steps(self.timeline.position)

    def show_own_weights(self) -> None:
        self.step = self.course = None
        self.changed.emit()

    def set_weights(self, weights: Float64, description: str, gesture: object = None) -> None:
        if tuning := self.tuning:
            self.session.edit(
                WEIGHTS, tuning.weights_with(self.session.project, weights), description, gesture
            )
            if self.step:  # They were the project's already, so no change has ended the looking.
                self.show_own_weights()

    def move_along(self, course: Course, position: float, gesture: object) -> None:
        if course is self.course:  # Otherwise the picture is of a line that the user has left.
            self.set_weights(course.weights_at(position), f"Move along {course.title}", gesture)

    def move_weight(self, weight: float) -> None:
        if tuning := self.tuning:
            weights = self.weights.copy()
            weights[self.feature] = weight
            self.choose_axis(self.feature)
            self.set_weights(weights, f"Move {feature_titles(tuning)[self.feature]}")

    def level_weights(self) -> None:
        if tuning := self.tuning:
            levelled = np.where(tuning.locked(self.session.project), self._own_weights, 1.0)
            self.set_weights(levelled, "Set all weights to 1")

    def toggle_lock(self) -> None:
        if tuning := self.tuning:
            name = tuning.names[self.feature]
            locked = set(self.session.project[LOCKED]) ^ {name}
            self.session.edit(
                LOCKED, tuple(sorted(locked)), f"{'Lock' if name in locked else 'Unlock'} {name}"
            )

    def tune(self) -> None:
        self._extend("Tuning", Tuner.tune)

    def tune_one_round(self) -> None:
        self._extend("Tuning one round", Tuner.next_round)

    def decode_again(self) -> None:
        self._extend("Decoding", Tuner.decode_and_merge, self.weights)

    def _turn_to(self, course: Course) -> None:
        work = cache(opening_scene if self.is_opening else tuning_scene)  # so that all pages get one scene
        self.course, self.call = course, partial(work, course)
        self.candidate, self.edge, self._wants_example = None, None, True

    def _step_to(self, at: int) -> None:
        if self.tuning:
            self.step, self.is_opening = self.moments[at], False
            self._turn_to(course := course_of(self.tuning, self.step, self.feature))
            self.feature = self.feature if course.feature is None else course.feature
            self.changed.emit()

    def _show_steps(self, at: int) -> None:
        labels = [moment.label for moment in self.moments]
        self.timeline.show_steps(labels, at, unchanging=unchanging(self.moments, self._stride))

    def _look(self) -> None:
        self._follow_project()
        self.changed.emit()

    def _follow_project(self) -> None:
        """Takes up the run of the method on show. A run that has changed is shown at its end."""
        project, before = self.session.project, self.tuning
        self._stop_if_outdated()
        if not (stored := project.get(self.stage) if self.stage else None):
            self.tuning, self._kept, self.moments = None, None, []
            self._show_steps(0)
            return
        settings = project[stored.settings]
        switches = [
            replace(s, is_usual=s.name in switched_on(stored.settings.default))
            for s in refinements_of(settings)
        ]
        self.method.show_method("Och 2003", switches, switched_on(settings), _measure(project, stored))
        self.tuning = tuning = stored.by(is_plain=not self.method.on)
        if not before or before.scorer is not tuning.scorer:  # A run keeps its scorer as it grows.
            self._start_afresh()
        if not np.array_equal(own := tuning.weights(project), self._own_weights):
            self._own_weights, self.step = own, None
        kept = tuning.kept(project)
        if not before or before.run is not tuning.run or kept is not self._kept:
            self._kept, self.moments, self.course = kept, moments_of(tuning, kept), None
            self.step = None if settings.is_plain != bool(self.method.on) else self.moments[-1]
            self._show_steps(len(self.moments) - 1)

    def _use_method(self, on: Switches) -> None:
        if (tuning := self.tuning) is not None:
            project = self.session.project
            weights = tuning.kept(project).weights if tuning.run.is_tuned else self._own_weights
            values = {
                tuning.settings: _settings(project, tuning, on),
                WEIGHTS: tuning.weights_with(project, weights),
            }
            self.session.edit_together(values, "Change the method of tuning")  # type: ignore[arg-type]

    def _extend(
        self, title: str, extend: Callable[[Tuner, Run, Float64], Steps[Run]], given: Float64 | None = None
    ) -> None:
        """Carries the run on. Under the project's method its weights follow, so cancelling keeps the gain."""
        project, stage, tuning, gesture = self.session.project, self.stage, self.tuning, object()
        if not (self.can_start and stage and tuning):
            return
        settings, resumed, expected = _settings(project, tuning, self.method.on), tuning, self._own_weights
        is_in_use = settings == project[tuning.settings]
        is_ongoing = not is_in_use or np.array_equal(expected, tuning.kept(project).weights)
        start = np.where(tuning.locked(project) | (not is_ongoing), expected, tuning.run.next_start)
        start = start if given is None else given

        def steps() -> Steps[Run]:
            nonlocal resumed
            tuner, resumed = yield from resume(project.with_input(tuning.settings, settings), tuning)
            return (yield from extend(tuner, resumed.run, resumed.vector(tuning.named(start))))

        def adopt(record: object) -> None:
            nonlocal expected
            if isinstance(record, Built):
                self.session.adopt(record)
            elif isinstance(record, Run) and record is not self.session.project[stage].run:
                self.session.adopt(project.built(stage, grown := replace(resumed, run=record)))
                # Weights that the user has set meanwhile are theirs, and stay.
                if (
                    is_in_use
                    and given is None
                    and np.array_equal(expected, tuning.weights(self.session.project))
                ):
                    weights = grown.weights_with(self.session.project, grown.kept(project).weights)
                    self.session.edit(WEIGHTS, weights, "Tune", gesture)
                    expected = tuning.weights(self.session.project)

        self._snapshot = (project, stage)
        self.session.jobs.start(self, title, steps(), adopt, adopt)

    def _stop_if_outdated(self) -> None:
        if self not in self.session.jobs.running:
            self._snapshot = None
        elif self._snapshot:
            (earlier, stage), project = self._snapshot, self.session.project
            is_same = earlier.basis(stage) == project.basis(stage) and earlier[LOCKED] == project[LOCKED]
            if stage is not self.stage or not is_same:
                self.session.jobs.cancel(self)
                self.session.notice.emit("Stopped, because what it worked from has changed")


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
