"""A run is scored again when its metric or references change. Its candidates and its weights stay."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from explorer.engine.steps import Steps, as_part
from explorer.engine.tuning.compiled.envelopes import traced_surface
from explorer.engine.tuning.line_search import best_interval
from explorer.engine.tuning.loop import Tuner
from explorer.engine.tuning.optimiser import Trail
from explorer.engine.tuning.pool import Pool
from explorer.engine.tuning.run import Round, Run

T = TypeVar("T", bound=Trail)


def rescore(runs: list[Run], tuner: Tuner) -> Steps[list[Run]]:
    """Gives every candidate, line search and round its score by the tuner's scorer and held-out set."""
    rescored = []
    for run in runs:
        pool, rounds = (yield from run.pool.scored_by(tuner.scorer)), []
        # A cross-validated gain cannot be worked out again, and holds only for the same statistics.
        is_same = np.array_equal(pool.statistics, run.pool.statistics)
        for n, round_ in enumerate(run.rounds):
            steps = _rescore_round(round_, pool.earlier(run.rounds[max(n - 1, 0)].sizes), tuner, is_same)
            share = n / len(run.rounds), (n + 1) / len(run.rounds)
            rounds.append((yield from as_part(steps, "Scoring the run again", *share)))
        rescored.append(replace(run, pool=pool, rounds=tuple(rounds)))
    return rescored


def _rescore_round(round_: Round, searched: Pool, tuner: Tuner, is_same: bool) -> Steps[Round]:
    ascent = (yield from _rescore_trail(round_.ascent, searched)) if round_.ascent else None
    if ascent:
        outdone = (yield from _rescore_trail(ascent.outdone, searched)) if ascent.outdone else None
        ascent = replace(ascent, outdone=outdone, validation=ascent.validation if is_same else None)
    if tuner.decode:
        score = tuner.scorer.corpus_score((yield from tuner.decode(round_.weights, 1)).firsts)
    else:
        score = searched.at(round_.weights).score
    held_out = (yield from tuner.held_out(round_.weights)) if tuner.held_out else None
    return replace(round_, ascent=ascent, score=score, held_out=held_out)


def _rescore_trail(trail: T, pool: Pool) -> Steps[T]:
    point = start = pool.at(np.array(trail.weights))
    searches = []
    for search in trail.searches:
        yield None
        if search.step:
            point = pool.at(np.array(search.weights))
        best = best_interval(traced_surface(pool, point, np.array(search.direction)), pool.metric.sign)
        searches.append(replace(search, best=best.score, score=point.score))
    return replace(trail, score=start.score, searches=tuple(searches))
