"""Keeps the view's links up with the user's corrections: the pair in view first, and then the rest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from explorer.engine.alignment.alignment import Alignment
from explorer.engine.alignment.links.links import LinkChanges, Links
from explorer.engine.arrays import Int64
from explorer.engine.steps import Steps, drain
from explorer.project.alignment.links import LINK_SETTINGS, changes_since
from explorer.project.alignment.model import ALIGNMENT, CORRECTIONS, EXCLUDED
from explorer.project.alignment.teaching import (
    ENCODER,
    SIMILARITIES,
    TAUGHT_ALIGNMENT,
    TEACHING,
    USES_ENCODER,
    estimated_errors,
)
from explorer.project.state import Input, Project, Status
from explorer.ui.computed import Computed
from explorer.ui.session import Session


@dataclass(frozen=True, eq=False)
class Taught:
    """What the corrections have taught, as far as it has been worked out."""

    project: Project  # from `as_trained`, with the stages built so far
    changes: LinkChanges | None = None  # in the other pairs, by the latest correction or by the encoder
    errors: tuple[tuple[int, float], ...] = ()  # corrections and estimated AER

    @cached_property
    def linked(self) -> Project:
        """Links every pair if that is still to be done, so it is for jobs to ask."""
        return drain(self.project.build(TAUGHT_ALIGNMENT))

    @property
    def alignment(self) -> Alignment:
        return self.linked[TAUGHT_ALIGNMENT]

    def links(self, project: Project, pairs: Int64 | None = None) -> Links:
        """Chooses links by a project's rule, which may be newer than the teaching."""
        return self.alignment.links(project[LINK_SETTINGS].kind, project[LINK_SETTINGS].threshold, pairs)


def uses_encoder(project: Project) -> bool:
    return project[USES_ENCODER] and project.status(SIMILARITIES) is Status.READY


def as_trained(project: Project) -> Project:
    """Gives a project in which the present alignment counts as ready, so that teaching never retrains it."""
    excluded = set(project[EXCLUDED])
    inputs: dict[Input[Any], Any] = {LINK_SETTINGS: project[LINK_SETTINGS], ENCODER: project[ENCODER]}
    inputs[CORRECTIONS] = tuple(each for each in project[CORRECTIONS] if each.pair not in excluded)
    inputs[USES_ENCODER] = uses_encoder(project)
    trained = Project(project.corpus, inputs)
    if inputs[USES_ENCODER]:
        trained = trained.with_built(project.products[SIMILARITIES])
    return trained.with_built(trained.built(ALIGNMENT, project[ALIGNMENT]))


class Teaching:
    """Teaches in the background. Until that has got anywhere, what was last taught stands."""

    def __init__(self, session: Session, changed: Callable[[], object]) -> None:
        self.computed: Computed[Taught] = Computed(session, "Learning from the corrections", changed)
        self.taught: Taught | None = None
        self._linked: Project | None = None  # the latest with all its links
        self._before: Project | None = None  # what the changes are counted from

    def of(self, project: Project) -> Taught:
        project = as_trained(project)
        if not self.taught or self.taught.project[ALIGNMENT] is not project[ALIGNMENT]:
            self.taught, self._linked, self._before = Taught(project), None, None
        # All the changes to one pair count as one correction.
        before = self._before if self._before and _differ_in_one_pair(self._before, project) else self._linked
        call = partial(_teach, project, before, self.taught.errors)
        arrived = self.computed.ask(call, (project[ALIGNMENT], project.basis(TEACHING)))
        if isinstance(arrived := arrived or self.computed.record, Taught):
            self.taught = arrived
            self._linked = arrived.project if TAUGHT_ALIGNMENT in arrived.project.products else self._linked
        self._before = before
        return self.taught


def _differ_in_one_pair(before: Project, after: Project) -> bool:
    pairs = {each.pair for each in {*before[CORRECTIONS]} ^ {*after[CORRECTIONS]}}
    return len(pairs) == 1 and before[USES_ENCODER] == after[USES_ENCODER]


def _teach(project: Project, before: Project | None, errors: tuple[tuple[int, float], ...]) -> Steps[Taught]:
    """Yields a result as soon as one pair can be linked, and again once all are."""
    project = yield from project.build(TEACHING)
    yield Taught(project, None, errors)
    project = yield from project.build(TAUGHT_ALIGNMENT)
    taught = Taught(project, None, errors)
    if before and before[TAUGHT_ALIGNMENT] is not project[TAUGHT_ALIGNMENT]:
        before = before.with_input(LINK_SETTINGS, project[LINK_SETTINGS])
        taught = Taught(project, (yield from changes_since(before, project)), errors)
    yield taught
    return replace(taught, errors=tuple((yield from estimated_errors(project))))
