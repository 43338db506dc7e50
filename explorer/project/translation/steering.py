"""What the user has done in the Decoder view: sentences typed, and steering.

Steering is kept in words, so that it can be replayed under other weights or on another model.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.engine.decoding.explanation import steering
from explorer.engine.decoding.hypothesis import Hypothesis, Mutation
from explorer.engine.decoding.lattice import EDGES
from explorer.engine.decoding.mutations import INSERT
from explorer.engine.decoding.refinements.rephrasing import same_at_start
from explorer.engine.decoding.story import Step, Story
from explorer.project.state import Input

RESUME, UNLOCK = "resume", "unlock"


@dataclass(frozen=True)
class Request:
    """A request says which story to tell."""

    sentence: str
    candidate: str = ""  # a translation to explain in place of the decoder's own
    gloss: str = ""  # a start in place of the decoder's own


@dataclass(frozen=True)
class KeptSegment:
    source: tuple[int, ...]  # positions in the sentence as typed
    words: tuple[str, ...]
    option: int  # its number at the time, which only tells like options apart


@dataclass(frozen=True)
class Intervention:
    """An intervention is one act of the user's: a mutation, a lock, or letting the search go on."""

    kind: str  # a kind of mutation, LOCK, UNLOCK or RESUME
    after: int | None  # how many steps of the story it follows; None for all
    old: tuple[KeptSegment, ...] = ()
    new: tuple[KeptSegment, ...] = ()
    start: int = 0  # where the old segments began, which only tells like runs apart
    follows: KeptSegment | None = None  # the segment before them


@dataclass(frozen=True)
class Steering:
    request: Request
    interventions: tuple[Intervention, ...]


TYPED: Input[tuple[str, ...]] = Input("typed_sentences", tuple[str, ...], ())  # the latest first
STEERING: Input[tuple[Steering, ...]] = Input("steering", tuple[Steering, ...], ())


def intervention_of(step: Step, after: int | None) -> Intervention:
    """Puts a step into words."""
    assert step.before
    before, result, kind = step.before.hypothesis, step.hypothesis, step.kind
    if step.changed:
        start, count = step.changed[0], len(step.changed)
    else:  # An inserted word was taken out.
        start, count = same_at_start(before.options, result.options), 0
    if kind == steering.LOCK and not result.segments[start].locked:
        kind = UNLOCK
    old = _kept(before)[start : start + count + len(before.options) - len(result.options)]
    follows = _kept(before)[start - 1] if start else None
    return Intervention(kind, after, old, _kept(result)[start : start + count], start, follows)


def replayed(story: Story, interventions: Sequence[Intervention]) -> tuple[Story, int]:
    """Steers a story. Also counts the interventions that were passed over, because they no longer apply."""
    passed_over = 0
    for each in interventions:
        last = story.steps[: each.after][-1]
        if each.kind == RESUME:
            story = steering.continued(Story(last))
        elif step := _step(last, each):
            story = Story(step)
        else:
            passed_over += 1
    return story, passed_over


def _kept(hypothesis: Hypothesis) -> tuple[KeptSegment, ...]:
    segments = zip(hypothesis.segments, hypothesis.options, strict=True)
    return tuple(KeptSegment(tuple(map(int, s.source)), tuple(s.words), int(n)) for s, n in segments)


def _step(last: Step, act: Intervention) -> Step | None:
    hypothesis, is_lock = last.hypothesis, act.kind in (steering.LOCK, UNLOCK)
    if act.old:  # A lock is on certain words, but a mutation replaces whatever now translates its source.
        run = _find(hypothesis, act.old, act.start, exactly=is_lock)
    elif act.follows:
        before = _find(hypothesis, (act.follows,), act.start - 1, exactly=False)
        run = before and range(before.stop, before.stop)
    else:
        run = range(0)
    if run is None:
        return None
    if is_lock:
        return steering.lock(last, run.start, act.kind == steering.LOCK)
    old = hypothesis.options[run.start : run.stop]
    new = tuple(n for kept in act.new if (n := _option(last, old, kept)) is not None)
    if len(new) < len(act.new):
        if act.kind == INSERT.name and not old:  # The user typed it.
            return steering.insert(last, run.start, " ".join(act.new[0].words))
        return None
    if hypothesis.units(new) != hypothesis.units(old) or hypothesis.locked & set(old) - set(new):
        return None
    return last.then(Mutation(act.kind, run.start, run.stop, new), by_user=True)


def _find(hypothesis: Hypothesis, wanted: Sequence[KeptSegment], near: int, exactly: bool) -> range | None:
    """Finds a run of segments with these words or, failing that, with these source words."""
    have, want = ([(s.source, s.words) for s in each] for each in (_kept(hypothesis), wanted))
    if starts := [n for n in range(len(have)) if have[n : n + len(want)] == want]:
        start = min(starts, key=lambda n: abs(n - near))
        return range(start, start + len(want))
    source = {position for segment in wanted for position in segment.source}
    touching = [n for n, (positions, _) in enumerate(have) if source.intersection(positions)]
    return range(touching[0], touching[-1] + 1) if touching and not exactly else None


def _option(last: Step, old: Sequence[int], kept: KeptSegment) -> int | None:
    """Finds the option for a segment: the same as it was, one that is only being moved, or else the best."""
    lattice, units = last.hypothesis.lattice, set(last.hypothesis.units(old))
    within = (n for n in (*old, *range(EDGES, lattice.offered)) if units.issuperset(lattice.span(n)))
    fitting = [n for n in within if (s := lattice.segment(n)).source == kept.source and s.words == kept.words]
    scores = lattice.features @ lattice.by_column(last.decoder.all_weights)
    return max(fitting, key=lambda n: (n == kept.option, n in old, scores[n]), default=None)
