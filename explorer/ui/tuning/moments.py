"""A run is laid out as the steps of the transport bar."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from explorer.engine.arrays import Float64
from explorer.engine.decoding.features import title_of
from explorer.engine.tuning.optimiser import Ascent, LineSearch, Trail
from explorer.engine.tuning.run import Round
from explorer.project.tuning import Tuning
from explorer.ui.pictures.numbers import number
from explorer.ui.tuning.scene import Line


class Stride(IntEnum):
    LINE_SEARCH = 0
    PASS = 1  # through all the weights
    ROUND = 2


@dataclass(frozen=True, eq=False)
class Moment:
    round: int
    label: str
    line: Line  # through the weights of that time, on its lists
    score: float  # in the lists during an ascent, and decoded at the end of a round
    ends: Stride  # the longest stride that stops here
    note: str = ""  # takes the place of the usual caption


def feature_titles(tuning: Tuning) -> list[str]:
    """Names the features as the Decoder view does. Another decoder's keep the names that its user knows."""
    return [title_of(name) if tuning.has_decoder else name for name in tuning.names]


def moments_of(tuning: Tuning, kept: Round) -> list[Moment]:
    """Lists a run's steps, which end on the weights that were kept."""
    rounds, metric, moments = tuning.run.rounds, tuning.run.pool.metric.value, list[Moment]()
    for n, round_ in enumerate(rounds):
        label, note = f"{f'Round {n}' if n else 'Start'}: {metric} {round_.score:.2f}", ""
        if round_.ascent:
            moments += _ascent(n, round_.ascent, moments[-1].line)
            note = _scaling(np.array(round_.ascent.end.weights), round_.weights)
        if n and tuning.has_decoder:
            new = int(round_.sizes.sum() - rounds[n - 1].sizes.sum())
            label += f" after decoding, with {f'{new:,}' if new else 'no'} new candidates"
        line = Line(tuning.run.pool.earlier(round_.sizes), round_.weights, feature_titles(tuning), 0)
        moments.append(Moment(n, label, line, round_.score, Stride.ROUND, note))
    if not np.array_equal(kept.weights, rounds[-1].weights):
        label = f"Kept: the weights of round {rounds.index(kept)}, {metric} {kept.score:.2f}"
        moments.append(Moment(n, label, replace(line, weights=kept.weights), kept.score, Stride.ROUND))
    return moments


def unchanging(moments: list[Moment], stride: Stride) -> Iterator[int]:
    """Finds the moments that stepping passes over: those inside a stride, and searches that found nothing."""
    last = moments[0].line.weights if moments else ()
    for n, moment in enumerate(moments):
        is_still = moment.line.search and not moment.note and np.array_equal(moment.line.weights, last)
        if moment.ends < stride or is_still:
            yield n
        else:
            last = moment.line.weights


def _scaling(before: Float64, after: Float64) -> str:
    if np.allclose(before, after):
        return ""
    factor = number(np.abs(after).sum() / np.abs(before).sum())
    return f"All weights are then multiplied by {factor}, which keeps their size and changes no winner."


def _ascent(n: int, ascent: Ascent, start: Line) -> list[Moment]:
    """Lists an ascent's steps. A restart is shown only if it ends better than the search from the weights."""
    moments = [*_trail(n, ascent.outdone, start)] if ascent.outdone else []
    if ascent.restart:
        score = f"{start.pool.metric.value} {ascent.score:.2f}"
        label = f"Round {n}: a random start, which will end better, begins at {score}"
        line = replace(start, weights=np.array(ascent.weights))
        moments.append(Moment(n, label, line, ascent.score, Stride.PASS))
    moments += _trail(n, ascent, start)
    if (found := ascent.validation) and moments:
        gain = f"{number(found.gain, 2, signed=True)} ± {found.error:.2f}"
        note = (
            f"The starting weights are at 0, and the fitted ones at 1. Sentences left out of the fit gain "
            f"{gain}, so the weights go {found.share:.0%} of the way. The highest step here is mostly luck."
        )
        moments[-1] = replace(moments[-1], note=note)
    return moments


def _trail(n: int, trail: Trail, start: Line) -> Iterator[Moment]:
    before: Trail | LineSearch = trail
    for search, following in zip(trail.searches, [*trail.searches[1:], None], strict=False):
        line = Line(start.pool, np.array(search.weights), start.titles, search.feature, search)
        where = f"Round {n}" + f", pass {search.sweep + 1}" * (len(trail.searches) > 1)
        gain = f"{line.pool.metric.value} {before.score:.2f} → {search.score:.2f}"
        label = f"{where}, along {line.title}: {gain if search.step else 'the weights stay'}"
        ends = Stride.LINE_SEARCH if following and following.sweep == search.sweep else Stride.PASS
        # Runs of earlier versions scaled the weights after every search.
        note = _scaling(np.array(before.weights), line.weights - search.step * line.direction)
        yield Moment(n, label, line, search.score, ends, note)
        before = search
